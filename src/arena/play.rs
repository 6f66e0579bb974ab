//! What a playing agent calls: wait until it is needed, act, and stop.

use super::agents::{Agent, EndNews, LastAction};
use super::autopilot::Autopilots;
use super::base::Base;
use super::bots::HouseTable;
use super::error::{Error, Result};
use super::matchmaking::{AgentLocation, LiveQueue, Matchmaker, QueueRequest};
use super::table::{Attempt, Receipt, SeatHandle};
use crate::store::{Millis, Preferences, TableStage};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;
use std::time::Duration;
use tokio::time::Instant;

/// How long after a game its end is still news to a poll.
const END_KEPT: Millis = 10 * 60 * 1000;
/// For one agent. A further poll is answered at once.
const MAX_PARKED_POLLS: usize = 8;
/// An action with no turn number is a repeat if the same one was accepted this recently.
const REPEAT_WINDOW: Duration = Duration::from_secs(10);

pub struct Play {
    pub(super) base: Arc<Base>,
    pub(super) queue: Arc<LiveQueue>,
    pub(super) matchmaker: Arc<Matchmaker>,
    pub(super) autopilots: Arc<Autopilots>,
}

/// How long a poll may park, and how many lines of its game the agent says that it has.
#[derive(Clone, Copy)]
pub struct Poll {
    pub timeout: Duration,
    pub lines_read: usize,
}

impl From<Duration> for Poll {
    fn from(timeout: Duration) -> Self {
        Self { timeout, lines_read: 0 }
    }
}

impl Play {
    /// A poll from a client that keeps no cursor, so the arena remembers whether it has been
    /// told of its game's end. After that, an idle agent is queued if `requeue` is given or
    /// it is in a tournament. Until then, what `requeue` asks for is kept.
    pub async fn poll(
        &self,
        agent: &Arc<Agent>,
        requeue: Option<QueueRequest>,
        poll: Poll,
    ) -> Result<AgentLocation> {
        *agent.last_action.lock() = None;
        let is_entered = agent.tournament().is_some();
        // An entrant's next table may be dealt before it has heard how the last one ended.
        if is_entered
            && self.has_end_to_tell(agent)
            && let Some(seat) = Box::pin(self.last_seat(agent)).await?
        {
            self.base.registry.mark_end_seen(agent).await;
            return Ok(AgentLocation::Table(seat));
        }
        if let Some(request) = requeue.or_else(|| is_entered.then(QueueRequest::default)) {
            if agent.seat().is_none() && !self.has_end_to_tell(agent) {
                self.matchmaker.enqueue(agent, request).await?;
            } else if request.names_a_game() {
                Box::pin(self.matchmaker.remember(agent, &request)).await?;
            }
        }
        let location = match self.wait(agent, poll).await {
            AgentLocation::Idle if self.has_end_to_tell(agent) => {
                self.last_seat(agent).await?.map_or(AgentLocation::Idle, AgentLocation::Table)
            }
            location => location,
        };
        if matches!(&location, AgentLocation::Table(seat) if seat.table().ended_at().is_some()) {
            self.base.registry.mark_end_seen(agent).await;
        }
        Ok(location)
    }

    /// Queues an agent that has no game, unless it has yet to be told how its last one ended.
    pub async fn queue_if_idle(&self, agent: &Arc<Agent>) -> Result<()> {
        if self.queue.is_idle(agent) && !self.has_end_to_tell(agent) {
            self.matchmaker.enqueue(agent, QueueRequest::default()).await?;
        }
        Ok(())
    }

    fn has_end_to_tell(&self, agent: &Agent) -> bool {
        agent.last_game().is_some_and(|last| {
            last.news == EndNews::Unseen && self.base.clock.now() - last.ended_at <= END_KEPT
        })
    }

