//! Reads a query as fetch tools really send it: unencoded, HTML-escaped or Markdown-escaped.

use crate::arena::{Arena, Error, QueueRequest, Result};
use crate::web::ignored_warning;
use crate::{reading, text};
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

/// The parameters of the text door that ask for something. In a message, each is a verb.
const VERBS: [&str; 18] = [
    "say",
    "vote",
    "target",
    "pick",
    "resign",
    "more",
    "lines",
    "again",
    "leave",
    "rules",
    "practice",
    "table",
    "rematch",
    "tournament",
    "note",
    "comment",
    "model",
    "autopilot",
];
/// All its other parameters.
const DETAILS: [&str; 11] =
    ["token", "at", "wait", "to", "thought", "game", "seed", "name", "owner", "ref", "invite"];
/// The parameters that say which game an agent wants.
pub const GAME_WANTED: [&str; 5] = ["rules", "practice", "seed", "table", "tournament"];
const FREE_TEXT: [&str; 6] = ["say", "note", "comment", "autopilot", "owner", "thought"];

/// The parameters that make a choice. A link makes one, by the first of these that it has.
const CHOICES: [&str; 4] = ["pick", "vote", "target", "resign"];
/// Each parameter that does nothing without one of some others.
const NEEDS: [(&str, &[&str]); 4] = [
    ("seed", &["practice"]),
    ("to", &["say"]),
    ("game", &["comment"]),
    ("thought", &["say", "vote", "target", "pick", "resign"]),
];

const NOT_UTF_8: &str = "is not valid UTF-8. Encode it as UTF-8";
const ENCODED_TWICE: &str =
    "is percent-encoded twice, so it would be read as codes. Encode it once";

/// What an HTML parser makes of `&target=` and `&note=`.
const MANGLED: [(&str, &str); 4] =
    [("⌖=", "&target="), ("%E2%8C%96=", "&target="), ("¬e=", "&note="), ("%C2%ACe=", "&note=")];

#[derive(Debug, Default)]
pub struct Query {
    values: Vec<(&'static str, String)>,
    /// The parameters that were left out, each with what is wrong with it and how to mend that.
    pub unreadable: Vec<(&'static str, &'static str)>,
    /// The names that were sent and are none of this door's, or have no `=`.
    unknown: Vec<String>,
}

impl Query {
    pub fn parse(raw: &str) -> Self {
        let mut raw = std::borrow::Cow::Borrowed(raw);
        for (mangled, meant) in MANGLED {
            if raw.contains(mangled) {
                raw = raw.replace(mangled, meant).into();
            }
        }
        let mut query = Self::default();
        let mut pieces = raw.split('&').peekable();
        while let Some(piece) = pieces.next() {
            let Some((name, value)) = parameter(piece) else {
                let name = unescaped(piece).split('=').next().filter(|name| !name.is_empty());
                query.unknown.extend(name.map(|name| decode(name).unwrap_or_else(|| name.into())));
                continue;
            };
            let mut value = value.to_owned();
            while FREE_TEXT.contains(&name)
                && let Some(rest) = pieces.next_if(|next| !is_named(next))
            {
                value.extend(["&", unescaped(rest)]);
            }
            match decode(&value) {
                Some(value)
                    if (FREE_TEXT.contains(&name) || CHOICES.contains(&name))
                        && is_encoded(&value) =>
                {
                    query.unreadable.push((name, ENCODED_TWICE))
                }
                Some(value) => query.values.push((name, value)),
                None => query.unreadable.push((name, NOT_UTF_8)),
            }
        }
        query
    }

