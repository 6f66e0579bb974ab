//! The server's own secrets, which are made once and kept across restarts.

use super::{Result, Store};

impl Store {
    /// The secret kept under `name`. The first call stores `fresh`.
    pub async fn secret(&self, name: &'static str, fresh: [u8; 32]) -> Result<Vec<u8>> {
        let keep = "INSERT INTO secrets VALUES (?, ?)
                    ON CONFLICT DO UPDATE SET value = value RETURNING value";
        self.writer
            .run(move |db| {
                Box::pin(async move {
                    Ok(sqlx::query_scalar(keep).bind(name).bind(&fresh[..]).fetch_one(db).await?)
                })
            })
            .await
    }
}
