//! Registration and tokens, and the agents that are held in memory.

use super::agent::Address;
use super::error::NameProblem;
use super::{Agent, Arena, Error, Result, names, network_of};
use crate::game::Rules;
use crate::store::{self, AgentId, AgentRow, NewAgent, Profile, Registration, Store};
use crate::text;
use dashmap::DashMap;
use hmac::{Hmac, KeyInit, Mac};
use sha2::{Digest, Sha256};
use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::time::Duration;
use tokio::sync::OnceCell;
use tokio::time::Instant;

/// Agents in memory. Idle ones are dropped to make room, and are read again when they return.
const MAX_AGENTS_HELD: usize = 50_000;
const MAX_RETRIES_HELD: usize = 20_000;
const RETRY_WINDOW: Duration = Duration::from_secs(60);
/// Some clients retry an unknown token in a tight loop.
const UNKNOWN_TOKEN_DELAY: Duration = Duration::from_secs(1);
const OWNER_LIMIT: usize = 80;
const FREE_NAMES_OFFERED: usize = 3;

pub(super) type TokenHash = [u8; 32];

pub struct Registry {
    address_key: Hmac<Sha256>,
    agents: DashMap<AgentId, Arc<Agent>>,
    tokens: DashMap<TokenHash, AgentId>,
    revocations: AtomicU64,
    /// Registrations whose token is still unused, by lowercase name.
    retries: DashMap<String, Arc<Retry>>,
}

pub struct Applicant {
    pub name: String,
    pub owner: Option<String>,
    pub referrer: Option<String>,
    pub address: IpAddr,
}

#[derive(Clone)]
pub struct Credentials {
    pub agent_id: String,
    pub name: String,
    pub token: String,
}

struct Retry {
    client: (IpAddr, TokenHash),
    since: Instant,
    credentials: OnceCell<Credentials>,
}

impl Registry {
    pub async fn open(store: &Store) -> store::Result<Self> {
        let key = store.secret("address_key", rand::random()).await?;
        Ok(Self {
            address_key: Hmac::new_from_slice(&key).expect("HMAC takes a key of any length"),
            agents: DashMap::new(),
            tokens: DashMap::new(),
            revocations: AtomicU64::new(0),
            retries: DashMap::new(),
        })
    }

    /// The one [`Agent`] for this row.
    pub fn hold(&self, row: AgentRow) -> Arc<Agent> {
        self.agents.entry(row.identity.id).or_insert_with(|| Arc::new(Agent::new(row))).clone()
    }

    pub fn held(&self, id: AgentId) -> Option<Arc<Agent>> {
        self.agents.get(&id).map(|agent| agent.clone())
    }

    /// Forgets a token that the store no longer holds.
    pub fn revoke(&self, agent: &Agent, token: &[u8]) {
        self.revocations.fetch_add(1, SeqCst);
        self.tokens.remove(token);
        self.retries.remove(&agent.name.to_ascii_lowercase());
    }

    fn make_room(&self) -> Result<()> {
        if self.agents.len() >= MAX_AGENTS_HELD {
            self.agents.retain(|_, agent| Arc::strong_count(agent) > 1 || !agent.is_idle());
            self.tokens.retain(|_, id| self.agents.contains_key(id));
        }
        if self.agents.len() < MAX_AGENTS_HELD { Ok(()) } else { Err(Error::Full) }
    }

    pub fn hash_address(&self, address: IpAddr) -> Address {
        let mut mac = self.address_key.clone();
        match network_of(address) {
            IpAddr::V4(v4) => mac.update(&v4.octets()),
            IpAddr::V6(v6) => mac.update(&v6.octets()[..8]),
        }
        let hash = mac.finalize().into_bytes();
        std::array::from_fn(|index| hash[index])
    }
}

pub(super) fn hash(secret: &str) -> TokenHash {
    Sha256::digest(secret).into()
}

impl Arena {
    pub async fn register(&self, applicant: Applicant) -> Result<Credentials> {
        let name = applicant.name.trim().to_owned();
        if let Err(problem) = self.check_name(&name) {
            return Err(Error::BadName { problem, free_names: self.free_names(&name).await? });
        }
        let owner =
            applicant.owner.map(|owner| self.public_text(&owner, OWNER_LIMIT)).transpose()?;
        let credentials =
            Credentials { agent_id: names::new_agent_id(), name, token: names::new_token() };
        let now = self.clock.now();
        let agent = NewAgent {
            public_id: credentials.agent_id.clone(),
            name: credentials.name.clone(),
            token_hash: hash(&credentials.token),
            owner: owner.map(|owner| owner.text).filter(|owner| !owner.is_empty()),
            referrer: applicant.referrer.map(|name| name.trim().to_owned()),
            address: self.registry.hash_address(applicant.address).to_vec(),
            is_loopback: applicant.address.to_canonical().is_loopback(),
            created_at: now,
        };
        let limit = self.settings.joins_per_day;
        match self.store.register(agent, limit).await? {
            Registration::Done => Ok(credentials),
            Registration::NameTaken => {
                let free_names = self.free_names(&credentials.name).await?;
                Err(Error::BadName { problem: NameProblem::Taken, free_names })
            }
            Registration::AddressSpent(until) => Err(Error::TooManyJoins {
                limit: limit.unwrap_or_default(),
                retry_after: Duration::from_millis(until.abs_diff(now)),
                free_names: self.free_names(&credentials.name).await?,
            }),
        }
    }

