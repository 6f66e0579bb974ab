//! The arena's background tasks and parked requests, and the signal that stops them all.

use super::error::{Error, Result};
use futures_util::FutureExt;
use std::panic::AssertUnwindSafe;
use std::time::Duration;
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep, timeout_at};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

/// How long a background task stays down after a panic.
const RESTART_DELAY: Duration = Duration::from_secs(1);

/// Clones share one set of tasks.
#[derive(Clone, Default)]
pub struct Tasks {
    tracker: TaskTracker,
    stopping: CancellationToken,
    parked: TaskTracker,
    /// The background tasks that have panicked and are yet to start again.
    down: TaskTracker,
}

impl Tasks {
    /// Runs `task` until it is done or the arena stops.
    pub fn spawn<T: Send + 'static>(
        &self,
        task: impl Future<Output = T> + Send + 'static,
    ) -> JoinHandle<Option<T>> {
        self.tracker.spawn(self.stopping.clone().run_until_cancelled_owned(task))
    }

    /// Runs a task that ends by itself once a [`Self::stop_token`] is cancelled. Stopping waits for it.
    pub fn spawn_graceful(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.tracker.spawn(task);
    }

    /// Runs the task that `start` makes until the arena stops, and starts it again if it panics.
    pub fn supervise<Task: Future<Output = ()> + Send>(
        &self,
        name: &'static str,
        start: impl Fn() -> Task + Send + 'static,
    ) {
        let down = self.down.clone();
        self.spawn(async move {
            while AssertUnwindSafe(start()).catch_unwind().await.is_err() {
                tracing::error!(task = name, "a background task panicked, and will start again");
                let _down = down.token();
                sleep(RESTART_DELAY).await;
            }
        });
    }

    /// Whether a supervised task has panicked and is yet to start again.
    pub fn is_any_down(&self) -> bool {
        !self.down.is_empty()
    }

    /// Runs `work` to its end even if the caller is dropped, as when a client hangs up. Use it for
    /// a change to both the database and memory, which must not stop half way.
    pub async fn spawn_to_completion<T: Send + 'static>(
        &self,
        work: impl Future<Output = Result<T>> + Send + 'static,
    ) -> Result<T> {
        self.tracker.spawn(work).await.map_err(|_| Error::Unavailable)?
    }

    /// Holds a request until `wake` completes. `None` if the time runs out or the arena stops first.
    pub async fn park<T>(&self, until: Instant, wake: impl Future<Output = T>) -> Option<T> {
        let mut wake = std::pin::pin!(wake);
        if until <= Instant::now() {
            return wake.now_or_never();
        }
        let _parked = self.parked.token();
        timeout_at(until, self.stopping.run_until_cancelled(&mut wake)).await.ok().flatten()
    }

    /// Holds a request for `time`, to slow its client down.
    pub async fn delay(&self, time: Duration) {
        self.park(Instant::now() + time, std::future::pending::<()>()).await;
    }

    /// How many requests are being held.
    pub fn parked(&self) -> usize {
        self.parked.len()
    }

    /// A token that is cancelled once the arena begins to stop.
    pub fn stop_token(&self) -> CancellationToken {
        self.stopping.child_token()
    }

    /// Answers every parked request and ends the background tasks.
    pub fn begin_stopping(&self) {
        self.stopping.cancel();
    }

    /// Stops, and returns once every task has ended.
    pub(super) async fn stop(&self) {
        self.begin_stopping();
        self.tracker.close();
        self.tracker.wait().await;
    }
}
