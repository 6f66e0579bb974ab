//! Autopilot: the house queues an agent and plays its seat, game after game.
//!
//! Whatever changes an agent's autopilot holds that agent's `control` lock.

use super::agents::{Agent, Autopilot};
use super::base::Base;
use super::bots::House;
use super::error::{Error, Result};
use super::matchmaking::{LiveQueue, Matchmaker};
use super::table::SeatHandle;
use crate::moderation::cut_warning;
use crate::store::{self, AUTOPILOT_GAMES_A_DAY, Booking, BookingTerms};
use crate::text;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{Instant, sleep, timeout_at};
use tokio_util::sync::CancellationToken;

/// Each keeps its agent in memory, so they must leave room for other agents.
pub(super) const MAX_AUTOPILOTS: usize = 5000;
const STRATEGY_LIMIT: usize = 1500;
/// How long to wait when the queue is full or the records cannot be reached.
const RETRY: Duration = Duration::from_secs(1);
/// How often to look whether an agent has chosen a ruleset in place of one that was withdrawn.
const CHOICE_AWAITED: Duration = Duration::from_secs(10);
const OFF_WORDS: [&str; 5] = ["off", "stop", "no", "false", "0"];

pub struct Autopilots {
    pub(super) base: Arc<Base>,
    pub(super) house: Arc<House>,
    pub(super) queue: Arc<LiveQueue>,
    pub(super) matchmaker: Arc<Matchmaker>,
    /// A permit for each autopilot that may be on.
    pub(super) room: Arc<Semaphore>,
}

/// What autopilot does next for an agent.
#[derive(Clone)]
enum Duty {
    Play(SeatHandle, BookingTerms),
    WaitForTable,
    /// The day's games are used up. If the agent has a seat, it plays there itself.
    Rest {
        until: Instant,
    },
}

impl Autopilots {
    /// Takes `off`, or a strategy to turn it on with. A seat changes hands before this returns
    /// the reply to the agent.
    pub async fn set(self: &Arc<Self>, agent: &Arc<Agent>, typed: &str) -> Result<String> {
        let strategy = text::one_line(&text::without_tokens(typed), STRATEGY_LIMIT);
        if strategy.text.is_empty() {
            return Err(Error::EmptyText);
        }
        let word = strategy.text.trim_matches(|c: char| c.is_ascii_punctuation());
        let is_off = OFF_WORDS.iter().any(|off| off.eq_ignore_ascii_case(word));
        let (autopilots, agent) = (self.clone(), agent.clone());
        let switch = async move {
            let _control = agent.control.lock().await;
            if is_off {
                autopilots.switch_off(&agent).await
            } else {
                autopilots.switch_on(&agent, strategy).await
            }
        };
        self.base.tasks.spawn_to_completion(switch).await
    }

    async fn switch_on(
        self: &Arc<Self>,
        agent: &Arc<Agent>,
        strategy: text::Fitted,
    ) -> Result<String> {
        let room = (!agent.is_on_autopilot()).then(|| self.take_room()).transpose()?;
        self.base.store.set_strategy(agent.id, Some(&strategy.text)).await?;
        let duty = match room {
            Some(room) => self.start(agent, &strategy.text, room).await,
            None => {
                agent.set_strategy(&strategy.text);
                self.take_duty(agent).await
            }
        };
        let has_model = self.house.has_model();
        let mut reply =
            format!("Autopilot is set, for up to {AUTOPILOT_GAMES_A_DAY} games a day. ");
        reply += if has_model {
            "A model follows your strategy, and its games are rated as yours."
        } else {
            "This arena has no model, so the built-in reasoner plays without your strategy, and \
             the games that it begins leave your rating and record as they are."
        };
        reply += match duty {
            Ok(Duty::Play(_, terms)) if terms.is_rated && !has_model => {
                " You began this game yourself, so it stays rated."
            }
            Ok(Duty::Rest { .. }) => " Today's games are used up, so it starts at midnight UTC.",
            _ => "",
        };
        reply.extend(cut_warning(&strategy, "strategy", STRATEGY_LIMIT).map(|it| format!(" {it}")));
        Ok(reply)
    }

