//! Copies a database as of one moment. It is only a reader, so a server carries on meanwhile.

use super::open::{OpenError, check_ownership, for_owner_alone};
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{Connection, SqliteConnection};
use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, absolute};

#[derive(Debug, thiserror::Error)]
pub enum BackupError {
    #[error("there is no such database; name it with --db")]
    NoSource,
    #[error("that file exists already; choose a new name")]
    TargetExists,
    #[error("the copy's path is not valid UTF-8")]
    TargetNotUtf8,
    #[error(transparent)]
    Open(#[from] OpenError),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Sql(#[from] sqlx::Error),
}

/// Copies the database at `source` to `target`, and returns once the copy is on disk. If it fails,
/// it leaves no copy.
pub async fn back_up(source: &Path, target: &Path) -> Result<(), BackupError> {
    if !source.is_file() {
        return Err(BackupError::NoSource);
    }
    let options = SqliteConnectOptions::new().filename(absolute(source)?).read_only(true);
    let mut db = SqliteConnection::connect_with(&options).await?;
    check_ownership(&mut db).await?;
    let file = match for_owner_alone().write(true).create_new(true).open(target) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Err(BackupError::TargetExists)?,
        file => file?,
    };
    let copied = copy(db, target, file).await;
    if copied.is_err() {
        let _ = std::fs::remove_file(target);
    }
    copied
}

async fn copy(mut db: SqliteConnection, target: &Path, file: File) -> Result<(), BackupError> {
    let target = absolute(target)?;
    let target = target.to_str().ok_or(BackupError::TargetNotUtf8)?;
    sqlx::query("VACUUM INTO ?").bind(target).execute(&mut db).await?;
    db.close().await?;
    Ok(file.sync_all()?)
}
