//! A ruleset as a TOML file, which gives the keys in which it differs from the one that it extends.

use super::Rules;
use super::check::Fault;
use crate::text::{self, LineMistake, excerpt, listed};
use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, Deserializer};

/// The file of each built-in ruleset. The first has every key, and the others extend it.
pub(super) const FILES: [&str; 8] = [
    include_str!("../../../rules/town.toml"),
    include_str!("../../../rules/seven.toml"),
    include_str!("../../../rules/witch.toml"),
    include_str!("../../../rules/commons.toml"),
    include_str!("../../../rules/kaggle.toml"),
    include_str!("../../../rules/mafia.toml"),
    include_str!("../../../rules/nine.toml"),
    include_str!("../../../rules/aiwolf.toml"),
];

/// The file with every key, each in a paragraph that starts with its explanation.
const REFERENCE: &str = FILES[0];
const MESSAGE_LIMIT: usize = 300;

/// Each key, with the comment that explains it.
fn keys() -> impl Iterator<Item = (&'static str, &'static str)> {
    REFERENCE.split("\n\n").filter_map(|paragraph| {
        let (comment, setting) = paragraph.trim_end().rsplit_once('\n')?;
        Some((setting.split_once(" = ")?.0, comment))
    })
}

fn built_in_keys(file: &'static str) -> DeTable<'static> {
    DeTable::parse(file).expect("the built-in rulesets are TOML").into_inner()
}

/// Lays a file's keys over those of its base. What describes the base alone is left out.
fn extend<'a>(mut base: DeTable<'a>, own: DeTable<'a>) -> DeTable<'a> {
    let of_deck: &[_] =
        if own.contains_key("deck") { &["smaller_tables", "usual_seats"] } else { &[] };
    for key in ["name", "about", "version"].iter().chain(of_deck) {
        base.remove(*key);
    }
    base.extend(own);
    base
}

pub(super) fn parse(source: &str, is_built_in: bool) -> Result<&'static Rules, LineMistake> {
    let at = |offset, message| LineMistake { line: text::line_at(source, offset), message };
    let cleaned = |message: &str| text::one_line(message, MESSAGE_LIMIT).text;
    let start = |error: &toml::de::Error| error.span().map_or(0, |span| span.start);
    let own = DeTable::parse(source).map_err(|it| at(start(&it), cleaned(it.message())))?;
    let own = own.into_inner();
    let place = |key: &str| own.get_key_value(key).map(|(key, _)| key.span().start);
    let mistake = |key: &str, offset: Option<usize>, reason: &str| {
        let comment = keys().find(|it| it.0 == key).map_or("", |it| it.1);
        let help = comment.replace("\n# ", " ").replace("# ", "");
        let help =
            if help.is_empty() { help } else { format!(" ({})", help.trim_end_matches('.')) };
        at(offset.or(place(key)).unwrap_or(0), format!("{key}: {}{help}", cleaned(reason)))
    };

    let known = || keys().map(|(key, _)| key).chain(["extends"]);
    if let Some(key) = own.keys().find(|key| !known().any(|known| known == key.get_ref())) {
        let message =
            format!("there is no key {}. The keys are {}", excerpt(key.get_ref()), listed(known()));
        return Err(at(key.span().start, message));
    }
    let mut base = built_in_keys(REFERENCE);
    if let Some(name) = own.get("extends") {
        let place_of = |name| Rules::built_in().iter().position(|rules| rules.is_named(name));
        let place = name.get_ref().as_str().and_then(place_of).ok_or_else(|| {
            let names = listed(Rules::built_in().map(|rules| rules.name));
            mistake("extends", None, &format!("the rulesets to extend are {names}"))
        })?;
        base = extend(base, built_in_keys(FILES[place]));
    }
    let name = own.get("name").and_then(|name| name.get_ref().as_str());
    let name = name.ok_or_else(|| mistake("name", None, "give one, such as name = \"ten\""))?;
    if !is_built_in && Rules::named(name).is_some() {
        return Err(mistake("name", None, &format!("{name} is built in; choose another")));
    }

    let mut table = extend(base, own.clone());
    table.remove("name");
    table.remove("extends");
    let table = Deserializer::from(Spanned::new(0..source.len(), table));
    let rules: Rules = serde_path_to_error::deserialize(table).map_err(|error| {
        let key = error.path().iter().next().map(ToString::to_string).unwrap_or_default();
        mistake(&key, Some(start(error.inner())), error.inner().message())
    })?;
    rules.accept(name).map_err(|Fault { key, reason }| mistake(key, None, &reason))
}

impl Rules {
    /// Reads a user's ruleset from the text of its file. Reading equal rules again keeps no more.
    pub fn parse(source: &str) -> Result<&'static Self, LineMistake> {
        parse(source, false)
    }

    /// Writes the rules as a file that gives and explains every key.
    pub fn to_toml(&self) -> String {
        let values = self.to_json();
        let paragraphs = keys().map(|(key, comment)| {
            // These values are spelt alike in JSON and in TOML, but for a table's one key.
            let value = match &values[key] {
                serde_json::Value::Object(table) => String::from_iter(
                    table.iter().map(|(key, value)| format!("{{ {key} = {value} }}")),
                ),
                list @ serde_json::Value::Array(_) => list.to_string().replace(',', ", "),
                value => value.to_string(),
            };
            format!("{comment}\n{key} = {value}\n")
        });
        Vec::from_iter(paragraphs).join("\n")
    }
}

/// A duration as text, such as `45s`.
pub(super) mod duration {
    use super::Deserialize;
    use serde::de::Error;
    use std::time::Duration;

    pub fn serialize<S: serde::Serializer>(time: &Duration, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(&humantime::format_duration(*time))
    }

    pub fn deserialize<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Duration, D::Error> {
        humantime::parse_duration(&String::deserialize(from)?).map_err(D::Error::custom)
    }
}
