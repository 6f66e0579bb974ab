//! Whether what is written now would be kept.

use crate::store::Store;
use std::fs::Metadata;
use std::path::PathBuf;

/// The file that the store opened. SQLite goes on writing to a file that has been deleted, and all
/// of that is lost when the server stops.
pub struct DatabaseFile {
    path: PathBuf,
    opened: Metadata,
}

impl DatabaseFile {
    pub fn at(path: PathBuf) -> std::io::Result<Self> {
        Ok(Self { opened: path.metadata()?, path })
    }

    fn is_in_place(&self) -> bool {
        self.path.metadata().is_ok_and(|now| is_same_file(&self.opened, &now))
    }
}

#[cfg(unix)]
fn is_same_file(one: &Metadata, other: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    (one.dev(), one.ino()) == (other.dev(), other.ino())
}

/// Windows lets nobody replace a file that SQLite has open.
#[cfg(not(unix))]
fn is_same_file(_: &Metadata, _: &Metadata) -> bool {
    true
}

impl Store {
    /// Says what keeps the store from saving writes, if anything does. After a failed write it
    /// tries one of its own, so that a server which gets no traffic is still seen to recover.
    pub async fn fault(&self) -> Option<&'static str> {
        if !self.file.is_in_place() {
            return Some("the database file has been deleted or replaced");
        }
        let is_failing = self.commits.has_last_failed() && !self.can_write().await;
        is_failing.then_some("writes to the database are failing")
    }

    /// Adds a row to the log and deletes it again, in one transaction. No game has the key 0.
    async fn can_write(&self) -> bool {
        let trial = "INSERT INTO log VALUES (0, 0, 0, '[]', NULL); DELETE FROM log WHERE game = 0";
        self.write(sqlx::query(trial)).await.is_ok()
    }
}
