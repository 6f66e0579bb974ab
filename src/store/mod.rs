//! All SQL. A write returns only once it is on disk, and reads see nothing else.

mod agents;
mod autopilot;
mod backup;
mod budgets;
mod closing;
mod comments;
mod commits;
mod endpoints;
mod format;
mod games;
mod group;
mod ladder;
mod nostr;
mod open;
mod private_tables;
mod puzzles;
mod rerate;
mod results;
mod revoking;
mod seal;
mod seat_keys;
mod tournaments;
mod writer;

pub use agents::{AgentId, AgentRow, Identity, NewAgent, Preferences, Registration};
pub use autopilot::{Booking, BookingTerms};
pub use backup::back_up;
pub use closing::Closing;
pub use comments::{Comment, Posting};
pub use commits::Commits;
pub use endpoints::{Endpoint, EndpointError};
pub use format::{Stored, StoredEvent};
pub use games::{
    Elos, Entry, GameFilter, GameKey, NewGame, Outcome, SeatResult, StoredGame, Summary, Tempo,
    Unrated,
};
pub use ladder::{PastSeat, PointsBoard, Profile};
pub use nostr::{NostrEntry, NostrGame, NostrHost, NostrLeader, NostrReport, NostrSeat};
pub use private_tables::PrivateTable;
pub use puzzles::Guess;
pub use seal::{commit_to, commit_to_cast, hex, new_salt};
pub use seat_keys::{NewGrant, NewToken, SeatKeyId, TokenRow};
pub use tournaments::{
    Tournament, TournamentKey, TournamentRecord, TournamentRound, TournamentStage,
};

use sqlx::SqlitePool;
use std::fs::File;
use std::sync::Arc;
use tokio::sync::Notify;
use writer::Writer;

/// Epoch milliseconds.
pub type Millis = i64;
/// UTC days since the epoch.
pub type Day = i64;
pub const DAY: Millis = 24 * 60 * 60 * 1000;

#[derive(Clone)]
pub struct Store {
    writer: Writer,
    readers: SqlitePool,
    pub commits: Arc<Commits>,
    new_results: Arc<Notify>,
    /// Held for as long as this server may write.
    _lock: Arc<File>,
}

impl Store {
    /// Finishes the writes that are waiting and closes the database.
    pub async fn close(&self) {
        self.readers.close().await;
        self.writer.close().await;
    }
}

/// A read failed, or a write did not happen.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Sql(Arc<sqlx::Error>),
    #[error("the database is closed")]
    Closed,
    #[error("cannot read {0}")]
    Unreadable(String),
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        Self::Sql(Arc::new(error))
    }
}

pub type Result<T> = std::result::Result<T, Error>;

/// A slice of a long list.
#[derive(Clone, Copy, Debug)]
pub struct Page {
    pub limit: u32,
    pub offset: u32,
}

impl Page {
    pub fn first(limit: u32) -> Self {
        Self { limit, offset: 0 }
    }
}
