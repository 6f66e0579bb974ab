//! Reads a TOML file, and reports a mistake in it by its line.

use super::text_file::{NOT_UTF_8, read_text};
use crate::text;
use serde::de::DeserializeOwned;
use std::ops::RangeInclusive;
use std::path::Path;
use toml::{Spanned, Value};

const MAX_FILE_BYTES: u64 = 1024 * 1024;
const MESSAGE_LIMIT: usize = 1000;

pub struct Mistake {
    /// In bytes from the start of the file.
    offset: usize,
    pub message: String,
}

impl Mistake {
    pub fn at<T>(value: &Spanned<T>, message: impl Into<String>) -> Self {
        Self { offset: value.span().start, message: message.into() }
    }

    /// A mistake of the whole file, which is reported at its first line.
    pub fn overall(message: impl Into<String>) -> Self {
        Self { offset: 0, message: message.into() }
    }

    fn placed(self, path: &Path, source: &str) -> String {
        let (line, message) =
            (text::line_at(source, self.offset), text::one_line(&self.message, MESSAGE_LIMIT));
        format!("{}, line {line}: {}", path.display(), message.text)
    }
}

/// Parses the file at `path` and hands it to `check`. `kind` says what file it is, and `list` is
/// the name of its array of tables.
pub fn read_toml<C: DeserializeOwned, T>(
    path: &Path,
    kind: &str,
    list: &str,
    check: impl FnOnce(C) -> Result<T, Mistake>,
) -> Result<T, String> {
    let source = read_source(path, kind)?;
    // The error's own display quotes the line, which may hold a key that was pasted in.
    let contents = toml::from_str(&source).map_err(|error| Mistake {
        offset: error.span().map_or(0, |span| span.start),
        message: error
            .message()
            .replace("map, expected a sequence", &format!("table; write [[{list}]]")),
    });
    contents.and_then(check).map_err(|mistake| mistake.placed(path, &source))
}

/// The text of the file at `path`. `kind` says what file it is.
pub fn read_source(path: &Path, kind: &str) -> Result<String, String> {
    let (source, has_bad_bytes) = read_text(path, kind, MAX_FILE_BYTES)?;
    match source.find(char::REPLACEMENT_CHARACTER).filter(|_| has_bad_bytes) {
        Some(offset) => {
            Err(Mistake { offset, message: NOT_UTF_8.to_owned() }.placed(path, &source))
        }
        None => Ok(source),
    }
}

/// The value as a number, whether or not it was written with a point.
pub fn number(value: &Value) -> Option<f64> {
    value.as_float().or(value.as_integer().map(|whole| whole as f64))
}

/// An optional field that holds a whole number.
pub struct Count {
    pub field: &'static str,
    pub default: u32,
    pub allowed: RangeInclusive<u32>,
}

impl Count {
    pub fn read(&self, given: Option<Spanned<Value>>) -> Result<u32, Mistake> {
        let Some(given) = given else { return Ok(self.default) };
        let count = given.get_ref().as_integer().and_then(|whole| u32::try_from(whole).ok());
        count.filter(|count| self.allowed.contains(count)).ok_or_else(|| {
            let (field, least, most) = (self.field, self.allowed.start(), self.allowed.end());
            Mistake::at(&given, format!("{field} must be a whole number from {least} to {most}"))
        })
    }
}
