//! How and when a player left a game.

use crate::game::Cause;

#[derive(Clone, Copy)]
pub enum Fate {
    Survived,
    Out { day: u8, cause: Cause },
}

impl Fate {
    /// Every description that [`Self::describe`] gives, in the order of a report's rows.
    pub const DESCRIPTIONS: [&str; 6] = [
        "killed night 1",
        "voted out day 1",
        "killed later",
        "voted out later",
        "left the game",
        "survived",
    ];

    pub fn day(self) -> Option<u8> {
        if let Self::Out { day, .. } = self { Some(day) } else { None }
    }

    pub fn is_first_victim(self) -> bool {
        matches!(self, Self::Out { cause: Cause::Night, day: 1 })
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Survived => "survived",
            Self::Out { cause: Cause::Night, .. } => "killed",
            Self::Out { cause: Cause::Vote, .. } => "voted_out",
            Self::Out { cause: Cause::Shot, .. } => "shot",
            Self::Out { cause: Cause::Resigned, .. } => "resigned",
            Self::Out { cause: Cause::Strikes, .. } => "struck_out",
        }
    }

    pub fn describe(self) -> &'static str {
        let [killed_first, voted_first, killed, voted, left, survived] = Self::DESCRIPTIONS;
        match self {
            Self::Out { cause: Cause::Night, day: 1 } => killed_first,
            Self::Out { cause: Cause::Vote, day: 1 } => voted_first,
            Self::Out { cause: Cause::Night | Cause::Shot, .. } => killed,
            Self::Out { cause: Cause::Vote, .. } => voted,
            Self::Out { .. } => left,
            Self::Survived => survived,
        }
    }
}
