//! The one handle for a seat: see my view, wait until I am needed, act. Every door, the house and
//! autopilot play through it.

use super::state::{Message, SeatSession, Table};
use super::view::TableView;
use crate::arena::error::{Error, Result};
use crate::game::{
    Answer, Ask, Command, Event, Floor, Game, MAX_SEATS, Move, Refusal, Seat, Seats, Viewer,
};
use crate::reading::Reader;
use crate::store::{AgentId, Unrated};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

#[derive(Clone)]
pub struct SeatHandle {
    pub(super) table: Arc<Table>,
    pub(super) seat: Seat,
    /// This handle plays in the owner's place.
    is_stand_in: bool,
}

impl Table {
    /// Every seat's handle, with its agent. Who sits where is a secret until the game ends.
    pub fn seats(self: &Arc<Self>) -> impl Iterator<Item = (AgentId, SeatHandle)> {
        let handle = |seat| SeatHandle { table: self.clone(), seat, is_stand_in: false };
        self.agents.iter().copied().zip(Seats::first(MAX_SEATS).iter().map(handle))
    }

    /// The agent's first seat here.
    pub fn seat_of(self: &Arc<Self>, agent: AgentId) -> Option<SeatHandle> {
        self.seats().find_map(|(seated, seat)| (seated == agent).then_some(seat))
    }

    /// The seat at `position`, counting from 0, if it is the agent's.
    pub fn seat_at(self: &Arc<Self>, position: usize, agent: AgentId) -> Option<SeatHandle> {
        self.seats().nth(position).and_then(|(seated, seat)| (seated == agent).then_some(seat))
    }
}

impl SeatHandle {
    pub fn table(&self) -> &Arc<Table> {
        &self.table
    }

    pub fn seat(&self) -> Seat {
        self.seat
    }

    /// The game as the seat knows it. While a stand-in has the seat, its owner is asked nothing.
    pub fn look<T>(&self, read: impl FnOnce(&TableView<'_>) -> T) -> T {
        let state = self.table.state.read();
        let mut view = state.game.view(Viewer::Seat(self.seat));
        if let Some(me) = view.me.as_mut().filter(|_| self.is_replaced()) {
            (me.ask, me.options) = (None, Vec::new());
        }
        read(&TableView { view, state: &state })
    }

    /// What the seat is asked now. It costs much less than a view.
    pub fn ask(&self) -> Option<Ask> {
        self.table.with_game(|game| game.ask(self.seat)).filter(|_| !self.is_replaced())
    }

    /// The seat's open turn, or else its next.
    pub fn turn(&self) -> u16 {
        self.table.with_game(|game| game.turn(self.seat))
    }

    /// How each of its past turns was settled.
    pub fn answers(&self) -> Vec<Answer> {
        self.table.with_game(|game| game.answers(self.seat).collect())
    }

    /// Reads what the seat's player types, without locking the table.
    pub fn reader(&self) -> Reader {
        self.table.with_game(|game| Reader::new(game.names(), self.seat))
    }

    /// Whether the seat is dead in a game that goes on, and has no last words or shot to come.
    pub fn is_out_of_play(&self) -> bool {
        self.table.with_game(|game| {
            !game.is_alive(self.seat) && game.winner().is_none() && !game.is_owed_a_turn(self.seat)
        })
    }

    /// Says in a sentence why this game does not change the seat's rating. It is `None` if it does.
    pub fn why_unrated(&self) -> Option<String> {
        let state = self.table.state.read();
        let (summary, index) = (&state.summary, self.seat.index());
        if let Some(outcome) = &summary.outcome {
            let is_rated = outcome.seats.get(index)?.elos.is_some();
            return (!is_rated).then(|| Unrated::notice(outcome.unrated));
        }
        let is_left_out = self.table.unrated_agents.contains(self.table.agents.get(index)?);
        (summary.unrated.is_some() || is_left_out).then(|| Unrated::notice(summary.unrated))
    }

    pub fn count_refusal(&self) {
        self.session().refusals.fetch_add(1, Relaxed);
    }

    pub fn refusals(&self) -> u32 {
        self.session().refusals.load(Relaxed)
    }

    pub fn has_stand_in(&self) -> bool {
        self.session().has_stand_in.load(Relaxed)
    }

    /// Hands the seat to a stand-in, or back to its owner.
    pub fn set_stand_in(&self, has_stand_in: bool) {
        self.session().has_stand_in.store(has_stand_in, Relaxed);
        self.session().wake_up.notify_waiters();
    }

    /// The stand-in's handle for this seat, which is asked what the owner is not.
    pub fn for_stand_in(self) -> Self {
        Self { is_stand_in: true, ..self }
    }

    fn is_replaced(&self) -> bool {
        !self.is_stand_in && self.has_stand_in()
    }

    fn session(&self) -> &SeatSession {
        self.table.session(self.seat)
    }

    /// Completes the first time after this call that the seat may have something to do.
    pub fn woken(&self) -> impl Future<Output = ()> {
        self.session().wake_up.notified()
    }

    /// Wakes everyone else who may speak on an open floor.
    pub fn wake_other_listeners(&self) {
        let others = self.table.with_game(Game::listeners).without(self.seat);
        others.iter().for_each(|other| self.table.session(other).wake_up.notify_waiters());
    }

    /// Waits until the seat must act or the game has ended. Its death ends one wait too, and only one.
    ///
    /// `lines_read` is how much of its transcript the player has. While `is_too_soon`, the seat is
    /// not called to act.
    pub async fn called(&self, lines_read: usize, is_too_soon: impl Fn() -> bool) {
        loop {
            let woken = self.woken();
            let (is_over, is_dead, has_cue) = self.table.with_game(|game| {
                let has_cue = !self.is_replaced() && self.has_cue(game, lines_read);
                (game.winner().is_some(), !game.is_alive(self.seat), has_cue)
            });
            if is_over
                || (has_cue && !is_too_soon())
                || (is_dead && !self.session().told_of_death.swap(true, Relaxed))
            {
                return;
            }
            woken.await;
        }
    }

    /// Whether the seat has something to answer. An open floor asks all the time, so there it
    /// takes a new line from somebody else, or that everyone else has finished.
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
        self.note_request();
        if self.table.with_game(|game| game.absent().contains(self.seat)) {
            Box::pin(self.send(None, Command::Arrive { seat: self.seat })).await?;
        }
        Ok(())
    }

    /// Notes a request from the seat's player. A seat that had gone quiet gets its full time again.
    pub fn note_request(&self) {
        if self.session().note_request() {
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

    /// Plays the reasoner's move in the place of the seat's model, and says why.
    pub async fn stand_in(&self, turn: u16, play: Move, why: Arc<str>) -> Result<()> {
        self.send(Some(turn), Command::StandIn { seat: self.seat, play, why }).await
    }

    /// Settles `turn` now as its deadline would.
    pub async fn forfeit(&self, turn: u16) -> Result<()> {
        self.send(Some(turn), Command::Miss { seat: self.seat }).await
    }

    async fn send(&self, turn: Option<u16>, command: Command) -> Result<()> {
        let seat = self.seat;
        let outcome = self.table.request(|reply| Message::Play { seat, turn, command, reply });
        outcome.await.unwrap_or_else(|| match self.table.ended_at() {
            Some(_) => Err(Refusal::GameEnded.into()),
            None => Err(Error::Unavailable),
        })
    }
}
