//! The bound on live tables. Unrated tables may fill only half of it, and one network only a small
//! part of that, so practice can never keep a rated game from starting.

use super::game_kind::GameKind;
use crate::arena::agents::{Agent, Network};
use crate::arena::error::{Error, Result};
use crate::arena::limit_log::Limit;
use parking_lot::Mutex;
use std::collections::HashMap;
use std::sync::Arc;

pub struct TableCapacity {
    max_tables: usize,
    /// The most unrated tables at which one network's agents may sit.
    per_network: usize,
    counts: Mutex<Counts>,
}

#[derive(Default)]
struct Counts {
    all: usize,
    unrated: usize,
    unrated_by_network: HashMap<Network, usize>,
}

/// Counts one table against the bound until it is dropped.
pub struct TableSlot {
    capacity: Arc<TableCapacity>,
    /// For an unrated table, the networks of its guests.
    unrated_for: Option<Vec<Network>>,
}

impl TableCapacity {
    pub fn new(max_tables: usize, per_network: Option<usize>) -> Arc<Self> {
        let per_network = per_network.unwrap_or(usize::MAX);
        Arc::new(Self { max_tables, per_network, counts: Mutex::default() })
    }

    /// Makes room for a new table, or refuses if there is none.
    pub fn reserve(self: &Arc<Self>, kind: &GameKind, guests: &[Arc<Agent>]) -> Result<TableSlot> {
        // Counted first, so that two callers cannot both take the last place.
        let slot = self.occupy(kind.is_unrated_by_choice(), guests);
        let Some(limit) = self.limit_passed_by(&slot) else { return Ok(slot) };
        limit.note_reached();
        Err(Error::Full)
    }

    /// Counts a table that must open whatever the bound: a resumed one, or a tournament's.
    pub fn occupy(self: &Arc<Self>, is_unrated: bool, guests: &[Arc<Agent>]) -> TableSlot {
        let unrated_for = is_unrated.then(|| {
            let mut networks = Vec::from_iter(guests.iter().flat_map(|it| it.networks().iter()));
            networks.sort_unstable();
            networks.dedup();
            networks
        });
        let mut counts = self.counts.lock();
        counts.all += 1;
        counts.unrated += usize::from(is_unrated);
        for &network in unrated_for.iter().flatten() {
            *counts.unrated_by_network.entry(network).or_default() += 1;
        }
        TableSlot { capacity: self.clone(), unrated_for }
    }

    fn limit_passed_by(&self, slot: &TableSlot) -> Option<Limit> {
        let counts = self.counts.lock();
        let is_over_share = |network| counts.unrated_by_network[network] > self.per_network;
        let is_over_half = counts.unrated > self.max_tables.div_ceil(2);
        if slot.unrated_for.iter().flatten().any(is_over_share) {
            Some(Limit::TablesPerAddress)
        } else if counts.all > self.max_tables || (slot.unrated_for.is_some() && is_over_half) {
            Some(Limit::Tables)
        } else {
            None
        }
    }
}

impl Drop for TableSlot {
    fn drop(&mut self) {
        let mut counts = self.capacity.counts.lock();
        counts.all -= 1;
        counts.unrated -= usize::from(self.unrated_for.is_some());
        for network in self.unrated_for.iter().flatten() {
            match counts.unrated_by_network.get_mut(network) {
                Some(tables) if *tables > 1 => *tables -= 1,
                _ => _ = counts.unrated_by_network.remove(network),
            }
        }
    }
}
