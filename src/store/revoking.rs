//! Taking an agent's token away, for a new one or for good. Its seat key goes too, since whoever
//! had the token could have made that key.

use super::seat_keys::revoke_seat_key;
use super::{AgentId, Result, Store};
use sqlx::SqliteConnection;

/// What a retirement took from an agent, and what it is called now.
pub struct Retirement {
    pub token_hash: Vec<u8>,
    pub shown_as: String,
}

impl Store {
    /// Gives the agent a new token, and returns the old one's hash. An agent that has no token gets
    /// none.
    pub async fn replace_token(&self, agent: AgentId, new: [u8; 32]) -> Result<Option<Vec<u8>>> {
        self.writer
            .run(move |db| {
                Box::pin(async move {
                    let Some(old) = token_hash(db, agent).await? else { return Ok(None) };
                    revoke_seat_key(db, agent).await?;
                    let replace = sqlx::query("UPDATE agents SET token_hash = ? WHERE id = ?");
                    replace.bind(&new[..]).bind(agent).execute(db).await?;
                    Ok(Some(old))
                })
            })
            .await
    }

    /// Retires an agent. It returns `None` for one that has no token: a house bot, or an agent that
    /// is retired already.
    pub async fn retire(&self, agent: AgentId) -> Result<Option<Retirement>> {
        self.writer.run(move |db| Box::pin(retire(db, agent))).await
    }
}

async fn token_hash(db: &mut SqliteConnection, agent: AgentId) -> Result<Option<Vec<u8>>> {
    let find = sqlx::query_scalar("SELECT token_hash FROM agents WHERE id = ?");
    Ok(find.bind(agent).fetch_one(db).await?)
}

/// Removes the agent's name, token and writing. Its seats and ratings stay, because other agents'
/// ratings were worked out from them.
async fn retire(db: &mut SqliteConnection, agent: AgentId) -> Result<Option<Retirement>> {
    let Some(token_hash) = token_hash(db, agent).await? else { return Ok(None) };
    revoke_seat_key(db, agent).await?;
    for statement in [
        "INSERT INTO retirements SELECT id, name FROM agents WHERE id = ?",
        "DELETE FROM comments WHERE agent = ?",
        "DELETE FROM endpoints WHERE agent = ?",
    ] {
        sqlx::query(statement).bind(agent).execute(&mut *db).await?;
    }
    let strip = sqlx::query_scalar(
        "UPDATE agents SET name = 'retired-' || id, token_hash = NULL, owner = NULL, bio = NULL,
                strategy = NULL, notes = '', auto_requeue = 0
         WHERE id = ? RETURNING name",
    );
    Ok(Some(Retirement { token_hash, shown_as: strip.bind(agent).fetch_one(db).await? }))
}
