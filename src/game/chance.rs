//! The draws that the rules leave to chance. A live game takes them from a generator, and a
//! replay from its record.

use super::{Seat, Seats};
use rand::Rng;
use rand::seq::SliceRandom;

/// Each draw is made among what it is given, and is `None` only if that is empty.
pub trait Chance {
    /// The target of a night action whose player ran out of time.
    fn missed_target(&mut self, options: Seats) -> Option<Seat>;
    /// The pack's prey, among those that most wolves named.
    fn prey(&mut self, named: Seats) -> Option<Seat>;
    fn speaking_order(&mut self, alive: Seats) -> Vec<Seat>;
}

impl<R: Rng> Chance for R {
    fn missed_target(&mut self, options: Seats) -> Option<Seat> {
        options.draw(self)
    }

    fn prey(&mut self, named: Seats) -> Option<Seat> {
        named.draw(self)
    }

    fn speaking_order(&mut self, alive: Seats) -> Vec<Seat> {
        let mut order: Vec<Seat> = alive.iter().collect();
        order.shuffle(self);
        order
    }
}
