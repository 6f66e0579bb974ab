//! The one routine in which a model plays a turn: it is prompted, and if its reply cannot be played
//! it is told why and asked once more. There is no I/O here; calls go through a [`Caller`].

use super::completion::Completion;
use super::failure::Failure;
use super::prompt::{Prompt, Prompter};
use super::variables::{Hints, Recall, Scene};
use crate::game::{Ask, Floor, Move, Question, Seat, Sight, Speech};
use crate::house::bot::Decision;
use crate::house::reasoner::{Urge, chats_today};
use crate::moderation::Moderator;
use crate::reading::{Reader, Sent};
use crate::text::{self, LineMistake};

/// How often a model speaks in a day of open talk. Unlike the reasoner, it never stops by itself.
pub const SPEECHES_A_DAY: usize = 2;

/// One move that a model is to make.
#[derive(Clone)]
pub struct ModelTurn {
    pub ask: Ask,
    /// The packmate to whisper to, in place of speaking.
    whisper_to: Option<Seat>,
    /// Why its first reply could not be played.
    problem: Option<String>,
}

/// What follows from a reply.
pub enum Verdict {
    /// The move is legal, and its words are clean.
    Play(Decision),
    AskAgain(Fault),
    GiveUp(Fault),
}

/// A failure, with the words that say what was wrong.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub failure: Failure,
    pub why: String,
}

impl From<Failure> for Fault {
    fn from(failure: Failure) -> Self {
        Self { failure, why: failure.to_string() }
    }
}

/// Makes the calls of one turn, within the limits of the place where the model plays.
pub trait Caller {
    /// Why no reply can be had.
    type Halt;

    /// Returns a completion that the model answers for, which an endpoint's failure is not.
    async fn call(&mut self, prompt: &Prompt) -> Result<Completion, Self::Halt>;

    /// Is told how each completion was judged.
    fn note(&mut self, _: &Prompt, _: &Completion, _: Option<&Fault>) -> Result<(), Self::Halt> {
        Ok(())
    }
}

impl ModelTurn {
    pub fn answer(ask: Ask) -> Self {
        Self { ask, whisper_to: None, problem: None }
    }

    /// A chat on an open floor, for which the seat need not have been asked.
    pub fn chat(sight: Sight<'_>, urge: Urge) -> Option<Self> {
        let whisper_to = if let Urge::Whisper(to) = urge { Some(to) } else { None };
        Some(Self { whisper_to, ..Self::answer(sight.ask_about(Question::Speak).ok()?) })
    }

    /// The next turn of a model that has no reasoner to pick its moments. On an open floor a wolf
    /// first whispers once, and it is `None` when the model should end its talk.
    pub fn due(sight: Sight<'_>) -> Option<Self> {
        let ask = sight.ask()?;
        if ask.floor != Floor::Open {
            return Some(Self::answer(ask));
        }
        let (view, chats_left) = (sight.view(), sight.chats_left()?);
        let (spoken, whispered) = chats_today(&view, sight.seat);
        let may_whisper = view.rules.whispers && whispered == 0 && chats_left > 1;
        let packmates = view.me.as_ref()?.pack.without(sight.seat).among(view.alive());
        let whisper_to = packmates.iter().next().filter(|_| may_whisper);
        (spoken < SPEECHES_A_DAY && chats_left > 0)
            .then(|| Self { whisper_to, ..Self::answer(ask) })
    }

    /// Asks the model until it has made a move or is given up on. A mistake in its template is a
    /// fault too.
    pub async fn decide<C: Caller>(
        mut self,
        prompter: &Prompter,
        sight: Sight<'_>,
        hints: &Hints<'_>,
        moderator: &Moderator,
        caller: &mut C,
    ) -> Result<Result<Decision, Fault>, C::Halt> {
        loop {
            let prompt = match self.prompt(prompter, sight, hints, &mut Recall::default()) {
                Ok(prompt) => prompt,
                Err(mistake) => {
                    let why = format!("its prompt's template, {mistake}");
                    return Ok(Err(Fault { failure: Failure::Template, why }));
                }
            };
            let completion = caller.call(&prompt).await?;
            let outcome = self.read(sight, moderator, completion.reply.clone());
            caller.note(&prompt, &completion, outcome.as_ref().err())?;
            match self.verdict(outcome) {
                Verdict::Play(decision) => return Ok(Ok(decision)),
                Verdict::AskAgain(_) => {}
                Verdict::GiveUp(fault) => return Ok(Err(fault)),
            }
        }
    }

    /// What the model is told now. After a reply that could not be played, that ends with why.
    pub fn prompt(
        &self,
        prompter: &Prompter,
        sight: Sight<'_>,
        hints: &Hints<'_>,
        recall: &mut Recall,
    ) -> Result<Prompt, LineMistake> {
        let (mut view, ask, whisper_to) = (sight.view(), self.ask, self.whisper_to);
        // A seat that chats may have ended its talk, and be asked for its ballot.
        if let Some(me) = view.me.as_mut().filter(|me| me.ask != Some(ask)) {
            (me.ask, me.options) = (Some(ask), ask.option_names(sight.names()));
        }
        let mut prompt =
            prompter.prompt(Scene { sight, view: &view, ask, whisper_to, hints, recall })?;
        if let Some(problem) = &self.problem {
            let problem = text::defuse(problem.trim_end_matches('.'));
            prompt.user += &format!("\nYour last reply could not be used: {problem}. Try again.");
        }
        Ok(prompt)
    }

    /// Judges a whole reply, for a caller that asks the model itself.
    pub fn hear(&mut self, sight: Sight<'_>, moderator: &Moderator, reply: &str) -> Verdict {
        let sent = Sent::reply(reply, self.ask.question).ok_or(Failure::NoMove);
        self.verdict(self.read(sight, moderator, sent))
    }

    pub(super) fn saying(&self, speech: Speech) -> Move {
        match self.whisper_to {
            Some(to) => Move::Whisper(to, speech),
            None => Move::Speak(Some(speech)),
        }
    }

    fn verdict(&mut self, outcome: Result<Decision, Fault>) -> Verdict {
        match outcome {
            Ok(decision) => Verdict::Play(decision),
            Err(fault) if self.problem.is_some() => Verdict::GiveUp(fault),
            Err(fault) => {
                self.problem = Some(fault.why.clone());
                Verdict::AskAgain(fault)
            }
        }
    }

    fn read(
        &self,
        sight: Sight<'_>,
        moderator: &Moderator,
        reply: Result<Sent, Failure>,
    ) -> Result<Decision, Fault> {
        let Sent { words, thought, .. } = reply?;
        let play = if self.ask.question == Question::Speak {
            // Reasoning may be labelled inside the speech's own field.
            let words = Sent::speech(&words).map_err(illegal)?.words;
            let speech = moderator.fit_speech(&words, sight.rules()).map_err(illegal)?.0.into();
            self.saying(speech)
        } else {
            Reader::new(sight.names(), sight.seat).choice(self.ask, &words).map_err(illegal)?
        };
        sight.check(&play).map_err(illegal)?;
        let (thought, _) = moderator.fit_thought(thought.as_deref()).map_err(illegal)?;
        Ok(Decision { play, thought: thought.as_deref().map(str::to_owned) })
    }
}

fn illegal(why: impl ToString) -> Fault {
    Fault { failure: Failure::Illegal, why: why.to_string() }
}
