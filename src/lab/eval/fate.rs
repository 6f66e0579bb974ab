//! How and when a player left a game.

use crate::game::Cause;

/// The cause and the day, or `None` for a survivor.
#[derive(Clone, Copy)]
pub struct Fate(pub Option<(Cause, u8)>);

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
        self.0.map(|(_, day)| day)
    }

    pub fn is_first_victim(self) -> bool {
        matches!(self.0, Some((Cause::Night, 1)))
    }

    pub fn word(self) -> &'static str {
        match self.0 {
            None => "survived",
            Some((Cause::Night, _)) => "killed",
            Some((Cause::Vote, _)) => "voted_out",
            Some((Cause::Shot, _)) => "shot",
            Some((Cause::Resigned, _)) => "resigned",
            Some((Cause::Strikes, _)) => "struck_out",
        }
    }

    pub fn describe(self) -> &'static str {
        let [killed_first, voted_first, killed, voted, left, survived] = Self::DESCRIPTIONS;
        match self.0 {
            Some((Cause::Night, 1)) => killed_first,
            Some((Cause::Vote, 1)) => voted_first,
            Some((Cause::Night | Cause::Shot, _)) => killed,
            Some((Cause::Vote, _)) => voted,
            Some(_) => left,
            None => survived,
        }
    }
}
