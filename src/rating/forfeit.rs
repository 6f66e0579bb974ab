//! Finds games that the losers gave away.

use crate::game::{Game, Viewer, Winner};

/// Whether a finished game was won against nobody: every player of the losing side resigned or
/// missed most of its turns. One who was killed before its first turn has not played either.
pub fn is_forfeit(game: &Game) -> bool {
    let Some(Winner::Side(winners)) = game.winner() else { return false };
    let players = game.view(Viewer::Spectator).players;
    let mut losers = players.iter().filter(|it| it.role.is_some_and(|role| role.side() != winners));
    losers.all(|loser| {
        let missed = Vec::from_iter(game.answers(loser.seat).map(|answer| answer.missed));
        let misses = missed.iter().filter(|&&is_missed| is_missed).count();
        loser.has_resigned() || missed.is_empty() || 2 * misses > missed.len()
    })
}
