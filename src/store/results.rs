//! Reads who beat whom, for the skill fit, and says when that has changed.
//!
//! Games are read a batch at a time, so the read never keeps a connection or a snapshot for long.

use super::{AgentId, Error, Millis, Result, Store};
use crate::game::{Rules, Side, Winner};
use crate::house;
use crate::rating::Results;

/// Tests use tiny batches, so that a few games span several.
const GAMES_PER_READ: u32 = if cfg!(test) { 2 } else { 250 };

impl Store {
    /// Returns once a rated game has ended, or games were rerated, since it last returned.
    /// Only one task may wait here.
    pub async fn results_changed(&self) {
        self.new_results.notified().await;
    }

    /// Every rated game of a ruleset. A player who resigned gets no credit for its side's win.
    pub async fn results(&self, rules: &Rules) -> Result<Results<AgentId>> {
        let built_in = sqlx::query_scalar("SELECT id FROM agents WHERE is_house AND model = ?");
        let built_in = built_in.bind(house::MODEL).fetch_all(&self.readers).await?;
        let (mut results, mut since) = (Results::anchored_on(built_in), Millis::MIN);
        loop {
            let batch = sqlx::query_as(
                "SELECT ended_at, winner,
                        (SELECT json_group_array(json_array(
                            side, resigned, iif(wolf_elo_after IS NULL, NULL, agent)))
                         FROM seats WHERE game = games.id)
                 FROM games WHERE ended_at > ? AND rules = ? AND unrated IS NULL
                 ORDER BY ended_at LIMIT ?",
            );
            let batch = batch.bind(since).bind(rules.name).bind(GAMES_PER_READ);
            let games: Vec<(Millis, Winner, String)> = batch.fetch_all(&self.readers).await?;
            let is_last = games.len() < GAMES_PER_READ as usize;
            for (ended_at, winner, seats) in games {
                results.add(&credited_seats(&seats, winner)?, winner);
                since = ended_at;
            }
            if is_last {
                return Ok(results);
            }
        }
    }
}

/// Each seat's side, and the agent that the side's result is credited to. Nobody is credited for a
/// seat that was not rated, or for one whose side won without it.
fn credited_seats(json: &str, winner: Winner) -> Result<Vec<(Side, Option<AgentId>)>> {
    let seats: Vec<(Side, u8, Option<AgentId>)> =
        serde_json::from_str(json).map_err(|_| Error::Unreadable("a game's seats".to_owned()))?;
    let credited = seats.into_iter().map(|(side, resigned, agent)| {
        let shares_result = winner.is_win_for(side, resigned == 1) == winner.is(side);
        (side, agent.filter(|_| shares_result))
    });
    Ok(credited.collect())
}
