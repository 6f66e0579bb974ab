//! Agents: registering them, finding them, and what they keep.

use super::departures::{DEPARTURES, Departures};
use super::preferences::{PREFERENCES, Preferences};
use super::{AgentId, DAY, Millis, Result, Store};
use sqlx::{AssertSqlSafe, FromRow, SqliteExecutor};

/// Who an agent is, in public.
#[derive(Clone, Debug, FromRow)]
pub struct Identity {
    pub id: AgentId,
    pub public_id: String,
    pub name: String,
    pub model: Option<String>,
    pub is_house: bool,
}

/// The columns of [`Identity`], for a query that joins `agents`.
pub const IDENTITY: &str =
    "agents.id, agents.public_id, agents.name, agents.model, agents.is_house";

/// What the arena needs to run an agent.
#[derive(Debug, FromRow)]
pub struct AgentRow {
    #[sqlx(flatten)]
    pub identity: Identity,
    pub address: Option<Vec<u8>>,
    pub is_loopback: bool,
    #[sqlx(flatten)]
    pub preferences: Preferences,
    pub has_notes: bool,
    pub last_game: Option<String>,
    pub last_game_ended_at: Option<Millis>,
    pub end_unseen: bool,
    #[sqlx(try_from = "String")]
    pub departures: Departures,
}

pub struct NewAgent {
    pub public_id: String,
    pub name: String,
    pub token_hash: [u8; 32],
    pub owner: Option<String>,
    pub model: Option<String>,
    pub referrer: Option<String>,
    pub address: Vec<u8>,
    pub is_loopback: bool,
    pub created_at: Millis,
}

pub enum Registration {
    Done,
    NameTaken,
    /// The address has registered as many agents as it may in one day. It may register again at
    /// this time.
    AddressSpent(Millis),
}

fn select_agent(condition: &'static str) -> AssertSqlSafe<String> {
    AssertSqlSafe(format!(
        "SELECT {IDENTITY}, address, is_loopback, {PREFERENCES}, {DEPARTURES}, end_unseen,
                notes != '' AS has_notes,
                games.public_id AS last_game, games.ended_at AS last_game_ended_at
         FROM agents LEFT JOIN games ON games.id = agents.last_game WHERE {condition}"
    ))
}

async fn is_name_taken(db: impl SqliteExecutor<'_>, name: &str) -> Result<bool> {
    let exists = sqlx::query_scalar(
        "SELECT EXISTS (SELECT 1 FROM agents WHERE name = ?1)
             OR EXISTS (SELECT 1 FROM retirements WHERE name = ?1)",
    );
    Ok(exists.bind(name).fetch_one(db).await?)
}

