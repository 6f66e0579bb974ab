//! Reads the kinds of column that several tables have.

use super::{Error, Result};
use crate::game::{Event, Rules};
use crate::proof::{self, Stored};
use serde::de::DeserializeOwned;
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

/// Reads a column that a query has made with `json_group_array`.
pub fn json_list<T: DeserializeOwned>(row: &SqliteRow, column: &str) -> Result<Vec<T>> {
    serde_json::from_str(row.try_get(column)?)
        .map_err(|error| Error::Unreadable(format!("its {column}: {error}")))
}

/// The built-in ruleset that the row's `rules` names.
pub fn built_in_rules(row: &SqliteRow) -> Result<&'static Rules> {
    let name = row.try_get("rules")?;
    Rules::named(name).ok_or_else(|| Error::Unreadable(format!("the ruleset {name}")))
}
