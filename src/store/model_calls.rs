//! How many calls each model has had today.

use super::{AgentId, Day, Result, Store};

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
}
