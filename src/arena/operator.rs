//! What only the operator may do: retire agents, delete comments, void games and rerate.

use super::table::Message;
use super::{Arena, Error, Result, Table};
use crate::game::TOWN;
use crate::store::{Outcome, Unrated};
use crate::text;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use tokio::sync::oneshot;

impl Arena {
    /// Returns the name that stands for the agent from now on. A seat that it has falls silent.
    pub async fn retire(self: &Arc<Self>, name: &str) -> Result<String> {
        let identity = self.profile(name, &TOWN).await?.identity;
        let (arena, agent) =
            (self.clone(), self.registry.hold(self.store.agent(identity.id).await?));
        self.see_through(async move {
            let _switch = agent.switch.lock().await;
            let retirement = arena.store.retire(agent.id).await?;
            let retirement = retirement.ok_or(Error::NotRetirable(identity.name))?;
            arena.registry.revoke(&agent, &retirement.token_hash);
            arena.keyring.revoke(agent.id);
            agent.status().autopilot = None;
            agent.status().attendance = None;
            agent.status().auto_requeue = false;
            arena.queue.leave(&agent);
            arena.tables.forget_finished();
            tracing::info!(name = agent.name, "the operator retired an agent");
            Ok(retirement.shown_as)
        })
        .await
    }

    pub async fn delete_comment(&self, id: &str) -> Result<()> {
        let unknown = || Error::UnknownComment(text::excerpt(id));
        let id = id.parse().map_err(|_| unknown())?;
        self.store.delete_comment(id).await?.then_some(()).ok_or_else(unknown)?;
        tracing::info!(id, "the operator deleted a comment");
        Ok(())
    }

    /// Ends a live game, or takes a finished one out of every rating and total. A repeat is harmless.
    pub async fn void(self: &Arc<Self>, id: &str) -> Result<()> {
        let (arena, table) = (self.clone(), self.table(id).await?);
        self.see_through(async move {
            end_if_live(&table, Unrated::Voided).await?;
            if !table.look(|table_view| table_view.outcome().is_some_and(Outcome::is_void)) {
                arena.store.void_finished(table.key()).await?;
                arena.tables.forget_finished();
            }
            tracing::info!(game = table.id(), "the operator voided a game");
            Ok(())
        })
        .await
    }

    /// Returns how many games were replayed.
    pub async fn rerate(self: &Arc<Self>) -> Result<u64> {
        let arena = self.clone();
        self.see_through(async move {
            let games = arena.store.rerate().await?;
            arena.tables.forget_finished();
            tracing::info!(games, "the operator rebuilt the ratings");
            Ok(games)
        })
        .await
    }

    /// Since the server started, the house's included.
    pub fn accepted_actions(&self) -> u64 {
        self.accepted_actions.load(Relaxed)
    }
}

/// The game may end by itself before the dealer gets to the message.
pub(super) async fn end_if_live(table: &Table, why: Unrated) -> Result<()> {
    let (reply, outcome) = oneshot::channel();
    let _ = table.inbox.send(Message::Abort(why, reply)).await;
    outcome.await.unwrap_or_else(|_| table.ended_at().map(drop).ok_or(Error::Unavailable))
}
