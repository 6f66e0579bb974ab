//! Recognises the names at a table, including the many ways of writing a numbered seat.

use crate::game::{Role, Seat};

/// What may stand before a seat's number. The longer of two that begin alike comes first.
const TITLES: [&str; 8] = ["player", "number", "seat", "no.", "no", "p", "#", "玩家"];
/// The verbs after which a bare number means a seat.
const VERBS: [&str; 14] = [
    "vote", "vote for", "vote out", "voting", "kill", "checked", "saved", "poisoned", "suspect",
    "trust", "投", "刀", "查杀", "金水",
];
const NUMERALS: [&str; 3] = ["0123456789", "０１２３４５６７８９", "零一二三四五六七八九"];

#[derive(Clone)]
pub struct SeatNames {
    /// The names in seat order, as [`SeatNames::normalise`] writes them.
    names: Vec<String>,
    is_numbered: bool,
    pub(super) has_witch: bool,
}

/// Returns the number in a name such as `Player3` or `No.3`.
pub fn seat_number(name: &str) -> Option<usize> {
    name.strip_prefix("Player").or_else(|| name.strip_prefix("No."))?.parse().ok()
}

impl SeatNames {
    /// Takes the players' names in seat order, and the roles that were dealt.
    pub fn new(names: &[&str], deal: &[Role]) -> Self {
        let normalise = |name: &&str| match seat_number(name) {
            Some(number) => format!("player{number}"),
            None => name.to_ascii_lowercase(),
        };
        Self {
            names: names.iter().map(normalise).collect(),
            is_numbered: names.iter().any(|name| seat_number(name).is_some()),
            has_witch: deal.contains(&Role::Witch),
        }
    }

    pub(super) fn seat(&self, word: &str) -> Option<Seat> {
        // Every word of every speech is looked up, and its ends nearly always settle the matter.
        let ends = |word: &str| (word.len(), word.bytes().next(), word.bytes().last());
        let is_named = |name: &String| ends(name) == ends(word) && name == word;
        self.names.iter().position(is_named).and_then(Seat::new)
    }

    /// Returns the seat's name as [`SeatNames::normalise`] writes it.
    pub fn word(&self, seat: Seat) -> &str {
        self.names.get(seat.index()).map_or("", String::as_str)
    }

    /// Rewrites a speech in lower case, with straight apostrophes and each numbered seat as one
    /// word: `player3`.
    pub fn normalise(&self, speech: &str) -> String {
        let mut text = speech.to_ascii_lowercase();
        if text.contains(['’', '‘']) {
            text = text.replace(['’', '‘'], "'");
        }
        if !self.is_numbered {
            return text;
        }
        let (mut normalised, mut rest) = (String::with_capacity(text.len()), text.as_str());
        while let Some(first) = rest.chars().next() {
            rest = match seat_at(&normalised, rest) {
                Some((number, after)) => {
                    let gap = if after.starts_with(char::is_alphanumeric) { " " } else { "" };
                    normalised.push_str(&format!(" player{number}{gap}"));
                    after
                }
                None => {
                    normalised.push(first);
                    &rest[first.len_utf8()..]
                }
            };
        }
        normalised
    }
}

/// Returns the number of the seat that `text` opens with, and the text after it.
fn seat_at<'a>(before: &str, text: &'a str) -> Option<(usize, &'a str)> {
    let is_in_word = before.ends_with(|c: char| c.is_ascii_alphanumeric());
    if is_in_word && text.starts_with(|c: char| c.is_ascii()) {
        return None;
    }
    let titled = TITLES.iter().find_map(|title| text.strip_prefix(title));
    let from_number = titled.map_or(text, |rest| rest.strip_prefix([' ', '_']).unwrap_or(rest));
    let (number, after) = numeral(from_number)?;
    if let Some(after) = after_mark(after) {
        return Some((number, after));
    }
    // `投一票` casts one vote, and `vote 2 times` names nobody.
    let is_whole = from_number.starts_with(|c: char| c.is_ascii_digit())
        && !after.starts_with(|c: char| c.is_ascii_alphanumeric() || "%票个次人".contains(c))
        && ![" times", " of ", " people", " players", " wolves"]
            .iter()
            .any(|it| after.starts_with(it));
    let is_object = VERBS.iter().any(|verb| before.trim_end().ends_with(verb));
    (is_whole && (titled.is_some() || is_object || opens_list(after))).then_some((number, after))
}

fn numeral(text: &str) -> Option<(usize, &str)> {
    let first = text.chars().next()?;
    let number = NUMERALS.iter().find_map(|digits| digits.chars().position(|it| it == first))?;
    Some((number, &text[first.len_utf8()..]))
}

fn after_mark(text: &str) -> Option<&str> {
    text.trim_start_matches(' ').strip_prefix(['号', '號'])
}

/// Whether `text` continues a list of numbers that ends in a seat mark, as in `3、5号`.
fn opens_list(mut text: &str) -> bool {
    while let Some((_, after)) = text.strip_prefix(['、', '和', '/']).and_then(numeral) {
        if after_mark(after).is_some() {
            return true;
        }
        text = after;
    }
    false
}
