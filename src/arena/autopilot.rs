//! Autopilot: the house queues an agent and plays its seat, game after game.
//!
//! Whether a game is rated is settled at the deal, before the agent has seen its role, so no
//! switch can dodge a loss. Everything that changes an agent's autopilot holds its `switch`.

use super::agent::Place;
use super::driver::{Driver, Mind};
use super::house::STAND_IN_PERSONA;
use super::writing::cut_warning;
use super::{Agent, Arena, Error, Result, SeatHandle};
use crate::store::{self, Booking, BookingTerms};
use crate::text;
use std::fmt::{self, Display, Formatter};
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::{Instant, sleep, timeout_at};
use tokio_util::sync::{CancellationToken, DropGuard};

pub const AUTOPILOT_GAMES_A_DAY: u32 = 12;
/// Each is held in memory for good, so they must leave room for other agents.
pub const MAX_AUTOPILOTS: usize = 5000;
const STRATEGY_LIMIT: usize = 1500;
/// How long to wait when the queue is full or the records cannot be reached.
const RETRY: Duration = Duration::from_secs(1);
const OFF_WORDS: [&str; 5] = ["off", "stop", "no", "false", "0"];

/// An agent's autopilot while it is on. Dropping it stops its task.
pub struct Autopilot {
    strategy: Arc<str>,
    _task: DropGuard,
    _room: OwnedSemaphorePermit,
}

/// What a switch did. It displays as the reply to the agent.
pub enum Switched {
    Off,
    On { has_model: bool, keeps_rating: bool, is_resting: bool, warning: Option<String> },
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

impl Display for Switched {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self::On { has_model, keeps_rating, is_resting, warning } = self else {
            return f.write_str("Autopilot is off: your moves are your own to make.");
        };
        write!(f, "Autopilot is set, for up to {AUTOPILOT_GAMES_A_DAY} games a day. ")?;
        f.write_str(if *has_model {
            "A model follows your strategy, and its games are rated as yours."
        } else {
            "This arena has no model, so the built-in reasoner plays without your strategy, and \
             the games that it begins leave your rating and record as they are."
        })?;
        if *keeps_rating {
            f.write_str(" You began this game yourself, so it stays rated.")?;
        }
        if *is_resting {
            f.write_str(" Today's games are used up, so it starts at midnight UTC.")?;
        }
        warning.iter().try_for_each(|warning| write!(f, " {warning}"))
    }
}

impl Agent {
    pub fn is_on_autopilot(&self) -> bool {
        self.status().autopilot.is_some()
    }

    fn strategy(&self) -> Option<Arc<str>> {
        Some(self.status().autopilot.as_ref()?.strategy.clone())
    }
}

impl Arena {
    /// Takes `off`, or a strategy to turn it on with. A seat changes hands before this returns.
    pub async fn set_autopilot(
        self: &Arc<Self>,
        agent: &Arc<Agent>,
        wish: &str,
    ) -> Result<Switched> {
        let strategy = text::one_line(&text::without_tokens(wish), STRATEGY_LIMIT);
        if strategy.text.is_empty() {
            return Err(Error::EmptyText);
        }
        let word = strategy.text.trim_matches(|c: char| c.is_ascii_punctuation());
        let is_off = OFF_WORDS.iter().any(|off| off.eq_ignore_ascii_case(word));
        // A task of its own keeps memory and disk in step even if this client hangs up.
        let (arena, agent) = (self.clone(), agent.clone());
        let switched = self.tasks.spawn(async move {
            let _switch = agent.switch.lock().await;
            if is_off {
                arena.switch_off(&agent).await
            } else {
                arena.switch_on(&agent, strategy).await
            }
        });
        switched.await.map_err(|_| Error::Unavailable)?
    }

    async fn switch_on(
        self: &Arc<Self>,
        agent: &Arc<Agent>,
        strategy: text::Fitted,
    ) -> Result<Switched> {
        let room = (!agent.is_on_autopilot()).then(|| self.room_for_autopilot()).transpose()?;
        self.store.set_strategy(agent.id, Some(&strategy.text)).await?;
        let duty = match room {
            Some(room) => self.engage(agent, &strategy.text, room).await,
            None => {
                if let Some(autopilot) = &mut agent.status().autopilot {
                    autopilot.strategy = strategy.text.as_str().into();
                }
                self.take_duty(agent).await
            }
        };
        let has_model = self.house.autopilot_model().is_some();
        Ok(Switched::On {
            has_model,
            keeps_rating: !has_model && matches!(duty, Ok(Duty::Play(_, terms)) if terms.is_rated),
            is_resting: matches!(duty, Ok(Duty::Rest { .. })),
            warning: cut_warning(&strategy, "strategy", STRATEGY_LIMIT),
        })
    }

