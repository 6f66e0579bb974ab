//! Opens the database, writes to it in batches, and backs it up. The modules beside this one hold
//! the queries, by table.

mod backup;
mod batch;
mod commits;
mod health;
mod open;
mod writer;

pub use backup::back_up;
pub(super) use batch::{LogRow, Write, insert_rows};
pub use commits::Commits;
pub(super) use health::DatabaseFile;
pub(super) use writer::{Statement, Writer};
