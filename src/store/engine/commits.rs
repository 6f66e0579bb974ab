//! How the writer's transactions have gone since the server started.

use prometheus_client::metrics::histogram::Histogram;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

const TIME_BOUNDS: [f64; 9] = [0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.5, 2.5];

pub struct Commits {
    made: AtomicU64,
    failed: AtomicU64,
    has_last_failed: AtomicBool,
    /// How long each transaction that committed took.
    pub times: Histogram,
}

impl Default for Commits {
    fn default() -> Self {
        Self {
            made: AtomicU64::new(0),
            failed: AtomicU64::new(0),
            has_last_failed: AtomicBool::new(false),
            times: Histogram::new(TIME_BOUNDS),
        }
    }
}

impl Commits {
    /// Counts a transaction that committed. It `is_whole` unless one of its writes was undone.
    pub(super) fn count_made(&self, time: Duration, is_whole: bool) {
        self.made.fetch_add(1, Relaxed);
        self.times.observe(time.as_secs_f64());
        self.has_last_failed.store(!is_whole, Relaxed);
    }

    pub(super) fn count_failed(&self) {
        self.failed.fetch_add(1, Relaxed);
        self.has_last_failed.store(true, Relaxed);
    }

    pub fn made(&self) -> u64 {
        self.made.load(Relaxed)
    }

    pub fn failed(&self) -> u64 {
        self.failed.load(Relaxed)
    }

    /// Whether the latest transaction, or any write in it, failed.
    pub(super) fn has_last_failed(&self) -> bool {
        self.has_last_failed.load(Relaxed)
    }
}
