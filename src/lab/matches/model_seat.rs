//! Plays one turn for a model, which gets no hint and has no stand-in.

use super::calls::Blame;
use super::field::Player;
use super::folder::CallLog;
use super::meter::Meter;
use super::record::Call;
use crate::arena::{Error, SeatHandle};
use crate::game::Move;
use crate::house::Decision;
use crate::house::model::{
    Caller, Completion, Endpoint, Failure, Fault, Hints, ModelTurn, Prompt, Prompter,
};
use crate::moderation::Moderator;
use std::time::Duration;
use tokio::time::{Instant, sleep};

/// How often one turn waits for an outage to pass. Each wait is twice as long as the last.
const WAITS: u32 = 9;
const FIRST_WAIT: Duration = Duration::from_millis(250);
/// The share of the table's time that is used, so that the table never counts an outage as a miss.
const TIME_SHARE: f64 = 0.95;

/// Why a game cannot go on.
pub enum Halt {
    /// The deal can be played again later.
    Outage(String),
    Budget,
    /// The match cannot go on either.
    Fatal(String),
}

pub struct ModelSeat<'a> {
    pub player: &'a Player,
    pub endpoint: &'a Endpoint,
    pub seat: &'a SeatHandle,
    pub meter: &'a Meter,
    pub log: &'a CallLog,
}

/// The calls of one turn.
struct TurnCalls<'a> {
    model: &'a ModelSeat<'a>,
    turn: u16,
    by: Instant,
}

impl ModelSeat<'_> {
    /// Makes the move that is due, or misses it.
    pub async fn play(&self, moderator: &Moderator) -> Result<(), Halt> {
        let due = self.seat.look(|table_view| {
            Some((table_view.sight()?.snapshot(), table_view.deadline(self.seat.seat())?.1))
        });
        let Some((snapshot, time)) = due else { return Ok(()) };
        let (sight, by) = (snapshot.sight(), Instant::now() + time.mul_f64(TIME_SHARE));
        let calls = &mut TurnCalls { model: self, turn: sight.turn(), by };
        let outcome = match ModelTurn::due(sight) {
            Some(turn) => turn.decide(sight, &Hints::default(), moderator, calls).await?,
            None => Ok(Move::Speak(None).into()),
        };
        check_stored(match outcome {
            Ok(Decision { play, thought }) => {
                self.seat.play(Some(calls.turn), play, thought.map(Into::into)).await
            }
            Err(Fault { failure: Failure::Template, why }) => return Err(self.cannot_play(&why)),
            Err(_) => self.seat.forfeit(calls.turn).await,
        })
    }

    fn cannot_play(&self, why: &str) -> Halt {
        Halt::Fatal(format!("{} cannot play: {why}", self.player.name))
    }
}

impl Caller for TurnCalls<'_> {
    type Halt = Halt;

    fn prompter(&self) -> &Prompter {
        &self.model.endpoint.options.prompter
    }

    /// Calls the model until its endpoint works.
    async fn call(&mut self, prompt: &Prompt) -> Result<Completion, Halt> {
        let ModelSeat { player, endpoint, meter, .. } = self.model;
        let mut waits = 0;
        loop {
            if meter.is_budget_spent() {
                return Err(Halt::Budget);
            }
            let completion = endpoint.ask(prompt, self.by).await;
            meter.spend(player.kind.cost_of_call(completion.usage).unwrap_or(0.0));
            let failure = completion.reply.as_ref().err().copied();
            let Some(failure) = failure.filter(|&failure| Blame::of(failure) != Blame::Player)
            else {
                return Ok(completion);
            };
            self.record(prompt, &completion, Some(failure))?;
            let (name, complaint) = (&player.name, completion.complaint().unwrap_or_default());
            if Blame::of(failure) == Blame::Setup {
                return Err(self.model.cannot_play(&complaint));
            }
            let backoff = FIRST_WAIT * 2_u32.pow(waits);
            let wait = match failure {
                Failure::Status { retry_after: Some(asked), .. } => asked.max(backoff),
                _ => backoff,
            };
            if waits == WAITS || wait >= self.by.saturating_duration_since(Instant::now()) {
                return Err(Halt::Outage(format!("{name}: {complaint}")));
            }
            meter.warn_once(name, failure.code(), &format!("{complaint}; waiting"));
            sleep(wait).await;
            waits += 1;
        }
    }

    fn note(
        &mut self,
        prompt: &Prompt,
        completion: &Completion,
        fault: Option<&Fault>,
    ) -> Result<(), Halt> {
        if let Some(Fault { failure, why }) = fault {
            let complaint = completion.complaint().unwrap_or_else(|| format!("{failure}: {why}"));
            self.model.meter.warn_once(&self.model.player.name, failure.code(), &complaint);
        }
        self.record(prompt, completion, fault.map(|fault| fault.failure))
    }
}

impl TurnCalls<'_> {
    fn record(
        &self,
        prompt: &Prompt,
        completion: &Completion,
        failure: Option<Failure>,
    ) -> Result<(), Halt> {
        let call = Call {
            seat: self.model.seat.seat().index(),
            turn: self.turn,
            seen: prompt.seen,
            system_prompt: prompt.system.clone(),
            prompt: prompt.user.clone(),
            reply: completion.content.clone(),
            usage: completion.usage,
            seconds: completion.took.as_secs_f64(),
            failure: failure.map(|failure| failure.code().to_owned()),
            is_outage: failure.is_some_and(|failure| Blame::of(failure) != Blame::Player),
        };
        self.model.log.add(&call).map_err(Halt::Fatal)
    }
}

/// Halts if a move could not be stored. Any other refusal means that the table has changed.
pub fn check_stored(outcome: crate::arena::Result<()>) -> Result<(), Halt> {
    match outcome {
        Err(Error::Unavailable) => Err(Halt::Fatal("the database cannot be written".to_owned())),
        _ => Ok(()),
    }
}
