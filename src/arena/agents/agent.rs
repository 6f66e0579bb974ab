//! One registered agent in memory.
//!
//! Its seats, its autopilot and its tournament are recorded here and nowhere else in memory.
//! Whether it is queued is recorded only in the queue.

use super::networks::Networks;
use crate::arena::error::{Error, Result};
use crate::arena::table::SeatHandle;
use crate::game::Rules;
use crate::store::{AgentId, AgentRow, Departure, Millis, Preferences, TournamentKey};
use parking_lot::Mutex;
use std::fmt::{self, Display, Formatter};
use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64};
use tokio::sync::Notify;
use tokio::time::Instant;
use tokio_util::sync::DropGuard;
use tokio_util::task::TaskTracker;

pub struct Agent {
    pub id: AgentId,
    pub name: String,
    /// It joined with an invite, so the rules on addresses do not apply to it.
    pub is_invited: bool,
    pub(in crate::arena) networks: Mutex<Networks>,
    status: Mutex<Status>,
    moved: Notify,
    /// Tokens that were cached before this revocation must be read again.
    pub(super) last_revocation: AtomicU64,
    /// False only if it has no notes, which spares most pages a query.
    pub(in crate::arena) may_have_notes: AtomicBool,
    pub(in crate::arena) open_polls: TaskTracker,
    pub(in crate::arena) last_action: Mutex<Option<LastAction>>,
    /// Held while its autopilot is turned on or off or takes a seat, while it starts a table at
    /// which it has several seats, and while it is retired.
    pub(in crate::arena) control: tokio::sync::Mutex<()>,
    /// Held from reading its preferences until the changed ones are stored. Take it after `control`.
    pub(in crate::arena) choosing: tokio::sync::Mutex<()>,
}

#[derive(Default)]
struct Status {
    /// Its seats in live games. Its token plays the first.
    seats: Vec<SeatHandle>,
    /// The games that it left after its death, and whose results it has yet to be told.
    departures: Vec<Departure>,
    preferences: Preferences,
    autopilot: Option<Autopilot>,
    tournament: Option<Arc<TournamentEntry>>,
    last_game: Option<LastGame>,
    is_retired: bool,
}

/// An agent's autopilot while it is on.
pub struct Autopilot {
    pub strategy: Arc<str>,
    /// Dropping it stops the task that plays.
    pub _task: DropGuard,
}

/// The tournament that an agent is in. It displays as a sentence to that agent.
#[derive(Debug, PartialEq)]
pub struct TournamentEntry {
    pub key: TournamentKey,
    pub id: String,
    /// Safe to print on a text page.
    pub name: String,
    pub rules: &'static Rules,
    /// From then on the agent is seated nowhere else.
    pub has_begun: bool,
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

/// The last action that came without a turn number, kept to recognise a repeat of it.
#[derive(Clone, Copy)]
pub struct LastAction {
    pub fingerprint: u64,
    pub turn: u16,
    pub at: Instant,
}

impl Agent {
    pub(super) fn new(row: AgentRow, revocations: u64) -> Self {
        let news = if row.end_unseen { EndNews::Unseen } else { EndNews::Behind };
        let last_game = row.last_game.zip(row.last_game_ended_at);
        let network = row.network.filter(|_| !row.is_loopback && !row.is_invited);
        let registered_from = network.and_then(|hash| hash.try_into().ok());
        Self {
            id: row.identity.id,
            name: row.identity.name,
            is_invited: row.is_invited,
            networks: Mutex::new(Networks { registered_from, plays_from: None }),
            status: Mutex::new(Status {
                departures: row.departures,
                preferences: row.preferences,
                last_game: last_game.map(|(id, ended_at)| LastGame { id, ended_at, news }),
                ..Status::default()
            }),
            moved: Notify::new(),
            last_revocation: AtomicU64::new(revocations),
            may_have_notes: AtomicBool::new(row.has_notes),
            open_polls: TaskTracker::new(),
            last_action: Mutex::default(),
            control: tokio::sync::Mutex::default(),
            choosing: tokio::sync::Mutex::default(),
        }
    }

    pub fn networks(&self) -> Networks {
        *self.networks.lock()
    }

    /// Completes the first time after this call that the agent joins or leaves the queue, asks
    /// there for another kind of game, takes or leaves a seat, or is retired.
    pub fn moved(&self) -> impl Future<Output = ()> {
        self.moved.notified()
    }

    pub(in crate::arena) fn announce_move(&self) {
        self.moved.notify_waiters();
    }

    /// The seat that its token plays.
    pub fn seat(&self) -> Option<SeatHandle> {
        self.status.lock().seats.first().cloned()
    }

    /// All its seats in live games.
    pub fn seats(&self) -> Vec<SeatHandle> {
        self.status.lock().seats.clone()
    }

    pub(in crate::arena) fn take_seat(&self, seat: SeatHandle) {
        let mut status = self.status.lock();
        status.seats.push(seat);
        if status.seats.len() == 1 {
            self.start_playing(&status);
        }
    }

    /// Gives up its seats at a table whose game has ended. Its next seat, if any, moves up.
    pub(in crate::arena) fn leave_table(&self, game_id: &str, ended_at: Millis) {
        let mut status = self.status.lock();
        let last_game = |news| Some(LastGame { id: game_id.to_owned(), ended_at, news });
        if let Some(departure) = status.departures.iter_mut().find(|it| it.game_id == game_id) {
            departure.has_ended = true;
            if status.last_game.as_ref().is_none_or(|last| last.news != EndNews::Unseen) {
                status.last_game = last_game(EndNews::Behind);
            }
            return;
        }
        let was_playing = status.seats.first().is_some_and(|seat| seat.table().id() == game_id);
        status.seats.retain(|seat| seat.table().id() != game_id);
        if was_playing {
            status.last_game = last_game(EndNews::Unseen);
            self.start_playing(&status);
        }
    }

