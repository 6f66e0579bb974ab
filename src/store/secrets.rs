//! The server's own secrets, which are made once and kept across restarts.

use super::{Result, Store};

impl Store {
    /// The secret kept under `name`. The first call stores `fresh`.
    pub async fn secret(&self, name: &'static str, fresh: [u8; 32]) -> Result<Vec<u8>> {
        let keep = sqlx::query_scalar(
            "INSERT INTO secrets VALUES (?, ?) ON CONFLICT DO UPDATE SET value = value RETURNING value",
        );
        let keep = keep.bind(name).bind(fresh.to_vec());
        self.writer.run(|db| Box::pin(async { Ok(keep.fetch_one(db).await?) })).await
    }
}
