//! A table: the stored state of one game, and the means to reach its dealer.

use crate::arena::error::{Error, Result};
use crate::game::{Command, Game, MAX_SEATS, Rules, Seat, Timer};
use crate::store::{
    AgentId, Entry, GameKey, Millis, StoredGame, Summary, Tempo, TournamentRound, Unrated,
};
use parking_lot::{Mutex, RwLock};
use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU32};
use tokio::sync::{Notify, mpsc, oneshot};
use tokio::time::Instant;

const INBOX_SIZE: usize = 16;
/// A seat that misses this many speeches or votes in a row, with no request, has gone quiet.
const MISSES_UNTIL_QUIET: u8 = 2;

pub struct Table {
    id: String,
    pub key: GameKey,
    /// `None` outside a tournament.
    pub tournament_round: Option<TournamentRound>,
    /// In seat order. A secret until the game ends.
    pub(super) agents: Vec<AgentId>,
    /// While the game runs, those whose seats will not be rated even if it is.
    pub(super) unrated_agents: Vec<AgentId>,
    /// Only the dealer writes here, and only what is already on disk.
    pub(super) state: RwLock<TableState>,
    sessions: [SeatSession; MAX_SEATS],
    /// Notified after every change, secret ones too.
    pub(super) changes: Notify,
    pub(super) inbox: mpsc::Sender<Message>,
    extensions: Mutex<Vec<Arc<dyn Any + Send + Sync>>>,
}

pub(super) struct TableState {
    pub summary: Summary,
    pub game: Game,
    /// When each event of the game happened.
    pub times: Vec<Millis>,
    /// How many entries the stored log has.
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
pub(super) struct SeatSession {
    /// Notified when the seat may have something to do.
    pub wake_up: Notify,
    pub told_of_death: AtomicBool,
    /// Somebody else plays the seat, so its owner is asked nothing.
    pub has_stand_in: AtomicBool,
    /// How many of the moves that came through a door were refused.
    pub refusals: AtomicU32,
    silent_misses: AtomicU8,
}

type Reply<T> = oneshot::Sender<T>;

pub(super) enum Message {
    Play {
        seat: Seat,
        /// `None` plays whichever turn is open.
        turn: Option<u16>,
        command: Command,
        reply: Reply<Result<()>>,
    },
    /// A seat that had gone quiet made a request.
    Returned(Seat),
    /// The server has been paused. The reply says that the deadlines have started afresh.
    Paused(Reply<()>),
    /// The game is ended from outside, for this reason.
    Abort(Unrated, Reply<Result<()>>),
    #[cfg(test)]
    Panic,
}

impl SeatSession {
    pub fn note_miss(&self) {
        let _ = self.silent_misses.fetch_update(Relaxed, Relaxed, |misses| misses.checked_add(1));
    }

    /// Makes the seat quiet at once, because its player never came.
    pub fn note_absence(&self) {
        self.silent_misses.store(MISSES_UNTIL_QUIET, Relaxed);
    }

    pub fn is_quiet(&self) -> bool {
        self.silent_misses.load(Relaxed) >= MISSES_UNTIL_QUIET
    }

    /// Notes a request, and says whether the seat had gone quiet.
    pub fn note_request(&self) -> bool {
        self.silent_misses.swap(0, Relaxed) >= MISSES_UNTIL_QUIET
    }
}

impl TableState {
    pub fn new(summary: Summary, log: Vec<Entry>) -> Self {
        let game = Game::new(summary.rules);
        let mut state =
            Self { summary, game, times: Vec::new(), entries: 0, deadlines: [None; MAX_SEATS] };
        log.into_iter().for_each(|entry| state.apply(entry));
        state
    }

    pub fn apply(&mut self, entry: Entry) {
        self.times.extend(entry.events.iter().map(|_| entry.at));
        self.game.extend(entry.events);
        self.entries += 1;
    }

    pub fn ended_at(&self) -> Option<Millis> {
        self.summary.outcome.as_ref().map(|outcome| outcome.finished_at)
    }
}

impl Table {
    /// Folds a stored game. A live one needs a dealer on the other end of the inbox.
    pub(super) fn of(stored: StoredGame) -> (Arc<Self>, mpsc::Receiver<Message>) {
        let StoredGame { summary, agents, unrated_agents, log, tournament_round } = stored;
        let (inbox, messages) = mpsc::channel(INBOX_SIZE);
        let table = Self {
            id: summary.id.clone(),
            key: summary.key,
            tournament_round,
            agents,
            unrated_agents,
            state: RwLock::new(TableState::new(summary, log)),
            sessions: Default::default(),
            changes: Notify::new(),
            inbox,
            extensions: Mutex::default(),
        };
        (Arc::new(table), messages)
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn rules(&self) -> &'static Rules {
        self.with_game(Game::rules)
    }

    pub fn tempo(&self) -> Tempo {
        self.state.read().summary.tempo
    }

    /// Why the game is not rated for anyone, if it was dealt so.
    pub fn unrated(&self) -> Option<Unrated> {
        self.state.read().summary.unrated
    }

    pub fn started_at(&self) -> Millis {
        self.state.read().summary.started_at
    }

    pub fn ended_at(&self) -> Option<Millis> {
        self.state.read().ended_at()
    }

    pub fn has_open_floor(&self) -> bool {
        !self.with_game(Game::listeners).is_empty()
    }

    /// A number that grows with every change. It counts secret ones too, so show it to nobody.
    pub fn version(&self) -> u32 {
        self.state.read().entries
    }

    /// Completes at the first change after this call.
    pub fn changed(&self) -> impl Future<Output = ()> {
        self.changes.notified()
    }

    /// This table's value of a type that a door or the house defines, made on first use. It lasts
    /// as long as the table stays in memory, so its owner has nothing to clear away.
    pub fn extension<T: Any + Default + Send + Sync>(&self) -> Arc<T> {
        let mut extensions = self.extensions.lock();
        let found = extensions.iter().find_map(|extension| extension.clone().downcast().ok());
        found.unwrap_or_else(|| {
            let made = Arc::<T>::default();
            extensions.push(made.clone());
            made
        })
    }

    /// Ends the game with no winner. It does nothing to a game that has ended already.
    pub async fn abort(&self, why: Unrated) -> Result<()> {
        let outcome = self.request(|reply| Message::Abort(why, reply)).await;
        outcome.unwrap_or_else(|| self.ended_at().map(drop).ok_or(Error::Unavailable))
    }

    /// Sends the dealer a message and waits for its reply. It is `None` if the dealer has gone.
    pub(super) async fn request<T>(&self, message: impl FnOnce(Reply<T>) -> Message) -> Option<T> {
        let (reply, answer) = oneshot::channel();
        self.inbox.send(message(reply)).await.ok()?;
        answer.await.ok()
    }

    pub(super) fn with_game<T>(&self, read: impl FnOnce(&Game) -> T) -> T {
        read(&self.state.read().game)
    }

    pub(super) fn session(&self, seat: Seat) -> &SeatSession {
        &self.sessions[seat.index()]
    }

    #[cfg(test)]
    pub async fn make_dealer_panic(&self) {
        assert!(self.inbox.send(Message::Panic).await.is_ok());
    }
}
