//! Keeps each ruleset's latest skill fit in memory, and refits in the background.

use super::{Arena, Error, Result};
use crate::game::Rules;
use crate::rating::Skill;
use crate::store::{AgentId, Profile};
use parking_lot::RwLock;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::{Instant, sleep};

/// Games that end within this time of one another share a refit.
const DEBOUNCE: Duration = Duration::from_secs(10);
/// A refit is followed by a rest this many times as long, so it takes at most 2% of one core.
const REST_FACTOR: u32 = 49;

/// By the name of the ruleset.
#[derive(Default)]
pub struct Skills(RwLock<HashMap<&'static str, Arc<Fit>>>);

#[derive(Default)]
pub(super) struct Fit {
    pub best_first: Vec<AgentId>,
    skills: HashMap<AgentId, Skill>,
}

impl Fit {
    fn of(mut skills: Vec<(AgentId, Skill)>) -> Self {
        skills.sort_by(|(_, one), (_, other)| other.estimate.total_cmp(&one.estimate));
        let best_first = skills.iter().map(|&(agent, _)| agent).collect();
        Self { best_first, skills: skills.into_iter().collect() }
    }
}

impl Skills {
    pub(super) fn latest(&self, rules: &Rules) -> Arc<Fit> {
        self.0.read().get(rules.name).cloned().unwrap_or_default()
    }
}

impl Arena {
    /// `None` until a fit has taken in one of the agent's games.
    pub fn skill(&self, profile: &Profile) -> Option<Skill> {
        self.skills.0.read().get(profile.rules)?.skills.get(&profile.identity.id).copied()
    }

    pub(super) async fn keep_skills_fitted(self: Arc<Self>) {
        loop {
            let started = Instant::now();
            let refitted = self.refit().await;
            let rested = Instant::now() + started.elapsed() * REST_FACTOR;
            match refitted {
                Ok(()) => self.store.results_changed().await,
                Err(error) => tracing::warn!(%error, "cannot refit skills; the last fit stands"),
            }
            sleep(DEBOUNCE.max(rested.saturating_duration_since(Instant::now()))).await;
        }
    }

    async fn refit(&self) -> Result<()> {
        for rules in Rules::ALL {
            let results = self.store.results(rules).await?;
            let fit = tokio::task::spawn_blocking(move || Fit::of(results.fit()));
            let fit = Arc::new(fit.await.map_err(|_| Error::Unavailable)?);
            self.skills.0.write().insert(rules.name, fit);
        }
        Ok(())
    }
}
