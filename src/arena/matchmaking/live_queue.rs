//! The queue as tasks share it: behind a lock, on the real clock, and waking whoever waits on it.
//!
//! An agent goes from the queue to its seat under that lock, so it is never seen in both or in
//! neither.

use super::game_kind::GameKind;
use super::queue::{Party, Queue, QueuePosition};
use crate::arena::agents::{Agent, StorageBudget};
use crate::arena::error::{Error, Result};
use crate::arena::limit_log::Limit;
use crate::arena::table::SeatHandle;
use crate::game::Rules;
use parking_lot::Mutex;
use prometheus_client::metrics::histogram::Histogram;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::Notify;
use tokio::time::{Instant, sleep, timeout_at};

const MAX_QUEUED: usize = 20_000;
const WAIT_BOUNDS: [f64; 7] = [0.1, 1.0, 5.5, 10.0, 21.0, 60.0, 300.0];
/// After reading a long queue, the matchmaker rests this many times as long as that took.
const REST_FACTOR: u32 = 20;
/// A shorter rest is not worth a timer.
const SHORTEST_REST: Duration = Duration::from_millis(5);

pub struct LiveQueue {
    queue: Mutex<Queue<Arc<Agent>>>,
    changed: Notify,
    pub storage: Arc<StorageBudget>,
    /// How long each agent that got a seat had been in the queue.
    pub waits: Histogram,
}

/// Where an agent is.
pub enum AgentLocation {
    Idle,
    Queued(QueuePosition),
    /// The game may have ended since.
    Table(SeatHandle),
}

/// Keeps a queued agent present until it is dropped.
pub struct OpenPoll<'a>(&'a LiveQueue, &'a Arc<Agent>);

impl Drop for OpenPoll<'_> {
    fn drop(&mut self) {
        self.0.count_poll(self.1, -1);
    }
}

impl LiveQueue {
    pub fn new(
        queue_wait: Duration,
        seats_per_address: Option<usize>,
        storage: Arc<StorageBudget>,
    ) -> Self {
        Self {
            queue: Mutex::new(Queue::new(queue_wait, seats_per_address)),
            changed: Notify::new(),
            storage,
            waits: Histogram::new(WAIT_BOUNDS),
        }
    }

    /// How many agents are waiting for a table.
    pub fn length(&self) -> usize {
        self.queue.lock().len()
    }

    pub fn locate(&self, agent: &Arc<Agent>) -> AgentLocation {
        // Most requests come from a seat, and need not wait for the lock.
        if let Some(seat) = agent.seat() {
            return AgentLocation::Table(seat);
        }
        let queue = self.queue.lock();
        match queue.position(agent, Instant::now()) {
            Some(position) => AgentLocation::Queued(position),
            None => agent.seat().map_or(AgentLocation::Idle, AgentLocation::Table),
        }
    }

    /// Whether the agent is neither queued nor seated.
    pub fn is_idle(&self, agent: &Arc<Agent>) -> bool {
        agent.seat().is_none() && {
            let queue = self.queue.lock();
            queue.kind_wanted(agent).is_none() && !has_table(&queue, agent)
        }
    }

    /// Whether the agent has a seat, or is about to get one.
    pub fn has_table(&self, agent: &Arc<Agent>) -> bool {
        has_table(&self.queue.lock(), agent)
    }

