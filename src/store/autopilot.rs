//! Who is on autopilot, and the games that it has played for them.

use super::{AgentId, Damaged, Day, GameKey, Result, Store};
use sqlx::{FromRow, SqliteConnection};

pub const AUTOPILOT_GAMES_A_DAY: u32 = 12;

/// A request to use one of an agent's autopilot games for a day.
#[derive(Clone, Copy)]
pub struct Booking {
    pub agent: AgentId,
    pub day: Day,
    pub terms: BookingTerms,
}

#[derive(Clone, Copy, FromRow)]
pub struct BookingTerms {
    /// Autopilot has played the seat since the deal.
    pub is_from_deal: bool,
    pub is_rated: bool,
}

impl Store {
    /// Sets the agent's strategy for autopilot. `None` turns autopilot off.
    pub async fn set_strategy(&self, agent: AgentId, strategy: Option<&str>) -> Result<()> {
        let update = sqlx::query("UPDATE agents SET strategy = ? WHERE id = ?");
        self.write(update.bind(strategy.map(str::to_owned)).bind(agent)).await
    }

    pub async fn strategies(&self) -> Result<Vec<(AgentId, String)>> {
        let all = sqlx::query("SELECT id, strategy FROM agents WHERE strategy IS NOT NULL");
        let rows = all.fetch_all(&self.play_readers).await?;
        self.set_aside.sound_rows(&rows, Damaged::Autopilot, |row| Ok(FromRow::from_row(row)?))
    }

    pub async fn autopilot_games(&self, agent: AgentId, day: Day) -> Result<u32> {
        let count =
            sqlx::query_scalar("SELECT count(*) FROM autopilot_games WHERE agent = ? AND day = ?");
        Ok(count.bind(agent).bind(day).fetch_one(&self.play_readers).await?)
    }

    /// The agents for whom autopilot played any part of the game.
    pub async fn autopiloted(&self, game: GameKey) -> Result<Vec<AgentId>> {
        let agents = sqlx::query_scalar("SELECT agent FROM autopilot_games WHERE game = ?");
        Ok(agents.bind(game).fetch_all(&self.readers).await?)
    }

    /// Counts the game towards the agent's autopilot games for the day. A second booking of the
    /// same game returns the terms of the first. It returns `None` if the day's games are used up.
    pub async fn book_autopilot(
        &self,
        game: GameKey,
        booking: Booking,
    ) -> Result<Option<BookingTerms>> {
        self.writer.run(move |db| Box::pin(book(db, game, booking))).await
    }

    /// Marks autopilot's seat unrated in each live game that it began and is still playing.
    pub async fn unrate_autopilot_games(&self) -> Result<()> {
        self.write(sqlx::query(
            "UPDATE autopilot_games SET is_rated = 0
             WHERE is_from_deal AND game IN (SELECT id FROM games WHERE ended_at IS NULL)
               AND agent IN (SELECT id FROM agents WHERE strategy IS NOT NULL)",
        ))
        .await
    }
}

pub(super) async fn book(
    db: &mut SqliteConnection,
    game: GameKey,
    Booking { agent, day, terms }: Booking,
) -> Result<Option<BookingTerms>> {
    let claim = sqlx::query(
        "INSERT INTO autopilot_games SELECT ?1, ?2, ?3, ?4, ?5
         WHERE (SELECT count(*) FROM autopilot_games WHERE agent = ?2 AND day = ?3) < ?6
         ON CONFLICT DO NOTHING",
    );
    let claim = claim.bind(game).bind(agent).bind(day).bind(terms.is_from_deal);
    claim.bind(terms.is_rated).bind(AUTOPILOT_GAMES_A_DAY).execute(&mut *db).await?;
    let booked = sqlx::query_as("SELECT * FROM autopilot_games WHERE game = ? AND agent = ?");
    Ok(booked.bind(game).bind(agent).fetch_optional(db).await?)
}
