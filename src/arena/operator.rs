//! What only the operator may do: retire agents, delete comments, void games and rerate.

use super::agents::{Registrar, Registry};
use super::error::{Error, Result};
use super::matchmaking::LiveQueue;
use super::table::Tables;
use super::tasks::Tasks;
use crate::game::TOWN;
use crate::store::{Outcome, Store, Unrated};
use crate::text;
use std::sync::Arc;

#[derive(Clone)]
pub struct Operator {
    pub(super) store: Store,
    pub(super) tasks: Tasks,
    pub(super) registry: Arc<Registry>,
    pub(super) registrar: Arc<Registrar>,
    pub(super) tables: Arc<Tables>,
    pub(super) queue: Arc<LiveQueue>,
}

impl Operator {
    /// Returns the name that stands for the agent from now on. A seat that it has falls silent.
    pub async fn retire(&self, name: &str) -> Result<String> {
        let profile = self.store.profile(name, &TOWN).await?;
        let identity = profile.ok_or_else(|| Error::UnknownAgent(text::excerpt(name)))?.identity;
        let (operator, agent) = (self.clone(), self.registry.load(identity.id).await?);
        let retire = async move {
            let _control = agent.control.lock().await;
            let shown_as = operator.store.retire(agent.id).await?;
            let shown_as = shown_as.ok_or(Error::NotRetirable(identity.name))?;
            operator.registrar.forget_tokens(&agent);
            agent.retire();
            operator.queue.leave(&agent);
            operator.tables.forget_finished();
            tracing::info!(name = agent.name, "the operator retired an agent");
            Ok(shown_as)
        };
        self.tasks.spawn_to_completion(retire).await
    }

    pub async fn delete_comment(&self, id: &str) -> Result<()> {
        let unknown = || Error::UnknownComment(text::excerpt(id));
        let id = id.parse().map_err(|_| unknown())?;
        self.store.delete_comment(id).await?.then_some(()).ok_or_else(unknown)?;
        tracing::info!(id, "the operator deleted a comment");
        Ok(())
    }

    /// Ends a live game, or takes a finished one out of every rating and total. A repeat is harmless.
    pub async fn void(&self, id: &str) -> Result<()> {
        let (operator, table) = (self.clone(), self.tables.find(id).await?);
        let void = async move {
            table.abort(Unrated::Voided).await?;
            if !table.look(|table_view| table_view.outcome().is_some_and(Outcome::is_void)) {
                operator.store.void_finished(table.key()).await?;
                operator.tables.forget_finished();
            }
            tracing::info!(game = table.id(), "the operator voided a game");
            Ok(())
        };
        self.tasks.spawn_to_completion(void).await
    }

    /// Rebuilds the ratings from the finished games, and returns how many there were.
    pub async fn rerate(&self) -> Result<u64> {
        let operator = self.clone();
        let rerate = async move {
            let games = operator.store.rerate().await?;
            operator.tables.forget_finished();
            tracing::info!(games, "the operator rebuilt the ratings");
            Ok(games)
        };
        self.tasks.spawn_to_completion(rerate).await
    }
}
