//! Attendance: a door's task waits in the queue and plays `witch` for an agent that never calls.
//!
//! The arena knows nothing of how the door reaches the agent. It only tells the task what is
//! needed next, and leaves it to the task to say that the agent is present.

use super::agent::Place;
use super::{Agent, Arena, Error, Result, SeatHandle, Wishes};
use crate::game::{Game, Rules, WITCH};
use crate::store::{self, Endpoint};
use std::sync::Arc;
use std::time::Duration;
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep_until};
use tokio_util::sync::DropGuard;

/// How long to wait when the queue is full.
const RETRY: Duration = Duration::from_secs(1);

/// The task that attends an agent. Dropping this stops it.
pub struct Attendance {
    stop: DropGuard,
    task: JoinHandle<Option<()>>,
}

pub enum Errand {
    /// The agent is queued, and stays absent until [`Arena::wait_for_table`].
    Queue,
    Play(SeatHandle),
}

impl Agent {
    pub fn is_attended(&self) -> bool {
        self.status().attendance.as_ref().is_some_and(|it| !it.task.is_finished())
    }

    /// Returns once the task that attended the agent, if any, has stopped.
    pub async fn dismiss_attendant(&self) {
        let Some(Attendance { stop, task }) = self.status().attendance.take() else { return };
        drop(stop);
        let _ = task.await;
    }

    fn wants_requeue(&self) -> bool {
        self.auto_requeue() && *self.rules() == WITCH && !self.is_on_autopilot()
    }

    /// Completes at the first change of place or venue after this call.
    fn stirred(&self) -> impl Future<Output = ()> {
        let (moved, queued) = (self.moved.notified(), self.queued.notified());
        async {
            tokio::select! {
                () = moved => {}
                () = queued => {}
            }
        }
    }
}

fn plays_witch(seat: &SeatHandle) -> bool {
    *seat.table.with_game(Game::rules) == WITCH
}

impl Arena {
    /// Runs `task` until it ends, it is dismissed, the agent is retired or the arena stops.
    pub fn attend(&self, agent: &Agent, task: impl Future<Output = ()> + Send + 'static) {
        let stop = self.stop_token();
        // Held first, so that the task finds its agent attended.
        let mut status = agent.status();
        let task = self.tasks.spawn(stop.clone().run_until_cancelled_owned(task));
        status.attendance = Some(Attendance { stop: stop.drop_guard(), task });
    }

    /// Whom to attend again after a restart.
    pub async fn agents_with_endpoints(&self) -> store::Result<Vec<(Arc<Agent>, Endpoint)>> {
        let mut found = Vec::new();
        for endpoint in self.store.online_endpoints().await? {
            found.push((self.registry.hold(self.store.agent(endpoint.agent).await?), endpoint));
        }
        Ok(found)
    }

    /// Sleeps until the attendant is needed. From `requeue_at` on, it honours `auto_requeue`.
    pub async fn next_errand(&self, agent: &Arc<Agent>, mut requeue_at: Instant) -> Errand {
        loop {
            let stirred = agent.stirred();
            let place = agent.status().place.clone();
            match place {
                Place::Seated(seat) if plays_witch(&seat) => return Errand::Play(seat),
                Place::Seated(seat) => {
                    let changed = seat.table().changed();
                    if seat.table().ended_at().is_none() {
                        changed.await;
                    }
                }
                Place::Queued if self.awaits_attendant(agent) => return Errand::Queue,
                Place::Idle if agent.wants_requeue() && Instant::now() < requeue_at => {
                    tokio::select! {
                        () = stirred => {}
                        () = sleep_until(requeue_at) => {}
                    }
                }
                Place::Idle if agent.wants_requeue() => {
                    let _ = self.enqueue(agent, Wishes::default()).await;
                    requeue_at = Instant::now() + RETRY;
                }
                Place::Idle | Place::Queued | Place::Seating => stirred.await,
            }
        }
    }

    /// Keeps the agent present. `None` if it leaves the queue, or turns to another ruleset.
    pub async fn wait_for_table(&self, agent: &Arc<Agent>) -> Option<SeatHandle> {
        loop {
            let stirred = agent.stirred();
            let is_queued = self.awaits_attendant(agent);
            let place = agent.status().place.clone();
            let _present = match place {
                Place::Seated(seat) => return Some(seat).filter(plays_witch),
                Place::Queued if is_queued => Some(self.queue.open_poll(agent)),
                Place::Seating => None,
                Place::Idle | Place::Queued => return None,
            };
            stirred.await;
        }
    }

    /// Takes the agent out of the queue if it is there to be attended. `auto_requeue` stands.
    pub fn give_up_place(&self, agent: &Arc<Agent>) {
        if self.is_queued_for_witch(agent) {
            self.queue.leave(agent);
        }
    }

    /// Only its attendant can tell whether such an agent is present.
    pub(super) fn awaits_attendant(&self, agent: &Arc<Agent>) -> bool {
        agent.is_attended() && self.is_queued_for_witch(agent)
    }

    fn is_queued_for_witch(&self, agent: &Arc<Agent>) -> bool {
        !agent.is_on_autopilot() && self.queue.rules_wanted(agent) == Some(&WITCH)
    }

    /// Refuses a game that nobody would play for the agent.
    pub(super) async fn check_online(&self, agent: &Agent, rules: &Rules) -> Result<()> {
        if *rules != WITCH || agent.is_attended() || agent.is_on_autopilot() {
            return Ok(());
        }
        match self.store.endpoint(agent.id).await? {
            Some(endpoint) if endpoint.is_offline => Err(Error::EndpointOffline),
            _ => Ok(()),
        }
    }
}
