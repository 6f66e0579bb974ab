//! An agent's two calls: wait until it is needed, and act.

use super::agent::{LastAction, Place};
use super::{
    Agent, Arena, Attempt, EndNews, Error, QueuePosition, Receipt, Result, SeatHandle, Wishes,
};
use crate::store::Millis;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;
use tokio::time::{Instant, timeout_at};

/// How long after a game its end is still news to a poll.
const END_KEPT: Millis = 10 * 60 * 1000;

/// For one agent. A further poll is answered at once.
const MAX_PARKED_POLLS: usize = 8;

/// How long a poll may park, and how many lines of its game the agent says that it has.
#[derive(Clone, Copy)]
pub struct Hold {
    pub time: Duration,
    pub lines_read: usize,
}

impl From<Duration> for Hold {
    fn from(time: Duration) -> Self {
        Self { time, lines_read: 0 }
    }
}

/// Where a poll finds its agent.
pub enum AgentLocation {
    Idle,
    Queued(QueuePosition),
    /// The game may have ended.
    Table(SeatHandle),
}

/// Counts one of something for as long as it lives.
pub(super) struct Counted<'a>(&'a AtomicUsize);

impl<'a> Counted<'a> {
    pub fn among(count: &'a AtomicUsize) -> Self {
        count.fetch_add(1, Relaxed);
        Self(count)
    }
}

impl Drop for Counted<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Relaxed);
    }
}

impl Arena {
    pub fn parked_polls(&self) -> usize {
        self.parked_polls.load(Relaxed)
    }

    /// A poll from a client that keeps no cursor, so the arena remembers whether it has been
    /// told of its game's end. After that, an idle agent is queued if `requeue` is given or
    /// it is in a tournament.
    pub async fn poll(
        &self,
        agent: &Arc<Agent>,
        requeue: Option<Wishes>,
        hold: Hold,
    ) -> Result<AgentLocation> {
        agent.status().last_action = None;
        let is_entered = agent.tournament().is_some();
        // An entrant's next table may be dealt before it has heard how the last one ended.
        if is_entered
            && self.has_end_to_tell(agent)
            && let Some(seat) = Box::pin(self.last_seat(agent)).await?
        {
            self.mark_end_seen(agent).await;
            return Ok(AgentLocation::Table(seat));
        }
        if agent.seat().is_none()
            && !self.has_end_to_tell(agent)
            && let Some(wishes) = requeue.or_else(|| is_entered.then(Wishes::default))
        {
            self.enqueue(agent, wishes).await?;
        }
        let sight = match self.wait(agent, hold).await {
            AgentLocation::Idle if self.has_end_to_tell(agent) => {
                self.last_seat(agent).await?.map_or(AgentLocation::Idle, AgentLocation::Table)
            }
            sight => sight,
        };
        if matches!(&sight, AgentLocation::Table(seat) if seat.table().ended_at().is_some()) {
            self.mark_end_seen(agent).await;
        }
        Ok(sight)
    }

    fn has_end_to_tell(&self, agent: &Agent) -> bool {
        agent.last_game().is_some_and(|last| {
            last.news == EndNews::Unseen && self.clock.now() - last.ended_at <= END_KEPT
        })
    }

    /// Parks, through the queue and on into the game, until the agent must act, it dies, its
    /// game ends or `hold` runs out. An idle agent gets its answer at once.
    pub async fn wait(&self, agent: &Arc<Agent>, mut hold: Hold) -> AgentLocation {
        let _open = Counted::among(&agent.open_polls);
        let is_hoarding = agent.open_polls.load(Relaxed) > MAX_PARKED_POLLS;
        let until = Instant::now() + if is_hoarding { Duration::ZERO } else { hold.time };
        loop {
            let moved = agent.moved.notified();
            let place = agent.status().place.clone();
            let _present = match place {
                Place::Idle => return AgentLocation::Idle,
                Place::Seated(seat) => {
                    // If this cannot be stored, the next poll tries again.
                    let _ = seat.arrive().await;
                    self.park(until, seat.called(hold.lines_read)).await;
                    return AgentLocation::Table(seat);
                }
                Place::Queued | Place::Seating => self.queue.open_poll(agent),
            };
            hold.lines_read = 0;
            if self.park(until, moved).await.is_none() {
                return AgentLocation::Queued(self.queue.spot(agent));
            }
        }
    }

