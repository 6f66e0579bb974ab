//! The languages that the reasoner speaks, and how each writes a name, a role and a day.

use crate::game::Role;
use crate::house::listen::seat_number;
use std::borrow::Cow;

/// Interchangeable sentences in one language.
pub type Wordings = &'static [&'static str];

/// Ways to say one thing.
#[derive(Clone, Copy)]
pub struct Phrases {
    /// English that may be heard in any game. There is at least one.
    pub plain: Wordings,
    /// English that would be noticed if it came up often, so each is kept out of most games.
    pub showy: Wordings,
    pub chinese: Wordings,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    English,
    Chinese,
}

impl Language {
    /// Returns the wordings that may be used in any game.
    pub(in crate::house) fn plain(self, phrases: Phrases) -> Wordings {
        if self == Self::English { phrases.plain } else { phrases.chinese }
    }

    /// Returns every wording.
    #[cfg(test)]
    pub(in crate::house) fn wordings(self, phrases: Phrases) -> Vec<&'static str> {
        [self.plain(phrases), if self == Self::English { phrases.showy } else { &[] }].concat()
    }

    pub(in crate::house) fn between_sentences(self) -> &'static str {
        if self == Self::English { " " } else { "" }
    }

    pub(in crate::house) fn name(self, name: &str) -> Cow<'_, str> {
        match (self, seat_number(name)) {
            (Self::Chinese, Some(number)) => format!("{number}号").into(),
            _ => name.into(),
        }
    }

    pub(in crate::house) fn role(self, role: Role) -> &'static str {
        match (self, role) {
            (Self::English, _) => role.with_article(),
            (_, Role::Werewolf) => "狼人",
            (_, Role::Seer) => "预言家",
            (_, Role::Doctor) => "医生",
            (_, Role::Witch) => "女巫",
            (_, Role::Hunter) => "猎人",
            (_, Role::Medium) => "灵媒",
            (_, Role::Possessed) => "狂人",
            (_, Role::Villager) => "村民",
        }
    }

    pub(in crate::house) fn day(self, day: u8, today: u8) -> String {
        match (self, today.saturating_sub(day)) {
            (Self::English, 0) => "today".to_owned(),
            (Self::English, 1) => "yesterday".to_owned(),
            (Self::English, _) => format!("on day {day}"),
            (Self::Chinese, 0) => "刚才".to_owned(),
            (Self::Chinese, 1) => "昨天".to_owned(),
            (Self::Chinese, _) => format!("之前第{day}天"),
        }
    }
}
