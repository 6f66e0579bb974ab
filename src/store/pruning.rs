//! Deletes old unrated games, when the operator asks.
//!
//! Games go a batch at a time, so play carries on between the batches.

use super::{Millis, Result, Store};
use sqlx::{AssertSqlSafe, SqliteConnection};

/// Tests use tiny batches, so that a few games span several.
const GAMES_PER_BATCH: u32 = if cfg!(test) { 2 } else { 100 };
/// The tables whose `game` column holds a game's key, and whose rows go with that game.
const TABLES_OF_A_GAME: [&str; 7] =
    ["reviews", "private_tables", "log", "seats", "comments", "autopilot_games", "seat_tokens"];

impl Store {
    /// Deletes the practice, private and exhibition games that ended before `before`, and returns
    /// how many there were. It keeps any that is a daily puzzle or a guest's last game.
    pub async fn prune(&self, before: Millis) -> Result<u64> {
        let (mut since, mut pruned) = (Millis::MIN, 0);
        loop {
            // The search can be long, so a reader does it and the writer only checks the result.
            let batch = sqlx::query_as(
                "SELECT id, ended_at FROM games
                 WHERE ended_at > ? AND ended_at < ?
                   AND unrated IN ('practice', 'private', 'exhibition', 'no_show')
                 ORDER BY ended_at LIMIT ?",
            );
            let batch = batch.bind(since).bind(before).bind(GAMES_PER_BATCH);
            let batch: Vec<(i64, Millis)> = batch.fetch_all(&self.readers).await?;
            let Some(&(_, last)) = batch.last() else { return Ok(pruned) };
            since = last;
            let keys = Vec::from_iter(batch.into_iter().map(|(key, _)| key));
            pruned += self.writer.alone().run(|db| Box::pin(delete_unneeded(db, keys))).await?;
        }
    }
}

/// Deletes those of the games that nothing else needs, and takes them out of the totals.
async fn delete_unneeded(db: &mut SqliteConnection, candidates: Vec<i64>) -> Result<u64> {
    let unneeded = sqlx::query_scalar(
        "SELECT id FROM games WHERE id IN (SELECT value FROM json_each(?))
           AND id NOT IN (SELECT game FROM puzzles)
           AND id NOT IN (SELECT game FROM departures)
           AND NOT EXISTS (SELECT 1 FROM fixtures WHERE game = games.public_id)
           AND NOT EXISTS (SELECT 1 FROM agents WHERE last_game = games.id AND NOT is_house)",
    );
    let keys: Vec<i64> = unneeded.bind(format!("{candidates:?}")).fetch_all(&mut *db).await?;
    let listed = "IN (SELECT value FROM json_each(?))";
    let uncount = format!(
        "UPDATE outcomes SET games = games - (
             SELECT count(*) FROM games WHERE id {listed} AND rules = outcomes.rules
                AND winner = outcomes.winner AND unrated NOT IN ('no_show', 'voided'))"
    );
    let forget = format!("UPDATE agents SET last_game = NULL WHERE last_game {listed}");
    let parts = TABLES_OF_A_GAME.map(|table| format!("DELETE FROM {table} WHERE game {listed}"));
    let games = format!("DELETE FROM games WHERE id {listed}");
    for statement in [uncount, forget].into_iter().chain(parts).chain([games]) {
        sqlx::query(AssertSqlSafe(statement)).bind(format!("{keys:?}")).execute(&mut *db).await?;
    }
    Ok(keys.len() as u64)
}
