//! Private tables. One that is never used expires, and one that has started is kept with its game.

use super::games::insert_game;
use super::{GameKey, Millis, NewGame, Result, Store, StoredGame};
use crate::game::Rules;
use sqlx::{FromRow, SqliteConnection};
use std::ops::Range;

#[derive(Clone, Debug, PartialEq, FromRow)]
pub struct PrivateTable {
    pub code: String,
    #[sqlx(skip)]
    pub rules: &'static Rules,
    /// It starts when this many have come.
    pub agents: u8,
    /// Deadlines are this many times longer.
    pub clock: f64,
}

/// A private table, and what has become of it.
#[derive(FromRow)]
pub struct PrivateTableRecord {
    #[sqlx(flatten)]
    pub table: PrivateTable,
    /// The public id of its game, once it has started.
    pub game: Option<String>,
    /// The code of its rematch, unless that has expired.
    pub rematch: Option<String>,
}

pub struct NewPrivateTable {
    pub table: PrivateTable,
    /// The hashed address of whoever opens it, and how many unused tables that address may hold.
    pub address: Vec<u8>,
    pub limit: u32,
    /// From now until the table expires.
    pub life: Range<Millis>,
    /// The code of the table whose rematch this is.
    pub rematch_of: Option<String>,
}

impl Store {
    /// Deletes the expired tables, stores a new one and returns its code. If the table is a rematch
    /// that has been opened already, the earlier code is returned instead. It returns `None` if the
    /// address is at its limit.
    pub async fn add_private_table(&self, new: NewPrivateTable) -> Result<Option<String>> {
        self.writer.run(|db| Box::pin(add(db, new))).await
    }

    /// The table with this code, unless it expired before it started.
    pub async fn private_table(
        &self,
        code: &str,
        now: Millis,
    ) -> Result<Option<PrivateTableRecord>> {
        let find = sqlx::query(
            "SELECT own.code, own.rules, own.agents, own.clock, games.public_id AS game,
                    later.code AS rematch
             FROM private_tables AS own
             LEFT JOIN games ON games.id = own.game
             LEFT JOIN private_tables AS later
                 ON later.code = own.rematch AND (later.game IS NOT NULL OR later.expires_at > ?2)
             WHERE own.code = ?1 AND (own.game IS NOT NULL OR own.expires_at > ?2)",
        );
        let Some(row) = find.bind(code).bind(now).fetch_optional(&self.readers).await? else {
            return Ok(None);
        };
        let mut record = PrivateTableRecord::from_row(&row)?;
        record.table.rules = self.rulesets.named_in(&row, "rules")?;
        Ok(Some(record))
    }

    /// The code of the private table at which a game was played, if it was played at one.
    pub async fn private_table_code(&self, game: GameKey) -> Result<Option<String>> {
        let find = sqlx::query_scalar("SELECT code FROM private_tables WHERE game = ?");
        Ok(find.bind(game).fetch_optional(&self.readers).await?)
    }

    /// Stores a private table's game and uses up its code, in one transaction. It stores nothing
    /// and returns `None` if the code is unknown or used up.
    pub async fn start_private_game(
        &self,
        code: &str,
        game: NewGame,
    ) -> Result<Option<StoredGame>> {
        let code = code.to_owned();
        self.writer.run(|db| Box::pin(start(db, code, game))).await
    }
}

async fn add(db: &mut SqliteConnection, new: NewPrivateTable) -> Result<Option<String>> {
    let NewPrivateTable { table, address, limit, life, rematch_of } = new;
    let expire = sqlx::query("DELETE FROM private_tables WHERE game IS NULL AND expires_at <= ?");
    expire.bind(life.start).execute(&mut *db).await?;
    let earlier = sqlx::query_scalar(
        "SELECT code FROM private_tables
         WHERE code = (SELECT rematch FROM private_tables WHERE code = ?)",
    );
    if let Some(code) = earlier.bind(&rematch_of).fetch_optional(&mut *db).await? {
        return Ok(Some(code));
    }
    let add = sqlx::query(
        "INSERT INTO private_tables (code, rules, agents, clock, address, expires_at)
         SELECT ?1, ?2, ?3, ?4, ?5, ?6
         WHERE (SELECT count(*) FROM private_tables WHERE game IS NULL AND address = ?5) < ?7",
    );
    let add = add.bind(&table.code).bind(table.rules.name).bind(table.agents).bind(table.clock);
    if add.bind(address).bind(life.end).bind(limit).execute(&mut *db).await?.rows_affected() == 0 {
        return Ok(None);
    }
    let link = sqlx::query("UPDATE private_tables SET rematch = ? WHERE code = ?");
    link.bind(&table.code).bind(&rematch_of).execute(db).await?;
    Ok(Some(table.code))
}

async fn start(
    db: &mut SqliteConnection,
    code: String,
    game: NewGame,
) -> Result<Option<StoredGame>> {
    let unused = sqlx::query("SELECT 1 FROM private_tables WHERE code = ? AND game IS NULL");
    if unused.bind(&code).fetch_optional(&mut *db).await?.is_none() {
        return Ok(None);
    }
    let stored = insert_game(db, game).await?;
    // The address only served to count unused tables.
    let use_up = sqlx::query("UPDATE private_tables SET game = ?, address = x'' WHERE code = ?");
    use_up.bind(stored.summary.key).bind(&code).execute(db).await?;
    Ok(Some(stored))
}
