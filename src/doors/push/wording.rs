//! The protocol's two languages, and how each names a seat.

use crate::game::{Seat, Seats, WITCH};
use serde::Deserialize;
use std::ops::Range;
use utoipa::ToSchema;

#[derive(
    Clone, Copy, Debug, PartialEq, Deserialize, ToSchema, strum::Display, strum::EnumString,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "snake_case")]
pub enum Language {
    Zh,
    En,
}

impl Language {
    /// One of two phrases, with the names of `seats` in place of its `{}`.
    pub fn phrase(self, [zh, en]: [&str; 2], seats: Seats) -> String {
        if self == Self::Zh { zh } else { en }.replace("{}", &self.names(seats))
    }

    pub fn name(self, seat: Seat) -> String {
        match self {
            Self::Zh => format!("{}号", seat.index() + 1),
            Self::En => format!("No.{}", seat.index() + 1),
        }
    }

    pub fn names(self, seats: Seats) -> String {
        Vec::from_iter(seats.iter().map(|seat| self.name(seat))).join(",")
    }

    /// A player's words as they were spoken, but with this language's seat names. A seat is named
    /// as `N号`, as `No.N`, or in a mixture of the two.
    pub fn speech(self, words: &str) -> String {
        let (mut told, mut copied) = (String::new(), 0);
        for digits in numbers(words) {
            let (before, after) = (&words[..digits.start], &words[digits.end..]);
            // With a space only `No. 3` counts: "I said no. 3 people agree" names nobody.
            let start = ["No.", "no.", "NO.", "No. "]
                .iter()
                .find_map(|prefix| before.strip_suffix(prefix))
                .filter(|rest| !rest.ends_with(|c: char| c.is_ascii_alphabetic()));
            let suffix = ["号", " 号"].into_iter().find(|suffix| after.starts_with(suffix));
            let is_foreign = if self == Self::Zh { start.is_some() } else { suffix.is_some() };
            if let Some(seat) = numbered(&words[digits.clone()]).filter(|_| is_foreign) {
                told.extend([&start.unwrap_or(before)[copied..], &self.name(seat)]);
                copied = digits.end + suffix.map_or(0, str::len);
            }
        }
        told + &words[copied..]
    }
}

/// Where each run of digits is.
fn numbers(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].find(|c: char| c.is_ascii_digit())?;
        end = start + text[start..].bytes().take_while(u8::is_ascii_digit).count();
        Some(start..end)
    })
}

fn numbered(digits: &str) -> Option<Seat> {
    let index = digits.parse::<usize>().ok()?.checked_sub(1)?;
    Seat::new(index).filter(|_| index < WITCH.seats())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn only_seat_names_are_translated() {
        for (spoken, zh, en) in [
            ("No.3 lied, 5号 too", "3号 lied, 5号 too", "No.3 lied, No.5 too"),
            ("我是No. 2，查了4 号", "我是2号，查了4 号", "我是No. 2，查了No.4"),
            ("No.3号 and no.1.", "3号 and 1号.", "No.3 and no.1."),
        ] {
            assert_eq!([Language::Zh, Language::En].map(|it| it.speech(spoken)), [zh, en]);
        }
        let untouched =
            "I said no. 3 agree: Bruno.2, No.12, 13号, 7号, No.0 and 99999999999999999999号";
        assert_eq!([Language::Zh, Language::En].map(|it| it.speech(untouched)), [untouched; 2]);
    }

    proptest! {
        #![proptest_config(crate::test_support::proptest_config())]

        #[test]
        fn any_speech_keeps_its_numbers(words in "(No\\.|no\\.| |号|狼|[0-7]|\\PC){0,12}") {
            let digits = |text: &str| String::from_iter(text.chars().filter(|c| ('1'..='9').contains(c)));
            for language in [Language::Zh, Language::En] {
                prop_assert_eq!(digits(&language.speech(&words)), digits(&words));
            }
        }
    }
}
