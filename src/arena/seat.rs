//! The one handle for a seat: see my view, wait until I am needed, act. Every door and the
//! house play through it.

use super::table::{Message, Table};
use super::writing::cut_warning;
use super::{Arena, Error, Result, Scene};
use crate::game::{Answer, Ask, Command, Game, Move, Question, Refusal, Seat, Seats, Viewer};
use crate::text;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use tokio::sync::oneshot;

const THOUGHT_LIMIT: usize = 1000;

#[derive(Clone)]
pub struct SeatHandle {
    pub(super) table: Arc<Table>,
    pub(super) seat: Seat,
}

/// An action as a client typed it.
pub struct Attempt {
    pub choice: Choice,
    pub thought: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Choice {
    /// Empty text passes the turn.
    Say(String),
    /// An answer to this question alone.
    Answer(Question, String),
    /// An answer to whichever night action is due.
    Night(String),
    /// An answer to whatever is due.
    Pick(String),
}

/// An accepted action. It is on disk.
pub struct Receipt {
    pub seat: SeatHandle,
    /// What was played: `you voted for Klaus`.
    pub played: String,
    /// It had been played already, and nothing changed.
    pub is_repeat: bool,
    pub warning: Option<String>,
}

impl SeatHandle {
    pub fn table(&self) -> &Arc<Table> {
        &self.table
    }

    /// While autopilot has the seat, its agent is asked nothing.
    pub fn look<T>(&self, read: impl FnOnce(&Scene<'_>) -> T) -> T {
        let board = self.table.board.read();
        let mut view = board.game.view(Viewer::Seat(self.seat));
        if let Some(me) = view.me.as_mut().filter(|_| self.is_on_autopilot()) {
            (me.ask, me.options) = (None, Vec::new());
        }
        read(&Scene { view, board: &board })
    }

    pub fn is_on_autopilot(&self) -> bool {
        self.table.chair(self.seat).on_autopilot.load(Relaxed)
    }

    pub(super) fn set_on_autopilot(&self, is_on: bool) {
        let chair = self.table.chair(self.seat);
        chair.on_autopilot.store(is_on, Relaxed);
        chair.bell.notify_waiters();
    }

    /// Returns once the seat's agent must act or the game has ended, and once for its death.
    pub async fn called(&self) {
        let chair = self.table.chair(self.seat);
        self.until(|game| {
            (game.due().contains(self.seat) && !self.is_on_autopilot())
                || (!game.is_alive(self.seat) && !chair.told_of_death.swap(true, Relaxed))
        })
        .await;
    }

    /// Returns once a move is due from the seat, whoever is to make it, or the game has ended.
    pub(super) async fn due(&self) {
        self.until(|game| game.due().contains(self.seat)).await;
    }

    /// Returns once the game has ended, or sooner if the seat's bell finds `is_time` true.
    async fn until(&self, is_time: impl Fn(&Game) -> bool) {
        loop {
            let bell = self.table.chair(self.seat).bell.notified();
            if self.table.with_game(|game| game.winner().is_some() || is_time(game)) {
                return;
            }
            bell.await;
        }
    }

    /// How each of its past turns was settled.
    pub fn answers(&self) -> Vec<Answer> {
        self.table.with_game(|game| game.answers(self.seat).collect())
    }

    /// True the first time only, for a page that welcomes the player to this game.
    pub fn take_welcome(&self) -> bool {
        !self.table.chair(self.seat).welcomed.swap(true, Relaxed)
    }

    /// Gives a seat that had gone quiet its full time again.
    pub(super) fn show_life(&self) {
        if self.table.chair(self.seat).hear() {
            let _ = self.table.inbox.try_send(Message::Returned(self.seat));
        }
    }

    /// Plays `turn`. If the table has moved past it, the move is refused.
    pub async fn play(&self, turn: u16, play: Move, thought: Option<Arc<str>>) -> Result<()> {
        let (reply, outcome) = oneshot::channel();
        let command = Command::Play { seat: self.seat, play, thought };
        let _ =
            self.table.inbox.send(Message::Play { seat: self.seat, turn, command, reply }).await;
        outcome.await.unwrap_or_else(|_| match self.table.ended_at() {
            Some(_) => Err(Refusal::GameEnded.into()),
            None => Err(Error::Unavailable),
        })
    }

    /// Reads and plays a typed action. Sending a settled `turn` again changes nothing.
    pub(super) async fn attempt(
        &self,
        arena: &Arena,
        attempt: &Attempt,
        turn: Option<u16>,
    ) -> Result<Receipt> {
        let (open_turn, limit) =
            self.table.with_game(|game| (game.turn(self.seat), game.rules().speech_limit));
        let turn = turn.unwrap_or(open_turn);
        let (choice, warning) = match &attempt.choice {
            Choice::Say(raw) => {
                let speech = arena.public_text(raw, limit)?;
                let warning = cut_warning(&speech, "speech", limit);
                (Choice::Say(speech.text), warning)
            }
            choice => (choice.clone(), None),
        };
        let thought = attempt.thought.as_deref().map(text::without_tokens);
        let thought = thought.map(|raw| arena.public_text(&raw, THOUGHT_LIMIT)).transpose()?;
        let warning = warning.or_else(|| cut_warning(thought.as_ref()?, "thought", THOUGHT_LIMIT));
        let thought =
            thought.filter(|thought| !thought.text.is_empty()).map(|thought| thought.text.into());

        let play = self.table.with_game(|game| self.read(game, game.open_ask(self.seat)?, &choice));
        let played = match play {
            Ok(play) if turn == open_turn => self.play(turn, play, thought).await,
            Ok(_) => Err(Refusal::NotYourTurn.into()),
            Err(refusal) => Err(refusal.into()),
        };
        self.table.with_game(|game| {
            let settled =
                turn.checked_sub(1).and_then(|index| game.answers(self.seat).nth(index.into()));
            let Some(answer) = settled else {
                return Err(played.err().unwrap_or(Error::Unavailable));
            };
            let what = game.describe(&answer);
            let is_repeat = played.is_err();
            if is_repeat && answer.missed {
                Err(Error::TooLate(what))
            } else if is_repeat && !self.means(game, &choice, &answer) {
                Err(Error::TurnOver(what))
            } else {
                Ok(Receipt { seat: self.clone(), played: what, is_repeat, warning })
            }
        })
    }

    fn read(&self, game: &Game, ask: Ask, choice: &Choice) -> std::result::Result<Move, Refusal> {
        match (choice, ask.question) {
            (Choice::Say(text), Question::Speak) => {
                Ok(Move::Speak((!text.is_empty()).then(|| text.as_str().into())))
            }
            (Choice::Answer(question, typed), due) if *question == due => {
                game.read_choice(self.seat, ask, typed)
            }
            (Choice::Night(typed), Question::Use(_)) | (Choice::Pick(typed), _) => {
                game.read_choice(self.seat, ask, typed)
            }
            (_, due) => Err(Refusal::WrongAction(due)),
        }
    }

    /// Whether `choice` is what was played in a past turn.
    fn means(&self, game: &Game, choice: &Choice, answer: &Answer) -> bool {
        let ask = Ask { turn: 0, question: answer.played.question(), targets: Seats::NONE };
        self.read(game, ask, choice).is_ok_and(|play| play == answer.played)
    }
}
