//! The protocol's fixed phrases and seat names, in both languages. Agents parse them, so every
//! character counts.

use crate::game::{Seat, Seats, Side, WITCH, Winner};
use serde::Deserialize;
use std::ops::Range;
use utoipa::ToSchema;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    Zh,
    En,
}

impl Language {
    pub fn named(word: &str) -> Self {
        if word == Self::En.word() { Self::En } else { Self::Zh }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Zh => "zh",
            Self::En => "en",
        }
    }

    /// One of two phrases, with the names of `seats` in place of its `{}`.
    fn phrase(self, zh: &str, en: &str, seats: Seats) -> String {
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

    pub fn victim(self, victim: Option<Seat>) -> String {
        match victim {
            Some(seat) => self.phrase("{}", "{} was killed", Seats::only(seat)),
            None => self.phrase("无", "No information", Seats::NONE),
        }
    }

    pub fn saved(self, seat: Seat) -> String {
        self.phrase("女巫救了{}", "Witch saved {}", Seats::only(seat))
    }

    pub fn poisoned(self, seat: Seat) -> String {
        self.phrase("女巫毒了{}", "Witch poisoned {}", Seats::only(seat))
    }

    pub fn verdict(self, seat: Seat, is_wolf: bool) -> String {
        if is_wolf {
            self.phrase("{}是狼人", "{} is a werewolf", Seats::only(seat))
        } else {
            // Agents look for `wolf`, so "not a werewolf" would be misread.
            self.phrase("{}是好人", "{} is good", Seats::only(seat))
        }
    }

    pub fn dawn(self, dead: Seats) -> String {
        if dead.is_empty() {
            self.phrase("昨晚是平安夜", "Peaceful night", dead)
        } else {
            self.phrase("昨晚{}死亡", "{} died last night", dead)
        }
    }

    pub fn last_words_cue(self) -> String {
        self.phrase(
            "你已经出局，请发表最后的遗言",
            "You are out. Give your last words",
            Seats::NONE,
        )
    }

    pub fn ballot(self, target: Option<Seat>) -> String {
        target.map_or_else(|| self.phrase("弃票", "abstain", Seats::NONE), |seat| self.name(seat))
    }

    pub fn outcome(self, winner: Winner) -> String {
        let (zh, en) = match winner {
            Winner::Side(Side::Village) => ("好人阵营胜利", "Villagers win"),
            Winner::Side(Side::Wolves) => ("狼人阵营胜利", "Werewolves win"),
            Winner::Draw => ("平局", "Draw"),
        };
        self.phrase(zh, en, Seats::NONE)
    }

    /// A player's words as they were spoken, but with this language's seat names.
    pub fn speech(self, words: &str) -> String {
        let (mut told, mut copied) = (String::new(), 0);
        for Mention { span, language, seat } in mentions(words) {
            if let Some(seat) = seat.filter(|_| language != Some(self)) {
                told.extend([&words[copied..span.start], &self.name(seat)]);
                copied = span.end;
            }
        }
        told + &words[copied..]
    }
}

/// A seat's name in a text.
struct Mention {
    span: Range<usize>,
    /// `None` for a mixture, such as `No.3号`.
    language: Option<Language>,
    /// `None` if no seat has that number.
    seat: Option<Seat>,
}

/// Every `N号` and `No.N`, in order.
fn mentions(text: &str) -> impl Iterator<Item = Mention> {
    numbers(text).filter_map(|digits| {
        let (before, after) = (&text[..digits.start], &text[digits.end..]);
        // With a space only `No. 3` counts: "I said no. 3 people agree" names nobody.
        let start = ["No.", "no.", "NO.", "No. "]
            .iter()
            .find_map(|prefix| before.strip_suffix(prefix))
            .filter(|rest| !rest.ends_with(|c: char| c.is_ascii_alphabetic()))
            .map(str::len);
        let end = ["号", " 号"].iter().find(|suffix| after.starts_with(*suffix));
        let language = match (start, end) {
            (None, None) => return None,
            (Some(_), None) => Some(Language::En),
            (None, Some(_)) => Some(Language::Zh),
            (Some(_), Some(_)) => None,
        };
        let span = start.unwrap_or(digits.start)..digits.end + end.map_or(0, |end| end.len());
        Some(Mention { span, language, seat: numbered(&text[digits]) })
    })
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
