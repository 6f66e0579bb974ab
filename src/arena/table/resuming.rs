//! Checks that a stored live game can be played on.

use crate::game::{Game, Viewer};
use crate::store::{Damaged, SetAside, StoredGame};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Says what is wrong with a game whose rows can be read, but do not add up to a game in play.
/// The house must not take the seat of a guest who is set aside.
pub fn check_resumable(stored: &StoredGame, set_aside: &SetAside) -> Result<(), String> {
    let fold = || {
        let mut game = Game::new(stored.summary.rules);
        game.extend(stored.log.iter().flat_map(|entry| entry.events.iter().cloned()));
        (game.view(Viewer::Spectator).players.len(), game.due())
    };
    // The fold trusts its events, which only damage can make untrue.
    let (seats, due) =
        catch_unwind(AssertUnwindSafe(fold)).map_err(|_| "its events are impossible")?;
    let mut agents = stored.agents.iter().map(|agent| Damaged::Agent(agent.to_string()));
    if seats != stored.agents.len() {
        Err("its log and its seats disagree on the players".into())
    } else if due.is_empty() {
        Err("its log leaves nobody to move".into())
    } else if !(stored.summary.tempo.clock > 0.0 && stored.summary.tempo.clock < 1e6) {
        Err("its clock is out of range".into())
    } else if let Some(agent) = agents.find(|agent| set_aside.reason(agent).is_some()) {
        Err(format!("{agent}, who has a seat in it, is set aside"))
    } else {
        Ok(())
    }
}
