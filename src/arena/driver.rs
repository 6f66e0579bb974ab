//! Plays a seat for the house. It is a client of the seat's handle like any agent, and whatever
//! a model does, it moves before the deadline.

use super::model::Model;
use super::{Arena, Attempt, Choice, Error, Scene, SeatHandle};
use crate::game::{Ask, Question, Viewer};
use crate::house::model::{Failure, Prompt, STAND_IN};
use crate::house::{Persona, Reasoner};
use rand::RngExt;
use rand::rngs::StdRng;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::{Instant, sleep, sleep_until};

/// How long to wait to try again after a move could not be stored.
const RETRY: Duration = Duration::from_millis(500);
/// A pause is the house's pace times a number in this range.
const PACE_SPREAD: Range<f64> = 0.5..1.5;
/// The shares of the time left that a pause and a model may use.
const PAUSE_SHARE: f64 = 0.5;
const MODEL_SHARE: f64 = 0.75;

/// Who decides the seat's moves.
#[derive(Clone, Copy)]
pub enum Mind<'a> {
    Reasoner,
    Model(&'a Model),
    /// A model bot whose game has outlived its entry in the house file.
    RemovedModel,
}

pub struct Driver<'a> {
    arena: &'a Arena,
    seat: SeatHandle,
    mind: Mind<'a>,
    reasoner: Reasoner,
    /// For pauses alone, so that they owe nothing to the role or the move.
    pace_rng: StdRng,
}

impl<'a> Driver<'a> {
    pub fn new(
        arena: &'a Arena,
        seat: SeatHandle,
        mind: Mind<'a>,
        persona: &'static Persona,
        mut rng: StdRng,
    ) -> Self {
        Self { arena, seat, mind, reasoner: Reasoner::new(persona, rng.random()), pace_rng: rng }
    }

    /// Plays until the game ends, even when dead: leaving early would show who sat where.
    /// `strategy` is read at each turn, since its owner may change it.
    pub async fn run(mut self, strategy: impl Fn() -> Option<Arc<str>>) {
        while self.seat.table().ended_at().is_none() {
            self.seat.due().await;
            if self.seat.arrive().await.is_err() {
                sleep(RETRY).await;
            }
            let Some((ask, time_left)) = open_turn(&self.seat) else { continue };
            self.take_turn(ask, time_left, strategy().as_deref()).await;
            if open_turn(&self.seat).is_some_and(|(open, _)| open.turn == ask.turn) {
                sleep(RETRY).await;
            }
        }
    }

    async fn take_turn(&mut self, ask: Ask, time_left: Duration, strategy: Option<&str>) {
        // The pause runs from now, so the time spent deciding disappears into it.
        let now = Instant::now();
        let pauses = self.seat.table.board.read().summary.tempo.house_pauses;
        let pace = if pauses { self.arena.settings.house_pace } else { Duration::ZERO };
        let pause = pace.mul_f64(self.pace_rng.random_range(PACE_SPREAD));
        let earliest = now + pause.min(time_left.mul_f64(PAUSE_SHARE));
        let failure = match self.mind {
            Mind::Reasoner => None,
            Mind::RemovedModel => Some(Failure::Removed),
            Mind::Model(model) => {
                let latest = now + time_left.mul_f64(MODEL_SHARE);
                match Box::pin(self.play_by_model(model, ask, strategy, earliest..latest)).await {
                    Ok(()) => return,
                    Err(failure) => Some(failure),
                }
            }
        };
        let Some(decision) = look(&self.seat, |scene| self.reasoner.decide(&scene.view)) else {
            return;
        };
        let thought = failure.map(|failure| format!("{STAND_IN}: {failure}.")).or(decision.thought);
        pause_until(earliest).await;
        let _ = self.seat.play(Some(ask.turn), decision.play, thought.map(Into::into)).await;
    }

    async fn play_by_model(
        &mut self,
        model: &Model,
        ask: Ask,
        strategy: Option<&str>,
        window: Range<Instant>,
    ) -> Result<(), Failure> {
        let prompt = look(&self.seat, |scene| {
            Prompt::new(&scene.view, &self.reasoner.suspicions(&scene.view), strategy)
        });
        let reply = model.ask(self.arena, &prompt.ok_or(Failure::Slow)?, window.end).await?;
        let attempt = Attempt {
            choice: match ask.question {
                Question::Speak => Choice::Say(reply.answer),
                question => Choice::Answer(question, reply.answer),
            },
            // Thoughts are published with the game, and would give a private strategy away.
            thought: reply.thought.filter(|_| strategy.is_none()),
        };
        pause_until(window.start).await;
        match self.seat.attempt(self.arena, &attempt, Some(ask.turn)).await {
            Ok(_) => Ok(()),
            Err(Error::Unavailable) => Err(Failure::Unrecorded),
            Err(_) => Err(Failure::Illegal),
        }
    }
}

/// The seat's view with its open question, which autopilot hides from the seat's own agent.
fn look<T>(seat: &SeatHandle, read: impl FnOnce(&Scene<'_>) -> T) -> T {
    seat.table.look_as(Viewer::Seat(seat.seat), read)
}

fn open_turn(seat: &SeatHandle) -> Option<(Ask, Duration)> {
    look(seat, |scene| Some((scene.view.me.as_ref()?.ask?, scene.deadline(seat.seat)?.1)))
}

/// A timer would round a pause of nothing up to its next tick.
async fn pause_until(end: Instant) {
    if Instant::now() < end {
        sleep_until(end).await;
    }
}
