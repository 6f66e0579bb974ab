//! Waiting in the queue for agents that never call: which agents have an attendant, and what each
//! attendant must do next.

use crate::arena::{Agent, AgentLocation, Arena, Error, Proxy, QueueRequest, Result, SeatHandle};
use crate::game::{Rules, WITCH};
use crate::store::AgentId;
use dashmap::DashMap;
use futures_util::future::BoxFuture;
use std::sync::Arc;
use std::time::Duration;
use tokio::task::JoinHandle;
use tokio::time::{Instant, timeout_at};

/// How long to wait when the queue is full.
const RETRY: Duration = Duration::from_secs(1);

pub struct Presence {
    arena: Arc<Arena>,
    attendants: DashMap<AgentId, JoinHandle<Option<()>>>,
}

/// What an attendant is needed for.
pub enum PushTask {
    /// The agent is queued, and stays absent until [`Presence::wait_for_table`].
    Queue,
    Play(SeatHandle),
}

impl Presence {
    pub fn new(arena: Arc<Arena>) -> Arc<Self> {
        let presence = Arc::new(Self { arena, attendants: DashMap::new() });
        presence.arena.matchmaker.add_proxy(Arc::<Self>::downgrade(&presence));
        presence
    }

    /// Runs `attendant` until it ends or is dismissed, the agent is retired or the arena stops.
    pub fn attend(&self, agent: Arc<Agent>, attendant: impl Future<Output = ()> + Send + 'static) {
        self.attendants.retain(|_, task| !task.is_finished());
        // The entry is locked first, so that the task finds its agent attended.
        let entry = self.attendants.entry(agent.id);
        entry.insert(self.arena.tasks.spawn(async move {
            tokio::select! {
                biased;
                () = agent.retired() => {}
                () = attendant => {}
            }
        }));
    }

    pub fn is_attended(&self, agent: &Agent) -> bool {
        self.attendants.get(&agent.id).is_some_and(|task| !task.is_finished())
    }

    /// Stops the agent's attendant, if it has one, and returns once it has stopped.
    pub async fn dismiss(&self, agent: &Agent) {
        if let Some((_, task)) = self.attendants.remove(&agent.id) {
            task.abort();
            let _ = task.await;
        }
    }

    /// Sleeps until the attendant is needed. From `requeue_at` on, it honours `auto_requeue`.
    pub async fn next_task(&self, agent: &Arc<Agent>, mut requeue_at: Instant) -> PushTask {
        loop {
            let moved = agent.moved();
            let preferences = agent.preferences();
            let wants_requeue = preferences.wants_requeue()
                && preferences.next_rules() == *WITCH
                && !agent.is_on_autopilot();
            match self.arena.queue.locate(agent) {
                AgentLocation::Table(seat) if plays_witch(&seat) => return PushTask::Play(seat),
                AgentLocation::Queued(_) if self.waits_for(agent) => return PushTask::Queue,
                AgentLocation::Idle if wants_requeue && Instant::now() < requeue_at => {
                    let _ = timeout_at(requeue_at, moved).await;
                }
                AgentLocation::Idle if wants_requeue => {
                    let _ = self.arena.matchmaker.enqueue(agent, QueueRequest::default()).await;
                    requeue_at = Instant::now() + RETRY;
                }
                _ => moved.await,
            }
        }
    }

    /// Keeps the agent present until it has a seat. `None` if it leaves the queue, or turns to
    /// another ruleset.
    pub async fn wait_for_table(&self, agent: &Arc<Agent>) -> Option<SeatHandle> {
        let queue = &self.arena.queue;
        loop {
            let moved = agent.moved();
            let present = self.waits_for(agent).then(|| queue.open_poll(agent));
            if present.is_none() && !queue.has_table(agent) {
                return None;
            }
            if let Some(seat) = agent.seat() {
                return Some(seat).filter(plays_witch);
            }
            moved.await;
        }
    }

    /// Takes the agent out of the queue if it is there to be attended. `auto_requeue` stands.
    pub fn give_up_place(&self, agent: &Arc<Agent>) {
        if self.is_queued_for_witch(agent) {
            self.arena.queue.leave(agent);
        }
    }

    fn is_queued_for_witch(&self, agent: &Arc<Agent>) -> bool {
        !agent.is_on_autopilot() && self.arena.queue.rules_wanted(agent) == Some(*WITCH)
    }
}

impl Proxy for Presence {
    fn waits_for(&self, agent: &Arc<Agent>) -> bool {
        self.is_attended(agent) && self.is_queued_for_witch(agent)
    }

    fn check_can_play<'a>(
        &'a self,
        agent: &'a Agent,
        rules: &'a Rules,
    ) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move {
            if rules != *WITCH || self.is_attended(agent) || agent.is_on_autopilot() {
                return Ok(());
            }
            match self.arena.store.endpoint(agent.id).await? {
                Some(endpoint) if endpoint.is_offline => Err(Error::Door {
                    code: "endpoint_offline",
                    message: "Your endpoint is offline after three failures in an hour; /api/me \
                              has its errors. PUT /api/me/endpoint to bring it back, or DELETE it \
                              to play by polling."
                        .to_owned(),
                }),
                _ => Ok(()),
            }
        })
    }
}

fn plays_witch(seat: &SeatHandle) -> bool {
    seat.table().rules() == *WITCH
}
