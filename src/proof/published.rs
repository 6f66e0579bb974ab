//! Checks a game as the API or the export publishes it. Its record must verify, and its readable
//! parts must give the record's facts and the players' words. Narration is not checked, since each
//! release words it afresh, and nor are remarks, which the rules never look at.

use super::check::{Flaw, check};
use super::format::{Stored, StoredEvent};
use super::lines::{ExportedLine, WireLine};
use crate::game::{Event, FIRST_RULES_VERSION, Role, Rules, UnknownRules, View, Viewer, Winner};
use serde::Deserialize;
use serde_json::{Value, json};

/// What a line of `events` can say in either form, apart from its time.
const LINE_FIELDS: [&str; 11] = [
    "text",
    "from",
    "kind",
    "day",
    "phase",
    "i",
    "private",
    "visibility",
    "target",
    "is_wolf",
    "role",
];

/// Why a published game was not verified.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum PublishedError {
    /// The game was checked, and a part of it is false.
    #[error("FAILED at {0}")]
    Failed(#[from] Flaw),
    /// The game could not be checked, and may well be honest.
    #[error("was not checked: {0}")]
    UnknownRules(#[from] UnknownRules),
    #[error("was not checked: this wolfmoot cannot read its ruleset ({0}); upgrade wolfmoot")]
    UnreadableRules(String),
}

/// Checks the reply of `/api/games/{id}` or a line of the export, and describes what it verified.
pub fn check_published(published: &Value) -> Result<String, PublishedError> {
    let game = published.get("game").unwrap_or(published);
    let rules = rules(game)?;
    let (record, commit) = (record(game)?, text(game, "commit")?);
    let replayed = check(rules, &record, commit, text(game, "salt")?)?;
    let view = replayed.view(Viewer::Spectator);
    let is_exported = game.get("phase").is_none();

    check_lines(game, &view, is_exported)?;
    check_players("players", &game["players"], &view)?;
    check_result("", game, if is_exported { "days" } else { "day" }, &view)?;
    if let Some(meta) = published.get("meta") {
        check_result("meta.", meta, "days", &view)?;
        let players = serde_json::from_str(meta["players_json"].as_str().unwrap_or_default());
        check_players("meta.players_json", &players.unwrap_or_default(), &view)?;
    }
    Ok(format!("{} events, commit {commit}. {}", record.len(), view.ending()))
}

/// The rules that the game carries. One from before games carried theirs names a built-in ruleset.
fn rules(game: &Value) -> Result<&'static Rules, PublishedError> {
    let (name, version) = (text(game, "rules")?, rules_version(game)?);
    let built_in = Rules::at_version(name, version);
    let Some(json) = game.get("ruleset") else { return Ok(built_in?) };
    let rules = Rules::from_json(json.clone()).map_err(PublishedError::UnreadableRules)?;
    let is_honest = built_in.map_or(true, |built_in| built_in.plays_as(rules));
    if is_honest && (rules.name, rules.version) == (name, version) {
        return Ok(rules);
    }
    Err(Flaw::new("ruleset", format!("it is not version {version} of {name}")).into())
}

fn rules_version(game: &Value) -> Result<u32, Flaw> {
    let version = Option::<u32>::deserialize(&game["rules_version"]);
    let version = version.map_err(|_| Flaw::new("rules_version", "it is not a version number"))?;
    Ok(version.unwrap_or(FIRST_RULES_VERSION))
}

fn text<'a>(game: &'a Value, field: &str) -> Result<&'a str, Flaw> {
    game[field].as_str().ok_or_else(|| Flaw::new(field, "it is missing, or is not a string"))
}

fn list<'a>(place: &str, value: &'a Value) -> Result<&'a Vec<Value>, Flaw> {
    value.as_array().ok_or_else(|| Flaw::new(place, "it is missing, or is not a list"))
}

fn record(game: &Value) -> Result<Vec<Event>, Flaw> {
    let event = |(at, form): (usize, &Value)| {
        let flaw = |why| Flaw::new(format!("record[{at}]"), format!("it is no event: {why}"));
        let form = StoredEvent::deserialize(form).map_err(|error| flaw(error.to_string()))?;
        Event::from_form(form).ok_or_else(|| flaw("it has an unknown seat or word".to_owned()))
    };
    list("record", &game["record"])?.iter().enumerate().map(event).collect()
}

fn check_lines(game: &Value, view: &View<'_>, is_exported: bool) -> Result<(), Flaw> {
    let lines = view.lines.iter().enumerate().map(|(i, line)| {
        let mut expected = if is_exported {
            let mut exported = json!(ExportedLine::of(i, line, 0));
            // Older exports have no targets.
            if game["events"][i].get("target").is_none() {
                exported["target"] = Value::Null;
            }
            exported
        } else {
            json!(WireLine::of(i, line, None))
        };
        if line.players_words().is_none() {
            expected["text"] = game["events"][i]["text"].clone();
        }
        expected
    });
    agree_on_list("events", &game["events"], lines, &LINE_FIELDS)
}

fn check_players(place: &str, claimed: &Value, view: &View<'_>) -> Result<(), Flaw> {
    let players = view.players.iter().map(|player| {
        json!({"name": player.name, "role": player.role.map(Role::word), "alive": player.is_alive()})
    });
    agree_on_list(place, claimed, players, &["name", "role", "alive"])
}

fn check_result(prefix: &str, claimed: &Value, day: &str, view: &View<'_>) -> Result<(), Flaw> {
    let result = json!({"winner": view.winner.map(Winner::word), day: view.day});
    agree(prefix, claimed, &result, &["winner", day])
}

fn agree_on_list(
    place: &str,
    claimed: &Value,
    actual: impl ExactSizeIterator<Item = Value>,
    fields: &[&str],
) -> Result<(), Flaw> {
    let (claimed, length) = (list(place, claimed)?, actual.len());
    for (at, (claimed, actual)) in claimed.iter().zip(actual).enumerate() {
        agree(&format!("{place}[{at}]."), claimed, &actual, fields)?;
    }
    if claimed.len() == length {
        return Ok(());
    }
    Err(Flaw::new(
        format!("{place}[{}]", length.min(claimed.len())),
        format!("the list has {} entries, but the record gives {length}", claimed.len()),
    ))
}

/// Fails at the first of `fields` in which the two differ. An absent field counts as null.
fn agree(prefix: &str, claimed: &Value, actual: &Value, fields: &[&str]) -> Result<(), Flaw> {
    let Some(&field) = fields.iter().find(|&&field| claimed[field] != actual[field]) else {
        return Ok(());
    };
    let reason = format!("it has {}, but the record gives {}", claimed[field], actual[field]);
    Err(Flaw::new(format!("{prefix}{field}"), reason))
}
