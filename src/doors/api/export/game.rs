//! Adds to a game's export what the arena stored with it.

use crate::arena::FinishedGame;
use crate::proof::ExportedGame;

pub fn exported<'a>(finished: &'a FinishedGame, base: &str) -> ExportedGame<'a> {
    let FinishedGame { summary, outcome, game, .. } = finished;
    let salt = summary.salt().unwrap_or_default().to_owned();
    let mut exported = ExportedGame::of(game, salt, |line| finished.time_of(line));
    for (player, seat) in exported.players.iter_mut().zip(&outcome.seats) {
        (player.agent, player.house) = (&seat.agent.name, seat.agent.is_house);
        player.model = seat.agent.model.as_deref();
    }
    ExportedGame {
        id: summary.id.clone(),
        started_at: summary.started_at,
        ended_at: outcome.ended_at,
        kind: outcome.kind(),
        void: outcome.is_void(),
        url: format!("{base}/g/{}", summary.id),
        // It is the one that was published at the start, or `verify` would prove nothing.
        commit: summary.commit.clone(),
        ..exported
    }
}
