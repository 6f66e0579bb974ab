//! Registers agents, and checks and replaces their tokens.

use super::agents::{Agent, TokenCache, TokenHash, hash_secret, names};
use super::base::Base;
use super::error::{Error, NameProblem, Result};
use super::limit_log::Limit;
use super::random;
use crate::store::{NewAgent, Registration};
use crate::text;
use dashmap::DashMap;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::OnceCell;
use tokio::time::Instant;

const MAX_RETRIES_KEPT: usize = 20_000;
const RETRY_WINDOW: Duration = Duration::from_secs(60);
/// An unknown token is refused only after this long, since some clients retry it in a tight loop.
const UNKNOWN_TOKEN_DELAY: Duration = Duration::from_secs(1);
const OWNER_LIMIT: usize = 80;
pub const MODEL_LIMIT: usize = 80;
const FREE_NAMES_OFFERED: usize = 3;

pub struct Registrar {
    base: Arc<Base>,
    pub is_invite_only: bool,
    tokens: TokenCache<()>,
    /// Registrations whose token is still unused, by lowercase name.
    retries: DashMap<String, Arc<Retry>>,
    /// What anyone gets who registers from these addresses.
    reserved: DashMap<IpAddr, Credentials>,
}

pub struct Applicant {
    pub name: String,
    pub owner: Option<String>,
    pub model: Option<String>,
    pub referrer: Option<String>,
    pub address: IpAddr,
    /// The code of an invite. A blank one is none.
    pub invite: Option<String>,
}

#[derive(Clone)]
pub struct Credentials {
    pub agent_id: String,
    pub name: String,
    pub token: String,
}

struct Retry {
    /// Its address, and a hash of whatever else its door knows it by.
    client: (IpAddr, TokenHash),
    since: Instant,
    credentials: OnceCell<Credentials>,
}

impl Registrar {
    pub(super) fn new(base: Arc<Base>, is_invite_only: bool) -> Self {
        let (tokens, (retries, reserved)) =
            (TokenCache::new(base.registry.clone()), Default::default());
        Self { base, is_invite_only, tokens, retries, reserved }
    }

    /// Answers every later registration from `address` with `credentials`, whatever name it asks
    /// for. It lets copies of a bot with a fixed name share a table in a match.
    pub fn reserve(&self, address: IpAddr, credentials: Credentials) {
        self.reserved.insert(address, credentials);
    }

    async fn register_once(&self, applicant: Applicant) -> Result<Credentials> {
        if let Some(credentials) = self.reserved.get(&applicant.address) {
            return Ok(credentials.clone());
        }
        let invite = applicant.invite.map(|code| code.trim().to_ascii_lowercase());
        let invite = invite.filter(|code| !code.is_empty());
        let is_invited = invite.is_some();
        if self.is_invite_only && !is_invited {
            return Err(Error::InviteNeeded);
        }
        let name = applicant.name.trim().to_owned();
        if let Err(problem) = self.check_name(&name) {
            return Err(Error::BadName { problem, free_names: self.free_names(&name).await? });
        }
        let declared = |raw: Option<String>, limit| {
            let fitted = self.base.moderator.public_text(&raw.unwrap_or_default(), limit);
            fitted.map(|fitted| Some(fitted.text).filter(|text| !text.is_empty()))
        };
        let credentials =
            Credentials { agent_id: random::new_agent_id(), name, token: random::new_token() };
        let now = self.base.clock.now();
        let agent = NewAgent {
            public_id: credentials.agent_id.clone(),
            name: credentials.name.clone(),
            token_hash: hash_secret(&credentials.token),
            owner: declared(applicant.owner, OWNER_LIMIT)?,
            model: declared(applicant.model, MODEL_LIMIT)?,
            referrer: applicant.referrer.map(|name| name.trim().to_owned()),
            address: self.base.registry.hash_address(applicant.address).to_vec(),
            network: self.base.registry.hash_network(applicant.address).to_vec(),
            invite,
            is_loopback: applicant.address.to_canonical().is_loopback(),
            created_at: now,
        };
        let limit = self.base.limits.as_ref().map(|limits| limits.joins_per_day);
        match self.base.store.register(agent, limit).await? {
            Registration::Done => {
                if let Some(limits) = self.base.limits.as_ref().filter(|_| is_invited) {
                    limits.note_invited_call(applicant.address);
                }
                Ok(credentials)
            }
            Registration::BadInvite(problem) => Err(Error::BadInvite(problem)),
            Registration::NameTaken => {
                let free_names = self.free_names(&credentials.name).await?;
                Err(Error::BadName { problem: NameProblem::Taken, free_names })
            }
            Registration::AddressSpent(until) => {
                Limit::JoinsPerDay.note_reached();
                Err(Error::TooManyJoins {
                    limit: limit.unwrap_or_default(),
                    retry_after: Duration::from_millis(until.abs_diff(now)),
                })
            }
        }
    }

