//! The time of day, for records and replies. Deadlines run on tokio's monotonic clock.

use crate::store::{DAY, Day, Millis};
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use tokio::time::Instant;

#[derive(Clone, Copy)]
pub struct Clock {
    started: Instant,
    started_at: Millis,
}

impl Clock {
    pub fn start() -> Self {
        Self { started: Instant::now(), started_at: system_time() }
    }

    /// Follows the system's clock forwards but not backwards.
    pub fn now(self) -> Millis {
        system_time().max(self.started_at + self.started.elapsed().as_millis() as Millis)
    }

    pub fn today(self) -> Day {
        self.now() / DAY
    }

    pub fn until_tomorrow(self) -> Duration {
        Duration::from_millis((DAY - self.now() % DAY).unsigned_abs())
    }
}

fn system_time() -> Millis {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_millis() as Millis)
}