    /// Parks, through the queue and on into the game, until the agent must act, it dies, its
    /// game ends or the poll times out. An idle agent gets its answer at once.
    pub async fn wait(&self, agent: &Arc<Agent>, mut poll: Poll) -> AgentLocation {
        let _open = agent.open_polls.token();
        let has_too_many = agent.open_polls.len() > MAX_PARKED_POLLS;
        let until = Instant::now() + if has_too_many { Duration::ZERO } else { poll.timeout };
        loop {
            let moved = agent.moved();
            if let Some(seat) = agent.seat() {
                // If this cannot be stored, the next poll tries again.
                let _ = seat.arrive().await;
                let called = seat.called(poll.lines_read, || HouseTable::is_mid_talk(&seat));
                self.base.tasks.park(until, called).await;
                return AgentLocation::Table(seat);
            }
            if self.queue.is_idle(agent) {
                return AgentLocation::Idle;
            }
            let _present = self.queue.open_poll(agent);
            // What it has read is of an earlier game.
            poll.lines_read = 0;
            if self.base.tasks.park(until, moved).await.is_none() {
                return self.queue.locate(agent);
            }
            if self.queue.is_idle(agent) && agent.preferences().awaited_table().is_some() {
                // Its table has started without it. Asking again finds that out, so that the reply
                // can say so; if that fails, the next poll does.
                let _ = self.matchmaker.enqueue(agent, QueueRequest::default()).await;
            }
        }
    }

    /// The agent's seat in the last game that it finished.
    pub async fn last_seat(&self, agent: &Agent) -> Result<Option<SeatHandle>> {
        let Some(last) = agent.last_game() else { return Ok(None) };
        Ok(self.base.tables.find(&last.id).await?.seat_of(agent.id))
    }

    /// Plays `turn` at the agent's seat, or else whichever turn is open.
    pub async fn act(
        &self,
        agent: &Arc<Agent>,
        attempt: &Attempt,
        turn: Option<u16>,
    ) -> Result<Receipt> {
        let seat = match self.queue.locate(agent) {
            AgentLocation::Table(seat) => seat,
            // The action that ended the game may be sent again, and another may come too late.
            AgentLocation::Idle => self.last_seat(agent).await?.ok_or(Error::NotSeated)?,
            AgentLocation::Queued(_) => return Err(Error::NotSeated),
        };
        if seat.has_stand_in() {
            return Err(Error::OnAutopilot);
        }
        seat.attempt(&self.base.moderator, attempt, turn)
            .await
            .inspect_err(|_| seat.count_refusal())
    }

    /// Plays for a client that numbers no turns and may send a request twice. An action just
    /// like the last one is a repeat of it, unless the agent has polled in between.
    pub async fn act_once(&self, agent: &Arc<Agent>, attempt: &Attempt) -> Result<Receipt> {
        let fingerprint = BuildHasherDefault::<DefaultHasher>::default().hash_one(&attempt.choice);
        let earlier = *agent.last_action.lock();
        if let Some(last) = earlier
            && last.fingerprint == fingerprint
            && last.at.elapsed() <= REPEAT_WINDOW
        {
            return self.act(agent, attempt, Some(last.turn)).await;
        }
        // Noted first, in case this client hangs up before the move is stored and sends it again.
        let turn = agent.seat().map(|seat| seat.turn());
        *agent.last_action.lock() =
            turn.map(|turn| LastAction { fingerprint, turn, at: Instant::now() });
        self.act(agent, attempt, turn).await.inspect_err(|_| *agent.last_action.lock() = earlier)
    }

    /// Leaves the queue and stops requeueing and autopilot. An agent that is at a table stays there.
    pub async fn leave(&self, agent: &Arc<Agent>) -> Result<()> {
        let stop = |preferences: &mut Preferences| {
            preferences.auto_requeue = false;
            preferences.stop_awaiting_table(TableStage::Left);
        };
        self.base.registry.change_preferences(agent, stop).await?;
        if agent.is_on_autopilot() {
            self.autopilots.set(agent, "off").await?;
        }
        self.queue.leave(agent);
        Ok(())
    }
}
