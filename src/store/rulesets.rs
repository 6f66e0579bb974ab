//! The rulesets of one database: those on offer, and those that its games were played by.
//!
//! A game points to the very rules that it was played by. Everything else, such as a ladder, goes by
//! a ruleset's name, and so outlasts an edit.

use super::{Error, Result};
use crate::game::Rules;
use crate::proof;
use crate::text::listed;
use sqlx::sqlite::SqliteRow;
use sqlx::{Row, SqliteConnection};
use std::collections::HashMap;

#[derive(Default)]
pub struct Rulesets {
    by_id: HashMap<i64, &'static Rules>,
    /// One for each name. Those on offer come first, and then the newest edit of each other one.
    known: Vec<&'static Rules>,
    offered: usize,
}

impl Rulesets {
    /// Stores the built-in rulesets and the operator's own, and reads all that are stored.
    pub(super) async fn open(
        db: &mut SqliteConnection,
        own: &[&'static Rules],
    ) -> sqlx::Result<Self> {
        let mut known = Rules::built_in().to_vec();
        known.extend(own.iter().filter(|rules| Rules::named(rules.name).is_none()));
        let add =
            sqlx::query("INSERT OR IGNORE INTO rulesets (json) SELECT value FROM json_each(?)");
        let texts = Vec::from_iter(known.iter().map(|rules| rules.to_json().to_string()));
        add.bind(serde_json::json!(texts).to_string()).execute(&mut *db).await?;
        let stored = sqlx::query_as("SELECT id, json FROM rulesets ORDER BY id DESC");
        let stored: Vec<(i64, String)> = stored.fetch_all(&mut *db).await?;
        let (offered, mut by_id) = (known.len(), HashMap::new());
        for (id, json) in stored {
            match Rules::from_json(serde_json::from_str(&json).unwrap_or_default()) {
                Ok(rules) => {
                    by_id.insert(id, rules);
                    known.extend((!known.contains(&rules)).then_some(rules));
                }
                Err(why) => tracing::warn!("the games of stored ruleset {id} will not open: {why}"),
            }
        }
        let rulesets = Self { by_id, known, offered };
        for rules in own {
            if let Some(keys) = rulesets.edits(db, rules).await? {
                tracing::warn!(
                    "the ruleset {} differs from its last game in {keys}. Its ladder carries on \
                     across the edit; change its name to start a fresh one",
                    rules.name
                );
            }
        }
        Ok(rulesets)
    }

    /// Lists the keys in which `rules` differ from those of the last game under their name.
    async fn edits(
        &self,
        db: &mut SqliteConnection,
        rules: &Rules,
    ) -> sqlx::Result<Option<String>> {
        // Without another edition there is no need to search the games.
        if self.by_id.values().all(|it| *it != rules || it.plays_as(rules)) {
            return Ok(None);
        }
        let last = sqlx::query_scalar(
            "SELECT ruleset FROM games WHERE rules = ? ORDER BY rowid DESC LIMIT 1",
        );
        let last: Option<Option<i64>> = last.bind(rules.name).fetch_optional(db).await?;
        let Some(last) = last.flatten().and_then(|id| self.by_id.get(&id)) else { return Ok(None) };
        let (old, new) = (last.to_json(), rules.to_json());
        let keys = new.as_object().into_iter().flat_map(|it| it.keys());
        let keys = listed(keys.filter(|&key| key != "about" && old[key] != new[key]));
        Ok((!keys.is_empty()).then_some(keys))
    }

    /// The rulesets that new games may be played by, `town` first.
    pub fn offered(&self) -> &[&'static Rules] {
        &self.known[..self.offered]
    }

    /// Those on offer, and then those that have been.
    pub fn known(&self) -> &[&'static Rules] {
        &self.known
    }

    /// The ruleset that a row's column names.
    pub(super) fn named_in(&self, row: &SqliteRow, column: &str) -> Result<&'static Rules> {
        let name = row.try_get(column)?;
        let rules = self.known.iter().copied().find(|rules| rules.is_named(name));
        rules.ok_or_else(|| Error::Unreadable(format!("the ruleset {name}")))
    }

    /// The rules by which the events of a row of `games` must be read.
    pub(super) fn of_game(&self, row: &SqliteRow, id: &str) -> Result<&'static Rules> {
        let Some(key) = row.try_get("ruleset")? else {
            return built_in_of_game(row, id, row.try_get("rules")?);
        };
        check_format(row, id)?;
        let rules = self.by_id.get(&key).copied();
        rules.ok_or_else(|| Error::Unreadable(format!("the rules of game {id}")))
    }
}

/// The built-in ruleset `name` at the row's `rules_version`.
pub(super) fn built_in_of_game(row: &SqliteRow, id: &str, name: &str) -> Result<&'static Rules> {
    check_format(row, id)?;
    Rules::at_version(name, row.try_get("rules_version")?)
        .map_err(|why| Error::UnknownRules { game: id.to_owned(), why })
}

fn check_format(row: &SqliteRow, id: &str) -> Result<()> {
    if row.try_get::<u32, _>("format")? > proof::FORMAT_VERSION {
        return Err(Error::Unreadable(format!("game {id}, whose format is newer")));
    }
    Ok(())
}