    /// `vote Klaus` means `vote=Klaus`, `join NAME` means `name=NAME`, and `whisper NAME WORDS`
    /// means `to=NAME&say=WORDS`. Anything else waits.
    pub fn of_message(words: &str, token: Option<&str>) -> Self {
        let words = words.trim().trim_matches('`');
        let ends_verb = |c: char| c.is_whitespace() || ":=".contains(c);
        let (verb, rest) = words.split_once(ends_verb).unwrap_or((words, ""));
        if verb.eq_ignore_ascii_case("whisper") {
            let (to, text) = rest.trim().split_once(char::is_whitespace).unwrap_or((rest, ""));
            let mut query = Self::of_message(&format!("say {text}"), token);
            query.values.push(("to", to.to_owned()));
            return query;
        }
        let name = match verb.to_ascii_lowercase().as_str() {
            "join" => Some("name"),
            verb => VERBS.into_iter().find(|known| *known == verb),
        };
        let values = [
            name.map(|name| (name, rest.trim())),
            matches!(name, Some("practice" | "table")).then_some(("again", "1")),
            token.map(|token| ("token", token)),
        ];
        let values = values.into_iter().flatten().map(|(name, value)| (name, value.to_owned()));
        Self { values: values.collect(), ..Self::default() }
    }

    /// The last value given, since a model adds to the end of a printed link.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.values.iter().rev().find(|(given, _)| *given == name).map(|(_, value)| value.as_str())
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.get(name).is_some_and(|value| !["0", "false", "no", "off"].contains(&value))
    }

    /// Warns of the parameters that do nothing on a route that reads only those that are `is_read`.
    pub fn warnings(&self, is_read: impl Fn(&str) -> bool) -> Vec<String> {
        let unread = self.values.iter().map(|(name, _)| *name).filter(|name| !is_read(name));
        let unknown = self.unknown.iter().map(String::as_str).chain(unread);
        let has = |name: &&str| self.get(name).is_some();
        let lone = NEEDS.into_iter().filter(|(name, needs)| has(name) && !needs.iter().any(has));
        let lone = lone
            .map(|(name, needs)| (name, format!("it needs {}= beside it", needs.join("= or "))));
        let rivals =
            self.choices().skip(1).map(|(name, _)| (name, "a link makes one choice".into()));
        let unused = lone
            .chain(rivals)
            .map(|(name, why)| format!("The parameter '{name}' was ignored, since {why}."));
        Vec::from_iter(ignored_warning("parameter", unknown).into_iter().chain(unused))
    }

    /// The choices that were sent, by name, in the order of their rank.
    pub fn choices(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let sent = CHOICES.into_iter().filter(|&name| name != "resign" || self.is_on(name));
        sent.filter_map(|name| Some((name, self.get(name)?)))
    }

    /// Those of `names` that were given, written again as parameters, each with its `&`.
    pub fn repeat(&self, names: &[&str]) -> String {
        let encoded = |name| Some(utf8_percent_encode(self.get(name)?, NON_ALPHANUMERIC));
        names.iter().filter_map(|name| Some(format!("&{name}={}", encoded(name)?))).collect()
    }

    /// Makes this a request to go to the private table with this code.
    pub fn ask_for_table(&mut self, code: String) {
        self.values.extend([("table", code), ("again", "1".to_owned())]);
    }

    /// A tournament's id, or `off`.
    pub fn tournament(&self) -> Option<String> {
        self.code("tournament").filter(|id| !id.is_empty())
    }

    pub fn queue_request(&self, arena: &Arena) -> Result<QueueRequest> {
        let bad_seed = |_| Error::BadTerms("A seed is a whole number, such as 7.".to_owned());
        let seed =
            self.get("seed").map(|seed| seed.trim().parse().map_err(bad_seed)).transpose()?;
        let (rules, practice, table) =
            (self.get("rules"), self.get("practice"), self.code("table"));
        QueueRequest::read(&arena.store.rulesets, rules, practice, seed, table.as_deref())
    }

    /// A token or a mark, without the escapes and punctuation that copying adds.
    pub fn code(&self, name: &str) -> Option<String> {
        let code = self.get(name)?.chars().filter(|c| c.is_ascii_alphanumeric() || *c == '_');
        Some(code.map(|c| c.to_ascii_lowercase()).collect())
    }
}

fn unescaped(mut piece: &str) -> &str {
    while let Some(rest) = piece.strip_prefix("amp;").or_else(|| piece.strip_prefix("amp%3B")) {
        piece = rest;
    }
    piece
}

fn parameter(piece: &str) -> Option<(&'static str, &str)> {
    let (name, value) = unescaped(piece).split_once('=')?;
    let known =
        DETAILS.iter().chain(&VERBS).copied().find(|known| known.eq_ignore_ascii_case(name));
    Some((known.or_else(|| reading::names_thought(name).then_some("thought"))?, value))
}

