//! Checks a record against its commit and the rules.

use super::commit::commit_to;
use super::format::Stored;
use crate::game::{self, Breach, BreachKind, Event, Game, Rules};

/// Why a game does not verify. It may quote the record, so it is never to be trusted.
#[derive(Debug, PartialEq, thiserror::Error)]
#[error("{place}: {reason}")]
pub struct Flaw {
    /// A path in the game's JSON, such as `record[17]`.
    pub(super) place: String,
    reason: String,
}

impl Flaw {
    pub(super) fn new(place: impl Into<String>, reason: impl Into<String>) -> Self {
        Self { place: place.into(), reason: reason.into() }
    }

    fn of(breach: Breach, record: &[Event]) -> Self {
        let found = record.get(breach.at).map_or_else(|| "nothing".to_owned(), as_json);
        let but = match breach.kind {
            BreachKind::Seating => "a game opens with a different name for each seat".to_owned(),
            BreachKind::Deal => "the deal goes on with a role that the rules have left".to_owned(),
            BreachKind::Expected(event) => format!("the rules give {}", as_json(&event)),
            BreachKind::Refused(refusal) => format!("the rules refuse it ({})", refusal.code()),
            BreachKind::NoMove => "a player's move is due".to_owned(),
            BreachKind::Unfinished => "the game has not ended".to_owned(),
            BreachKind::AfterTheEnd => "the game has ended".to_owned(),
        };
        Self::new(format!("record[{}]", breach.at), format!("it has {found}, but {but}"))
    }
}

/// Returns the finished game if `record` was dealt as committed and played by `rules`.
pub fn check(
    rules: &'static Rules,
    record: &[Event],
    commit: &str,
    salt: &str,
) -> Result<Game, Flaw> {
    let hash = commit_to(record, salt);
    if hash != commit {
        let reason = format!("the roles dealt in the record and the salt hash to {hash} instead");
        return Err(Flaw::new("commit", reason));
    }
    replay(rules, record)
}

/// Returns the finished game if `record` was played by `rules`.
pub fn replay(rules: &'static Rules, record: &[Event]) -> Result<Game, Flaw> {
    game::replay(rules, record).map_err(|breach| Flaw::of(breach, record))
}

fn as_json(event: &Event) -> String {
    serde_json::to_string(&event.to_form()).unwrap_or_default()
}
