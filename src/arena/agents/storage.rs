//! The daily budget on what one network's unrated games and comments add to the database.
//!
//! It is kept in memory, so a restart gives everyone a fresh day.

use super::agent::Agent;
use super::networks::Network;
use crate::arena::clock::Clock;
use crate::arena::error::{Error, Result};
use crate::arena::limit_log::Limit;
use crate::store::Day;
use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};
use std::collections::HashMap;

pub struct StorageBudget {
    clock: Clock,
    /// `None` lifts the budget.
    mib_a_day: Option<u32>,
    spent: Mutex<(Day, HashMap<Network, u64>)>,
}

impl StorageBudget {
    pub fn new(clock: Clock, mib_a_day: Option<u32>) -> Self {
        Self { clock, mib_a_day, spent: Mutex::default() }
    }

    /// Refuses once a network of the agent's has used up the day's budget.
    pub fn check(&self, agent: &Agent) -> Result<()> {
        let Some(mib) = self.mib_a_day else { return Ok(()) };
        let spent = self.spent_today();
        let most = agent.networks().iter().filter_map(|network| spent.get(&network)).max();
        if most.is_none_or(|&bytes| bytes < u64::from(mib) << 20) {
            return Ok(());
        }
        Limit::DailyStorage.note_reached();
        Err(Error::StorageSpent { mib, retry_after: self.clock.until_tomorrow() })
    }

    /// Counts bytes that were stored for the agent against each of its networks.
    pub fn spend(&self, agent: &Agent, bytes: usize) {
        if self.mib_a_day.is_some() {
            let mut spent = self.spent_today();
            for network in agent.networks().iter() {
                *spent.entry(network).or_default() += bytes as u64;
            }
        }
    }

    fn spent_today(&self) -> MappedMutexGuard<'_, HashMap<Network, u64>> {
        let (mut spent, today) = (self.spent.lock(), self.clock.today());
        if spent.0 != today {
            *spent = (today, HashMap::new());
        }
        MutexGuard::map(spent, |(_, by_network)| by_network)
    }
}
