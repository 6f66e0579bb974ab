//! The push door: the server calls agents that were built for the WhoIsSpy Werewolf competition.
//!
//! Each online endpoint has one task, its attendant, which makes every call to it, in order.

mod attendant;
mod guard;
mod line;
mod reading;
mod routes;
mod script;
mod wording;

pub use routes::routes;

use crate::arena::{Agent, Arena, Error, Result};
use crate::store::{self, AgentId, Endpoint};
use attendant::Attendant;
use dashmap::DashSet;
use line::{Exchange, Line};
use std::sync::Arc;
use tokio::sync::{Semaphore, oneshot};

/// Each holds its agent in memory, so they must leave room for other agents.
const MAX_ONLINE: usize = 5000;

pub struct PushDoor {
    arena: Arc<Arena>,
    exchange: Exchange,
    room: Arc<Semaphore>,
    /// The agents whose endpoint is being changed just now.
    changing: DashSet<AgentId>,
}

impl PushDoor {
    /// Goes back to attending every online endpoint. Call it once live games have resumed.
    pub async fn open(arena: Arc<Arena>, allows_private: bool) -> store::Result<Arc<Self>> {
        let door = Self {
            arena,
            exchange: Exchange::new(allows_private),
            room: Arc::new(Semaphore::new(MAX_ONLINE)),
            changing: DashSet::new(),
        };
        for (agent, endpoint) in door.arena.agents_with_endpoints().await? {
            if let Err(error) = door.attend(&agent, &endpoint) {
                tracing::warn!(name = agent.name, %error, "an endpoint cannot be called");
            }
        }
        Ok(Arc::new(door))
    }

    /// Registers an endpoint, or with `None` removes it. The change is seen through even if the
    /// client hangs up, so that memory and disk stay in step.
    async fn change(self: Arc<Self>, agent: Arc<Agent>, new: Option<Endpoint>) -> Result<()> {
        if !self.changing.insert(agent.id) {
            return Err(Error::TooFast);
        }
        let (reply, outcome) = oneshot::channel();
        self.arena.clone().spawn(async move {
            let outcome = match new {
                Some(endpoint) => self.register(&agent, endpoint).await,
                None => self.remove(&agent).await,
            };
            self.changing.remove(&agent.id);
            let _ = reply.send(outcome);
        });
        outcome.await.map_err(|_| Error::Unavailable)?
    }

    async fn register(&self, agent: &Arc<Agent>, new: Endpoint) -> Result<()> {
        let line = self.exchange.line(&new)?;
        let old = self.arena.store.endpoint(agent.id).await?.filter(|old| !old.is_offline);
        if old.as_ref().is_some_and(|old| old.url == new.url) {
            // Its attendant may hold the line that the health check needs.
            agent.dismiss_attendant().await;
        }
        let outcome = self.check_and_attend(agent, &line, new).await;
        if let Some(old) = old.filter(|_| outcome.is_err() && !agent.is_attended()) {
            self.attend(agent, &old)?;
        }
        outcome
    }

    async fn check_and_attend(&self, agent: &Arc<Agent>, line: &Line, new: Endpoint) -> Result<()> {
        let new = Endpoint { model: introduce(line).await?, ..new };
        agent.dismiss_attendant().await;
        if self.room.available_permits() == 0 {
            return Err(Error::Full);
        }
        if !self.arena.store.set_endpoint(new.clone()).await? {
            return Err(Error::UnknownToken);
        }
        self.attend(agent, &new)
    }

    async fn remove(&self, agent: &Arc<Agent>) -> Result<()> {
        self.arena.store.remove_endpoint(agent.id).await?;
        if agent.is_attended() {
            agent.dismiss_attendant().await;
            // It was present on the door's word, and would be seated with nobody to play.
            self.arena.give_up_place(agent);
        }
        Ok(())
    }

    fn attend(&self, agent: &Arc<Agent>, endpoint: &Endpoint) -> Result<()> {
        let room = self.room.clone().try_acquire_owned().map_err(|_| Error::Full)?;
        let attendant = Attendant {
            arena: self.arena.clone(),
            agent: agent.clone(),
            line: self.exchange.line(endpoint)?,
            language: wording::Language::named(&endpoint.language),
        };
        self.arena.attend(agent, async move {
            attendant.run().await;
            drop(room);
        });
        Ok(())
    }
}

/// Checks a new endpoint's health, and returns the name of its model if it gives one.
async fn introduce(line: &Line) -> Result<Option<String>> {
    let busy = "Another agent is playing through that URL, and an endpoint holds one seat at a \
                time. Give each agent its own, or try again when that one has stopped.";
    let line = line.try_take().ok_or_else(|| Error::BadEndpoint(busy.to_owned()))?;
    line.check_health().await.map_err(|miss| {
        Error::BadEndpoint(format!(
            "The health check, a POST to /agent/checkHealth under that URL, failed: {miss}. \
             Put that right and register it again."
        ))
    })?;
    Ok(line.model_name().await)
}