    /// Where the agent is, with no waiting and no effect.
    pub fn whereabouts(&self, agent: &Arc<Agent>) -> AgentLocation {
        let place = agent.status().place.clone();
        match place {
            Place::Idle => AgentLocation::Idle,
            Place::Queued | Place::Seating => AgentLocation::Queued(self.queue.spot(agent)),
            Place::Seated(seat) => AgentLocation::Table(seat),
        }
    }

    /// Keeps a caller waiting, unless the arena stops.
    pub async fn hold_back(&self, time: Duration) {
        self.park(Instant::now() + time, std::future::pending()).await;
    }

    pub(super) async fn park(&self, until: Instant, wake: impl Future<Output = ()>) -> Option<()> {
        let mut wake = std::pin::pin!(wake);
        if until <= Instant::now() {
            return futures_util::FutureExt::now_or_never(wake);
        }
        let _counted = Counted::among(&self.parked_polls);
        timeout_at(until, self.stopping.run_until_cancelled(&mut wake)).await.ok().flatten()
    }

    /// The agent's seat in the last game that it finished.
    pub async fn last_seat(&self, agent: &Agent) -> Result<Option<SeatHandle>> {
        let Some(last) = agent.last_game() else { return Ok(None) };
        Ok(self.table(&last.id).await?.seat_of(agent.id))
    }

    pub(super) async fn mark_end_seen(&self, agent: &Agent) {
        let was_unseen = match &mut agent.status().last_game {
            Some(last) if last.news == EndNews::Unseen => {
                last.news = EndNews::Seen;
                true
            }
            _ => false,
        };
        // If this is lost, the end is shown once more after a restart, which does no harm.
        if was_unseen
            && let Err(error) = Box::pin(self.store.mark_end_seen(agent.id, self.clock.now())).await
        {
            tracing::warn!(%error, "could not record that a result was delivered");
        }
    }

    /// Plays `turn` at the agent's seat, or else whichever turn is open.
    pub async fn act(
        &self,
        agent: &Agent,
        attempt: &Attempt,
        turn: Option<u16>,
    ) -> Result<Receipt> {
        let seat = match agent.seat() {
            Some(seat) => seat,
            // The action that ended the game may be sent again, and another may come too late.
            None if agent.is_idle() => self.last_seat(agent).await?.ok_or(Error::NotSeated)?,
            None => return Err(Error::NotSeated),
        };
        if seat.is_on_autopilot() {
            return Err(Error::OnAutopilot);
        }
        let outcome = seat.attempt(self, attempt, turn).await;
        self.refused_actions.fetch_add(outcome.is_err().into(), Relaxed);
        outcome
    }

    /// Plays for a client that numbers no turns and may send a request twice. An action just
    /// like the last one is a repeat of it, unless the agent has polled in between.
    pub async fn act_once(&self, agent: &Agent, attempt: &Attempt) -> Result<Receipt> {
        let fingerprint = BuildHasherDefault::<DefaultHasher>::default().hash_one(&attempt.choice);
        if let Some(turn) = agent.repeated(fingerprint) {
            return self.act(agent, attempt, Some(turn)).await;
        }
        // Noted first, in case this client hangs up before the move is stored and sends it again.
        let turn = agent.seat().map(|seat| seat.table.with_game(|game| game.turn(seat.seat)));
        let noted = turn.map(|turn| LastAction { fingerprint, turn, at: Instant::now() });
        let earlier = std::mem::replace(&mut agent.status().last_action, noted);
        let receipt = self.act(agent, attempt, turn).await;
        if receipt.is_err() {
            agent.status().last_action = earlier;
        }
        receipt
    }
}
