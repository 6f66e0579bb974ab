//! What a move was worth: its side's chance after it, less the chance had a reasoner moved instead.
//!
//! Summed over a seat's moves, worths estimate how much more often its player wins than the reasoner
//! would. Each term compares two futures of one position, so the luck that led there cancels.

use super::playout::{Playout, Policy, Progress};
use crate::game::{Command, Event, Game, Move, Rules, Seat, Side, Winner};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

/// The pairs of rollouts that usually judge a move. Their own noise is then about a sixth of the
/// variance of a game's summed worths.
pub const USUAL_ROLLOUTS: u32 = 128;

/// A finished game.
#[derive(Clone)]
pub struct PlayedGame {
    pub rules: &'static Rules,
    pub log: Vec<Event>,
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
    pub(super) fn positions(&self, starts: impl IntoIterator<Item = usize>) -> Vec<Playout> {
        let (mut positions, mut read) = (Vec::<Playout>::new(), 0);
        for start in starts {
            let events =
                self.log[read..start].iter().filter(|it| !matches!(it, Event::Thought { .. }));
            let mut position = match positions.last().cloned() {
                Some(mut earlier) => {
                    earlier.game.extend(events.cloned());
                    earlier
                }
                None => {
                    let mut game = Game::new(self.rules);
                    game.extend(events.cloned());
                    Playout::resume(game, 0, |_, _| Policy::Reasoner.occupant())
                }
            };
            position.catch_up();
            positions.push(position);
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
    pub(super) fn gain(&self, position: &Playout, seed: u64) -> i8 {
        let is_choice = matches!(self.play, Move::Vote(Some(_)) | Move::Use(..));
        if is_choice
            && position.reseeded(seed).decide(self.seat).is_some_and(|it| it.play == self.play)
        {
            return 0;
        }
        let wins = |forced| i8::from(position.play_out(seed, forced).is(self.side));
        wins(Some(&self.command)) - wins(None)
    }
}

impl Playout {
    fn reseeded(&self, seed: u64) -> Self {
        let mut copy = self.clone();
        copy.reseed(seed);
        copy
    }

    /// Plays a copy of the game out, and returns who wins. `forced` is played as soon as the rules
    /// accept it.
    ///
    /// A seed gives each seat the same random numbers in the same turn, whatever has happened
    /// before. Two rollouts with one seed therefore differ by little more than `forced` causes.
    pub(super) fn play_out(&self, seed: u64, forced: Option<&Command>) -> Winner {
        let mut copy = self.reseeded(seed);
        while forced.is_some_and(|it| copy.play(it.clone()).is_err())
            && copy.step() != Progress::Over
        {}
        copy.run();
        copy.game.winner().unwrap_or(Winner::Draw)
    }
}

fn is_secret_choice(event: &Event) -> bool {
    matches!(event, Event::Voted { .. } | Event::Chose { .. } | Event::Passed { .. })
}
