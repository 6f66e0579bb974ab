//! How far a game of `seven` has got, secret steps included. The seat protocol publishes this much
//! beyond a view: counts and the step of the night, never who did what.

use super::{Game, Phase, SEVEN, Seats};

#[derive(Debug, Default)]
pub struct Progress {
    /// Who has yet to come.
    pub absent: Seats,
    /// It is night, and the wolves are choosing.
    pub is_pack_awake: bool,
    pub now: Tally,
    /// The tally before each event of the log, for [`super::Line::entry_in`].
    pub before: Vec<Tally>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// Night choices, ballots and resignations.
    pub moves: u32,
    /// Chats, whispers and ends of talk.
    pub messages: u32,
}

impl Game {
    /// Counts the moves and messages of a game of `seven`. It returns `None` under any other
    /// ruleset, where the counts would reveal roles.
    pub fn published_progress(&self) -> Option<Progress> {
        if self.rules() != *SEVEN {
            return None;
        }
        let is_night = self.state.now.phase == Phase::Night && self.absent().is_empty();
        let mut progress = Progress {
            absent: self.absent(),
            is_pack_awake: is_night && !self.due().among(self.state.wolves).is_empty(),
            now: Tally::default(),
            before: Vec::with_capacity(self.log.len()),
        };
        for event in &self.log {
            progress.before.push(progress.now);
            match event.answer().map(|(_, answer)| answer.played) {
                Some(play) if play.is_talk() => progress.now.messages += 1,
                Some(_) => progress.now.moves += 1,
                None => {}
            }
        }
        Some(progress)
    }
}
