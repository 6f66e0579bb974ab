//! The draws that the rules leave to chance. A live game takes them from a generator, and a
//! replay from its record.

use super::{Seat, Seats};
use rand::Rng;
use rand::seq::SliceRandom;

#[derive(Clone, Copy)]
pub enum Draw {
    /// The target of a night action whose player ran out of time.
    MissedTarget,
    /// The pack's target, among the seats that most wolves named.
    PackTarget,
    /// The wolf who opens the night's talk.
    Opener,
    FirstSpeaker,
}

pub trait Chance {
    /// Draws one of `options`. It returns `None` only if there are none.
    fn seat(&mut self, draw: Draw, options: Seats) -> Option<Seat>;
    fn speaking_order(&mut self, alive: Seats) -> Vec<Seat>;
}

impl<R: Rng> Chance for R {
    fn seat(&mut self, _: Draw, options: Seats) -> Option<Seat> {
        options.draw(self)
    }

    fn speaking_order(&mut self, alive: Seats) -> Vec<Seat> {
        let mut order: Vec<Seat> = alive.iter().collect();
        order.shuffle(self);
        order
    }
}
