//! `wolfmoot backup`: copies the database to a new file.

use super::{Failure, say};
use crate::store;
use clap::Args;
use std::path::PathBuf;

#[derive(Args)]
pub struct Flags {
    /// Where to write the copy; it must not exist
    file: PathBuf,

    /// SQLite file to copy
    #[arg(long, env = "WOLFMOOT_DB", value_name = "PATH", default_value = "wolfmoot.db")]
    db: PathBuf,
}

pub async fn run(Flags { file, db }: Flags) -> Result<(), Failure> {
    let what = format!("{} to {}", db.display(), file.display());
    store::back_up(&db, &file).await.map_err(|error| format!("cannot copy {what}: {error}"))?;
    say(format_args!("copied {what}"));
    Ok(())
}
