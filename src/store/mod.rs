//! All SQL. A write returns only once it is on disk, and a read sees only what is on disk. `engine`
//! opens, writes and backs up the database, and the other modules hold the queries, by table.

mod agents;
mod autopilot;
mod closing;
mod columns;
mod comments;
mod departures;
mod endpoints;
mod engine;
mod export;
mod game_lists;
mod games;
mod ids;
mod invites;
mod models;
mod nostr;
mod preferences;
mod private_tables;
mod pruning;
mod puzzles;
mod ratings;
mod records;
mod remarks;
mod rerate;
mod results;
mod reviews;
mod revoking;
mod rulesets;
mod search;
mod seat_keys;
mod secrets;
mod set_aside;
mod standings;
mod stored_games;
mod summary;
mod tournaments;

pub use agents::{AgentRow, Identity, NewAgent, Newcomer, Registration};
pub use autopilot::{AUTOPILOT_GAMES_A_DAY, Booking, BookingTerms};
pub use closing::Closing;
pub use comments::Comment;
pub use departures::Departure;
pub use endpoints::{Endpoint, EndpointError};
pub use engine::{Commits, back_up};
pub use export::ExportFilter;
pub use game_lists::{Category, GameFilter, Verdict};
pub use games::NewGame;
pub use ids::{AgentId, GameKey};
pub use invites::{Invite, InviteProblem};
pub use nostr::{NostrEntry, NostrGame, NostrHost, NostrLeader, NostrReport, NostrSeat};
pub use preferences::{Practice, Preferences, Silence, TableChoice, TableStage};
pub use private_tables::{NewPrivateTable, PrivateTable, PrivateTableRecord};
pub use ratings::{PastSeat, Profile};
pub use records::{ModelRecord, PairRecord, RoleRecord};
pub use remarks::Speeches;
pub use rulesets::Rulesets;
pub use seat_keys::{NewGrant, NewToken, SeatKeyId, TokenRow};
pub use set_aside::{Damaged, SetAside};
pub use standings::{RatingsMark, Standing};
pub use stored_games::{Entry, StoredGame};
pub use summary::{Elos, Outcome, SeatResult, Summary, Tempo, Unrated};
pub use tournaments::{
    Tournament, TournamentKey, TournamentRecord, TournamentRound, TournamentStage,
};

use crate::game::UnknownRules;
use engine::{DatabaseFile, Writer};
use sqlx::SqlitePool;
use std::fs::File;
use std::sync::Arc;
use tokio::sync::Notify;

/// Epoch milliseconds.
pub type Millis = i64;
/// UTC days since the epoch.
pub type Day = i64;
pub const DAY: Millis = 24 * 60 * 60 * 1000;

#[derive(Clone)]
pub struct Store {
    writer: Writer,
    readers: SqlitePool,
    /// Kept for the short reads by key that playing needs, so that those never wait behind a page.
    play_readers: SqlitePool,
    file: Arc<DatabaseFile>,
    pub rulesets: Arc<Rulesets>,
    pub commits: Arc<Commits>,
    pub set_aside: Arc<SetAside>,
    new_results: Arc<Notify>,
    /// Keeps other servers off the database for as long as this one may write.
    _lock: Arc<File>,
}

impl Store {
    /// Finishes the writes that are waiting and closes the database.
    pub async fn close(&self) {
        self.readers.close().await;
        self.play_readers.close().await;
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
    #[error("a write panicked")]
    Panicked,
    #[error("cannot read {0}")]
    Unreadable(String),
    #[error("cannot read game {game}: {why}")]
    UnknownRules { game: String, why: UnknownRules },
}

impl Error {
    /// Whether a stored row is at fault, so that trying again would not help.
    pub fn is_bad_row(&self) -> bool {
        match self {
            Self::Sql(error) => {
                matches!(**error, sqlx::Error::ColumnDecode { .. } | sqlx::Error::RowNotFound)
            }
            Self::Closed | Self::Panicked => false,
            Self::Unreadable(_) | Self::UnknownRules { .. } => true,
        }
    }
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
