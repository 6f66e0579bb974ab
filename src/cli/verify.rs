//! `wolfmoot verify`: checks published games, and prints a line for each. What it quotes from
//! them is cleaned before it reaches the terminal.

use super::{Failure, say, source};
use crate::proof::{self, PublishedError};
use crate::text;
use clap::Args;
use serde::de::IgnoredAny;
use serde_json::{Deserializer, Value};

const MAX_GAME_MIB: usize = 4;
/// The most characters printed for one game. It is enough to quote two speeches.
const MAX_SHOWN: usize = 1200;

#[derive(Args)]
pub struct Flags {
    /// A game's page or JSON, or an export; - reads standard input
    #[arg(value_name = "URL-or-FILE")]
    source: String,
}

pub async fn run(flags: Flags) -> Result<(), Failure> {
    let name = if flags.source == "-" { "standard input" } else { &flags.source };
    let unreadable = |why| shown(&format!("cannot verify {name}: {why}"));
    let input = source::read(&flags.source).await.map_err(unreadable)?;
    let mut games = Games { rest: &input, line: 1 };
    let (mut count, mut failed, mut unchecked) = (0, 0, 0);
    while let Some(published) = games.next().map_err(unreadable)? {
        let id = text::excerpt(game_in(&published)["id"].as_str().unwrap_or_default());
        let verdict = proof::check_published(&published);
        count += 1;
        let report = match verdict {
            Ok(summary) => format!("{id} verified: {summary}"),
            Err(error) => {
                let is_false = matches!(error, PublishedError::Failed(_));
                *if is_false { &mut failed } else { &mut unchecked } += 1;
                format!("{id} {error}")
            }
        };
        say(shown(&report));
    }
    match (count, failed) {
        (0, _) => Err(unreadable("it holds no game".to_owned())),
        (_, 0) if unchecked == 0 => Ok(()),
        (_, 0) => Err(format!("{unchecked} of {count} games need a newer wolfmoot")),
        _ => Err(format!("{failed} of {count} games failed")),
    }
}

fn shown(raw: &str) -> String {
    let fitted = text::one_line(raw, MAX_SHOWN);
    fitted.text + if fitted.was_cut { "…" } else { "" }
}

fn game_in(published: &Value) -> &Value {
    published.get("game").unwrap_or(published)
}

/// JSON values one after another, however they are laid out.
struct Games<'a> {
    rest: &'a str,
    /// Where `rest` starts, from 1.
    line: usize,
}

impl<'a> Games<'a> {
    fn next(&mut self) -> Result<Option<Value>, Failure> {
        // Files that were joined with `cat` may each bring a byte order mark, between two games.
        let start = self.rest.find(|c: char| !c.is_whitespace() && c != '\u{feff}');
        self.take(start.unwrap_or(self.rest.len()));
        let line = self.line;
        let broken = |error: serde_json::Error| {
            let what = if error.is_eof() { "cut short" } else { "not JSON" };
            format!("it is {what} at line {}", line + error.line().saturating_sub(1))
        };
        // Measured before it is parsed, since a value takes many times the room of its text.
        let mut values = Deserializer::from_str(self.rest).into_iter::<IgnoredAny>();
        let Some(value) = values.next() else { return Ok(None) };
        value.map_err(broken)?;
        let json = self.take(values.byte_offset());
        if json.len() > MAX_GAME_MIB << 20 {
            return Err(format!("the value at line {line} is larger than {MAX_GAME_MIB} MiB"));
        }
        let published = serde_json::from_str(json).map_err(broken)?;
        let game = game_in(&published);
        let Some(id) = game["id"].as_str().filter(|_| game.get("events").is_some()) else {
            return Err(format!(
                "line {line} is neither a reply of /api/games/{{id}} nor a line of the export"
            ));
        };
        if game["winner"].is_null() && game["record"].is_null() {
            return Err(format!(
                "game {} is still live; note its commit, {}, and come back when it has ended",
                text::excerpt(id),
                game["commit"].as_str().unwrap_or("if it has one")
            ));
        }
        Ok(Some(published))
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(bytes);
        self.line += taken.matches('\n').count();
        taken
    }
}
