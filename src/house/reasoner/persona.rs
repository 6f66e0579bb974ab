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

/// The persona's phrases in both languages. Each persona has showy English of its own, and all
/// share the plain English and the Chinese.
impl Persona {
    pub(in crate::house) fn mourns(&self) -> Phrases {
        Phrases {
            plain: &["We lost {x} in the night."],
            showy: self.mourns,
            chinese: &["{x}昨晚倒下了，可惜。", "我们失去了{x}。"],
        }
    }

    pub(in crate::house) fn accuses(&self) -> Phrases {
        Phrases {
            plain: &["I suspect {x}.", "I do not trust {x}."],
            showy: self.accuses,

            chinese: &["我怀疑{x}。", "{x}很可疑。", "我觉得{x}是狼。", "{x}的发言有问题。"],
        }
    }

    pub(in crate::house) fn trusts(&self) -> Phrases {
        Phrases {
            plain: &["I trust {x}.", "I think {x} is innocent.", "I believe {x}."],
            showy: self.trusts,

            chinese: &["我相信{x}。", "我觉得{x}是好人。", "{x}比较可信。"],
        }
    }

    pub(in crate::house) fn denies(&self) -> Phrases {
        Phrases {
            plain: &[
                "You have the wrong player, {x}.",
                "I deny it, {x}.",
                "You are mistaken about me, {x}.",
                "It is not me, {x}.",
            ],
            showy: self.denies,
            chinese: &[
                "{x}，你找错人了。",
                "{x}，我问心无愧。",
                "{x}，你看走眼了。",
                "{x}，我是站在好人这边的。",
            ],
        }
    }

    pub(in crate::house) fn asks(&self) -> Phrases {
        Phrases {
            plain: &[
                "{x}, who do you suspect?",
                "What do you think, {x}?",
                "{x}, who gets your vote?",
                "Who would you pick, {x}?",
            ],
            showy: self.asks,
            chinese: &["{x}，你怀疑谁？", "请{x}说说看法。"],
        }
    }

    pub(in crate::house) fn leans(&self) -> Phrases {
        Phrases {
            plain: &[
                "For now I vote for {x}.",
                "I am inclined to vote for {x}.",
                "For now, my vote is on {x}.",
                "As things stand, I will vote for {x}.",
                "I would vote for {x} so far.",
                "At the moment my vote goes to {x}.",
            ],
            showy: self.leans,
            chinese: &["我暂时投{x}。", "目前我倾向于投{x}。"],
        }
    }

    pub(in crate::house) fn votes(&self) -> Phrases {
        Phrases {
            plain: &[
                "I am voting for {x}.",
                "My vote is on {x}.",
                "I say we vote out {x}.",
                "Today I vote for {x}.",
                "Join me and vote for {x}.",
                "I will vote for {x}.",
                "My vote goes to {x}.",
                "Let us vote out {x}.",
                "We should vote for {x}.",
                "{x} gets my vote.",
            ],
            showy: self.votes,
            chinese: &[
                "我投{x}。",
                "今天出{x}。",
                "请大家把票投给{x}。",
                "建议归票{x}。",
                "我会投{x}。",
                "大家一起投{x}。",
                "这一轮出{x}。",
            ],
        }
    }

    pub(in crate::house) fn retracts(&self) -> Phrases {
        Phrases {
            plain: &["I have changed my mind about {x}.", "I take back what I said about {x}."],
            showy: self.retracts,
            chinese: &["{x}先放一放。", "关于{x}，我改主意了。"],
        }
    }

    pub(in crate::house) fn asides(&self) -> Phrases {
        Phrases {
            plain: &["That is all.", "That is my view.", "I have no more to add."],
            showy: self.asides,
            chinese: &["过。", "就这些。", "好人别分票。"],
        }
    }
}
