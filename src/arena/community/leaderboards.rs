//! Profiles and leaderboards. The ladders catch up with the store whenever they are read, so they
//! cost a game's end nothing. Each ruleset's skills are fitted again in the background as games end.

use super::ladders::{Ladders, Ranking, Skills};
use crate::arena::error::{Error, Result};
use crate::game::Rules;
use crate::rating::Skill;
use crate::store::{Page, Profile, RatingsMark, Store};
use crate::text;
use parking_lot::RwLock;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{MappedMutexGuard, Mutex, MutexGuard};
use tokio::time::{Instant, sleep};

/// Games that end within this time of one another share a refit.
const DEBOUNCE: Duration = Duration::from_secs(10);
/// A refit is followed by a rest this many times as long, so it takes at most 2% of one core.
const REST_FACTOR: u32 = 49;

pub struct Leaderboards {
    store: Store,
    /// By the name of the ruleset.
    skills: RwLock<HashMap<&'static str, Skills>>,
    ladders: Mutex<AllLadders>,
}

#[derive(Default)]
struct AllLadders {
    /// They hold every change up to this mark. It is `None` until they are first read.
    mark: Option<RatingsMark>,
    by_ruleset: HashMap<&'static str, Ladders>,
}

impl Leaderboards {
    pub fn new(store: Store) -> Self {
        Self { store, skills: RwLock::default(), ladders: Mutex::default() }
    }

    /// With no `rules`, it is in the ruleset that the agent plays most.
    pub async fn profile(&self, name: &str, rules: Option<&Rules>) -> Result<Profile> {
        let profile = self.store.profile(name, rules).await?;
        profile.ok_or_else(|| Error::UnknownAgent(text::excerpt(name)))
    }

    /// The rulesets to link to from a page about `current`: the default, and those with rated games.
    pub async fn worth_showing(&self, current: &Rules) -> Result<Vec<&'static str>> {
        let (mut shown, known) = (Vec::new(), self.store.rulesets.known());
        let mut all = self.caught_up().await?;
        for rules in known {
            let has_games = all
                .by_ruleset
                .get_mut(rules.name)
                .is_some_and(|it| !it.page(Ranking::Elo(None), Page::first(1)).is_empty());
            shown.extend((has_games || [known[0], current].contains(rules)).then_some(rules.name));
        }
        Ok(shown)
    }

    /// One page of a ranking, best first, without the retired.
    pub async fn page(&self, rules: &Rules, ranking: Ranking, page: Page) -> Result<Vec<Profile>> {
        let agents = self.ladders(rules.name).await?.page(ranking, page);
        Ok(self.store.profiles(&agents, Some(rules)).await?)
    }

    /// The agent's place by overall Elo. It is `None` before its first rated game in the profile's
    /// ruleset, and once it is retired.
    pub async fn rank(&self, profile: &Profile) -> Result<Option<u32>> {
        Ok(self.ladders(profile.rules).await?.rank(Ranking::Elo(None), profile.identity.id))
    }

    /// `None` until a fit has taken in one of the agent's games, and once all of them are void.
    pub fn skill(&self, profile: &Profile) -> Option<Skill> {
        let fitted = self.skills.read().get(profile.rules)?.get(&profile.identity.id).copied();
        fitted.filter(|_| profile.rating.games() > 0)
    }

    async fn ladders(&self, rules: &'static str) -> Result<MappedMutexGuard<'_, Ladders>> {
        Ok(MutexGuard::map(self.caught_up().await?, |all| all.by_ruleset.entry(rules).or_default()))
    }

    /// The ladders, with every result that was stored before the call.
    async fn caught_up(&self) -> Result<MutexGuard<'_, AllLadders>> {
        let latest = self.store.ratings_mark().await?;
        let mut all = self.ladders.lock().await;
        if all.mark < Some(latest) {
            let since = all.mark.filter(|&mark| latest.continues(mark));
            // Nothing changes until this has been read, so a caller that gives up does no harm.
            let standings = self.store.standings(since).await?;
            if since.is_none() {
                all.by_ruleset.values_mut().for_each(Ladders::clear);
            }
            for standing in standings {
                all.by_ruleset.entry(standing.rules).or_default().update(standing);
            }
            all.mark = Some(latest);
        }
        Ok(all)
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
        for &rules in self.store.rulesets.known() {
            let results = self.store.results(rules).await?;
            let fit = tokio::task::spawn_blocking(move || HashMap::from_iter(results.fit()));
            let skills = Arc::new(fit.await.map_err(|_| Error::Unavailable)?);
            let mut ladders = self.ladders(rules.name).await?;
            self.skills.write().insert(rules.name, Arc::clone(&skills));
            ladders.set_skills(skills);
        }
        Ok(())
    }
}
