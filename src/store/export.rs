//! Finds the finished games for a page of an export.

use super::{AgentId, Millis, Result, Store};
use crate::game::Rules;
use sqlx::{QueryBuilder, Sqlite};

/// Which games an export holds. Whatever is `None` leaves them all in.
#[derive(Clone, Copy)]
pub struct ExportFilter {
    pub rules: Option<&'static Rules>,
    pub agent: Option<AgentId>,
    pub rated: Option<bool>,
}

impl Store {
    /// The id and the end time of each matching game that ended after `since`, oldest first.
    pub async fn games_ended_after(
        &self,
        since: Millis,
        filter: ExportFilter,
        limit: u32,
    ) -> Result<Vec<(String, Millis)>> {
        let mut games = Vec::new();
        for part in filter.indexed_parts(self.rulesets.known()) {
            let mut query = part.query(since, limit);
            games.extend(query.build_query_as().fetch_all(&self.readers).await?);
        }
        games.sort_unstable_by_key(|&(_, ended_at)| ended_at);
        games.truncate(limit as usize);
        Ok(games)
    }
}

impl ExportFilter {
    fn query(self, since: Millis, limit: u32) -> QueryBuilder<Sqlite> {
        let mut query = QueryBuilder::new("SELECT public_id, games.ended_at FROM ");
        let ended_at = if let Some(agent) = self.agent {
            query.push("seats CROSS JOIN games ON games.id = game AND agent = ").push_bind(agent);
            "seats.ended_at"
        } else {
            query.push("games");
            "games.ended_at"
        };
        query.push(format_args!(" WHERE {ended_at} > ")).push_bind(since);
        if let Some(rules) = self.rules {
            query.push(" AND rules = ").push_bind(rules.name);
        }
        if let Some(rated) = self.rated {
            query.push(" AND (unrated IS NULL) = ").push_bind(rated);
        }
        // An agent may have several seats in one game.
        query.push(format_args!(" GROUP BY {ended_at} ORDER BY {ended_at} LIMIT "));
        query.push_bind(limit);
        query
    }

    /// Splits the filter into parts that are each one range of an index, so that a page does not
    /// read the games that it leaves out.
    fn indexed_parts(self, known: &[&'static Rules]) -> Vec<Self> {
        match self {
            Self { agent: None, rules: Some(_), rated: None } => {
                [false, true].map(|rated| Self { rated: Some(rated), ..self }).into()
            }
            Self { agent: None, rules: None, rated: Some(_) } => {
                known.iter().map(|&rules| Self { rules: Some(rules), ..self }).collect()
            }
            _ => vec![self],
        }
    }
}