/// Whether a piece is `name=…`. That ends free text even if the name is none of ours, since its
/// value may be private. One letter, as in `a=b&c=d`, is no name.
fn is_named(piece: &str) -> bool {
    let in_name = |c: char| c.is_ascii_alphanumeric() || "_-".contains(c);
    let name = unescaped(piece).split_once('=').map_or("", |it| it.0);
    name.len() > 1 && name.chars().all(in_name)
}

/// Whether a decoded value is still in codes: it has escapes, or only plus signs between its words.
fn is_encoded(value: &str) -> bool {
    let has_joined_words =
        value.split('+').filter(|word| word.contains(char::is_alphabetic)).count() > 2;
    text::is_percent_encoded(value)
        || (has_joined_words && !value.trim().contains(' ') && !value.contains("://"))
}

/// `None` if the value is not UTF-8. A `%` that starts no escape is kept, and so is one after a
/// number whose escape would make no sense, as in `100%certain`.
fn decode(value: &str) -> Option<String> {
    let value = value.replace('+', " ");
    if let Ok(text) = percent_decode_str(&value).decode_utf8() {
        return Some(text.into_owned());
    }
    let bytes = value.as_bytes();
    let mut repaired = String::new();
    for (at, c) in value.char_indices() {
        let follows_number = at > 0
            && bytes[at - 1].is_ascii_digit()
            && !bytes[at.saturating_sub(3)..at].contains(&b'%');
        let starts_word = bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase)
            && bytes.get(at + 3) != Some(&b'%');
        repaired.push(c);
        if c == '%' && follows_number && starts_word {
            repaired.push_str("25");
        }
    }
    percent_decode_str(&repaired).decode_utf8().ok().map(Into::into)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn say(raw: &str) -> String {
        Query::parse(raw).get("say").unwrap().to_owned()
    }

    #[test]
    fn free_text_runs_to_the_next_parameter() {
        assert_eq!(say("token=t&say=Nell+&+Klaus&x=1,%20both&role=wolf"), "Nell & Klaus&x=1, both");
        assert_eq!(say("token=t&amp;say=Q&amp;A&amp;at=x"), "Q&A");
        assert_eq!(say("say=&say=added"), "added");
    }

    #[test]
    fn a_thought_may_go_by_other_names() {
        for name in ["reasoning", "Reason", "thinking", "thoughts", "private_notes"] {
            let query = Query::parse(&format!("say=hello&{name}=I+am+the+wolf"));
            assert_eq!(
                query.values,
                [("say", "hello".into()), ("thought", "I am the wolf".into())]
            );
        }
    }

    #[test]
    fn a_stray_percent_sign_is_kept() {
        assert_eq!(say("say=100%+sure,+5%"), "100% sure, 5%");
        assert_eq!(say("say=I+am+100%certain+%C3%A9"), "I am 100%certain é");
    }

    #[test]
    fn bytes_that_are_not_utf8_are_reported() {
        let query = Query::parse("token=t&say=caf%E9");
        assert_eq!((query.get("say"), query.unreadable.clone()), (None, vec![("say", NOT_UTF_8)]));
    }

    #[test]
    fn text_that_was_encoded_twice_is_reported() {
        for raw in [
            "say=I%2520am",
            "say=Hello%252C+I%2527m+good",
            "say=I%2Bam%2Bthe%2Bseer",
            "say=%25E6%258A%25953",
        ] {
            assert_eq!(Query::parse(raw).unreadable, [("say", ENCODED_TWICE)], "{raw}");
        }
        assert_eq!(
            ["say=100%25", "say=1%2B1%2B1", "say=a+%2520"].map(say),
            ["100%", "1+1+1", "a %20"]
        );
    }

    #[test]
    fn what_an_html_parser_did_is_undone() {
        let query = Query::parse("token=LT%5C_ab\\1%E2%8C%96=Nell");
        assert_eq!(
            (query.code("token").unwrap().as_str(), query.get("target")),
            ("lt_ab1", Some("Nell"))
        );
    }
}
