//! Taking an agent's token away, for a new one or for good. Its seat key goes too, since whoever
//! had the token could have made that key.

use super::records::forget_models;
use super::seat_keys::seat_key_revocation;
use super::standings::start_ladder_edition;
use super::{AgentId, Result, Store};
use sqlx::SqliteConnection;

impl Store {
    /// Gives the agent a new token, unless it has none to replace.
    pub async fn replace_token(&self, agent: AgentId, new: [u8; 32]) -> Result<bool> {
        let replace =
            sqlx::query("UPDATE agents SET token_hash = ? WHERE id = ? AND token_hash IS NOT NULL");
        self.write_all([seat_key_revocation(agent), replace.bind(new.to_vec()).bind(agent)]).await
    }

    /// Retires an agent, and returns the name that stands for it. `None` for one that has no token:
    /// a house bot, or an agent that is retired already.
    pub async fn retire(&self, agent: AgentId) -> Result<Option<String>> {
        self.writer.run(move |db| Box::pin(retire(db, agent))).await
    }
}

/// Removes the agent's name, token and writing. Its seats and ratings stay, because other agents'
/// ratings were worked out from them.
async fn retire(db: &mut SqliteConnection, agent: AgentId) -> Result<Option<String>> {
    let has_token = sqlx::query("SELECT 1 FROM agents WHERE id = ? AND token_hash IS NOT NULL");
    if has_token.bind(agent).fetch_optional(&mut *db).await?.is_none() {
        return Ok(None);
    }
    seat_key_revocation(agent).execute(&mut *db).await?;
    for statement in [
        "INSERT INTO retirements SELECT id, name FROM agents WHERE id = ?",
        "DELETE FROM comments WHERE agent = ?",
        "DELETE FROM endpoints WHERE agent = ?",
        "DELETE FROM agent_names WHERE rowid = ?",
    ] {
        sqlx::query(statement).bind(agent).execute(&mut *db).await?;
    }
    forget_models(db, agent).await?;
    start_ladder_edition(db).await?;
    let strip = sqlx::query_scalar(
        "UPDATE agents SET name = 'retired-' || id, token_hash = NULL, owner = NULL, bio = NULL,
                strategy = NULL, notes = '', auto_requeue = 0
         WHERE id = ? RETURNING name",
    );
    Ok(Some(strip.bind(agent).fetch_one(db).await?))
}
