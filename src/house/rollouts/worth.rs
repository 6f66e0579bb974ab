//! What a move was worth: its side's chance after it, less the chance had a reasoner moved instead.
//!
//! Summed over a seat's moves, worths estimate how much more often its player wins than the reasoner
//! would. Each term compares two futures of one position, so the luck that led there cancels.

use super::position::Position;
use crate::game::{Command, Event, Move, Rules, Seat, Side};
use crate::house::reasoner::Persona;
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

/// The pairs of rollouts that usually judge a move. Their own noise is then about a sixth of the
/// variance of a game's summed worths.
pub const USUAL_ROLLOUTS: u32 = 128;

/// A finished game, with the persona that plays on in each seat.
#[derive(Clone)]
pub struct PlayedGame {
    pub rules: &'static Rules,
    pub log: Vec<Event>,
    /// In seat order.
    pub personas: Vec<&'static Persona>,
}

/// A move that was made in a finished game.
pub struct PlayedMove {
    pub seat: Seat,
    side: Side,
    /// The index of its event in the log.
    pub at: usize,
    /// How many events came before the choice. It leaves out what others chose in secret in the same
    /// step, which the player could not know, so that rollouts draw those choices again.
    pub start: usize,
    pub play: Move,
    command: Command,
}

impl PlayedGame {
    /// Lists every move in the order of the log.
    pub(super) fn moves(&self) -> impl Iterator<Item = PlayedMove> {
        self.log.iter().enumerate().filter_map(|(at, event)| {
            let (seat, answer) = event.answer()?;
            let unseen = self.log[..at].iter().rev().take_while(|earlier| {
                matches!(earlier, Event::Thought { .. })
                    || (is_secret_choice(event) && is_secret_choice(earlier))
            });
            // A miss may cost a strike, but one that was given a random target must keep it.
            let command = match answer.missed && answer.played.target().is_none() {
                true => Command::Miss { seat },
                false => Command::Play { seat, play: answer.played.clone(), thought: None },
            };
            let (side, start) = (self.side_of(seat)?, at - unseen.count());
            Some(PlayedMove { seat, side, at, start, play: answer.played, command })
        })
    }

    fn side_of(&self, player: Seat) -> Option<Side> {
        self.log.iter().find_map(|event| match *event {
            Event::Dealt { seat, role } if seat == player => Some(role.side()),
            _ => None,
        })
    }

    /// Returns the position after each number of events in `starts`, which must not decrease.
    pub(super) fn positions(&self, starts: impl IntoIterator<Item = usize>) -> Vec<Position> {
        let opening = Position::new(self.rules, &self.personas);
        let (mut positions, mut read) = (Vec::new(), 0);
        for start in starts {
            positions.push(positions.last().unwrap_or(&opening).after(&self.log[read..start]));
            read = start;
        }
        positions
    }

    /// Adds up the worths of a seat's moves, from `rollouts` pairs of rollouts for each.
    ///
    /// It is `None` under rules with an open floor. When a player speaks is then part of its play,
    /// and no move records that, so the sum would be biased.
    pub fn worth_of_play(&self, seat: Seat, rollouts: u32, seed: u64) -> Option<f64> {
        if self.rules.has_open_floor() || rollouts == 0 {
            return None;
        }
        let rng = &mut SmallRng::seed_from_u64(seed);
        let moves = Vec::from_iter(self.moves().filter(|played| played.seat == seat));
        let mut total = 0;
        for (played, position) in moves.iter().zip(self.positions(moves.iter().map(|it| it.start)))
        {
            total +=
                (0..rollouts).map(|_| i32::from(played.gain(&position, rng.random()))).sum::<i32>();
        }
        Some(f64::from(total) / f64::from(rollouts))
    }
}

impl PlayedMove {
    /// Plays the game out from `position` with this move and with the reasoner's. It returns 1 if
    /// only this move wins, -1 if only the reasoner's does, and otherwise 0.
    pub(super) fn gain(&self, position: &Position, seed: u64) -> i8 {
        let is_choice = matches!(self.play, Move::Vote(Some(_)) | Move::Use(..));
        if is_choice && position.first_move(seed, self.seat).as_ref() == Some(&self.play) {
            return 0;
        }
        let wins = |forced| i8::from(position.play_out(seed, forced).is(self.side));
        wins(Some(&self.command)) - wins(None)
    }
}

fn is_secret_choice(event: &Event) -> bool {
    matches!(event, Event::Voted { .. } | Event::Chose { .. } | Event::Passed { .. })
}
