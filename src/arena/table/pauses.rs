//! Notices when the server has not been running: before it serves, and after a stop signal, a
//! frozen machine or a laptop's sleep. No player could move then, so that time must not count.

use parking_lot::Mutex;
use std::sync::Arc;
use std::time::{Duration, SystemTime};
use tokio::sync::Notify;

const CHECK_EVERY: Duration = Duration::from_millis(500);
/// A gap this long between two checks is a pause.
const SHORTEST_PAUSE: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Pauses {
    /// `None` until the server serves.
    running: Mutex<Option<Running>>,
    noticed: Notify,
}

struct Running {
    /// By the system's clock, since the monotonic one stands still while a laptop sleeps.
    last_check: SystemTime,
    pauses: u64,
}

impl Pauses {
    /// Ends the pause that the server starts in, and watches for others until this is dropped.
    pub fn start_watching(self: &Arc<Self>) {
        *self.running.lock() = Some(Running { last_check: SystemTime::now(), pauses: 0 });
        let pauses = Arc::downgrade(self);
        // A thread of its own keeps real time, however busy the tasks are.
        std::thread::spawn(move || {
            while pauses.upgrade().map(|pauses| pauses.count()).is_some() {
                std::thread::sleep(CHECK_EVERY);
            }
        });
    }

    /// How many pauses there have been, including one that has only just ended. It is `None` until
    /// the server serves.
    pub fn count(&self) -> Option<u64> {
        let mut running = self.running.lock();
        let (running, now) = (running.as_mut()?, SystemTime::now());
        let gap = now.duration_since(running.last_check).unwrap_or_default();
        running.last_check = now;
        if gap >= SHORTEST_PAUSE {
            running.pauses += 1;
            tracing::warn!(
                seconds = gap.as_secs(),
                "the server was paused; deadlines start afresh"
            );
            self.noticed.notify_one();
        }
        Some(running.pauses)
    }

    /// Returns once there has been a pause since it last returned. Only one task may wait here.
    pub async fn next(&self) {
        self.noticed.notified().await;
    }

    /// Makes it seem that the server has just woken from a pause.
    #[cfg(test)]
    pub fn simulate(&self) {
        self.running.lock().as_mut().unwrap().last_check -= SHORTEST_PAUSE;
    }
}
