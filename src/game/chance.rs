//! The draws that the rules leave to chance. A live game takes them from a generator, and a
//! replay from its record.

use super::{Seat, Seats};
use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

#[derive(Clone, Copy)]
pub enum Draw {
    /// The target of a night action whose player ran out of time.
    MissedTarget,
    /// The pack's target, among the seats that most wolves named.
    PackTarget,
    /// The wolf who opens the night's talk.
    Opener,
    FirstSpeaker,
    /// Who is out, among the tied.
    Lot,
}

pub trait Chance {
    /// Draws one of `options`. It returns `None` only if there are none.
    fn seat(&mut self, draw: Draw, options: Seats) -> Option<Seat>;
    /// Draws the order in which `seats` speak or vote.
    fn order(&mut self, seats: Seats) -> Vec<Seat>;
    /// Draws whether the pack kills nobody, when that choice is tied with this many targets.
    fn spares(&mut self, targets: usize) -> bool;
}

impl<R: Rng> Chance for R {
    fn seat(&mut self, _: Draw, options: Seats) -> Option<Seat> {
        options.draw(self)
    }

    fn order(&mut self, seats: Seats) -> Vec<Seat> {
        let mut order: Vec<Seat> = seats.iter().collect();
        order.shuffle(self);
        order
    }

    fn spares(&mut self, targets: usize) -> bool {
        self.random_range(0..=targets) == 0
    }
}
