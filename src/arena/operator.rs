//! What only the operator may do: invite and retire agents, replace their tokens, delete comments,
//! void and prune games, and rerate.

use super::agents::Agent;
use super::base::Base;
use super::error::{Error, Result, require};
use super::matchmaking::LiveQueue;
use super::random;
use super::registrar::Registrar;
use crate::store::{DAY, Invite, InviteProblem, Millis, Outcome, Unrated};
use crate::text;
use std::ops::RangeInclusive;
use std::sync::Arc;

const INVITE_AGENTS: RangeInclusive<u32> = 1..=100_000;
const DAYS: RangeInclusive<u32> = 1..=3650;
const LABEL_LIMIT: usize = 80;

#[derive(Clone)]
pub struct Operator {
    pub(super) base: Arc<Base>,
    pub(super) registrar: Arc<Registrar>,
    pub(super) queue: Arc<LiveQueue>,
}

impl Operator {
    /// Makes a code with which `max_agents` may join in the next `days`.
    pub async fn invite(&self, label: &str, max_agents: u32, days: u32) -> Result<Invite> {
        check_range("An invite's agents", max_agents, INVITE_AGENTS)?;
        check_range("An invite's days", days, DAYS)?;
        let label = text::one_line(label, LABEL_LIMIT);
        require(!label.was_cut, format!("A label is at most {LABEL_LIMIT} characters."))?;
        let invite = Invite {
            code: random::new_invite_code(),
            label: label.text,
            max_agents,
            agents: 0,
            expires_at: self.base.clock.now() + Millis::from(days) * DAY,
        };
        self.base.store.add_invite(invite.clone()).await?;
        tracing::info!(max_agents, days, "the operator made an invite");
        Ok(invite)
    }

    /// Stops anyone else from joining with the code. Those who have joined with it stay invited.
    pub async fn revoke_invite(&self, code: &str) -> Result<()> {
        let is_known = self.base.store.revoke_invite(code.trim().to_ascii_lowercase()).await?;
        is_known.then_some(()).ok_or(Error::BadInvite(InviteProblem::Unknown))?;
        tracing::info!("the operator revoked an invite");
        Ok(())
    }

    /// Gives an agent that has lost its token a new one. The old one and its seat key stop working.
    pub async fn replace_token(&self, name: &str) -> Result<String> {
        let agent = self.agent_named(name).await?;
        let token =
            self.registrar.replace_token(agent.clone()).await.map_err(|error| match error {
                Error::UnknownToken => Error::BadTerms(format!(
                    "'{}' is a house bot or is retired, so it cannot have a token.",
                    agent.name
                )),
                error => error,
            })?;
        tracing::info!(name = agent.name, "the operator replaced a token");
        Ok(token)
    }

    async fn agent_named(&self, name: &str) -> Result<Arc<Agent>> {
        let profile = self.base.store.profile(name, None).await?;
        let identity = profile.ok_or_else(|| Error::UnknownAgent(text::excerpt(name)))?.identity;
        Ok(self.base.registry.load(identity.id).await?)
    }

    /// Returns the name that stands for the agent from now on. A seat that it has falls silent.
    pub async fn retire(&self, name: &str) -> Result<String> {
        let (operator, agent) = (self.clone(), self.agent_named(name).await?);
        let retire = async move {
            let _control = agent.control.lock().await;
            let shown_as = operator.base.store.retire(agent.id).await?;
            let shown_as = shown_as.ok_or_else(|| Error::NotRetirable(agent.name.clone()))?;
            operator.registrar.forget_tokens(&agent);
            agent.retire();
            operator.queue.leave(&agent);
            operator.base.tables.forget_finished();
            tracing::info!(name = agent.name, "the operator retired an agent");
            Ok(shown_as)
        };
        self.base.tasks.spawn_to_completion(retire).await
    }

    pub async fn delete_comment(&self, id: &str) -> Result<()> {
        let unknown = || Error::UnknownComment(text::excerpt(id));
        let id = id.parse().map_err(|_| unknown())?;
        self.base.store.delete_comment(id).await?.then_some(()).ok_or_else(unknown)?;
        tracing::info!(id, "the operator deleted a comment");
        Ok(())
    }

    /// Ends a live game, or takes a finished one out of every rating and total. A repeat is harmless.
    pub async fn void(&self, id: &str) -> Result<()> {
        if self.base.tables.void_set_aside(id).await? {
            tracing::info!(game = id, "the operator voided a game that was set aside");
            return Ok(());
        }
        let (operator, table) = (self.clone(), self.base.tables.find(id).await?);
        let void = async move {
            table.abort(Unrated::Voided).await?;
            if !table.look(|table_view| table_view.outcome().is_some_and(Outcome::is_void)) {
                operator.base.store.void_finished(table.key).await?;
                operator.base.tables.forget_finished();
            }
            tracing::info!(game = table.id(), "the operator voided a game");
            Ok(())
        };
        self.base.tasks.spawn_to_completion(void).await
    }

    /// Deletes the unrated games that ended over `days` ago, and returns how many there were.
    pub async fn prune(&self, days: u32) -> Result<u64> {
        check_range("The days to keep", days, DAYS)?;
        let pruned = self.base.store.prune(self.base.clock.now() - Millis::from(days) * DAY).await;
        self.base.tables.forget_finished();
        let games = pruned?;
        tracing::info!(games, "the operator pruned unrated games");
        Ok(games)
    }

    /// Rebuilds the ratings from the finished games, and returns how many there were.
    pub async fn rerate(&self) -> Result<u64> {
        let operator = self.clone();
        let rerate = async move {
            let games = operator.base.store.rerate().await?;
            operator.base.tables.forget_finished();
            tracing::info!(games, "the operator rebuilt the ratings");
            Ok(games)
        };
        self.base.tasks.spawn_to_completion(rerate).await
    }
}

fn check_range(what: &str, value: u32, range: RangeInclusive<u32>) -> Result<()> {
    require(range.contains(&value), format!("{what} are {} to {}.", range.start(), range.end()))
}