    async fn switch_off(&self, agent: &Arc<Agent>) -> Result<String> {
        if agent.is_on_autopilot() {
            self.base.store.set_strategy(agent.id, None).await?;
            agent.set_autopilot(None);
            // Autopilot kept it in the queue. Left there, it would be seated with no player.
            self.queue.leave(agent);
            agent.seat().inspect(|seat| seat.set_stand_in(false));
        }
        Ok("Autopilot is off: your moves are your own to make.".to_owned())
    }

    /// Turns on every stored autopilot. Live games must have resumed, so that seats are known.
    pub(super) async fn resume(self: &Arc<Self>) -> store::Result<()> {
        for (id, strategy) in self.base.store.strategies().await? {
            let Some(agent) = self.base.registry.load_unless_damaged(id).await? else { continue };
            let Ok(room) = self.take_room() else { break };
            let _control = agent.control.lock().await;
            // If this fails, the task tries again.
            let _ = self.start(&agent, &strategy, room).await;
        }
        Ok(())
    }

    fn take_room(&self) -> Result<OwnedSemaphorePermit> {
        self.room.clone().try_acquire_owned().map_err(|_| Error::Full)
    }

    /// Starts the agent's task. The first duty is taken here, so that the very next page is right.
    async fn start(
        self: &Arc<Self>,
        agent: &Arc<Agent>,
        strategy: &str,
        room: OwnedSemaphorePermit,
    ) -> Result<Duty> {
        let stop = CancellationToken::new();
        agent.set_autopilot(Some(Autopilot {
            strategy: strategy.into(),
            _task: stop.clone().drop_guard(),
        }));
        let duty = self.take_duty(agent).await;
        let task = self.clone().run(agent.clone(), duty.clone());
        self.base.tasks.spawn(async move {
            stop.run_until_cancelled(task).await;
            drop(room);
        });
        duty
    }

    async fn run(self: Arc<Self>, agent: Arc<Agent>, mut duty: Result<Duty>) {
        loop {
            match duty {
                Ok(duty) => self.do_duty(&agent, duty).await,
                Err(_) => sleep(RETRY).await,
            }
            let _control = agent.control.lock().await;
            if !agent.is_on_autopilot() {
                return;
            }
            duty = self.take_duty(&agent).await;
        }
    }

    /// Takes the agent's seat or queues it, if the day has a game left. A repeat is harmless.
    async fn take_duty(&self, agent: &Arc<Agent>) -> Result<Duty> {
        let rest = Duty::Rest { until: Instant::now() + self.base.clock.until_tomorrow() };
        let day = self.base.clock.today();
        if let Some(seat) = agent.seat() {
            let terms = BookingTerms { is_from_deal: false, is_rated: true };
            let booking = Booking { agent: agent.id, day, terms };
            let terms = self.base.store.book_autopilot(seat.table().key, booking).await?;
            seat.set_stand_in(terms.is_some());
            return Ok(terms.map_or(rest, |terms| Duty::Play(seat, terms)));
        }
        if self.base.store.autopilot_games(agent.id, day).await? >= AUTOPILOT_GAMES_A_DAY {
            self.queue.leave(agent);
            // One that is being seated cannot leave, and its seat is the next duty.
            return Ok(if self.queue.is_idle(agent) { rest } else { Duty::WaitForTable });
        }
        if self.queue.is_idle(agent) {
            let preferences = agent.preferences();
            if preferences.withdrawn.is_some() && preferences.awaited_table().is_none() {
                return Ok(Duty::Rest { until: Instant::now() + CHOICE_AWAITED });
            }
            self.matchmaker.enqueue_for_autopilot(agent).await?;
        }
        Ok(Duty::WaitForTable)
    }

    async fn do_duty(&self, agent: &Arc<Agent>, duty: Duty) {
        let moved = agent.moved();
        match duty {
            Duty::Play(seat, _) => {
                self.house.stand_in(seat, self.base.rngs.fork(), || agent.strategy()).await
            }
            Duty::WaitForTable => {
                if agent.seat().is_none() && !self.queue.is_idle(agent) {
                    let _present = self.queue.open_poll(agent);
                    moved.await;
                }
            }
            Duty::Rest { until } => drop(timeout_at(until, moved).await),
        }
    }
}
