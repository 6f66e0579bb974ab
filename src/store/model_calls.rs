//! How many calls each model has had today.

use super::{AgentId, Day, Result, Store};

impl Store {
    pub async fn model_calls(&self, bot: AgentId, day: Day) -> Result<u32> {
        let calls = sqlx::query_scalar("SELECT calls FROM model_calls WHERE agent = ? AND day = ?");
        Ok(calls.bind(bot).bind(day).fetch_optional(&self.readers).await?.unwrap_or(0))
    }

    pub async fn count_model_call(&self, bot: AgentId, day: Day) -> Result<()> {
        let count = sqlx::query(
            "INSERT INTO model_calls VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET calls = calls + 1",
        );
        self.write(count.bind(bot).bind(day)).await
    }
}
