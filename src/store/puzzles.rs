//! The daily puzzle and visitors' guesses.

use super::{Day, Error, GameKey, Result, Store};
use crate::game::Seats;
use crate::proof::Stored;

fn picks(json: &str) -> Result<Seats> {
    let picks = Seats::from_form(serde_json::from_str(json).unwrap_or_default());
    picks.ok_or_else(|| Error::Unreadable("a guess".to_owned()))
}

impl Store {
    /// The public id of the day's game, if one has been chosen.
    pub async fn puzzle(&self, day: Day) -> Result<Option<String>> {
        let find = sqlx::query_scalar(
            "SELECT public_id FROM puzzles JOIN games ON games.id = game WHERE day = ?",
        );
        Ok(find.bind(day).fetch_optional(&self.readers).await?)
    }

    pub async fn was_puzzle(&self, game: GameKey) -> Result<bool> {
        let find = sqlx::query_scalar("SELECT EXISTS (SELECT 1 FROM puzzles WHERE game = ?)");
        Ok(find.bind(game).fetch_one(&self.readers).await?)
    }

    /// Sets the day's puzzle, unless the day has one already.
    pub async fn set_puzzle(&self, day: Day, game: GameKey) -> Result<()> {
        self.write(sqlx::query("INSERT OR IGNORE INTO puzzles VALUES (?, ?)").bind(day).bind(game))
            .await
    }

    /// Deletes the day's puzzle with its guesses, if it is still this game.
    pub async fn withdraw_puzzle(&self, day: Day, game: GameKey) -> Result<()> {
        let deletions = [
            "DELETE FROM guesses WHERE day = (SELECT day FROM puzzles WHERE day = ? AND game = ?)",
            "DELETE FROM puzzles WHERE day = ? AND game = ?",
        ];
        self.write_all(deletions.map(|it| sqlx::query(it).bind(day).bind(game))).await.map(drop)
    }

    /// Stores a guess, unless the visitor has guessed already. It returns false if `per_address`
    /// other visitors have guessed from the same address.
    pub async fn add_guess(
        &self,
        day: Day,
        visitor: u64,
        address: Vec<u8>,
        picks: Seats,
        per_address: u32,
    ) -> Result<bool> {
        let add = sqlx::query(
            "INSERT INTO guesses SELECT ?1, ?2, ?3, ?4
             WHERE (SELECT count(*) FROM guesses WHERE day = ?1 AND address = ?3 AND visitor != ?2) < ?5
             ON CONFLICT DO UPDATE SET picks = picks",
        );
        let add = add.bind(day).bind(visitor.cast_signed()).bind(address);
        let add = add.bind(format!("{:?}", picks.to_form())).bind(per_address);
        self.write_all([add]).await
    }

    pub async fn guess(&self, day: Day, visitor: u64) -> Result<Option<Seats>> {
        let find = sqlx::query_scalar("SELECT picks FROM guesses WHERE day = ? AND visitor = ?");
        let found: Option<String> =
            find.bind(day).bind(visitor.cast_signed()).fetch_optional(&self.readers).await?;
        found.as_deref().map(picks).transpose()
    }

    /// How many visitors made each guess.
    pub async fn guesses(&self, day: Day) -> Result<Vec<(Seats, u32)>> {
        let tally =
            sqlx::query_as("SELECT picks, count(*) FROM guesses WHERE day = ? GROUP BY picks");
        let tally: Vec<(String, u32)> = tally.bind(day).fetch_all(&self.readers).await?;
        tally.into_iter().map(|(json, count)| Ok((picks(&json)?, count))).collect()
    }
}
