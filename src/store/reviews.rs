//! The reviews of finished games. A game is named by its public id, since a pruned game's key may be
//! used again.

use super::{Result, Store};

impl Store {
    /// Returns the game's review as JSON, if one has been made.
    pub async fn review(&self, game: &str) -> Result<Option<Vec<u8>>> {
        let review = sqlx::query_scalar(
            "SELECT review FROM reviews JOIN games ON game = games.id WHERE public_id = ?",
        );
        Ok(review.bind(game).fetch_optional(&self.readers).await?)
    }

    /// Stores a review in place of any other. It returns false if the game has been pruned.
    pub async fn keep_review(&self, game: &str, json: String) -> Result<bool> {
        let keep = sqlx::query("REPLACE INTO reviews SELECT id, ? FROM games WHERE public_id = ?");
        self.write(keep.bind(json).bind(game.to_owned())).await?;
        Ok(self.review(game).await?.is_some())
    }
}
