//! One registered agent, and where it is.

use super::Entered;
use super::Practice;
use super::SeatHandle;
use super::attendance::Attendance;
use super::autopilot::Autopilot;
use crate::game::{Rules, TOWN};
use crate::store::{AgentId, AgentRow, Millis};
use parking_lot::{Mutex, MutexGuard};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::time::Duration;
use tokio::sync::Notify;
use tokio::time::Instant;

/// An action with no turn number is a repeat if the same one was accepted this recently.
const REPEAT_WINDOW: Duration = Duration::from_secs(10);

/// A keyed hash of an address.
pub type Address = [u8; 16];

pub struct Agent {
    pub id: AgentId,
    pub name: String,
    /// Where it registered from. `None` for loopback, which the house rules exempt.
    pub(super) address: Option<Address>,
    status: Mutex<Status>,
    /// Rung when it leaves the queue, for a table or not.
    pub(super) moved: Notify,
    /// Rung when it joins the queue, or asks there for another table.
    pub(super) queued: Notify,
    pub(super) open_polls: AtomicUsize,
    /// Held while its autopilot is turned on or off or takes a seat, and while it opens a test table.
    pub(super) switch: tokio::sync::Mutex<()>,
}

pub(super) struct Status {
    pub place: Place,
    /// Seats beyond the one that its token plays, which move up as that game ends.
    pub further_seats: Vec<SeatHandle>,
    pub rules: &'static Rules,
    pub auto_requeue: bool,
    /// What a requeue asks for, so that practice never turns into a rated game unasked.
    pub practice: Option<Practice>,
    pub autopilot: Option<Autopilot>,
    pub attendance: Option<Attendance>,
    pub tournament: Option<Arc<Entered>>,
    pub has_notes: bool,
    pub last_game: Option<LastGame>,
    pub last_action: Option<LastAction>,
}

#[derive(Clone)]
pub(super) enum Place {
    Idle,
    Queued,
    /// Out of the queue, while its new game is being stored.
    Seating,
    Seated(SeatHandle),
}

#[derive(Clone, Debug)]
pub struct LastGame {
    pub id: String,
    pub ended_at: Millis,
    pub news: EndNews,
}

/// Whether the agent has been told of its last game's end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EndNews {
    Unseen,
    Seen,
    /// It has queued since.
    Behind,
}

pub(super) struct LastAction {
    pub fingerprint: u64,
    pub turn: u16,
    pub at: Instant,
}

impl Agent {
    pub(super) fn new(row: AgentRow) -> Self {
        let news = if row.end_unseen { EndNews::Unseen } else { EndNews::Behind };
        let last_game = row.last_game.zip(row.last_game_ended_at);
        let rules = Rules::named(&row.preferences.rules).unwrap_or(&TOWN);
        let address = row.address.filter(|_| !row.is_loopback);
        Self {
            id: row.identity.id,
            name: row.identity.name,
            address: address.and_then(|hash| hash.try_into().ok()),
            status: Mutex::new(Status {
                place: Place::Idle,
                further_seats: Vec::new(),
                rules,
                practice: row
                    .preferences
                    .practice
                    .and_then(|role| Practice::named(&role, None, rules).ok()),
                auto_requeue: row.preferences.auto_requeue,
                autopilot: None,
                attendance: None,
                tournament: None,
                has_notes: row.has_notes,
                last_game: last_game.map(|(id, ended_at)| LastGame { id, ended_at, news }),
                last_action: None,
            }),
            moved: Notify::new(),
            queued: Notify::new(),
            open_polls: AtomicUsize::new(0),
            switch: tokio::sync::Mutex::default(),
        }
    }

    /// An agent whose game has ended gets up here, so nobody can find it at a finished table.
    pub(super) fn status(&self) -> MutexGuard<'_, Status> {
        let mut status = self.status.lock();
        if let Place::Seated(seat) = &status.place
            && let Some(ended_at) = seat.table().ended_at()
        {
            let id = seat.table().id().to_owned();
            status.last_game = Some(LastGame { id, ended_at, news: EndNews::Unseen });
            status.place = Place::Idle;
        }
        status.further_seats.retain(|seat| seat.table().ended_at().is_none());
        if matches!(status.place, Place::Idle) && !status.further_seats.is_empty() {
            let next = status.further_seats.remove(0);
            next.set_on_autopilot(status.autopilot.is_some());
            status.place = Place::Seated(next);
        }
        status
    }

    pub(super) fn move_to(&self, place: Place) {
        let mut status = self.status();
        // It may have been seated at a test table while the queue was dealing with it.
        if let Place::Seated(seat) = std::mem::replace(&mut status.place, place) {
            status.further_seats.insert(0, seat);
        }
        drop(status);
        self.moved.notify_waiters();
    }

    /// In one step, so that no page shows a move as due that autopilot is about to make.
    pub(super) fn sit(&self, seat: SeatHandle) {
        let mut status = self.status();
        if matches!(status.place, Place::Seated(_)) {
            return status.further_seats.push(seat);
        }
        seat.set_on_autopilot(status.autopilot.is_some());
        (status.place, status.last_action) = (Place::Seated(seat), None);
        drop(status);
        self.moved.notify_waiters();
    }

    /// Its seat in a live game.
    pub fn seat(&self) -> Option<SeatHandle> {
        match &self.status().place {
            Place::Seated(seat) => Some(seat.clone()),
            _ => None,
        }
    }

    /// All its seats in live games.
    pub(super) fn seats(&self) -> Vec<SeatHandle> {
        let status = self.status();
        let first = if let Place::Seated(seat) = &status.place { Some(seat) } else { None };
        first.into_iter().chain(&status.further_seats).cloned().collect()
    }

    pub fn is_idle(&self) -> bool {
        matches!(self.status().place, Place::Idle)
    }

    pub fn last_game(&self) -> Option<LastGame> {
        self.status().last_game.clone()
    }

    pub fn rules(&self) -> &'static Rules {
        self.status().rules
    }

    pub fn auto_requeue(&self) -> bool {
        self.status().auto_requeue
    }

    /// The turn of an action just like this one, if it is recent enough to be a repeat.
    pub(super) fn repeated(&self, fingerprint: u64) -> Option<u16> {
        let status = self.status();
        let last = status.last_action.as_ref()?;
        let repeats = last.fingerprint == fingerprint && last.at.elapsed() <= REPEAT_WINDOW;
        repeats.then_some(last.turn)
    }
}
