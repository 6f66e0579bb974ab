//! Rebuilds ratings, points, records and totals from the finished games, in one transaction.
//!
//! Games are read a batch at a time, so memory grows with the number of agents alone.

use super::ratings::{ROWS_PER_WRITE, RatingRow, save_ratings};
use super::records::rebuild_records;
use super::standings::start_ladder_edition;
use super::summary::{elo_columns, elos_in};
use super::{AgentId, Elos, GameKey, Millis, Result, Store};
use crate::game::{Role, Winner};
use crate::rating::{self, Points, RatedSeat};
use sqlx::{FromRow, QueryBuilder, SqliteConnection};
use std::collections::HashMap;

/// Tests use tiny batches, so that a few games span several.
const GAMES_PER_READ: u32 = if cfg!(test) { 2 } else { 500 };

/// The rows of `ratings`, by agent and ruleset.
type RatingRows = HashMap<(AgentId, String), RatingRow>;

/// A seat as it is stored, with the result of its game.
#[derive(FromRow)]
struct PlayedSeat {
    game: GameKey,
    ended_at: Millis,
    rules: String,
    winner: Winner,
    seat: u8,
    agent: AgentId,
    role: Role,
    resigned: bool,
    timeouts: u32,
    #[sqlx(flatten)]
    points: Points,
    /// Before the game and after it. It is `None` for a seat that was not rated.
    #[sqlx(skip)]
    elos: Option<[Elos; 2]>,
}

impl Store {
    /// Replays every rated game in the order of their ends, and returns how many there are.
    pub async fn rerate(&self) -> Result<u64> {
        let games = self.writer.alone().run(|db| Box::pin(rerate(db))).await?;
        self.new_results.notify_one();
        Ok(games)
    }

    /// Marks a finished game void, and rerates without it.
    pub async fn void_finished(&self, game: GameKey) -> Result<()> {
        self.writer.alone().run(move |db| Box::pin(void(db, game))).await?;
        self.new_results.notify_one();
        Ok(())
    }
}

async fn void(db: &mut SqliteConnection, game: GameKey) -> Result<()> {
    for statement in [
        "UPDATE games SET unrated = 'voided' WHERE id = ?",
        "UPDATE seats SET wolf_elo_before = NULL, village_elo_before = NULL,
                wolf_elo_after = NULL, village_elo_after = NULL,
                rated_in = NULL, game_listing = iif(game_listing IS NULL, NULL, listing)
         FROM games WHERE games.id = game AND game = ?",
    ] {
        sqlx::query(statement).bind(game).execute(&mut *db).await?;
    }
    rerate(db).await.map(drop)
}

async fn rerate(db: &mut SqliteConnection) -> Result<u64> {
    let (mut rows, mut games, mut since) = (RatingRows::new(), 0, Millis::MIN);
    loop {
        let mut seats = seats_after(db, since).await?;
        let Some(last) = seats.last() else { break };
        since = last.ended_at;
        let stored: Vec<_> = seats.iter().map(|seat| seat.elos).collect();
        for table in seats.chunk_by_mut(|one, next| one.game == next.game) {
            rate_game(table, &mut rows);
            games += 1;
        }
        let changed = seats.into_iter().zip(stored).filter(|(seat, was)| seat.elos != *was);
        save_elos(db, changed.map(|(seat, _)| seat).collect()).await?;
    }
    sqlx::query("DELETE FROM ratings").execute(&mut *db).await?;
    let rows = Vec::from_iter(rows.iter().map(|((agent, rules), &row)| (*agent, &**rules, row)));
    save_ratings(db, &rows).await?;
    rebuild_records(db).await?;
    start_ladder_edition(db).await?;
    let recount = sqlx::query(
        "DELETE FROM outcomes;
         INSERT INTO outcomes SELECT rules, winner, count(*) FROM games
         WHERE ended_at IS NOT NULL AND coalesce(unrated, '') NOT IN ('voided', 'fault', 'no_show')
         GROUP BY rules, winner",
    );
    recount.execute(db).await?;
    Ok(games)
}

async fn seats_after(db: &mut SqliteConnection, since: Millis) -> Result<Vec<PlayedSeat>> {
    let batch = sqlx::query(
        "SELECT seats.*, rules, winner
         FROM (SELECT id, ended_at, rules, winner FROM games
               WHERE ended_at > ? AND unrated IS NULL ORDER BY ended_at LIMIT ?) AS batch
         JOIN seats ON seats.game = batch.id ORDER BY batch.ended_at, seat",
    );
    let rows = batch.bind(since).bind(GAMES_PER_READ).fetch_all(db).await?;
    rows.iter()
        .map(|row| Ok(PlayedSeat { elos: elos_in(row)?, ..FromRow::from_row(row)? }))
        .collect()
}

/// Rates one game. As at the game's close, an unrated seat counts as an opponent and keeps its own
/// rating.
fn rate_game(table: &mut [PlayedSeat], rows: &mut RatingRows) {
    let Some(winner) = table.first().map(|seat| seat.winner) else { return };
    let players = table.iter().map(|seat| {
        let row = rows.get(&(seat.agent, seat.rules.clone())).copied().unwrap_or_default();
        RatedSeat { side: seat.role.side(), rating: row.rating, resigned: seat.resigned }
    });
    let ratings = rating::rate(&players.collect::<Vec<_>>(), winner);
    for (seat, after) in table.iter_mut().zip(ratings).filter(|(seat, _)| seat.elos.is_some()) {
        let row = rows.entry((seat.agent, seat.rules.clone())).or_default();
        let before = std::mem::replace(&mut row.rating, after);
        row.timeouts += seat.timeouts;
        row.points += seat.points;
        seat.elos = Some([before, after].map(Elos::of));
    }
}

async fn save_elos(db: &mut SqliteConnection, seats: Vec<PlayedSeat>) -> Result<()> {
    for chunk in seats.chunks(ROWS_PER_WRITE) {
        let mut save = QueryBuilder::new(
            "UPDATE seats SET wolf_elo_before = column3, village_elo_before = column4,
                    wolf_elo_after = column5, village_elo_after = column6 FROM (",
        );
        save.push_values(chunk, |mut values, seat| {
            values.push_bind(seat.game).push_bind(seat.seat);
            for elo in elo_columns(seat.elos) {
                values.push_bind(elo);
            }
        });
        save.push(") WHERE game = column1 AND seat = column2");
        save.build().persistent(false).execute(&mut *db).await?;
    }
    Ok(())
}
