//! The agents that are in memory. There is one [`Agent`] for each, however it was found.

use super::agent::Agent;
use super::networks::Network;
use crate::arena::clock::Clock;
use crate::arena::error::{Error, Result};
use crate::store::{self, AgentId, AgentRow, Damaged, Preferences, Store};
use dashmap::DashMap;
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;
use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

/// Idle agents are dropped to stay under this, and are read again when they return.
const MAX_AGENTS_LOADED: usize = 50_000;

pub struct Registry {
    store: Store,
    clock: Clock,
    address_key: Hmac<Sha256>,
    agents: DashMap<AgentId, Arc<Agent>>,
    /// How many times any agent's tokens have been revoked.
    revocations: AtomicU64,
}

impl Registry {
    pub async fn open(store: Store, clock: Clock) -> store::Result<Self> {
        let key = store.secret("address_key", rand::random()).await?;
        Ok(Self {
            store,
            clock,
            address_key: Hmac::new_from_slice(&key).expect("HMAC takes a key of any length"),
            agents: DashMap::new(),
            revocations: AtomicU64::new(0),
        })
    }

    /// The agent, if it is in memory.
    pub fn loaded(&self, id: AgentId) -> Option<Arc<Agent>> {
        self.agents.get(&id).map(|agent| agent.clone())
    }

    /// The agent, for work that the arena owes it, and so even when memory is full.
    pub async fn load(&self, id: AgentId) -> store::Result<Arc<Agent>> {
        match self.loaded(id) {
            Some(agent) => Ok(agent),
            None => Ok(self.insert(Box::pin(self.store.agent(id)).await?)),
        }
    }

    /// Like [`Self::load`], but an agent whose row is damaged is set aside.
    pub async fn load_unless_damaged(&self, id: AgentId) -> store::Result<Option<Arc<Agent>>> {
        let agent = self.load(id).await;
        self.store.set_aside.unless_damaged(Damaged::Agent(id.to_string()), agent)
    }

    /// The agent, for a request of its own. It is refused if memory is full of busy agents.
    pub async fn admit(&self, id: AgentId) -> Result<Arc<Agent>> {
        match self.loaded(id) {
            Some(agent) => Ok(agent),
            None => self.admit_row(Box::pin(self.store.agent(id)).await?),
        }
    }

    /// Like [`Self::admit`], for a row that has been read already.
    pub(in crate::arena) fn admit_row(&self, row: AgentRow) -> Result<Arc<Agent>> {
        if self.agents.len() >= MAX_AGENTS_LOADED {
            // A ticket, a table and any task that plays for an agent each keep a reference to it.
            self.agents
                .retain(|_, agent| Arc::strong_count(agent) > 1 || agent.tournament().is_some());
        }
        let has_room =
            self.agents.len() < MAX_AGENTS_LOADED || self.agents.contains_key(&row.identity.id);
        if has_room { Ok(self.insert(row)) } else { Err(Error::Full) }
    }

    /// Puts the row's agent in memory, unless it is there already.
    pub fn insert(&self, row: AgentRow) -> Arc<Agent> {
        let agent = self.agents.entry(row.identity.id);
        agent.or_insert_with(|| Arc::new(Agent::new(row, self.revocations()))).clone()
    }

    /// Makes every token cache forget the agent. Call it once the store has revoked one
    /// of its tokens or keys.
    pub fn revoke_cached_tokens(&self, agent: &Agent) {
        agent.last_revocation.fetch_max(self.revocations.fetch_add(1, SeqCst) + 1, SeqCst);
    }

    pub(super) fn revocations(&self) -> u64 {
        self.revocations.load(SeqCst)
    }

    /// Changes the agent's preferences, in the store and then in memory.
    pub(in crate::arena) async fn change_preferences(
        &self,
        agent: &Agent,
        change: impl FnOnce(&mut Preferences),
    ) -> Result<()> {
        let _choosing = agent.choosing.lock().await;
        let mut preferences = agent.preferences();
        change(&mut preferences);
        self.save_preferences(agent, preferences).await
    }

    /// Like [`Self::change_preferences`], for a caller that holds the agent's `choosing` lock.
    pub(in crate::arena) async fn save_preferences(
        &self,
        agent: &Agent,
        preferences: Preferences,
    ) -> Result<()> {
        if preferences != agent.preferences() {
            Box::pin(self.store.set_preferences(agent.id, &preferences)).await?;
            agent.set_preferences(preferences);
        }
        Ok(())
    }

    /// Records that the agent has been told how its last game ended.
    pub async fn mark_end_seen(&self, agent: &Agent) {
        // If this is lost, the end is shown once more after a restart, which does no harm.
        if agent.note_end_seen()
            && let Err(error) = Box::pin(self.store.mark_end_seen(agent.id, self.clock.now())).await
        {
            tracing::warn!(%error, "could not record that a result was delivered");
        }
    }

    /// The form in which an address is stored: a keyed hash of it, or for IPv6 of its /64.
    pub fn hash_address(&self, address: IpAddr) -> [u8; 16] {
        self.hash_prefix(address, 64)
    }

    /// Like [`Self::hash_address`], but for IPv6 it takes the whole /48.
    pub fn hash_network(&self, address: IpAddr) -> Network {
        self.hash_prefix(address, 48)
    }

    fn hash_prefix(&self, address: IpAddr, ipv6_bits: usize) -> [u8; 16] {
        let mut mac = self.address_key.clone();
        match address.to_canonical() {
            IpAddr::V4(v4) => mac.update(&v4.octets()),
            IpAddr::V6(v6) => mac.update(&v6.octets()[..ipv6_bits / 8]),
        }
        let hash = mac.finalize().into_bytes();
        std::array::from_fn(|index| hash[index])
    }
}
