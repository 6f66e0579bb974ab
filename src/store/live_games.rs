//! Reads the games that were live when the server last stopped. Each is read apart from the others,
//! so a bad row costs only its own game.

use super::columns::json_list;
use super::games::read_log;
use super::summary::summary;
use super::tournament_rounds::tournament_round;
use super::{AgentId, GameKey, Millis, Result, Rulesets, Store, StoredGame};
use sqlx::Row;
use sqlx::sqlite::SqliteRow;

/// Tests use tiny batches, so that a few games span several.
const GAMES_PER_READ: u32 = if cfg!(test) { 2 } else { 250 };

/// A game that has not ended, or the reason why it cannot be read.
pub struct LiveGame {
    pub id: String,
    pub stored: Result<StoredGame>,
}

impl Store {
    /// Every live game, oldest first.
    pub async fn live_games(&self) -> Result<Vec<LiveGame>> {
        let (mut games, mut after) = (Vec::new(), GameKey(0));
        let mut db = self.readers.acquire().await?;
        loop {
            // One row for each game, since a row costs far more to fetch than its bytes do.
            let batch = sqlx::query(
                "SELECT games.*,
                        (SELECT json_group_array(agent ORDER BY seat) FROM seats
                         JOIN agents ON agents.id = agent WHERE game = games.id) AS agents,
                        (SELECT json_group_array(json_array(seq, at, events, remarks) ORDER BY seq)
                         FROM log WHERE game = games.id) AS entries,
                        (SELECT json_group_array(agent) FROM autopilot_games
                         WHERE game = games.id AND NOT is_rated) AS unrated_agents,
                        EXISTS (SELECT 1 FROM fixtures WHERE game = games.public_id) AS is_fixture
                 FROM games WHERE ended_at IS NULL AND id > ? ORDER BY id LIMIT ?",
            );
            let rows = batch.bind(after).bind(GAMES_PER_READ).fetch_all(&mut *db).await?;
            let Some(last) = rows.last() else { return Ok(games) };
            after = last.try_get("id")?;
            for row in &rows {
                let id: String = row.try_get("public_id").unwrap_or_else(|_| "?".to_owned());
                let mut stored = stored_game(&self.rulesets, row, &id);
                if row.try_get("is_fixture")? {
                    let round = tournament_round(&mut db, &id).await?;
                    stored = stored.map(|game| StoredGame { tournament_round: round, ..game });
                }
                games.push(LiveGame { id, stored });
            }
        }
    }

    /// Ends a live game that cannot be read, as a void draw with no players.
    pub async fn void_unreadable(&self, id: String, now: Millis) -> Result<()> {
        let end = sqlx::query(
            "UPDATE games SET winner = 'draw', days = 0, unrated = 'voided', finished_at = ?1,
                    ended_at = max(?1, (SELECT coalesce(max(ended_at), 0) + 1 FROM games))
             WHERE public_id = ?2 AND ended_at IS NULL",
        );
        self.write(end.bind(now).bind(id)).await
    }
}

fn stored_game(rulesets: &Rulesets, row: &SqliteRow, id: &str) -> Result<StoredGame> {
    rulesets.of_game(row, id)?;
    Ok(StoredGame {
        summary: summary(rulesets, row)?,
        agents: json_list(row, "agents")?.into_iter().map(AgentId).collect(),
        unrated_agents: json_list(row, "unrated_agents")?.into_iter().map(AgentId).collect(),
        log: read_log(json_list(row, "entries")?)?,
        tournament_round: None,
    })
}
