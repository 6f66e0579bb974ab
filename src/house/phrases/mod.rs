//! What the reasoner can say, in each language. `{x}` and `{y}` are players, `{role}` reads "the
//! seer" and `{day}` reads "yesterday" or "on day 2".
//!
//! Other bots hear these through the listener like anyone's speech, so a test checks that each
//! is heard as it is meant.

mod reasons;
mod talk;

pub use reasons::*;
pub use talk::*;

use super::Persona;
use super::listen::seat_number;
use crate::game::Role;
use std::borrow::Cow;

pub type Wordings = &'static [&'static str];

/// Ways to say one thing.
#[derive(Clone, Copy)]
pub struct Phrases {
    english: Wordings,
    chinese: Wordings,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    English,
    Chinese,
}

impl Language {
    pub(super) fn wordings(self, phrases: Phrases) -> Wordings {
        if self == Self::English { phrases.english } else { phrases.chinese }
    }

    pub(super) fn between_sentences(self) -> &'static str {
        if self == Self::English { " " } else { "" }
    }

    pub(super) fn name(self, name: &str) -> Cow<'_, str> {
        match (self, seat_number(name)) {
            (Self::Chinese, Some(number)) => format!("{number}号").into(),
            _ => name.into(),
        }
    }

    pub(super) fn role(self, role: Role) -> &'static str {
        match (self, role) {
            (Self::English, _) => role.with_article(),
            (_, Role::Werewolf) => "狼人",
            (_, Role::Seer) => "预言家",
            (_, Role::Doctor) => "医生",
            (_, Role::Witch) => "女巫",
            (_, Role::Villager) => "村民",
        }
    }

    pub(super) fn day(self, day: u8, today: u8) -> String {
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

/// Each persona has its own English. They share one Chinese voice.
impl Persona {
    pub(super) fn mourns(&self) -> Phrases {
        Phrases {
            english: self.mourns, chinese: &["{x}昨晚倒下了，可惜。", "我们失去了{x}。"]
        }
    }

    pub(super) fn accuses(&self) -> Phrases {
        Phrases {
            english: self.accuses,
            chinese: &["我怀疑{x}。", "{x}很可疑。", "我觉得{x}是狼。", "{x}的发言有问题。"],
        }
    }

    pub(super) fn trusts(&self) -> Phrases {
        Phrases {
            english: self.trusts,
            chinese: &["我相信{x}。", "我觉得{x}是好人。", "{x}比较可信。"],
        }
    }

    pub(super) fn denies(&self) -> Phrases {
        Phrases {
            english: self.denies,
            chinese: &["{x}，你看走眼了。", "{x}，我是站在好人这边的。"],
        }
    }

    pub(super) fn asks(&self) -> Phrases {
        Phrases { english: self.asks, chinese: &["{x}，你怀疑谁？", "请{x}说说看法。"] }
    }

    pub(super) fn leans(&self) -> Phrases {
        Phrases {
            english: self.leans, chinese: &["我暂时投{x}。", "目前我倾向于投{x}。"]
        }
    }

    pub(super) fn votes(&self) -> Phrases {
        Phrases {
            english: self.votes,
            chinese: &["我会投{x}。", "大家一起投{x}。", "这一轮出{x}。"],
        }
    }

    pub(super) fn turns(&self) -> Phrases {
        Phrases {
            english: self.turns, chinese: &["{x}先放一放。", "关于{x}，我改主意了。"]
        }
    }

    pub(super) fn asides(&self) -> Phrases {
        Phrases { english: self.asides, chinese: &["过。", "就这些。", "好人别分票。"] }
    }
}
