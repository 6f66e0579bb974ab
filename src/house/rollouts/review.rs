//! A finished game's review: the village's chance at each point, and what the guests' moves were
//! worth. It is stored as JSON, so a new field needs a default.

use super::estimate::Estimate;
use crate::game::{Event, Line};
use serde::{Deserialize, Serialize};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Review {
    /// How many rollouts are behind each figure.
    pub rollouts: u32,
    /// The village's chance after each of some lines. The last is the result, unless the game is void.
    pub curve: Vec<Point>,
    /// The largest changes in the curve that one move made, in the order of play.
    pub turning_points: Vec<Swing>,
    /// The guests' moves, in the order of play.
    pub moves: Vec<JudgedMove>,
}

/// Lines are numbered as in the finished game's transcript.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub line: usize,
    pub village_wins: Estimate,
}

/// What the lines after `from_line`, up to `line`, did to the village's chance.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Swing {
    pub from_line: usize,
    pub line: usize,
    pub change: Estimate,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct JudgedMove {
    pub seat: usize,
    pub line: usize,
    /// What it added to the chance of the player's own side.
    pub worth: Estimate,
    #[serde(default)]
    pub why: Why,
}

/// Why a move was worth what it was, in words addressed to its player.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Why {
    /// What the built-in bots heard in it, if it is a speech.
    pub heard: Option<Vec<String>>,
    /// The commonest other move that the reasoner makes there, or else that it makes the same.
    pub instead: Option<String>,
    /// The player whose changed fate best explains its worth.
    pub changed: Option<String>,
}

impl Swing {
    /// Numbers the lines that made the swing: its one speech, or what came of its vote or its step of
    /// the night. There are none if it spans several moves that could each have made it.
    pub fn cause(&self, transcript: &[Line<'_>]) -> Vec<usize> {
        let span = || transcript.iter().enumerate().take(self.line + 1).skip(self.from_line + 1);
        let is_talk = |line: &Line<'_>| line.event.answer().is_some_and(|it| it.1.played.is_talk());
        let talk = Vec::from_iter(span().filter(|it| is_talk(it.1)).map(|it| it.0));
        match span().filter_map(|it| weight(it.1.event)).max() {
            None if talk.len() == 1 => talk,
            most @ Some(_) if talk.is_empty() => {
                span().filter(|it| weight(it.1.event) == most).map(|it| it.0).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// How well an event stands for a vote or a step of the night, if it is part of one.
fn weight(event: &Event) -> Option<u8> {
    match event {
        Event::Died { .. } | Event::Saw { is_wolf: true, .. } => Some(3),
        Event::VoteFailed { .. } | Event::NobodyDied => Some(2),
        Event::PackChose { .. } | Event::Tied { .. } => Some(1),
        Event::Chose { .. } | Event::Passed { .. } | Event::BallotShown { .. } => Some(0),
        _ => None,
    }
}

impl Review {
    /// Returns the seat's moves that gained a point or more, best first, and those that lost as
    /// much, worst first. Each list has at most `count`.
    pub fn best_and_worst(&self, seat: usize, count: usize) -> [Vec<&JudgedMove>; 2] {
        [1.0, -1.0].map(|sign| {
            let size = |played: &JudgedMove| sign * played.worth.mean;
            let own =
                self.moves.iter().filter(|played| played.seat == seat && size(played) >= 0.01);
            let mut moves = Vec::from_iter(own);
            moves.sort_by(|one, other| size(other).total_cmp(&size(one)));
            moves.truncate(count);
            moves
        })
    }
}