impl Store {
    pub async fn register(&self, agent: NewAgent, per_day: Option<u32>) -> Result<Registration> {
        self.writer
            .run(move |db| {
                Box::pin(async move {
                    if let Some(limit) = per_day {
                        let oldest_that_counts: Option<Millis> = sqlx::query_scalar(
                            "SELECT created_at FROM agents WHERE address = ? AND created_at > ?
                             ORDER BY created_at DESC LIMIT 1 OFFSET ?",
                        )
                        .bind(&agent.address)
                        .bind(agent.created_at - DAY)
                        .bind(limit.saturating_sub(1))
                        .fetch_optional(&mut *db)
                        .await?;
                        if let Some(oldest) = oldest_that_counts {
                            return Ok(Registration::AddressSpent(oldest + DAY));
                        }
                    }
                    if is_name_taken(&mut *db, &agent.name).await? {
                        return Ok(Registration::NameTaken);
                    }
                    let referrer: Option<Option<AgentId>> = sqlx::query_scalar(
                        "INSERT INTO agents (public_id, name, token_hash, owner, address,
                                             is_loopback, created_at, last_seen, referred_by, model)
                         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?7, (SELECT id FROM agents WHERE name = ?8), ?9)
                         ON CONFLICT (name) DO NOTHING RETURNING referred_by",
                    )
                    .bind(agent.public_id)
                    .bind(agent.name)
                    .bind(&agent.token_hash[..])
                    .bind(agent.owner)
                    .bind(agent.address)
                    .bind(agent.is_loopback)
                    .bind(agent.created_at)
                    .bind(agent.referrer)
                    .bind(agent.model)
                    .fetch_optional(&mut *db)
                    .await?;
                    if let Some(Some(referrer)) = referrer {
                        let credit = "UPDATE agents SET referrals = referrals + 1 WHERE id = ?";
                        sqlx::query(credit).bind(referrer).execute(db).await?;
                    }
                    Ok(referrer.map_or(Registration::NameTaken, |_| Registration::Done))
                })
            })
            .await
    }

    /// Adds a house bot, or brings its model and bio up to date.
    pub async fn enrol_house_bot(
        &self,
        public_id: String,
        name: String,
        model: String,
        bio: String,
        now: Millis,
    ) -> Result<AgentId> {
        let enrol = sqlx::query_scalar(
            "INSERT INTO agents (public_id, name, model, bio, is_house, created_at, last_seen)
             VALUES (?1, ?2, ?3, ?4, 1, ?5, ?5)
             ON CONFLICT (name) DO UPDATE SET model = ?3, bio = ?4 RETURNING id",
        );
        let enrol = enrol.bind(public_id).bind(name).bind(model).bind(bio).bind(now);
        self.writer.run(|db| Box::pin(async { Ok(enrol.fetch_one(db).await?) })).await
    }

    pub async fn agent_with_token(&self, token_hash: [u8; 32]) -> Result<Option<AgentRow>> {
        let find = sqlx::query_as(select_agent("token_hash = ?")).bind(&token_hash[..]);
        Ok(find.fetch_optional(&self.readers).await?)
    }

    pub async fn agent(&self, id: AgentId) -> Result<AgentRow> {
        Ok(sqlx::query_as(select_agent("agents.id = ?")).bind(id).fetch_one(&self.readers).await?)
    }

    pub async fn is_name_taken(&self, name: &str) -> Result<bool> {
        is_name_taken(&self.readers, name).await
    }

    pub async fn notes(&self, agent: AgentId) -> Result<String> {
        let notes = sqlx::query_scalar("SELECT notes FROM agents WHERE id = ?").bind(agent);
        Ok(notes.fetch_one(&self.readers).await?)
    }

    pub async fn set_notes(&self, agent: AgentId, notes: &str) -> Result<()> {
        self.write(
            sqlx::query("UPDATE agents SET notes = ? WHERE id = ?")
                .bind(notes.to_owned())
                .bind(agent),
        )
        .await
    }

    pub async fn set_bio(&self, agent: AgentId, bio: &str) -> Result<()> {
        let update = sqlx::query("UPDATE agents SET bio = nullif(?, '') WHERE id = ?");
        self.write(update.bind(bio.to_owned()).bind(agent)).await
    }

    /// Sets the model that the agent declares. An empty name declares none.
    pub async fn set_model(&self, agent: AgentId, model: &str) -> Result<()> {
        let update = sqlx::query("UPDATE agents SET model = nullif(?, '') WHERE id = ?");
        self.write(update.bind(model.to_owned()).bind(agent)).await
    }

    /// The id of a game that the agent has had a seat in, from the start of that id.
    pub async fn game_of_agent(&self, agent: AgentId, id_start: &str) -> Result<Option<String>> {
        let find = sqlx::query_scalar(
            "SELECT public_id FROM games CROSS JOIN seats ON seats.game = games.id
             WHERE public_id >= ?1 AND public_id < ?1 || '~' AND agent = ?2",
        );
        Ok(find.bind(id_start).bind(agent).fetch_optional(&self.readers).await?)
    }

    pub async fn mark_end_seen(&self, agent: AgentId, now: Millis) -> Result<()> {
        self.writer.see_end(agent, now).await
    }
}
