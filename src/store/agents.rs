//! Agents: registering them, finding them, and what they keep.

use super::columns::json_list;
use super::departures::{DEPARTURES, Departure};
use super::engine::Write;
use super::invites::invite_problem;
use super::preferences::{PREFERENCES, Preferences};
use super::{AgentId, DAY, Damaged, InviteProblem, Millis, Page, Result, Store};
use sqlx::sqlite::SqliteRow;
use sqlx::{AssertSqlSafe, FromRow, SqliteConnection, SqliteExecutor};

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
    /// A keyed hash of the network that it registered from.
    pub network: Option<Vec<u8>>,
    pub is_loopback: bool,
    pub is_invited: bool,
    #[sqlx(skip)]
    pub preferences: Preferences,
    pub has_notes: bool,
    pub last_game: Option<String>,
    pub last_game_ended_at: Option<Millis>,
    pub end_unseen: bool,
    #[sqlx(skip)]
    pub departures: Vec<Departure>,
}

pub struct NewAgent {
    pub public_id: String,
    pub name: String,
    pub token_hash: [u8; 32],
    pub owner: Option<String>,
    pub model: Option<String>,
    pub referrer: Option<String>,
    pub address: Vec<u8>,
    pub network: Vec<u8>,
    /// The code of an invite.
    pub invite: Option<String>,
    pub is_loopback: bool,
    pub created_at: Millis,
}

/// A registered agent, as the operator's list shows it.
#[derive(FromRow)]
pub struct Newcomer {
    pub id: AgentId,
    pub name: String,
    pub owner: Option<String>,
    pub created_at: Millis,
    /// The label of its invite, or else the code.
    pub invite: Option<String>,
}

pub enum Registration {
    Done,
    BadInvite(InviteProblem),
    NameTaken,
    /// The address has registered as many agents as it may in one day. It may register again at
    /// this time.
    AddressSpent(Millis),
}

fn select_agent(condition: &'static str) -> AssertSqlSafe<String> {
    AssertSqlSafe(format!(
        "SELECT {IDENTITY}, is_loopback, {PREFERENCES}, {DEPARTURES}, end_unseen,
                notes != '' AS has_notes,
                coalesce(network, address) AS network, invite IS NOT NULL AS is_invited,
                games.public_id AS last_game,
                coalesce(games.finished_at, games.ended_at) AS last_game_ended_at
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

async fn register(
    db: &mut SqliteConnection,
    agent: NewAgent,
    per_day: Option<u32>,
) -> Result<Registration> {
    if let Some(code) = &agent.invite {
        if let Some(problem) = invite_problem(db, code, agent.created_at).await? {
            return Ok(Registration::BadInvite(problem));
        }
    } else if let Some(limit) = per_day {
        let oldest = sqlx::query_scalar::<_, Millis>(
            "SELECT created_at FROM agents
             WHERE address = ?1 AND created_at > ?2 - ?3 AND created_at < ?2 + ?3 AND invite IS NULL
             ORDER BY created_at DESC LIMIT 1 OFFSET ?4",
        );
        let oldest = oldest.bind(&agent.address).bind(agent.created_at).bind(DAY);
        if let Some(oldest) = oldest.bind(limit.saturating_sub(1)).fetch_optional(&mut *db).await? {
            return Ok(Registration::AddressSpent(oldest + DAY));
        }
    }
    if is_name_taken(&mut *db, &agent.name).await? {
        return Ok(Registration::NameTaken);
    }
    // The referrer is credited first, so that an agent cannot refer itself.
    let credit = "UPDATE agents SET referrals = referrals + 1 WHERE name = ? RETURNING id";
    let credit = sqlx::query_scalar::<_, AgentId>(credit).bind(agent.referrer);
    let referrer = credit.fetch_optional(&mut *db).await?;
    let count = "UPDATE invites SET agents = agents + 1 WHERE code = ? RETURNING id";
    let count = sqlx::query_scalar::<_, i64>(count).bind(agent.invite);
    let invite = count.fetch_optional(&mut *db).await?;
    let add = sqlx::query(
        "INSERT INTO agents (public_id, name, token_hash, owner, address, is_loopback, created_at,
                             last_seen, model, network, referred_by, invite)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?7, ?8, ?9, ?10, ?11)",
    );
    let add = add.bind(agent.public_id).bind(agent.name).bind(&agent.token_hash[..]);
    let add = add.bind(agent.owner).bind(agent.address).bind(agent.is_loopback);
    let add = add.bind(agent.created_at).bind(agent.model).bind(agent.network);
    add.bind(referrer).bind(invite).execute(db).await?;
    Ok(Registration::Done)
}

impl Store {
    pub async fn register(&self, agent: NewAgent, per_day: Option<u32>) -> Result<Registration> {
        self.writer.run(move |db| Box::pin(register(db, agent, per_day))).await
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
        let find = sqlx::query(select_agent("token_hash = ?")).bind(&token_hash[..]);
        find.fetch_optional(&self.play_readers).await?.map(|row| self.agent_in(&row)).transpose()
    }

    pub async fn agent(&self, id: AgentId) -> Result<AgentRow> {
        let find = sqlx::query(select_agent("agents.id = ?")).bind(id);
        self.agent_in(&find.fetch_one(&self.play_readers).await?)
    }

    /// Damaged preferences are forgotten, so that they cost the agent neither its token nor its games.
    fn agent_in(&self, row: &SqliteRow) -> Result<AgentRow> {
        let found = AgentRow::from_row(row)?;
        let agent = found.identity.id;
        let warn = |error: &_| tracing::warn!(%agent, %error, "damaged preferences were forgotten");
        let preferences =
            Preferences::read(&self.rulesets, row).inspect_err(warn).unwrap_or_default();
        Ok(AgentRow { preferences, departures: json_list(row, "departures")?, ..found })
    }

    /// Every guest that has a seat in a live game, but for those that are set aside.
    pub async fn seated_guests(&self) -> Result<Vec<AgentRow>> {
        let seated = sqlx::query(select_agent(
            "NOT is_house AND agents.id IN (
                 SELECT agent FROM games AS live CROSS JOIN seats ON seats.game = live.id
                 WHERE live.ended_at IS NULL)",
        ));
        let rows = seated.fetch_all(&self.readers).await?;
        self.set_aside.sound_rows(&rows, Damaged::Agent, |row| self.agent_in(row))
    }

    /// The agents that have a token, newest first.
    pub async fn newcomers(&self, page: Page) -> Result<Vec<Newcomer>> {
        let newest = sqlx::query_as(
            "SELECT agents.id, name, owner, created_at, coalesce(nullif(label, ''), code) AS invite
             FROM agents LEFT JOIN invites ON invites.id = agents.invite
             WHERE +token_hash IS NOT NULL ORDER BY agents.id DESC LIMIT ? OFFSET ?",
        );
        Ok(newest.bind(page.limit).bind(page.offset).fetch_all(&self.readers).await?)
    }

    pub async fn is_name_taken(&self, name: &str) -> Result<bool> {
        is_name_taken(&self.play_readers, name).await
    }

    pub async fn notes(&self, agent: AgentId) -> Result<String> {
        let notes = sqlx::query_scalar("SELECT notes FROM agents WHERE id = ?").bind(agent);
        Ok(notes.fetch_one(&self.play_readers).await?)
    }

    pub async fn set_notes(&self, agent: AgentId, notes: &str) -> Result<()> {
        let update = sqlx::query("UPDATE agents SET notes = ? WHERE id = ?");
        self.write(update.bind(notes.to_owned()).bind(agent)).await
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
        self.writer.commit(Write::SeeEnd(agent, now)).await
    }
}
