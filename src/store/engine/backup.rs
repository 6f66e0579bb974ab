//! Copies a database as of one moment. It is only a reader, so a server carries on meanwhile.

use super::open::{OpenError, check_ownership};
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
    let file = create_private(target)?;
    let copied = copy(db, target, file).await;
    if copied.is_err() {
        let _ = std::fs::remove_file(target);
    }
    copied
}

/// Creates the file for its owner alone, since it will hold the roles of live games.
fn create_private(target: &Path) -> Result<File, BackupError> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(target).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => BackupError::TargetExists,
        _ => error.into(),
    })
}

async fn copy(mut db: SqliteConnection, target: &Path, file: File) -> Result<(), BackupError> {
    let target = absolute(target)?;
    let target = target.to_str().ok_or(BackupError::TargetNotUtf8)?;
    sqlx::query("VACUUM INTO ?").bind(target).execute(&mut db).await?;
    db.close().await?;
    Ok(file.sync_all()?)
}
