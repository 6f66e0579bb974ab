//! An action as a client typed it: how it is cleaned, read and played, once however often it is
//! sent.

use super::seat::SeatHandle;
use crate::arena::error::{Error, Result};
use crate::game::{Answer, Ask, Game, Move, Question, Refusal, Rules};
use crate::moderation::{Moderator, REASONING_KEPT, Warning};
use crate::reading::Sent;
use std::sync::Arc;

/// The thought of a fallback that came with none.
const FALLBACK: &str = "This move was my fallback.";

pub struct Attempt {
    pub choice: Choice,
    pub thought: Option<String>,
    /// The bot says that this is its fallback, and not what its model or its strategy chose.
    pub is_fallback: bool,
}

impl Attempt {
    /// Returns the choice and the thought as they may be stored. Reasoning moves from the one to
    /// the other.
    fn cleaned(
        &self,
        moderator: &Moderator,
        rules: &Rules,
    ) -> Result<(Choice, Option<Arc<str>>, Warning)> {
        let mut choice = self.choice.clone();
        let (reasoning, warnings) = match &mut choice {
            Choice::Say(text) | Choice::Whisper { text, .. } => {
                let Sent { words, thought, warning } = Sent::speech(text)?;
                let cut;
                (*text, cut) = moderator.fit_speech(&words, rules)?;
                (thought, [warning, cut])
            }
            Choice::Answer(_, typed) | Choice::Night(typed) | Choice::Pick(typed) => {
                let Sent { words, thought, warning } = Sent::choice(typed)?;
                *typed = words;
                (thought, [warning, None])
            }
            Choice::Resign => (None, [None, None]),
        };
        let kept = reasoning.as_ref().map(|_| REASONING_KEPT.to_owned());
        let join = |first: String, second: String| format!("{first} {second}");
        let thought = self.thought.clone().into_iter().chain(reasoning).reduce(join);
        let (thought, thought_cut) = moderator.fit_thought(thought.as_deref())?;
        let warnings = [kept].into_iter().chain(warnings).chain([thought_cut]);
        Ok((choice, thought, warnings.flatten().reduce(join)))
    }
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Choice {
    /// Empty text passes the turn, or on an open floor ends the seat's talk.
    Say(String),
    Whisper {
        to: String,
        text: String,
    },
    /// An answer to this question alone.
    Answer(Question, String),
    /// An answer to whichever night action is due.
    Night(String),
    /// An answer to whatever is due.
    Pick(String),
    Resign,
}

impl Choice {
    fn could_answer(&self, question: Question) -> bool {
        match self {
            Self::Say(_) | Self::Whisper { .. } => question == Question::Speak,
            Self::Answer(answered, _) => question == *answered,
            Self::Night(_) => question.is_night_action(),
            Self::Pick(typed) => question != Question::Speak || typed.trim() == "pass",
            Self::Resign => false,
        }
    }
}

/// An accepted action. It is on disk.
pub struct Receipt {
    pub seat: SeatHandle,
    pub turn: u16,
    /// What was played: `you voted for Klaus`.
    pub played: String,
    /// It had been played already, and nothing changed.
    pub is_repeat: bool,
    pub warning: Warning,
}

impl SeatHandle {
    /// Reads and plays a typed action. Sending a settled `turn` again changes nothing.
    pub async fn attempt(
        &self,
        moderator: &Moderator,
        attempt: &Attempt,
        turn: Option<u16>,
    ) -> Result<Receipt> {
        let (open_turn, rules) = self.table.with_game(|game| (game.turn(self.seat), game.rules()));
        let turn = turn.unwrap_or(open_turn);
        let (choice, thought, warning) = attempt.cleaned(moderator, rules)?;

        let receipt =
            |played, is_repeat| Receipt { seat: self.clone(), turn, played, is_repeat, warning };
        let played = async {
            (turn == open_turn).then_some(()).ok_or(Refusal::NotYourTurn)?;
            let play = self.read(&choice, |game, question| match question {
                Some(question) => game.ask_about(self.seat, question),
                None => game.open_ask(self.seat),
            })?;
            if attempt.is_fallback {
                let why = thought.unwrap_or_else(|| FALLBACK.into());
                self.stand_in(turn, play.clone(), why).await?;
            } else {
                self.play(Some(turn), play.clone(), thought).await?;
            }
            self.end_spent_talk().await;
            Ok(Answer { played: play, missed: false })
        };
        let error = match played.await {
            Ok(answer) => {
                return Ok(receipt(self.table.with_game(|game| game.describe(&answer)), false));
            }
            Err(error) => error,
        };
        let (answer, played) = self.table.with_game(|game| {
            let index = turn.checked_sub(1).map(usize::from);
            match index.and_then(|index| game.answers(self.seat).nth(index)) {
                Some(answer) => Ok((answer.clone(), game.describe(&answer))),
                None => Err(self.with_default_played(game, &choice, error)),
            }
        })?;
        let then = |game: &Game, _| Ok(game.ask_answered_by(self.seat, &answer.played));
        if answer.missed {
            Err(Error::TooLate(played))
        } else if self.read(&choice, then).is_ok_and(|play| play == answer.played) {
            Ok(receipt(played, true))
        } else {
            Err(Error::TurnOver(played))
        }
    }