    /// Gives up its seat in a game that goes on. If the seat is gone, that game has just ended.
    pub(in crate::arena) fn depart(&self, game_id: &str) {
        let mut status = self.status.lock();
        let has_ended = !status.seats.iter().any(|seat| seat.table().id() == game_id);
        status.seats.retain(|seat| seat.table().id() != game_id);
        status.departures.push(Departure { game_id: game_id.to_owned(), has_ended });
        *self.last_action.lock() = None;
        self.start_playing(&status);
    }

    pub(in crate::arena) fn departures(&self) -> Vec<Departure> {
        self.status.lock().departures.clone()
    }

    pub(in crate::arena) fn forget_departure(&self, game_id: &str) {
        self.status.lock().departures.retain(|departure| departure.game_id != game_id);
    }

    /// Whether it left this game after its death, and has yet to be told the result.
    pub fn has_left(&self, game_id: &str) -> bool {
        self.status.lock().departures.iter().any(|departure| departure.game_id == game_id)
    }

    /// Whether it is in a live game as the public sees it, to whom leaving one makes no difference.
    pub fn is_in_live_game(&self) -> bool {
        let status = self.status.lock();
        !status.seats.is_empty() || status.departures.iter().any(|departure| !departure.has_ended)
    }

    /// Follows a change of the first seat. The status is still locked, so no page can show a move
    /// as due that autopilot is about to make.
    fn start_playing(&self, status: &Status) {
        if let Some(seat) = status.seats.first() {
            seat.set_stand_in(status.autopilot.is_some());
            *self.last_action.lock() = None;
        }
        self.announce_move();
    }

    pub fn last_game(&self) -> Option<LastGame> {
        self.status.lock().last_game.clone()
    }

    /// Notes that it has been told how its last game ended, and says whether that was news.
    pub(in crate::arena) fn note_end_seen(&self) -> bool {
        let mut status = self.status.lock();
        let unseen = status.last_game.as_mut().filter(|last| last.news == EndNews::Unseen);
        unseen.map(|last| last.news = EndNews::Seen).is_some()
    }

    /// Notes that it has queued, and so has left its last game behind.
    pub(in crate::arena) fn note_queued(&self) {
        if let Some(last) = &mut self.status.lock().last_game {
            last.news = EndNews::Behind;
        }
    }

    pub fn preferences(&self) -> Preferences {
        self.status.lock().preferences.clone()
    }

    pub(super) fn set_preferences(&self, preferences: Preferences) {
        self.status.lock().preferences = preferences;
    }

    pub fn rules(&self) -> &'static Rules {
        self.status.lock().preferences.rules
    }

    pub fn is_on_autopilot(&self) -> bool {
        self.status.lock().autopilot.is_some()
    }

    pub(in crate::arena) fn set_autopilot(&self, autopilot: Option<Autopilot>) {
        self.status.lock().autopilot = autopilot;
    }

    /// `None` unless autopilot is on.
    pub(in crate::arena) fn strategy(&self) -> Option<Arc<str>> {
        Some(self.status.lock().autopilot.as_ref()?.strategy.clone())
    }

    /// Changes the strategy of an autopilot that is on.
    pub(in crate::arena) fn set_strategy(&self, strategy: &str) {
        if let Some(autopilot) = &mut self.status.lock().autopilot {
            autopilot.strategy = strategy.into();
        }
    }

    /// From its entry until it withdraws, misses the cut, or the tournament ends.
    pub fn tournament(&self) -> Option<Arc<TournamentEntry>> {
        self.status.lock().tournament.clone()
    }

    pub(in crate::arena) fn set_tournament(&self, entry: Option<Arc<TournamentEntry>>) {
        self.status.lock().tournament = entry;
    }

    /// Refuses while it is in a tournament that has begun.
    pub(in crate::arena) fn check_not_competing(&self) -> Result<()> {
        self.tournament().filter(|entry| entry.has_begun).map_or(Ok(()), |entry| {
            Err(entry.refusal("Other tables must wait until your part in it is over."))
        })
    }

    /// Stops whatever would play for it again.
    pub(in crate::arena) fn retire(&self) {
        let mut status = self.status.lock();
        (status.is_retired, status.autopilot) = (true, None);
        (status.preferences.auto_requeue, status.preferences.table) = (false, None);
        self.announce_move();
    }

    /// Completes once the operator has retired it.
    pub async fn retired(&self) {
        self.until(|| self.status.lock().is_retired).await
    }

    /// Completes once `holds`, which is asked now and each time that the agent moves.
    pub async fn until(&self, holds: impl Fn() -> bool) {
        loop {
            let moved = self.moved();
            if holds() {
                return;
            }
            moved.await;
        }
    }
}

impl PartialEq for Agent {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Agent {}

impl Hash for Agent {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.id.hash(hasher);
    }
}

impl TournamentEntry {
    pub(in crate::arena) fn refusal(&self, advice: &str) -> Error {
        Error::InTournament(format!("{self} {advice}"))
    }
}

impl Display for TournamentEntry {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let state = if self.has_begun { "is under way" } else { "has yet to start" };
        write!(f, "You are in the tournament \"{}\", which {state}.", self.name)
    }
}
