//! Plays one turn for a model, which gets no hint and has no stand-in.

use super::folder::Folder;
use super::meter::Meter;
use super::record::Call;
use crate::arena::{Error, SeatHandle};
use crate::game::Move;
use crate::house::Decision;
use crate::house::model::{
    Blame, Caller, Completion, Endpoint, Failure, Fault, Hints, ModelTurn, Prompt, Usage,
    trial_prompt,
};
use crate::lab::bill::Bill;
use crate::lab::player::Player;
use crate::lab::runner::UNWRITABLE;
use crate::moderation::Moderator;
use std::time::Duration;
use tokio::time::{Instant, sleep};

/// How often one turn waits for an outage to pass. Each wait is twice as long as the last.
const WAITS: u32 = 9;
const FIRST_WAIT: Duration = Duration::from_millis(250);
/// The share of the table's time that is used, so that the table never counts an outage as a miss.
const TIME_SHARE: f64 = 0.95;
/// What lengthens the trial prompt. Its numbers make it as dense in tokens as a transcript.
const FILLER: &str = "Line 12 of 340 is only here to take up room.\n";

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
    pub folder: &'a Folder,
}

/// The calls of one turn.
struct TurnCalls<'a> {
    model: &'a ModelSeat<'a>,
    turn: u16,
    by: Instant,
    /// An estimate of the call that is out, for when the run stops before it is back.
    pending: Option<Usage>,
}

impl ModelSeat<'_> {
    /// Makes the move that is due, or misses it.
    pub async fn play(&self, moderator: &Moderator) -> Result<(), Halt> {
        let due = self.seat.look(|table_view| {
            Some((table_view.sight()?.snapshot(), table_view.deadline(self.seat.seat())?.1))
        });
        let Some((snapshot, time)) = due else { return Ok(()) };
        let (sight, by) = (snapshot.sight(), Instant::now() + time.mul_f64(TIME_SHARE));
        let calls = &mut TurnCalls { model: self, turn: sight.turn(), by, pending: None };
        let prompter = &self.endpoint.options.prompter;
        let outcome = match ModelTurn::due(sight) {
            Some(turn) => turn.decide(prompter, sight, &Hints::default(), moderator, calls).await?,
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

    /// Calls the model until its endpoint works.
    async fn call(&mut self, prompt: &Prompt) -> Result<Completion, Halt> {
        let (name, meter) = (&self.model.player.name, self.model.meter);
        let (mut waits, mut was_refused) = (0, false);
        loop {
            let completion = self.ask(prompt).await?;
            let Some(failure) = completion.failure().filter(|it| it.blame() != Blame::Player)
            else {
                return Ok(completion);
            };
            self.record(prompt, &completion, Some(failure), true)?;
            let complaint = completion.complaint().unwrap_or_default();
            match failure.blame() {
                // A reply that is cut may only seem to have filled the context.
                Blame::Setup if failure == Failure::Outgrown => {
                    return Err(self.diagnose(prompt, &complaint).await?);
                }
                Blame::Refusal if was_refused => {
                    return Err(self.diagnose(prompt, &complaint).await?);
                }
                Blame::Setup => return Err(self.model.cannot_play(&complaint)),
                Blame::Refusal => {
                    self.probe(0)
                        .await?
                        .map_or(Ok(()), |cause| Err(self.model.cannot_play(&cause)))?;
                    was_refused = true;
                }
                Blame::Outage | Blame::Player => was_refused = false,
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
        self.record(prompt, completion, fault.map(|fault| fault.failure), false)
    }
}

impl TurnCalls<'_> {
    async fn ask(&mut self, prompt: &Prompt) -> Result<Completion, Halt> {
        let ModelSeat { player, endpoint, meter, .. } = self.model;
        if meter.is_budget_spent() {
            return Err(Halt::Budget);
        }
        self.pending = Some(endpoint.unanswered(prompt));
        let completion = endpoint.ask(prompt, self.by).await;
        self.pending = None;
        meter.spend(player.kind.cost(&Bill::of(completion.usage)).unwrap_or(0.0));
        Ok(completion)
    }

    /// Sends the trial prompt, made at least `bytes` long, and returns the complaint if it is refused.
    async fn probe(&mut self, bytes: usize) -> Result<Option<String>, Halt> {
        let ModelSeat { endpoint, seat, .. } = self.model;
        let trial = trial_prompt(&endpoint.options.prompter, seat.table().rules());
        let Some(mut trial) = trial else { return Ok(None) };
        let filler = FILLER.repeat(bytes.saturating_sub(trial.bytes()).div_ceil(FILLER.len()));
        trial.user.insert_str(0, &filler);
        let completion = self.ask(&trial).await?;
        self.record(&trial, &completion, None, true)?;
        let is_refused = |it: Failure| matches!(it.blame(), Blame::Refusal | Blame::Setup);
        Ok(completion.complaint().filter(|_| completion.failure().is_some_and(is_refused)))
    }

    /// Finds out why one prompt fails, although the trial prompt was taken.
    async fn diagnose(&mut self, prompt: &Prompt, complaint: &str) -> Result<Halt, Halt> {
        let (name, length) = (&self.model.player.name, prompt.text().chars().count());
        // The margin allows for a prompt that takes more tokens than as much filler.
        Ok(if self.probe(prompt.bytes() * 5 / 4).await?.is_none() {
            Halt::Outage(format!(
                "{name}'s endpoint refuses one prompt and takes others: {complaint}"
            ))
        } else if let Some(cause) = self.probe(0).await? {
            self.model.cannot_play(&cause)
        } else {
            self.model
                .cannot_play(&format!("at {length} characters {}: {complaint}", Failure::Outgrown))
        })
    }

    fn record(
        &self,
        prompt: &Prompt,
        completion: &Completion,
        failure: Option<Failure>,
        is_outage: bool,
    ) -> Result<(), Halt> {
        let ModelSeat { player, endpoint, meter, folder, seat } = self.model;
        let caveats = endpoint.new_caveats();
        for caveat in &caveats {
            meter.say(&format!("warning: {}'s endpoint {caveat}", player.name));
        }
        let call = Call {
            seen: prompt.seen,
            system_prompt: prompt.system.clone(),
            prompt: prompt.user.clone(),
            reply: completion.content.clone(),
            reasoning: completion.reasoning.clone(),
            seconds: completion.took.as_secs_f64(),
            failure: failure.map(|failure| failure.code().to_owned()),
            is_outage,
            caveats: caveats.into_iter().map(str::to_owned).collect(),
            ..self.bare_call(completion.usage)
        };
        folder.add_to_game(seat.table().id(), &call).map_err(Halt::Fatal)
    }

    fn bare_call(&self, usage: Option<Usage>) -> Call {
        Call {
            seat: self.model.seat.seat().index(),
            turn: self.turn,
            usage,
            is_outage: true,
            ..Call::default()
        }
    }
}

/// Bills a call that is still out.
impl Drop for TurnCalls<'_> {
    fn drop(&mut self) {
        if self.pending.is_some() {
            let ModelSeat { folder, seat, .. } = self.model;
            let _ = folder.add_to_game(seat.table().id(), &self.bare_call(self.pending));
        }
    }
}

/// Halts if a move could not be stored. Any other refusal means that the table has changed.
pub fn check_stored(outcome: crate::arena::Result<()>) -> Result<(), Halt> {
    match outcome {
        Err(Error::Unavailable) => Err(Halt::Fatal(UNWRITABLE.to_owned())),
        _ => Ok(()),
    }
}
