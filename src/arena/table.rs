//! A table: the stored state of one game, and the means to reach its dealer. It knows seats,
//! not the queue or any protocol.

use super::assignments::Lease;
use super::floor::Stance;
use super::{Result, SeatHandle, TableView};
use crate::game::{Command, Game, MAX_SEATS, Seat, Seats, Timer, Viewer};
use crate::store::{
    AgentId, Entry, GameKey, Identity, Millis, StoredGame, Summary, TournamentRound, Unrated,
};
use parking_lot::{Mutex, RwLock};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicUsize};
use tokio::sync::{Notify, OnceCell, mpsc, oneshot};
use tokio::time::Instant;

const INBOX_SIZE: usize = 16;
/// A seat that misses this many speeches or votes in a row, with no request, has gone quiet.
const MISSES_UNTIL_QUIET: u8 = 2;

pub struct Table {
    id: String,
    key: GameKey,
    tournament_round: Option<TournamentRound>,
    /// In seat order. A secret until the game ends.
    pub(super) agents: Vec<AgentId>,
    /// Their names, once a table that discloses them has been asked.
    pub(super) disclosed_agents: OnceCell<Arc<[Identity]>>,
    /// Only the dealer writes here, and only what is already on disk.
    pub(super) board: RwLock<Board>,
    chairs: [Chair; MAX_SEATS],
    /// A guest here reads Chinese, so the house speaks it. It does not outlive a restart.
    pub(super) wants_chinese: AtomicBool,
    /// Rung for spectators after every change, secret ones too.
    pub(super) gallery: Notify,
    pub(super) inbox: mpsc::Sender<Message>,
}

pub(super) struct Board {
    pub summary: Summary,
    pub game: Game,
    /// When each event of the game happened.
    pub times: Vec<Millis>,
    pub entries: u32,
    pub deadlines: [Option<Deadline>; MAX_SEATS],
}

#[derive(Clone, Copy)]
pub(super) struct Deadline {
    pub timer: Timer,
    pub instant: Instant,
    pub at: Millis,
}

/// What a table remembers of a seat's client. None of it outlives a restart.
#[derive(Default)]
pub(super) struct Chair {
    pub bell: Notify,
    pub told_of_death: AtomicBool,
    pub welcomed: AtomicBool,
    pub on_autopilot: AtomicBool,
    pub stance: Mutex<Stance>,
    pub lease: Mutex<Option<Box<Lease>>>,
    pub open_waits: AtomicUsize,
    silent_misses: AtomicU8,
}

pub(super) enum Message {
    Play {
        seat: Seat,
        /// `None` plays whichever turn is open.
        turn: Option<u16>,
        command: Command,
        reply: oneshot::Sender<Result<()>>,
    },
    /// A seat that had gone quiet made a request.
    Returned(Seat),
    /// The game is ended from outside, for this reason.
    Abort(Unrated, oneshot::Sender<Result<()>>),
    #[cfg(test)]
    Panic,
}

impl Chair {
    pub fn note_miss(&self) {
        let _ = self.silent_misses.fetch_update(Relaxed, Relaxed, |misses| misses.checked_add(1));
    }

    pub fn is_quiet(&self) -> bool {
        self.silent_misses.load(Relaxed) >= MISSES_UNTIL_QUIET
    }

    /// Notes a request, and says whether the seat had gone quiet.
    pub fn hear(&self) -> bool {
        self.silent_misses.swap(0, Relaxed) >= MISSES_UNTIL_QUIET
    }
}

impl Board {
    pub fn apply(&mut self, entry: Entry) {
        self.times.extend(entry.events.iter().map(|_| entry.at));
        self.game.extend(entry.events);
        self.entries += 1;
    }
}

impl Table {
    /// Folds a stored game. A live one needs a dealer on the other end of the inbox.
    pub(super) fn of(stored: StoredGame) -> (Arc<Self>, mpsc::Receiver<Message>) {
        let StoredGame { summary, agents, log, tournament_round } = stored;
        let (id, key, game) = (summary.id.clone(), summary.key, Game::new(summary.rules));
        let mut board =
            Board { summary, game, times: Vec::new(), entries: 0, deadlines: [None; MAX_SEATS] };
        log.into_iter().for_each(|entry| board.apply(entry));
        let (inbox, messages) = mpsc::channel(INBOX_SIZE);
        let table = Self {
            id,
            key,
            tournament_round,
            agents,
            disclosed_agents: OnceCell::new(),
            board: RwLock::new(board),
            chairs: Default::default(),
            wants_chinese: AtomicBool::new(false),
            gallery: Notify::new(),
            inbox,
        };
        (Arc::new(table), messages)
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn key(&self) -> GameKey {
        self.key
    }

    /// `None` outside a tournament.
    pub fn tournament_round(&self) -> Option<&TournamentRound> {
        self.tournament_round.as_ref()
    }

    /// Completes at the first change after this call.
    pub fn changed(&self) -> impl Future<Output = ()> {
        self.gallery.notified()
    }

    pub fn ended_at(&self) -> Option<Millis> {
        self.board.read().summary.outcome.as_ref().map(|outcome| outcome.ended_at)
    }

    /// The game as a spectator sees it: what is public, and everything once it has ended.
    pub fn look<T>(&self, read: impl FnOnce(&TableView<'_>) -> T) -> T {
        self.look_as(Viewer::Spectator, read)
    }

    pub(super) fn look_as<T>(&self, viewer: Viewer, read: impl FnOnce(&TableView<'_>) -> T) -> T {
        let board = self.board.read();
        read(&TableView { view: board.game.view(viewer), board: &board })
    }

    pub(super) fn with_game<T>(&self, read: impl FnOnce(&Game) -> T) -> T {
        read(&self.board.read().game)
    }

    pub(super) fn chair(&self, seat: Seat) -> &Chair {
        &self.chairs[seat.index()]
    }

    /// Every seat's handle, with its agent.
    pub(super) fn seats(self: &Arc<Self>) -> impl Iterator<Item = (AgentId, SeatHandle)> {
        let seats = self.agents.iter().copied().zip(Seats::first(MAX_SEATS).iter());
        seats.map(|(agent, seat)| (agent, SeatHandle { table: self.clone(), seat }))
    }

    /// The agent's first seat here.
    pub(super) fn seat_of(self: &Arc<Self>, agent: AgentId) -> Option<SeatHandle> {
        self.seats().find_map(|(seated, seat)| (seated == agent).then_some(seat))
    }
}
