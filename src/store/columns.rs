//! Reads the kinds of column that several tables have.

use super::{Error, Result};
use crate::game::{Cause, Event, Role, Winner};
use crate::proof::{self, Stored};
use serde::de::DeserializeOwned;
use sqlx::Row;
use sqlx::sqlite::SqliteRow;

/// Lets a column that holds a value's stored word be read as that value.
macro_rules! word_columns {
    ($($type:ty),+) => {$(
        impl sqlx::Type<sqlx::Sqlite> for $type {
            fn type_info() -> sqlx::sqlite::SqliteTypeInfo {
                <str as sqlx::Type<sqlx::Sqlite>>::type_info()
            }
        }

        impl sqlx::Decode<'_, sqlx::Sqlite> for $type {
            fn decode(
                column: sqlx::sqlite::SqliteValueRef<'_>,
            ) -> std::result::Result<Self, sqlx::error::BoxDynError> {
                let value = Self::from_form(sqlx::Decode::<sqlx::Sqlite>::decode(column)?);
                Ok(value.ok_or(concat!("it is no ", stringify!($type)))?)
            }
        }
    )+};
}

pub(super) use word_columns;

word_columns!(Cause, Role, Winner);

/// Reads a JSON array of stored events.
pub fn events(json: &str) -> Result<Vec<Event>> {
    proof::decode(json).map_err(|why| Error::Unreadable(format!("a stored event: {why}")))
}

/// Reads a column that a query has made with `json_group_array`.
pub fn json_list<T: DeserializeOwned>(row: &SqliteRow, column: &str) -> Result<Vec<T>> {
    serde_json::from_str(row.try_get(column)?)
        .map_err(|error| Error::Unreadable(format!("its {column}: {error}")))
}
