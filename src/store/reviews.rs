//! The reviews of finished games.

use super::{GameKey, Result, Store};

impl Store {
    /// Returns the game's review as JSON, if one has been made.
    pub async fn review(&self, game: GameKey) -> Result<Option<String>> {
        let review = sqlx::query_scalar("SELECT review FROM reviews WHERE game = ?");
        Ok(review.bind(game).fetch_optional(&self.readers).await?)
    }

    /// Stores a review. It does nothing if the game has one already.
    pub async fn keep_review(&self, game: GameKey, json: String) -> Result<()> {
        let keep = sqlx::query("INSERT INTO reviews VALUES (?, ?) ON CONFLICT DO NOTHING");
        self.write(keep.bind(game).bind(json)).await
    }
}