    /// `None` unless the agent is waiting for its table to be formed.
    pub fn rules_wanted(&self, agent: &Arc<Agent>) -> Option<&'static Rules> {
        self.queue.lock().kind_wanted(agent).map(GameKind::rules)
    }

    /// The code of the private table that the agent is waiting for, if it waits for one.
    pub fn table_wanted(&self, agent: &Arc<Agent>) -> Option<String> {
        self.queue.lock().kind_wanted(agent)?.code().map(str::to_owned)
    }

    /// Everyone who waits for `kind`, in order of arrival, and whether each is present.
    pub(super) fn waiting_for(&self, kind: &GameKind) -> Vec<(Arc<Agent>, bool)> {
        self.queue.lock().waiting_for(kind, Instant::now())
    }

    /// Queues an agent that has no table, for `kind`. With none, the agent keeps its place, or
    /// else queues as its preferences or its tournament say. Once its tournament has begun, it
    /// waits for that whatever it asks for.
    pub(in crate::arena) fn join(&self, agent: &Arc<Agent>, kind: Option<GameKind>) -> Result<()> {
        let mut queue = self.queue.lock();
        let is_waiting = queue.kind_wanted(agent).is_some();
        if has_table(&queue, agent) || (is_waiting && kind.is_none()) {
            return Ok(());
        }
        if !is_waiting && queue.len() >= MAX_QUEUED {
            return Err(Error::Full);
        }
        let kind = match agent.tournament() {
            Some(entry) if entry.has_begun || kind.is_none() => GameKind::Tournament(entry.rules),
            _ => kind.unwrap_or_else(|| GameKind::preferred(&agent.preferences())),
        };
        if kind.is_unrated_by_choice() {
            self.storage.check(agent)?;
        }
        queue.join(agent.clone(), kind, agent.networks(), Instant::now());
        if queue.position(agent, Instant::now()).is_some_and(|position| position.is_kept_apart) {
            Limit::SeatsPerAddress.note_reached();
        }
        agent.note_queued();
        agent.announce_move();
        self.changed.notify_one();
        Ok(())
    }

    /// Takes the agent out, unless it is being seated already.
    pub fn leave(&self, agent: &Arc<Agent>) {
        if self.queue.lock().leave(agent) {
            agent.announce_move();
            self.changed.notify_one();
        }
    }

    /// Gives the agent its seat, and takes it out of the queue if it is there.
    pub(super) fn seat(&self, agent: &Arc<Agent>, seat: SeatHandle) {
        let mut queue = self.queue.lock();
        if let Some(joined) = queue.remove(agent) {
            self.waits.observe(joined.elapsed().as_secs_f64());
        }
        agent.take_seat(seat);
    }

    /// Makes a queued agent present, for `grace` longer than a poll would.
    pub fn mark_present(&self, agent: &Arc<Agent>, grace: Duration) {
        self.note_sign_of_life(agent, |queue| queue.mark_present(agent, grace, Instant::now()));
    }

    pub fn open_poll<'a>(&'a self, agent: &'a Arc<Agent>) -> OpenPoll<'a> {
        self.count_poll(agent, 1);
        OpenPoll(self, agent)
    }

    fn count_poll(&self, agent: &Arc<Agent>, change: i32) {
        self.note_sign_of_life(agent, |queue| queue.count_poll(agent, change, Instant::now()));
    }

    /// Wakes the matchmaker only if `record` says that the agent was absent, or if it has moved to
    /// another network. Most polls change nothing that the matchmaker would see.
    fn note_sign_of_life(
        &self,
        agent: &Arc<Agent>,
        record: impl FnOnce(&mut Queue<Arc<Agent>>) -> bool,
    ) {
        let mut queue = self.queue.lock();
        let has_moved = queue.set_networks(agent, agent.networks());
        if record(&mut queue) || has_moved {
            self.changed.notify_one();
        }
    }

    /// Waits until some tables should start, dropping the long absent meanwhile. Each member then
    /// gets a seat, or goes to [`Self::put_back`] or [`Self::turn_away`].
    pub(super) async fn next_parties(&self) -> Vec<Party<Arc<Agent>>> {
        loop {
            let (changed, started) = (self.changed.notified(), Instant::now());
            let (parties, next_look) = {
                let (mut queue, now) = (self.queue.lock(), Instant::now());
                queue.expire(now).iter().for_each(|agent| agent.announce_move());
                queue.form_parties(now)
            };
            if !parties.is_empty() {
                return parties;
            }
            let rest = started.elapsed() * REST_FACTOR;
            if rest >= SHORTEST_REST {
                sleep(rest).await;
            }
            match next_look {
                Some(next_look) => drop(timeout_at(next_look, changed).await),
                None => changed.await,
            }
        }
    }

    /// Queues an agent again whose game could not be stored. Its parked poll makes it present.
    pub(super) fn put_back(&self, agent: &Arc<Agent>) {
        self.queue.lock().put_back(agent.clone(), Instant::now());
        agent.announce_move();
        self.changed.notify_one();
    }

    /// Leaves an agent idle whose table will never start.
    pub(super) fn turn_away(&self, agent: &Arc<Agent>) {
        self.queue.lock().remove(agent);
        agent.announce_move();
    }
}

fn has_table(queue: &Queue<Arc<Agent>>, agent: &Arc<Agent>) -> bool {
    queue.is_being_seated(agent) || agent.seat().is_some()
}
