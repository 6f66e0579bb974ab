//! Reads who beat whom, for the skill fit, and says when that has changed.
//!
//! Games are read a batch at a time, so the read never keeps a connection or a snapshot for long.

use super::format::parse;
use super::{AgentId, Error, Millis, Result, Store};
use crate::game::{Rules, Side};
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
        let (mut results, mut since) = (Results::default(), Millis::MIN);
        loop {
            let batch = sqlx::query_as(
                "SELECT ended_at, winner,
                        (SELECT json_group_array(json_array(
                                    role = 'werewolf',
                                    iif(wolf_elo_after IS NULL OR (resigned AND
                                        winner = iif(role = 'werewolf', 'wolves', 'village')),
                                        NULL, agent)))
                         FROM seats WHERE game = games.id)
                 FROM games WHERE ended_at > ? AND rules = ? AND unrated IS NULL
                 ORDER BY ended_at LIMIT ?",
            );
            let batch = batch.bind(since).bind(rules.name).bind(GAMES_PER_READ);
            let games: Vec<(Millis, String, String)> = batch.fetch_all(&self.readers).await?;
            let is_last = games.len() < GAMES_PER_READ as usize;
            for (ended_at, winner, seats) in games {
                results.add(&table(&seats)?, parse(winner)?);
                since = ended_at;
            }
            if is_last {
                return Ok(results);
            }
        }
    }
}

fn table(json: &str) -> Result<Vec<(Side, Option<AgentId>)>> {
    let seats: Vec<(u8, Option<i64>)> =
        serde_json::from_str(json).map_err(|_| Error::Unreadable("a game's seats".to_owned()))?;
    let side = |is_wolf| if is_wolf == 1 { Side::Wolves } else { Side::Village };
    Ok(seats.into_iter().map(|(is_wolf, agent)| (side(is_wolf), agent.map(AgentId))).collect())
}
