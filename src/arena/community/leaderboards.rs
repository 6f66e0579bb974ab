//! Profiles and leaderboards. Each ruleset's latest skill fit is kept in memory, and is fitted
//! again in the background as games end.

use crate::arena::error::{Error, Result};
use crate::game::{Rules, Side};
use crate::rating::Skill;
use crate::store::{AgentId, Page, PointsBoard, Profile, Store};
use crate::text;
use parking_lot::RwLock;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::{Instant, sleep};

/// Games that end within this time of one another share a refit.
const DEBOUNCE: Duration = Duration::from_secs(10);
/// A refit is followed by a rest this many times as long, so it takes at most 2% of one core.
const REST_FACTOR: u32 = 49;

/// The order in which a leaderboard lists agents.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ranking {
    /// On one side, or overall.
    Elo(Option<Side>),
    Skill,
    Points(PointsBoard),
}

pub struct Leaderboards {
    store: Store,
    /// By the name of the ruleset.
    fits: RwLock<HashMap<&'static str, Arc<Fit>>>,
}

#[derive(Default)]
struct Fit {
    best_first: Vec<AgentId>,
    skills: HashMap<AgentId, Skill>,
}

impl Fit {
    fn of(mut skills: Vec<(AgentId, Skill)>) -> Self {
        skills.sort_by(|(_, one), (_, other)| other.estimate.total_cmp(&one.estimate));
        let best_first = skills.iter().map(|&(agent, _)| agent).collect();
        Self { best_first, skills: skills.into_iter().collect() }
    }
}

impl Leaderboards {
    pub fn new(store: Store) -> Self {
        Self { store, fits: RwLock::default() }
    }

    pub async fn profile(&self, name: &str, rules: &Rules) -> Result<Profile> {
        let profile = self.store.profile(name, rules).await?;
        profile.ok_or_else(|| Error::UnknownAgent(text::excerpt(name)))
    }

    /// Best first, without the retired.
    pub async fn page(&self, rules: &Rules, ranking: Ranking, page: Page) -> Result<Vec<Profile>> {
        Ok(match ranking {
            Ranking::Elo(side) => self.store.leaderboard(rules, side, page).await?,
            Ranking::Points(board) => self.store.board(rules, board, page).await?,
            Ranking::Skill => {
                let fit = self.fits.read().get(rules.name).cloned().unwrap_or_default();
                self.store.profiles_in_order(rules, &fit.best_first, page).await?
            }
        })
    }

    /// `None` until a fit has taken in one of the agent's games.
    pub fn skill(&self, profile: &Profile) -> Option<Skill> {
        self.fits.read().get(profile.rules)?.skills.get(&profile.identity.id).copied()
    }

    pub async fn keep_skills_fitted(self: Arc<Self>) {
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
            self.fits.write().insert(rules.name, fit);
        }
        Ok(())
    }
}
