//! Private tables that have not started.

use super::columns::rules;
use super::{Millis, Result, Store};
use crate::game::Rules;
use sqlx::Row;
use std::ops::Range;

#[derive(Clone, Debug, PartialEq)]
pub struct PrivateTable {
    pub code: String,
    pub rules: &'static Rules,
    /// It starts when this many have come.
    pub agents: u8,
    /// Deadlines are this many times longer.
    pub clock: f64,
}

impl Store {
    /// Stores a private table, and deletes the expired ones. It returns false if the address has
    /// `limit` tables already.
    pub async fn add_private_table(
        &self,
        table: PrivateTable,
        address: Vec<u8>,
        life: Range<Millis>,
        limit: u32,
    ) -> Result<bool> {
        let expire =
            sqlx::query("DELETE FROM private_tables WHERE expires_at <= ?").bind(life.start);
        let add = sqlx::query(
            "INSERT INTO private_tables SELECT ?1, ?2, ?3, ?4, ?5, ?6
             WHERE (SELECT count(*) FROM private_tables WHERE address = ?5) < ?7",
        );
        let add = add.bind(table.code).bind(table.rules.name).bind(table.agents).bind(table.clock);
        let add = add.bind(address).bind(life.end).bind(limit);
        self.writer
            .run(|db| {
                Box::pin(async {
                    expire.execute(&mut *db).await?;
                    Ok(add.execute(db).await?.rows_affected() > 0)
                })
            })
            .await
    }

    pub async fn private_table(&self, code: &str, now: Millis) -> Result<Option<PrivateTable>> {
        let find = sqlx::query("SELECT * FROM private_tables WHERE code = ? AND expires_at > ?");
        let Some(row) = find.bind(code).bind(now).fetch_optional(&self.readers).await? else {
            return Ok(None);
        };
        Ok(Some(PrivateTable {
            code: code.to_owned(),
            rules: rules(&row)?,
            agents: row.try_get("agents")?,
            clock: row.try_get("clock")?,
        }))
    }

    /// Deletes the table so that its game can start. It returns false if another caller did so
    /// first.
    pub async fn claim_private_table(&self, code: &str) -> Result<bool> {
        let claim = sqlx::query("DELETE FROM private_tables WHERE code = ?").bind(code.to_owned());
        self.writer
            .run(|db| Box::pin(async { Ok(claim.execute(db).await?.rows_affected() > 0) }))
            .await
    }
}
