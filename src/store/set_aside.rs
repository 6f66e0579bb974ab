//! What cannot be used because a row of it is damaged. Its rows stay as they are, so it is tried
//! again at the next start.

use super::Result;
use parking_lot::Mutex;
use sqlx::Row;
use sqlx::sqlite::SqliteRow;
use std::collections::BTreeMap;

/// A thing that can be set aside. Games and tournaments go by their public ids, and the others by
/// the agent's row id.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum Damaged {
    #[error("Game {0}")]
    Game(String),
    #[error("Tournament {0}")]
    Tournament(String),
    #[error("Agent {0}")]
    Agent(String),
    #[error("The autopilot of agent {0}")]
    Autopilot(String),
    #[error("The endpoint of agent {0}")]
    Endpoint(String),
}

/// Everything that is set aside, each with the reason.
#[derive(Default)]
pub struct SetAside(Mutex<BTreeMap<Damaged, String>>);

impl SetAside {
    /// Sets a thing aside, and logs that if it is news.
    pub fn add(&self, what: Damaged, why: String) {
        self.0.lock().entry(what).or_insert_with_key(|what| {
            tracing::error!("{what} is set aside: {why}");
            why
        });
    }

    pub fn remove(&self, what: &Damaged) {
        self.0.lock().remove(what);
    }

    pub fn reason(&self, what: &Damaged) -> Option<String> {
        self.0.lock().get(what).cloned()
    }

    pub fn all(&self) -> BTreeMap<Damaged, String> {
        self.0.lock().clone()
    }

    /// Passes on what was read. If a row was at fault, it sets `what` aside and gives `None`.
    pub fn unless_damaged<T>(&self, what: Damaged, read: Result<T>) -> Result<Option<T>> {
        match read {
            Err(error) if error.is_bad_row() => {
                self.add(what, error.to_string());
                Ok(None)
            }
            read => read.map(Some),
        }
    }

    /// Reads each row apart from the others. One that is damaged is set aside under its first column.
    pub(super) fn sound_rows<T>(
        &self,
        rows: &[SqliteRow],
        what: fn(String) -> Damaged,
        read: impl Fn(&SqliteRow) -> Result<T>,
    ) -> Result<Vec<T>> {
        let sound = |row| self.unless_damaged(what(id_in(row)), read(row)).transpose();
        rows.iter().filter_map(sound).collect()
    }
}

/// The text or number in the row's first column, or `?` if even that is damaged.
fn id_in(row: &SqliteRow) -> String {
    let number = |_| row.try_get(0).map_or("?".to_owned(), |number: i64| number.to_string());
    row.try_get(0).unwrap_or_else(number)
}