    async fn switch_off(&self, agent: &Arc<Agent>) -> Result<Switched> {
        if agent.is_on_autopilot() {
            self.store.set_strategy(agent.id, None).await?;
            agent.status().autopilot = None;
            // It was present on the house's word, and would be seated with nobody to play.
            self.queue.leave(agent);
            agent.seat().inspect(|seat| seat.set_on_autopilot(false));
        }
        Ok(Switched::Off)
    }

    /// Call it once live games have resumed, so that each agent's seat is known.
    pub(super) async fn resume_autopilots(self: &Arc<Self>) -> store::Result<()> {
        for (id, strategy) in self.store.strategies().await? {
            let agent = self.registry.hold(self.store.agent(id).await?);
            let Ok(room) = self.room_for_autopilot() else { break };
            let _switch = agent.switch.lock().await;
            // If this fails, the task tries again.
            let _ = self.engage(&agent, &strategy, room).await;
        }
        Ok(())
    }

    /// The bookings for a game that is about to be dealt.
    pub(super) fn autopilot_bookings(&self, guests: &[Arc<Agent>]) -> Vec<Booking> {
        let terms =
            BookingTerms { is_from_deal: true, is_rated: self.house.autopilot_model().is_some() };
        let flown = guests.iter().filter(|guest| guest.is_on_autopilot());
        flown.map(|guest| self.booking(guest, terms)).collect()
    }

    fn booking(&self, agent: &Agent, terms: BookingTerms) -> Booking {
        let day = self.clock.today();
        Booking { agent: agent.id, day, games_a_day: AUTOPILOT_GAMES_A_DAY, terms }
    }

    fn room_for_autopilot(&self) -> Result<OwnedSemaphorePermit> {
        self.autopilot_room.clone().try_acquire_owned().map_err(|_| Error::Full)
    }

    /// Takes the first duty itself, so that the very next page is right.
    async fn engage(
        self: &Arc<Self>,
        agent: &Arc<Agent>,
        strategy: &str,
        room: OwnedSemaphorePermit,
    ) -> Result<Duty> {
        let stop = CancellationToken::new();
        agent.status().autopilot = Some(Autopilot {
            strategy: strategy.into(),
            _task: stop.clone().drop_guard(),
            _room: room,
        });
        let duty = self.take_duty(agent).await;
        let task = self.clone().run_autopilot(agent.clone(), duty.clone());
        self.spawn(async move { _ = stop.run_until_cancelled(task).await });
        duty
    }

    async fn run_autopilot(self: Arc<Self>, agent: Arc<Agent>, mut duty: Result<Duty>) {
        loop {
            match duty {
                Ok(duty) => self.do_duty(&agent, duty).await,
                Err(_) => sleep(RETRY).await,
            }
            let _switch = agent.switch.lock().await;
            if !agent.is_on_autopilot() {
                return;
            }
            duty = self.take_duty(&agent).await;
        }
    }

    /// Takes the agent's seat or queues it, if the day has a game left. A repeat is harmless.
    async fn take_duty(&self, agent: &Arc<Agent>) -> Result<Duty> {
        let rest = Duty::Rest { until: Instant::now() + self.clock.until_tomorrow() };
        let place = agent.status().place.clone();
        if let Place::Seated(seat) = place {
            let booking = self.booking(agent, BookingTerms { is_from_deal: false, is_rated: true });
            let terms = self.store.book_autopilot(seat.table().key(), booking).await?;
            seat.set_on_autopilot(terms.is_some());
            return Ok(terms.map_or(rest, |terms| Duty::Play(seat, terms)));
        }
        if self.store.autopilot_games(agent.id, self.clock.today()).await? >= AUTOPILOT_GAMES_A_DAY
        {
            self.queue.leave(agent);
            // One that is being seated cannot leave, and its seat is the next duty.
            return Ok(if agent.is_idle() { rest } else { Duty::WaitForTable });
        }
        if matches!(place, Place::Idle) {
            self.mark_end_seen(agent).await;
            self.queue.join(agent, None)?;
        }
        Ok(Duty::WaitForTable)
    }

    async fn do_duty(&self, agent: &Arc<Agent>, duty: Duty) {
        let moved = agent.moved.notified();
        match duty {
            Duty::Play(seat, _) => {
                let mind = self.house.autopilot_model().map_or(Mind::Reasoner, Mind::Model);
                let driver = Driver::new(self, seat, mind, STAND_IN_PERSONA, self.fork_rng());
                driver.run(|| agent.strategy()).await;
            }
            Duty::WaitForTable => {
                if matches!(agent.status().place, Place::Queued | Place::Seating) {
                    let _present = self.queue.open_poll(agent);
                    moved.await;
                }
            }
            Duty::Rest { until } => drop(timeout_at(until, moved).await),
        }
    }
}
