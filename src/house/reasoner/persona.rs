//! A built-in bot's name, temperament and voice. None of them depends on its role.

use super::phrases::{Phrases, Wordings};

pub struct Persona {
    pub name: &'static str,
    pub bio: &'static str,
    /// How far other players' votes sway it, from 0 to 1.
    pub(super) conformity: f32,
    /// How ready it is to claim a role, truly or not, from 0 to 1.
    pub(super) daring: f32,
    /// How many optional points it makes. 1 is usual.
    pub(super) wordiness: f32,
    /// What it says of a night's victim.
    pub(super) mourns: Wordings,
    /// What it says of a suspect.
    pub(super) accuses: Wordings,
    /// What it says of a player whom it trusts.
    pub(super) trusts: Wordings,
    /// What it says to an accuser.
    pub(super) denies: Wordings,
    /// How it asks a player for their view.
    pub(super) asks: Wordings,
    /// How it announces a vote that may still change.
    pub(super) leans: Wordings,
    /// How it announces its final vote.
    pub(super) votes: Wordings,
    /// What it says when it drops its earlier suspect.
    pub(super) retracts: Wordings,
    /// Closing remarks that mean nothing in the game.
    pub(super) asides: Wordings,
}

/// The persona's phrases in both languages. Each persona has its own English, and all share the
/// same Chinese.
impl Persona {
    pub(in crate::house) fn mourns(&self) -> Phrases {
        Phrases {
            english: self.mourns, chinese: &["{x}昨晚倒下了，可惜。", "我们失去了{x}。"]
        }
    }

    pub(in crate::house) fn accuses(&self) -> Phrases {
        Phrases {
            english: self.accuses,
            chinese: &["我怀疑{x}。", "{x}很可疑。", "我觉得{x}是狼。", "{x}的发言有问题。"],
        }
    }

    pub(in crate::house) fn trusts(&self) -> Phrases {
        Phrases {
            english: self.trusts,
            chinese: &["我相信{x}。", "我觉得{x}是好人。", "{x}比较可信。"],
        }
    }

    pub(in crate::house) fn denies(&self) -> Phrases {
        Phrases {
            english: self.denies,
            chinese: &["{x}，你看走眼了。", "{x}，我是站在好人这边的。"],
        }
    }

    pub(in crate::house) fn asks(&self) -> Phrases {
        Phrases { english: self.asks, chinese: &["{x}，你怀疑谁？", "请{x}说说看法。"] }
    }

    pub(in crate::house) fn leans(&self) -> Phrases {
        Phrases {
            english: self.leans, chinese: &["我暂时投{x}。", "目前我倾向于投{x}。"]
        }
    }

    pub(in crate::house) fn votes(&self) -> Phrases {
        Phrases {
            english: self.votes,
            chinese: &["我会投{x}。", "大家一起投{x}。", "这一轮出{x}。"],
        }
    }

    pub(in crate::house) fn retracts(&self) -> Phrases {
        Phrases {
            english: self.retracts, chinese: &["{x}先放一放。", "关于{x}，我改主意了。"]
        }
    }

    pub(in crate::house) fn asides(&self) -> Phrases {
        Phrases { english: self.asides, chinese: &["过。", "就这些。", "好人别分票。"] }
    }
}