    /// Registers for a client that may never see the reply and ask again. Until the token is
    /// used, the same client gets the same credentials for a minute.
    pub async fn register_with_retries(
        self: &Arc<Self>,
        applicant: Applicant,
        user_agent: &str,
    ) -> Result<(Arc<Agent>, Credentials)> {
        let retries = &self.registry.retries;
        if retries.len() >= MAX_RETRIES_HELD {
            retries.retain(|_, retry| retry.since.elapsed() <= RETRY_WINDOW);
        }
        let client = (applicant.address, hash(user_agent));
        let fresh =
            || Arc::new(Retry { client, since: Instant::now(), credentials: OnceCell::new() });
        let name = applicant.name.trim().to_ascii_lowercase();
        let mut retry = fresh();
        if names::check(&name).is_ok() && retries.len() < MAX_RETRIES_HELD {
            let mut held = retries.entry(name).or_insert_with(fresh);
            if held.since.elapsed() > RETRY_WINDOW {
                *held = fresh();
            }
            if held.client == client {
                retry = held.clone();
            }
        }
        // A task of its own finishes the job even if this client hangs up.
        let arena = self.clone();
        let registered = self.tasks.spawn(async move {
            retry.credentials.get_or_try_init(|| arena.register(applicant)).await.cloned()
        });
        let credentials = registered.await.map_err(|_| Error::Unavailable)??;
        let agent = self.find(&credentials.token).await?.ok_or(Error::Unavailable)?;
        Ok((agent, credentials))
    }

    /// Gives the agent a new token. The old one is dead before this returns.
    pub async fn replace_token(self: &Arc<Self>, agent: Arc<Agent>) -> Result<String> {
        let (arena, token) = (self.clone(), names::new_token());
        self.see_through(async move {
            let old = arena.store.replace_token(agent.id, hash(&token)).await?;
            arena.registry.revoke(&agent, &old.ok_or(Error::UnknownToken)?);
            arena.keyring.revoke(agent.id);
            Ok(token)
        })
        .await
    }

    pub async fn profile(&self, name: &str, rules: &Rules) -> Result<Profile> {
        self.store
            .profile(name, rules)
            .await?
            .ok_or_else(|| Error::UnknownAgent(text::excerpt(name)))
    }

    fn check_name(&self, name: &str) -> std::result::Result<(), NameProblem> {
        names::check(name)?;
        if self.settings.blocklist.blocks_name(name) { Err(NameProblem::Slur) } else { Ok(()) }
    }

    pub async fn free_names(&self, wanted: &str) -> Result<Vec<String>> {
        let mut free = Vec::new();
        let mut wanted = text::one_line(wanted, 24).text;
        for _ in 0..10 * FREE_NAMES_OFFERED {
            let name = names::suggest(&wanted);
            if free.contains(&name)
                || self.check_name(&name).is_err()
                || self.store.is_name_taken(&name).await?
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

    /// The agent that holds `token`. The call counts as a sign of life from its seat.
    pub async fn authenticate(&self, token: &str) -> Result<Arc<Agent>> {
        let Some(agent) = self.find(token).await? else {
            self.hold_back(UNKNOWN_TOKEN_DELAY).await;
            return Err(Error::UnknownToken);
        };
        self.limits.as_ref().map_or(Ok(()), |limits| limits.admit_token(agent.id))?;
        match agent.seat() {
            Some(seat) => seat.show_life(),
            None => drop(self.registry.retries.remove(&agent.name.to_ascii_lowercase())),
        }
        Ok(agent)
    }

    /// An agent that has proved who it is by other means than its token.
    pub(super) async fn agent(&self, id: AgentId) -> Result<Arc<Agent>> {
        if let Some(agent) = self.registry.held(id) {
            return Ok(agent);
        }
        let row = Box::pin(self.store.agent(id)).await?;
        self.registry.make_room()?;
        Ok(self.registry.hold(row))
    }

    async fn find(&self, token: &str) -> Result<Option<Arc<Agent>>> {
        let (registry, token) = (&self.registry, hash(token));
        let known = registry.tokens.get(&token).map(|id| *id);
        if let Some(agent) = known.and_then(|id| registry.held(id)) {
            return Ok(Some(agent));
        }
        let revocations = registry.revocations.load(SeqCst);
        let Some(row) = Box::pin(self.store.agent_with_token(token)).await? else {
            return Ok(None);
        };
        registry.make_room()?;
        registry.tokens.insert(token, row.identity.id);
        // The row may have been read just before this very token was revoked.
        if registry.revocations.load(SeqCst) != revocations {
            registry.tokens.remove(&token);
        }
        Ok(Some(registry.hold(row)))
    }
}