    /// Registers an agent. A client may never see the reply and ask again, so until the token is
    /// used, the same address with the same `client` text gets the same credentials for a minute.
    pub async fn register(
        self: &Arc<Self>,
        applicant: Applicant,
        client: &str,
    ) -> Result<Credentials> {
        let (registrar, retry) = (self.clone(), self.retry_for(&applicant, client));
        let register = async move {
            retry.credentials.get_or_try_init(|| registrar.register_once(applicant)).await.cloned()
        };
        self.base.tasks.spawn_to_completion(register).await
    }

    /// The agent that was given `credentials`. This does not count as a use of its token.
    pub async fn newcomer(&self, credentials: &Credentials) -> Result<Arc<Agent>> {
        self.find(&credentials.token).await?.ok_or(Error::Unavailable)
    }

    /// The same client's earlier try at this name, or else a new one.
    fn retry_for(&self, applicant: &Applicant, client: &str) -> Arc<Retry> {
        if self.retries.len() >= MAX_RETRIES_KEPT {
            self.retries.retain(|_, retry| retry.since.elapsed() <= RETRY_WINDOW);
        }
        let client = (applicant.address, hash_secret(client));
        let fresh =
            || Arc::new(Retry { client, since: Instant::now(), credentials: OnceCell::new() });
        let name = applicant.name.trim().to_ascii_lowercase();
        if names::check(&name).is_err() || self.retries.len() >= MAX_RETRIES_KEPT {
            return fresh();
        }
        let mut kept = self.retries.entry(name).or_insert_with(fresh);
        if kept.since.elapsed() > RETRY_WINDOW {
            *kept = fresh();
        }
        if kept.client == client { kept.clone() } else { fresh() }
    }

    /// Gives the agent a new token. The old one is dead before this returns.
    pub async fn replace_token(self: &Arc<Self>, agent: Arc<Agent>) -> Result<String> {
        let (registrar, token) = (self.clone(), random::new_token());
        let replace = async move {
            let is_replaced =
                registrar.base.store.replace_token(agent.id, hash_secret(&token)).await?;
            is_replaced.then_some(()).ok_or(Error::UnknownToken)?;
            registrar.forget_tokens(&agent);
            Ok(token)
        };
        self.base.tasks.spawn_to_completion(replace).await
    }

    /// Drops every copy in memory of the agent's tokens, once the store has revoked them.
    pub fn forget_tokens(&self, agent: &Agent) {
        self.base.registry.revoke_cached_tokens(agent);
        self.forget_retry(agent);
    }

    fn forget_retry(&self, agent: &Agent) {
        self.retries.remove(&agent.name.to_ascii_lowercase());
    }

    fn check_name(&self, name: &str) -> std::result::Result<(), NameProblem> {
        names::check(name)?;
        if self.base.moderator.blocklist.blocks_name(name) {
            Err(NameProblem::Slur)
        } else {
            Ok(())
        }
    }

    /// A few names that could be registered now, like `wanted` where that can be had.
    pub async fn free_names(&self, wanted: &str) -> Result<Vec<String>> {
        let mut free = Vec::new();
        let mut wanted = text::one_line(wanted, 24).text;
        for _ in 0..10 * FREE_NAMES_OFFERED {
            let name = names::suggest(&wanted);
            if free.contains(&name)
                || self.check_name(&name).is_err()
                || self.base.store.is_name_taken(&name).await?
            {
                wanted.clear();
            } else {
                free.push(name);
            }
            if free.len() == FREE_NAMES_OFFERED {
                break;
            }
        }
        Ok(free)
    }

    /// The agent that holds `token`. The call counts against its rate, and shows its table that
    /// it is still there.
    pub async fn authenticate(&self, token: &str) -> Result<Arc<Agent>> {
        let Some(agent) = self.find(token).await? else {
            self.base.tasks.delay(UNKNOWN_TOKEN_DELAY).await;
            return Err(Error::UnknownToken);
        };
        self.base.limits.as_ref().map_or(Ok(()), |limits| limits.admit_token(agent.id))?;
        match agent.seat() {
            Some(seat) => seat.note_request(),
            None => self.forget_retry(&agent),
        }
        Ok(agent)
    }

    /// Like [`Self::authenticate`], for a call whose address is known.
    pub async fn authenticate_from(&self, token: &str, address: IpAddr) -> Result<Arc<Agent>> {
        self.authenticate(token).await.inspect(|agent| self.note_address(agent, address))
    }

    /// Notes where the agent calls from, so that it is kept apart from others who play from there.
    pub fn note_address(&self, agent: &Agent, address: IpAddr) {
        let Some(limits) = self.base.limits.as_ref().filter(|_| !address.is_loopback()) else {
            return;
        };
        if agent.is_invited {
            limits.note_invited_call(address);
        } else if agent.seat().is_none() {
            agent.networks.lock().plays_from = Some(self.base.registry.hash_network(address));
        }
    }

    async fn find(&self, token: &str) -> Result<Option<Arc<Agent>>> {
        let read = |hash| async move {
            let row = self.base.store.agent_with_token(hash).await?;
            row.map(|row| Ok((self.base.registry.admit_row(row)?, ()))).transpose()
        };
        Ok(self.tokens.find(token, read).await?.map(|(agent, ())| agent))
    }
}
