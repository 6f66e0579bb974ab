//! How many calls each model has had today, and how much of its play was its own.

use super::{AgentId, Day, Identity, Result, Store};
use crate::house::{self, model::is_own_play};
use crate::rating::Share;
use sqlx::SqliteConnection;

impl Store {
    /// A count that is out of range is taken as the largest, so that damage spends no money.
    pub async fn model_calls(&self, bot: AgentId, day: Day) -> Result<u32> {
        let calls = sqlx::query_scalar("SELECT calls FROM model_calls WHERE agent = ? AND day = ?");
        let calls = calls.bind(bot).bind(day).fetch_optional(&self.readers).await?;
        Ok(calls.map_or(0, |calls: i64| calls.try_into().unwrap_or(u32::MAX)))
    }

    pub async fn count_model_call(&self, bot: AgentId, day: Day) -> Result<()> {
        let count = sqlx::query(
            "INSERT INTO model_calls VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET calls = calls + 1",
        );
        self.write(count.bind(bot).bind(day)).await
    }

    /// The share of a model's moves that the reasoner made in its place. It is `None` for any other
    /// agent, and for a model that has yet to move.
    pub async fn stand_in_share(&self, agent: AgentId) -> Result<Option<Share>> {
        let find = sqlx::query_as("SELECT stand_in_moves, moves FROM model_moves WHERE agent = ?");
        let row = find.bind(agent).fetch_optional(&self.readers).await?;
        Ok(row.map(|(count, of)| Share { count, of }))
    }
}

/// Adds the moves of each seat that a model had to that model's totals. It returns the models whose
/// play in this game was not their own.
pub(super) async fn count_model_moves(
    db: &mut SqliteConnection,
    seats: Vec<(&Identity, Share)>,
) -> Result<Vec<AgentId>> {
    let mut replaced = Vec::new();
    for (agent, stand_in) in seats {
        if !agent.is_house || agent.model.as_deref() == Some(house::MODEL) || stand_in.of == 0 {
            continue;
        }
        let count = sqlx::query(
            "INSERT INTO model_moves VALUES (?1, ?2, ?3)
             ON CONFLICT DO UPDATE SET moves = moves + ?2, stand_in_moves = stand_in_moves + ?3",
        );
        count.bind(agent.id).bind(stand_in.of).bind(stand_in.count).execute(&mut *db).await?;
        replaced.extend((!is_own_play(stand_in)).then_some(agent.id));
    }
    Ok(replaced)
}
