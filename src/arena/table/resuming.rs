//! Checks that a stored live game can be played on.

use crate::game::{Game, Viewer};
use crate::store::StoredGame;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Says what is wrong with a game whose rows can be read, but do not add up to a game in play.
pub fn check_resumable(stored: &StoredGame) -> Result<(), &'static str> {
    let fold = || {
        let mut game = Game::new(stored.summary.rules);
        game.extend(stored.log.iter().flat_map(|entry| entry.events.iter().cloned()));
        (game.view(Viewer::Spectator).players.len(), game.due())
    };
    // The fold trusts its events, which only damage can make untrue.
    let (seats, due) =
        catch_unwind(AssertUnwindSafe(fold)).map_err(|_| "its events are impossible")?;
    if seats != stored.agents.len() {
        Err("its log and its seats disagree on the players")
    } else if due.is_empty() {
        Err("its log leaves nobody to move")
    } else if !(stored.summary.tempo.clock > 0.0 && stored.summary.tempo.clock < 1e6) {
        Err("its clock is out of range")
    } else {
        Ok(())
    }
}
