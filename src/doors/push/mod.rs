//! The push door: the server calls agents that were built for the WhoIsSpy Werewolf competition.
//!
//! Each online endpoint has one task, its attendant, which makes every call to it, in order.

mod attendant;
mod client;
mod guard;
mod presence;
mod reply;
mod routes;
mod script;
mod wording;

pub use routes::routes;

use crate::arena::{Agent, Arena, Error, Result};
use crate::store::{self, AgentId, Endpoint};
use attendant::Attendant;
use client::{EndpointClient, EndpointClients, bad_endpoint};
use dashmap::DashSet;
use presence::Presence;
use std::sync::Arc;
use tokio::sync::Semaphore;

/// Each holds its agent in memory, so they must leave room for other agents.
const MAX_ONLINE: usize = 5000;

pub struct PushDoor {
    arena: Arc<Arena>,
    presence: Arc<Presence>,
    clients: EndpointClients,
    room: Arc<Semaphore>,
    /// The agents whose endpoint is being changed just now.
    changing: DashSet<AgentId>,
}

impl PushDoor {
    /// Goes back to attending every online endpoint. Call it once live games have resumed.
    pub async fn open(arena: Arc<Arena>, allows_private: bool) -> store::Result<Arc<Self>> {
        let door = Self {
            presence: Presence::new(arena.clone()),
            arena,
            clients: EndpointClients::new(allows_private),
            room: Arc::new(Semaphore::new(MAX_ONLINE)),
            changing: DashSet::new(),
        };
        for endpoint in door.arena.store.online_endpoints().await? {
            if let Some(agent) = door.arena.registry.load_unless_damaged(endpoint.agent).await?
                && let Err(error) = door.attend(&agent, &endpoint)
            {
                tracing::warn!(name = agent.name, %error, "an endpoint cannot be called");
            }
        }
        Ok(Arc::new(door))
    }

    /// Registers an endpoint, or with `None` removes it. The change is finished even if the
    /// client hangs up, so that memory and disk stay in step.
    async fn change(self: Arc<Self>, agent: Arc<Agent>, new: Option<Endpoint>) -> Result<()> {
        if !self.changing.insert(agent.id) {
            return Err(Error::TooFast);
        }
        let change = self.arena.tasks.clone().spawn(async move {
            let outcome = match new {
                Some(endpoint) => self.register(&agent, endpoint).await,
                None => self.remove(&agent).await,
            };
            self.changing.remove(&agent.id);
            outcome
        });
        change.await.ok().flatten().ok_or(Error::Unavailable)?
    }

    async fn register(&self, agent: &Arc<Agent>, new: Endpoint) -> Result<()> {
        let client = self.clients.for_endpoint(&new)?;
        let old = self.arena.store.endpoint(agent.id).await?.filter(|old| !old.is_offline);
        if old.as_ref().is_some_and(|old| old.url == new.url) {
            // Its attendant may hold the lock on that URL, which the health check needs.
            self.presence.dismiss(agent).await;
        }
        let outcome = async {
            let new = Endpoint { model: introduce(&client).await?, ..new };
            self.presence.dismiss(agent).await;
            if self.room.available_permits() == 0 {
                return Err(Error::Full);
            }
            if !self.arena.store.set_endpoint(new.clone()).await? {
                return Err(Error::UnknownToken);
            }
            self.attend(agent, &new)
        };
        let outcome = outcome.await;
        if let Some(old) = old.filter(|_| outcome.is_err() && !self.presence.is_attended(agent)) {
            self.attend(agent, &old)?;
        }
        outcome
    }

    async fn remove(&self, agent: &Arc<Agent>) -> Result<()> {
        self.arena.store.remove_endpoint(agent.id).await?;
        if self.presence.is_attended(agent) {
            self.presence.dismiss(agent).await;
            // The attendant kept it in the queue. Left there, it would be seated with no player.
            self.presence.give_up_place(agent);
        }
        Ok(())
    }

    fn attend(&self, agent: &Arc<Agent>, endpoint: &Endpoint) -> Result<()> {
        let room = self.room.clone().try_acquire_owned().map_err(|_| Error::Full)?;
        let attendant = Attendant {
            arena: self.arena.clone(),
            presence: self.presence.clone(),
            agent: agent.clone(),
            client: self.clients.for_endpoint(endpoint)?,
            language: endpoint.language.parse().unwrap_or(wording::Language::Zh),
        };
        self.presence.attend(agent.clone(), async move {
            attendant.run().await;
            drop(room);
        });
        Ok(())
    }
}

/// Checks a new endpoint's health, and returns the name of its model if it gives one.
async fn introduce(client: &EndpointClient) -> Result<Option<String>> {
    let busy = "Another agent is playing through that URL, and an endpoint holds one seat at a \
                time. Give each agent its own, or try again when that one has stopped.";
    let client = client.try_lock().ok_or_else(|| bad_endpoint(busy))?;
    client.check_health().await.map_err(|miss| {
        bad_endpoint(format!(
            "The health check, a POST to /agent/checkHealth under that URL, failed: {miss}. \
             Put that right and register it again."
        ))
    })?;
    Ok(client.model_name().await)
}
