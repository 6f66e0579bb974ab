//! The endpoints at which agents are called, and what went wrong with them.

use super::engine::Statement;
use super::{AgentId, Damaged, Result, Store};
use sqlx::FromRow;

/// How many failures are kept for one agent. As many lesser errors are kept beside them.
const ERRORS_KEPT: u32 = 10;

/// Where an agent is called. It has no `Debug`, so the bearer token cannot be logged.
#[derive(Clone, FromRow)]
pub struct Endpoint {
    pub agent: AgentId,
    pub url: String,
    pub language: String,
    pub bearer: Option<String>,
    pub model: Option<String>,
    pub is_offline: bool,
}

// The API sends it as it is.
#[derive(FromRow, serde::Serialize, utoipa::ToSchema)]
pub struct EndpointError {
    pub at: i64,
    /// Three failures in an hour take the endpoint offline.
    #[serde(rename = "failure")]
    pub is_failure: bool,
    #[serde(rename = "error")]
    pub text: String,
}

impl Store {
    /// Replaces the agent's endpoint, and forgets the old one's errors. A retired agent gets none.
    pub async fn set_endpoint(&self, endpoint: Endpoint) -> Result<bool> {
        let Endpoint { agent, url, language, bearer, model, is_offline } = endpoint;
        let add = sqlx::query(
            "INSERT INTO endpoints SELECT id, ?, ?, ?, ?, ? FROM agents
             WHERE id = ? AND token_hash IS NOT NULL",
        );
        let add = add.bind(url).bind(language).bind(bearer).bind(model).bind(is_offline);
        self.write_all([removal(agent), add.bind(agent)]).await
    }

    pub async fn remove_endpoint(&self, agent: AgentId) -> Result<()> {
        self.write(removal(agent)).await
    }

    pub async fn take_endpoint_offline(&self, agent: AgentId) -> Result<()> {
        let update = sqlx::query("UPDATE endpoints SET is_offline = 1 WHERE agent = ?");
        self.write(update.bind(agent)).await
    }

    pub async fn endpoint(&self, agent: AgentId) -> Result<Option<Endpoint>> {
        let find = sqlx::query_as("SELECT * FROM endpoints WHERE agent = ?");
        Ok(find.bind(agent).fetch_optional(&self.play_readers).await?)
    }

    pub async fn online_endpoints(&self) -> Result<Vec<Endpoint>> {
        let all = sqlx::query("SELECT * FROM endpoints WHERE NOT is_offline");
        let rows = all.fetch_all(&self.play_readers).await?;
        self.set_aside.sound_rows(&rows, Damaged::Endpoint, |row| Ok(Endpoint::from_row(row)?))
    }

    pub async fn add_endpoint_error(&self, agent: AgentId, error: EndpointError) -> Result<()> {
        let add = sqlx::query(
            "INSERT INTO endpoint_errors (agent, at, is_failure, text)
             SELECT agent, ?, ?, ? FROM endpoints WHERE agent = ?",
        );
        let add = add.bind(error.at).bind(error.is_failure).bind(error.text).bind(agent);
        let prune = sqlx::query(
            "DELETE FROM endpoint_errors WHERE id IN (
                 SELECT id FROM endpoint_errors WHERE agent = ? AND is_failure = ?
                 ORDER BY id DESC LIMIT -1 OFFSET ?)",
        );
        let prune = prune.bind(agent).bind(error.is_failure).bind(ERRORS_KEPT);
        self.write_all([add, prune]).await.map(drop)
    }

    /// The errors that are kept for the agent's endpoint, newest first.
    pub async fn endpoint_errors(&self, agent: AgentId) -> Result<Vec<EndpointError>> {
        let all = sqlx::query_as("SELECT * FROM endpoint_errors WHERE agent = ? ORDER BY id DESC");
        Ok(all.bind(agent).fetch_all(&self.play_readers).await?)
    }
}

fn removal(agent: AgentId) -> Statement {
    sqlx::query("DELETE FROM endpoints WHERE agent = ?").bind(agent)
}
