//! A game with its log, and reading one back: by its id, or because it was live at the last stop.

use super::columns::{self, json_list};
use super::engine::LogRow;
use super::remarks::{self, Speeches};
use super::summary::{Summary, summaries};
use super::tournaments::{TournamentRound, tournament_round};
use super::{AgentId, Damaged, Error, GameKey, Millis, Result, Store};
use crate::game::Event;
use crate::proof;
use sqlx::sqlite::SqliteRow;
use sqlx::{AssertSqlSafe, Row, SqliteConnection};

/// Tests use tiny batches, so that a few games span several.
const GAMES_PER_READ: u32 = if cfg!(test) { 2 } else { 250 };

/// The events that one command caused.
#[derive(Clone, Debug)]
pub struct Entry {
    pub at: Millis,
    pub events: Vec<Event>,
}

impl Entry {
    /// The entry as row `seq` of a game's log, with the remarks of the speeches in `heard`.
    pub fn row(&self, game: GameKey, seq: u32, heard: &Speeches) -> LogRow {
        let (events, remarks) = (proof::encode(&self.events), heard.column());
        LogRow { game, seq, at: self.at, events, remarks }
    }
}

pub struct StoredGame {
    pub summary: Summary,
    /// In seat order.
    pub agents: Vec<AgentId>,
    /// The agents whose seats autopilot keeps from being rated even if the game is.
    pub unrated_agents: Vec<AgentId>,
    pub log: Vec<Entry>,
    pub tournament_round: Option<TournamentRound>,
}

/// Selects one row for each game, since a row costs far more to fetch than its bytes do.
fn select_games(condition: &'static str) -> AssertSqlSafe<String> {
    AssertSqlSafe(format!(
        "SELECT games.*,
                (SELECT json_group_array(agent ORDER BY seat) FROM seats
                 JOIN agents ON agents.id = agent WHERE game = games.id) AS agents,
                (SELECT json_group_array(json_array(seq, at, events, remarks) ORDER BY seq)
                 FROM log WHERE game = games.id) AS entries,
                (SELECT json_group_array(agent) FROM autopilot_games
                 WHERE game = games.id AND NOT is_rated) AS unrated_agents,
                EXISTS (SELECT 1 FROM fixtures WHERE game = games.public_id) AS is_fixture
         FROM games WHERE {condition}"
    ))
}

impl Store {
    /// A game, live or finished, as of one moment.
    pub async fn game(&self, id: &str) -> Result<Option<StoredGame>> {
        let mut db = self.readers.begin().await?;
        let find = sqlx::query(select_games("public_id = ?")).bind(id);
        let Some(row) = find.fetch_optional(&mut *db).await? else { return Ok(None) };
        self.stored_game(&mut db, row, id).await.map(Some)
    }

    /// Every live game, oldest first. One that cannot be read is set aside.
    pub async fn live_games(&self) -> Result<Vec<StoredGame>> {
        let (mut games, mut after) = (Vec::new(), GameKey(0));
        let mut db = self.readers.acquire().await?;
        loop {
            let batch =
                sqlx::query(select_games("ended_at IS NULL AND id > ? ORDER BY id LIMIT ?"));
            let rows = batch.bind(after).bind(GAMES_PER_READ).fetch_all(&mut *db).await?;
            let Some(last) = rows.last() else { return Ok(games) };
            after = last.try_get("id")?;
            for row in rows {
                let id: String = row.try_get("public_id").unwrap_or_else(|_| "?".to_owned());
                let stored = self.stored_game(&mut db, row, &id).await;
                games.extend(self.set_aside.unless_damaged(Damaged::Game(id), stored)?);
            }
        }
    }

    async fn stored_game(
        &self,
        db: &mut SqliteConnection,
        row: SqliteRow,
        id: &str,
    ) -> Result<StoredGame> {
        self.rulesets.of_game(&row, id)?;
        let is_fixture = row.try_get("is_fixture")?;
        Ok(StoredGame {
            agents: json_list(&row, "agents")?,
            unrated_agents: json_list(&row, "unrated_agents")?,
            log: read_log(json_list(&row, "entries")?)?,
            summary: summaries(db, &self.rulesets, &[row]).await?.remove(0),
            tournament_round: if is_fixture { tournament_round(db, id).await? } else { None },
        })
    }
}

/// Reads all the rows of a log. Each has its number, its time, its events and its remarks.
fn read_log(rows: Vec<(usize, Millis, String, Option<String>)>) -> Result<Vec<Entry>> {
    let (mut log, mut heard) = (Vec::new(), Vec::new());
    for (seq, at, events, remarks) in rows {
        if seq != log.len() {
            return Err(Error::Unreadable(format!("its log, which lacks entry {}", log.len())));
        }
        log.push(Entry { at, events: columns::events(&events)? });
        heard.push(remarks);
    }
    remarks::restore(log.iter().flat_map(|entry| &entry.events), heard)?;
    Ok(log)
}
