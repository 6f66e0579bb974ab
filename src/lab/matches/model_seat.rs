//! Plays one turn for a model, which gets no hint and has no stand-in.

use super::calls::{Blame, ask};
use super::field::Player;
use super::folder::CallLog;
use super::meter::Meter;
use super::record::Call;
use crate::arena::{Attempt, Choice, Error, SeatHandle};
use crate::game::{Ask, Question, Seat};
use crate::house::Urge;
use crate::house::model::{Completion, Endpoint, Failure, Prompt};
use crate::moderation::Moderator;
use crate::reading::Sent;
use std::time::Duration;
use tokio::time::{Instant, sleep};

/// An unusable reply is asked for once more.
const TRIES: usize = 2;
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

pub struct ModelTurn<'a> {
    pub player: &'a Player,
    pub endpoint: &'a Endpoint,
    pub seat: &'a SeatHandle,
    pub ask: Ask,
    /// The packmate to whisper to, in place of speaking.
    pub whisper_to: Option<Seat>,
    pub moderator: &'a Moderator,
    pub meter: &'a Meter,
    pub log: &'a CallLog,
}

impl ModelTurn<'_> {
    /// Makes the move, or misses it. It does nothing once the turn has ended in another way.
    pub async fn play(&self) -> Result<(), Halt> {
        let mut problem: Option<String> = None;
        for _ in 0..TRIES {
            let Some((prompt, seen, time)) = self.look() else { return Ok(()) };
            let prompt = match &problem {
                Some(problem) => prompt.again(problem),
                None => prompt,
            };
            let (completion, seconds) = self.call(&prompt, seen, Instant::now() + time).await?;
            let outcome = match &completion.reply {
                Ok(reply) => self.attempt(reply).await,
                Err(failure) => Ok(Some((*failure, failure.to_string()))),
            };
            let failure = outcome.as_ref().ok().and_then(|refusal| Some(refusal.as_ref()?.0));
            self.record(&prompt, seen, &completion, seconds, failure)?;
            let Some((failure, why)) = outcome? else { return Ok(()) };
            let complaint = completion.complaint().unwrap_or_else(|| format!("{failure}: {why}"));
            self.meter.warn_once(&self.player.name, failure.code(), &complaint);
            problem = Some(why);
        }
        check_stored(self.seat.forfeit(self.ask.turn).await)
    }

    /// The prompt, the lines that it holds and the time left, if the turn is still open.
    fn look(&self) -> Option<(Prompt, usize, Duration)> {
        self.seat.ask().filter(|ask| ask.turn == self.ask.turn)?;
        self.seat.look(|table_view| {
            let view = &table_view.view;
            let prompt = match self.whisper_to {
                Some(to) => Prompt::for_chat(view, &[], None, Urge::Whisper(to)),
                None => Prompt::new(view, &[], None),
            };
            let (_, time) = table_view.deadline(self.seat.seat())?;
            Some((prompt?, view.lines.len(), time.mul_f64(TIME_SHARE)))
        })
    }

    /// Calls the model until its endpoint works, and returns the completion and its seconds.
    async fn call(
        &self,
        prompt: &Prompt,
        seen: usize,
        by: Instant,
    ) -> Result<(Completion, f64), Halt> {
        let mut waits = 0;
        loop {
            if self.meter.is_budget_spent() {
                return Err(Halt::Budget);
            }
            let started = Instant::now();
            let completion =
                ask(self.endpoint, prompt, by.saturating_duration_since(started)).await;
            let seconds = started.elapsed().as_secs_f64();
            self.meter.spend(self.player.kind.cost_of_call(completion.usage).unwrap_or(0.0));
            let failure = completion.reply.as_ref().err().copied();
            let Some(failure) = failure.filter(|&failure| Blame::of(failure) != Blame::Player)
            else {
                return Ok((completion, seconds));
            };
            self.record(prompt, seen, &completion, seconds, Some(failure))?;
            let (name, complaint) = (&self.player.name, completion.complaint().unwrap_or_default());
            if Blame::of(failure) == Blame::Setup {
                return Err(Halt::Fatal(format!("{name} cannot play: {complaint}")));
            }
            let backoff = FIRST_WAIT * 2_u32.pow(waits);
            let wait = match failure {
                Failure::Status { retry_after: Some(asked), .. } => asked.max(backoff),
                _ => backoff,
            };
            let time_left = by.saturating_duration_since(Instant::now());
            if waits == WAITS || wait >= time_left {
                return Err(Halt::Outage(format!("{name}: {complaint}")));
            }
            self.meter.warn_once(name, failure.code(), &format!("{complaint}; waiting"));
            sleep(wait).await;
            waits += 1;
        }
    }

    /// Plays the reply. If the table refuses it, it returns the failure and the table's reason.
    async fn attempt(&self, reply: &Sent) -> Result<Option<(Failure, String)>, Halt> {
        let answer = reply.words.clone();
        let choice = match (self.whisper_to, self.ask.question) {
            (Some(to), _) => {
                let to = self.seat.look(|table_view| table_view.view.name(to).to_owned());
                Choice::Whisper { to, text: answer }
            }
            (None, Question::Speak) => Choice::Say(answer),
            (None, question) => Choice::Answer(question, answer),
        };
        let attempt = Attempt { choice, thought: reply.thought.clone() };
        match self.seat.attempt(self.moderator, &attempt, Some(self.ask.turn)).await {
            Ok(_) => Ok(None),
            Err(Error::Unavailable) => check_stored(Err(Error::Unavailable)).map(|()| None),
            Err(refusal) => Ok(Some((Failure::Illegal, refusal.to_string()))),
        }
    }

    fn record(
        &self,
        prompt: &Prompt,
        seen: usize,
        completion: &Completion,
        seconds: f64,
        failure: Option<Failure>,
    ) -> Result<(), Halt> {
        let call = Call {
            seat: self.seat.seat().index(),
            turn: self.ask.turn,
            seen,
            system_prompt: prompt.system.clone(),
            prompt: prompt.user.clone(),
            reply: completion.content.clone(),
            usage: completion.usage,
            seconds,
            failure: failure.map(|failure| failure.code().to_owned()),
            is_outage: failure.is_some_and(|failure| Blame::of(failure) != Blame::Player),
        };
        self.log.add(&call).map_err(Halt::Fatal)
    }
}

/// Halts if a move could not be stored. Any other refusal means that its turn has passed.
pub fn check_stored(outcome: crate::arena::Result<()>) -> Result<(), Halt> {
    match outcome {
        Err(Error::Unavailable) => Err(Halt::Fatal("the database cannot be written".to_owned())),
        _ => Ok(()),
    }
}
