//! Counts refused requests by their error code, for the operator.

use super::clock::Clock;
use crate::store::Millis;
use parking_lot::Mutex;
use std::collections::BTreeMap;

pub struct Refusals {
    clock: Clock,
    by_code: Mutex<BTreeMap<String, RefusalCount>>,
}

#[derive(Clone)]
pub struct RefusalCount {
    pub code: String,
    /// Since the server started.
    pub count: u64,
    pub last_at: Millis,
}

impl Refusals {
    pub fn new(clock: Clock) -> Self {
        Self { clock, by_code: Mutex::default() }
    }

    /// `code` must be one of ours and never a client's text, since each is kept for good.
    pub fn count(&self, code: &str) {
        let (mut by_code, last_at) = (self.by_code.lock(), self.clock.now());
        let count = by_code.get(code).map_or(0, |earlier| earlier.count) + 1;
        by_code.insert(code.to_owned(), RefusalCount { code: code.to_owned(), count, last_at });
    }

    /// Every code that has been given, in alphabetical order.
    pub fn all(&self) -> Vec<RefusalCount> {
        self.by_code.lock().values().cloned().collect()
    }
}
