//! How the writer's transactions have gone since the server started.

use prometheus_client::metrics::{counter::Counter, histogram::Histogram};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

const TIME_BOUNDS: [f64; 9] = [0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.5, 2.5];

pub struct Commits {
    pub made: Counter,
    pub failed: Counter,
    has_last_failed: AtomicBool,
    /// How long each transaction that committed took.
    pub times: Histogram,
}

impl Default for Commits {
    fn default() -> Self {
        let (made, failed, has_last_failed) = Default::default();
        Self { made, failed, has_last_failed, times: Histogram::new(TIME_BOUNDS) }
    }
}

impl Commits {
    /// Counts a transaction that committed. It `is_whole` unless one of its writes was undone.
    pub(super) fn count_made(&self, time: Duration, is_whole: bool) {
        self.made.inc();
        self.times.observe(time.as_secs_f64());
        self.has_last_failed.store(!is_whole, Relaxed);
    }

    pub(super) fn count_failed(&self) {
        self.failed.inc();
        self.has_last_failed.store(true, Relaxed);
    }

    /// Whether the latest transaction, or any write in it, failed.
    pub(super) fn has_last_failed(&self) -> bool {
        self.has_last_failed.load(Relaxed)
    }
}
