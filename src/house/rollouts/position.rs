//! A point in a game, from which reasoners can play it out any number of times.

use super::players::{Player, play_to_the_end};
use crate::game::{Command, Event, Game, Move, Rules, Seat, Seats, Viewer, Winner};
use crate::house::reasoner::{Persona, Reasoner, SharedRecord};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

/// A game with a reasoner in every seat. The deal is fixed, and each seat knows what it knew.
pub struct Position {
    game: Game,
    record: SharedRecord,
    reasoners: Vec<Reasoner>,
}

impl Position {
    /// Makes the position before the deal. `personas` are in seat order.
    pub fn new(rules: &'static Rules, personas: &[&'static Persona]) -> Self {
        let record = SharedRecord::default();
        let seat = |&persona| Reasoner::sharing(record.clone(), persona, 0);
        Self { game: Game::new(rules), reasoners: personas.iter().map(seat).collect(), record }
    }

    /// Returns the position after `events`. Every seat reads them now, so that no rollout has to.
    pub fn after(&self, events: &[Event]) -> Self {
        let mut next = self.reseeded(&mut SmallRng::seed_from_u64(0));
        let moves = events.iter().filter(|event| !matches!(event, Event::Thought { .. }));
        next.game.extend(moves.cloned());
        for (seat, reasoner) in Seats::first(self.reasoners.len()).iter().zip(&mut next.reasoners) {
            reasoner.observe(&next.game.view(Viewer::Seat(seat)));
        }
        next
    }

    /// Plays the game out, and returns who wins. `forced` is played as soon as the rules accept it.
    ///
    /// A seed gives each seat the same random numbers in the same turn, whatever has happened
    /// before. Two rollouts with one seed therefore differ by little more than `forced` causes.
    pub fn play_out(&self, seed: u64, forced: Option<&Command>) -> Winner {
        let rng = &mut SmallRng::seed_from_u64(seed);
        let Self { mut game, reasoners, .. } = self.reseeded(rng);
        let mut players = Vec::from_iter(reasoners.into_iter().map(Player::Reasoner));
        play_to_the_end(&mut game, &mut players, forced, rng);
        game.winner().unwrap_or(Winner::Draw)
    }

    /// Returns the move that the seat makes first in the rollout with this seed, if it is due now.
    pub fn first_move(&self, seed: u64, seat: Seat) -> Option<Move> {
        let mut copy = self.reseeded(&mut SmallRng::seed_from_u64(seed));
        let reasoner = copy.reasoners.get_mut(seat.index())?;
        Some(reasoner.decide(&self.game.view(Viewer::Seat(seat)))?.play)
    }

    fn reseeded(&self, rng: &mut SmallRng) -> Self {
        let record = self.record.copy();
        let reasoners =
            self.reasoners.iter().map(|it| it.for_rollout(record.clone(), rng.random()));
        Self { game: self.game.clone(), reasoners: reasoners.collect(), record }
    }
}