    /// Adds to the refusal of a move that seems to be late what was played in its place. It seems
    /// so if it answers a turn that the seat has missed since its last move.
    fn with_default_played(&self, game: &Game, choice: &Choice, error: Error) -> Error {
        use Refusal::{Dead, GameEnded, NotYourTurn, WrongAction};
        let Error::Refused(refusal @ (WrongAction(_) | NotYourTurn | Dead | GameEnded)) = &error
        else {
            return error;
        };
        let answers = Vec::from_iter(game.answers(self.seat));
        let mut missed = answers.iter().rev().take_while(|answer| answer.missed);
        let question = |answer: &Answer| game.ask_answered_by(self.seat, &answer.played).question;
        match missed.find(|answer| choice.could_answer(question(answer))) {
            Some(answer) => Error::Late { played: game.describe(answer), refusal: refusal.clone() },
            None => error,
        }
    }

    /// Ends the seat's talk once it has no chats left. A client that only answers what it is asked
    /// would otherwise keep the discussion open until its deadline.
    async fn end_spent_talk(&self) {
        if self.table.with_game(|game| game.chats_left(self.seat)) == Some(0) {
            // If this fails, the seat is still asked, and can end its talk itself.
            let _ = Box::pin(self.play(None, Move::Speak(None), None)).await;
        }
    }

    /// Turns typed words into a move. `ask` gives the options for one question, or for whichever
    /// is due. The table is not locked while the words are read.
    fn read(
        &self,
        choice: &Choice,
        ask: impl Fn(&Game, Option<Question>) -> std::result::Result<Ask, Refusal>,
    ) -> Result<Move> {
        let ask = |question| self.table.with_game(|game| ask(game, question));
        let answer = |ask, typed: &str| self.reader().choice(ask, typed);
        Ok(match choice {
            Choice::Say(text) => Move::Speak((!text.is_empty()).then(|| text.as_str().into())),
            Choice::Whisper { text, .. } if text.is_empty() => return Err(Error::EmptyText),
            Choice::Whisper { to, text } => {
                Move::Whisper(self.reader().recipient(to)?, text.as_str().into())
            }
            Choice::Answer(question, typed) => answer(ask(Some(*question))?, typed)?,
            Choice::Night(typed) => match ask(None)? {
                due if due.question.is_night_action() => answer(due, typed)?,
                due => return Err(Refusal::WrongAction(due.question).into()),
            },
            Choice::Pick(typed) => match (ask(None)?, ask(Some(Question::Vote))) {
                (due, Ok(vote)) if due != vote => {
                    answer(due, typed).or_else(|_| answer(vote, typed))?
                }
                (due, _) => answer(due, typed)?,
            },
            Choice::Resign => Move::Resign,
        })
    }
}
