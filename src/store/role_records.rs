//! How many rated games each agent has played and won in each role.

use super::columns::parse;
use super::{AgentId, Result, Store};
use crate::game::{MAX_SEATS, Role, Rules};
use crate::proof::Stored;
use crate::rating::Share;
use sqlx::{QueryBuilder, SqliteConnection};

/// An agent, the name of a ruleset, and a role.
pub type RoleKey = (AgentId, &'static str, Role);

impl Store {
    /// Wins in rated games, for each role that the agent has played.
    pub async fn wins_by_role(&self, agent: AgentId, rules: &Rules) -> Result<Vec<(Role, Share)>> {
        let records = sqlx::query_as(
            "SELECT role, wins, games FROM role_records WHERE agent = ? AND rules = ? ORDER BY games DESC",
        );
        let records: Vec<(String, u32, u32)> =
            records.bind(agent).bind(rules.name).fetch_all(&self.readers).await?;
        records
            .into_iter()
            .map(|(role, count, of)| Ok((parse(role)?, Share { count, of })))
            .collect()
    }
}

/// Adds games and wins to the records, in one statement.
pub async fn add_role_records(
    db: &mut SqliteConnection,
    records: &[(RoleKey, Share)],
) -> Result<()> {
    if records.is_empty() {
        return Ok(());
    }
    let mut add = QueryBuilder::new("INSERT INTO role_records ");
    add.push_values(records, |mut values, &((agent, rules, role), wins)| {
        values.push_bind(agent).push_bind(rules).push_bind(role.to_form());
        values.push_bind(wins.of).push_bind(wins.count);
    });
    add.push(" ON CONFLICT DO UPDATE SET games = games + excluded.games,");
    add.push(" wins = wins + excluded.wins");
    // Only the sizes that a game's end uses are worth keeping as prepared statements.
    add.build().persistent(records.len() <= MAX_SEATS).execute(db).await?;
    Ok(())
}
