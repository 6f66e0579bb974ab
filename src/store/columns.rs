//! Reads the kinds of column that several tables have.

use super::{Error, Result};
use crate::game::{Event, Rules};
use crate::proof::{self, Stored};
use sqlx::Row;
use sqlx::sqlite::SqliteRow;

/// Reads a value from its stored form.
pub fn parse<T: Stored>(form: T::Form) -> Result<T> {
    T::from_form(form)
        .ok_or_else(|| Error::Unreadable(format!("a stored {}", std::any::type_name::<T>())))
}

/// Reads a JSON array of stored events.
pub fn events(json: &str) -> Result<Vec<Event>> {
    proof::decode(json).map_err(|why| Error::Unreadable(format!("a stored event: {why}")))
}

/// The current version of the ruleset that the row's `rules` names.
pub fn rules(row: &SqliteRow) -> Result<&'static Rules> {
    let name = row.try_get("rules")?;
    Rules::named(name).ok_or_else(|| Error::Unreadable(format!("the ruleset {name}")))
}

/// The rules by which the events of game `id` must be read: the ruleset `name` at the row's
/// `rules_version`. It fails if this program lacks that version or the row's `format`.
pub fn rules_of_game(row: &SqliteRow, id: &str, name: &str) -> Result<&'static Rules> {
    if row.try_get::<u32, _>("format")? > proof::FORMAT_VERSION {
        return Err(Error::Unreadable(format!("game {id}, whose format is newer")));
    }
    Rules::at_version(name, row.try_get("rules_version")?)
        .map_err(|why| Error::UnknownRules { game: id.to_owned(), why })
}
