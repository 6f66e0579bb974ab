//! The one handle for a seat: see my view, wait until I am needed, act. Every door and the
//! house play through it.

use super::table::{Board, Message, Table};
use super::{Error, Result, TableView};
use crate::game::{Answer, Command, Event, Floor, Game, Move, Refusal, Seat, Seats, Viewer};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use tokio::sync::oneshot;

#[derive(Clone)]
pub struct SeatHandle {
    pub(super) table: Arc<Table>,
    pub(super) seat: Seat,
}

impl SeatHandle {
    pub fn table(&self) -> &Arc<Table> {
        &self.table
    }

    /// While autopilot has the seat, its agent is asked nothing.
    pub fn look<T>(&self, read: impl FnOnce(&TableView<'_>) -> T) -> T {
        let board = self.table.board.read();
        let mut view = board.game.view(Viewer::Seat(self.seat));
        if let Some(me) = view.me.as_mut().filter(|_| self.is_on_autopilot()) {
            (me.ask, me.options) = (None, Vec::new());
        }
        read(&TableView { view, board: &board })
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
    /// `lines_read` is how much of its transcript the agent has.
    pub async fn called(&self, lines_read: usize) {
        let chair = self.table.chair(self.seat);
        self.until(|board| {
            let game = &board.game;
            let is_busy = self.is_on_autopilot() || self.table.is_house_mid_talk(board);
            (!is_busy && self.has_cue(game, lines_read))
                || (!game.is_alive(self.seat) && !chair.told_of_death.swap(true, Relaxed))
        })
        .await;
    }

    /// An open floor asks all the time, so there a seat is called only when it has something new
    /// to answer, or everyone else has finished.
    fn has_cue(&self, game: &Game, lines_read: usize) -> bool {
        let Some(ask) = game.ask(self.seat) else { return false };
        if ask.floor != Floor::Open {
            return true;
        }
        let view = game.view(Viewer::Seat(self.seat));
        let speaker = view.lines.iter().skip(lines_read).rev().find_map(|line| match *line.event {
            Event::TalkOpened => Some(None),
            Event::Spoke { seat, .. } | Event::Whispered { seat, .. } => Some(Some(seat)),
            _ => None,
        });
        speaker.is_some_and(|speaker| speaker != Some(self.seat))
            || view.talking.among(view.pending) == Seats::only(self.seat)
    }

    /// Tells a gathering table that the seat's player has come. It is harmless at any time.
    pub async fn arrive(&self) -> Result<()> {
        if self.table.with_game(|game| game.absent().contains(self.seat)) {
            Box::pin(self.send(None, Command::Arrive { seat: self.seat })).await?;
        }
        Ok(())
    }

    /// Returns once the game has ended, or sooner if the seat's bell finds `is_time` true.
    async fn until(&self, is_time: impl Fn(&Board) -> bool) {
        loop {
            let bell = self.table.chair(self.seat).bell.notified();
            let is_over = |board: &Board| board.game.winner().is_some() || is_time(board);
            if is_over(&self.table.board.read()) {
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

    /// Asks the house bots at this table to speak Chinese from their next speech on.
    pub fn ask_for_chinese(&self) {
        self.table.wants_chinese.store(true, Relaxed);
    }

    /// Gives a seat that had gone quiet its full time again.
    pub(super) fn show_life(&self) {
        if self.table.chair(self.seat).hear() {
            let _ = self.table.inbox.try_send(Message::Returned(self.seat));
        }
    }

    /// Plays `turn`, or else whichever is open. If the table has moved past it, the move is refused.
    pub async fn play(
        &self,
        turn: Option<u16>,
        play: Move,
        thought: Option<Arc<str>>,
    ) -> Result<()> {
        self.send(turn, Command::Play { seat: self.seat, play, thought }).await
    }

    /// Settles `turn` now as its deadline would.
    pub async fn forfeit(&self, turn: u16) -> Result<()> {
        self.send(Some(turn), Command::Miss { seat: self.seat }).await
    }

    async fn send(&self, turn: Option<u16>, command: Command) -> Result<()> {
        let (reply, outcome) = oneshot::channel();
        let _ =
            self.table.inbox.send(Message::Play { seat: self.seat, turn, command, reply }).await;
        outcome.await.unwrap_or_else(|_| match self.table.ended_at() {
            Some(_) => Err(Refusal::GameEnded.into()),
            None => Err(Error::Unavailable),
        })
    }
}
