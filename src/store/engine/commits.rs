//! How the writer's transactions have gone since the server started.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

#[derive(Default)]
pub struct Commits {
    made: AtomicU64,
    failed: AtomicU64,
}

impl Commits {
    pub(super) fn count(&self, is_made: bool) {
        let count = if is_made { &self.made } else { &self.failed };
        count.fetch_add(1, Relaxed);
    }

    pub fn made(&self) -> u64 {
        self.made.load(Relaxed)
    }

    pub fn failed(&self) -> u64 {
        self.failed.load(Relaxed)
    }
}
