//! Opens the database: locks it, checks that it is ours, and migrates it.

use super::commits::Commits;
use super::health::DatabaseFile;
use super::writer::Writer;
use crate::game::Rules;
use crate::store::{Rulesets, Store};
use sqlx::migrate::{MigrateError, Migrator};
use sqlx::sqlite::{SqliteConnectOptions, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{Connection, SqliteConnection};
use std::fs::{File, OpenOptions, TryLockError};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

static MIGRATIONS: Migrator = sqlx::migrate!();
/// The bytes of "WOLF", which mark the file as ours in its header.
const APPLICATION_ID: i64 = 0x574F_4C46;
const READERS: u32 = 5;
const PLAY_READERS: u32 = 2;
/// The size of a reader's cache. Every commit empties it, so a large one would waste memory.
const READER_CACHE_PAGES: &str = "32";
/// Room for each size of grouped `INSERT`, and for every other statement.
const STATEMENTS_CACHED: usize = 200;
/// A savepoint would otherwise spill to a temporary file whenever a game ends. Most commits rewrite
/// the same few pages, so a longer log (16 MB) has fewer copies of them to checkpoint.
const WRITER_TUNING: &str = "PRAGMA temp_store = MEMORY; PRAGMA wal_autocheckpoint = 4000";
/// How long a write waits for another process's lock before it is refused.
const BUSY_TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("another wolfmoot server is using it")]
    InUse,
    #[error("it belongs to another program")]
    Foreign,
    #[error("a newer wolfmoot wrote it; upgrade this one")]
    Newer,
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Sql(#[from] sqlx::Error),
    #[error(transparent)]
    Migration(#[from] MigrateError),
}

impl Store {
    /// Opens the store of an arena that offers these rulesets beside the built-in ones.
    pub async fn open_offering(path: &Path, own: &[&'static Rules]) -> Result<Self, OpenError> {
        if path.metadata().is_ok_and(|file| file.is_file() && file.len() == 0) {
            tracing::warn!(
                "{} exists but is empty, so this arena starts with no agents and no games; if it \
                 had some, stop the server and restore a backup",
                path.display()
            );
        }
        let lock = lock(path)?;
        // An absolute path cannot be mistaken for `:memory:` or a `file:` URI.
        let options = SqliteConnectOptions::new()
            .filename(std::path::absolute(path)?)
            .synchronous(SqliteSynchronous::Full)
            // On macOS a plain sync leaves the data in the drive's cache. Elsewhere this does nothing.
            .pragma("fullfsync", "ON")
            .statement_cache_capacity(STATEMENTS_CACHED)
            .busy_timeout(BUSY_TIMEOUT);
        let mut connection = SqliteConnection::connect_with(&options).await?;
        check_ownership(&mut connection).await?;
        sqlx::raw_sql("PRAGMA journal_mode = WAL; PRAGMA application_id = 0x574F4C46")
            .execute(&mut connection)
            .await?;
        MIGRATIONS.run(&mut connection).await?;
        sqlx::raw_sql(WRITER_TUNING).execute(&mut connection).await?;
        let rulesets = Arc::new(Rulesets::open(&mut connection, own).await?);
        let read_only = options.read_only(true).pragma("cache_size", READER_CACHE_PAGES);
        let pool = |size| {
            SqlitePoolOptions::new()
                .max_connections(size)
                .test_before_acquire(false)
                .idle_timeout(None)
                .max_lifetime(None)
                .connect_lazy_with(read_only.clone())
        };
        let commits = Arc::new(Commits::default());
        Ok(Self {
            file: Arc::new(DatabaseFile::at(std::path::absolute(path)?)?),
            writer: Writer::start(connection, commits.clone()),
            readers: pool(READERS),
            play_readers: pool(PLAY_READERS),
            rulesets,
            commits,
            set_aside: Arc::default(),
            new_results: Arc::default(),
            _lock: Arc::new(lock),
        })
    }
}

/// Options that create a file for its owner alone, since it will hold the roles of live games.
pub(super) fn for_owner_alone() -> OpenOptions {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

/// Takes the lock that keeps a second server off the database. The lock is a file of its own, since
/// closing any handle on the database would drop SQLite's locks.
fn lock(database: &Path) -> Result<File, OpenError> {
    // SQLite gives a new database's `-wal` file the same mode.
    let mut options = for_owner_alone();
    options.create(true).append(true);
    if !database.is_file() {
        options.open(database)?;
    }
    let mut path = database.canonicalize()?.into_os_string();
    path.push(".lock");
    let lock = options.open(path)?;
    match lock.try_lock() {
        Ok(()) => Ok(lock),
        Err(TryLockError::WouldBlock) => Err(OpenError::InUse),
        Err(TryLockError::Error(error)) => Err(error.into()),
    }
}

/// Refuses a database that belongs to another program or to a newer wolfmoot. It only reads, so a
/// refused database is left untouched.
pub(super) async fn check_ownership(db: &mut SqliteConnection) -> Result<(), OpenError> {
    let (owner, tables, has_versions): (i64, i64, bool) = sqlx::query_as(
        "SELECT (SELECT application_id FROM pragma_application_id), count(*),
                total(name = '_sqlx_migrations') > 0
         FROM sqlite_schema",
    )
    .fetch_one(&mut *db)
    .await?;
    if tables > 0 && owner != APPLICATION_ID {
        return Err(OpenError::Foreign);
    }
    if has_versions {
        let newest = sqlx::query_scalar("SELECT max(version) FROM _sqlx_migrations");
        let newest: Option<i64> = newest.fetch_one(db).await?;
        if newest.is_some_and(|version| !MIGRATIONS.version_exists(version)) {
            return Err(OpenError::Newer);
        }
    }
    Ok(())
}
