//! Plays whole games, and the rest of stored ones, without a server, a clock or a database.

mod estimate;
pub(super) mod players;
mod position;
mod review;
mod worth;

pub use estimate::Estimate;
pub use players::Policy;
#[cfg(test)]
pub use review::Swing;
pub use review::{JudgedMove, Review, Reviewer};
pub use worth::{PlayedGame, USUAL_ROLLOUTS};

use super::reasoner::{PERSONAS, Persona, Reasoner, SharedRecord};
use crate::game::{Game, Role, Rules, Seat, Setup, Side, Viewer};
use players::{Player, play_to_the_end};
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

/// Plays a game to its end. The same seed gives the same game.
pub fn play_game(
    rules: &'static Rules,
    seats: usize,
    village: Policy,
    wolves: Policy,
    seed: u64,
) -> Game {
    play_game_with(Reasoner::sharing, rules, seats, [village, wolves], seed)
}

/// Plays the same game as [`play_game`] several times faster, without the words of the reasoners'
/// speeches.
pub fn play_wordless(
    rules: &'static Rules,
    seats: usize,
    village: Policy,
    wolves: Policy,
    seed: u64,
) -> Game {
    let make = |record: SharedRecord, persona, seed| {
        Reasoner::sharing(record.clone(), persona, seed).for_rollout(record, seed)
    };
    play_game_with(make, rules, seats, [village, wolves], seed)
}

/// Like [`play_game`], with each reasoner made by `make` from the record, its persona and its seed.
pub(super) fn play_game_with(
    make: impl Fn(SharedRecord, &'static Persona, u64) -> Reasoner,
    rules: &'static Rules,
    seats: usize,
    [village, wolves]: [Policy; 2],
    seed: u64,
) -> Game {
    let rng = &mut SmallRng::seed_from_u64(seed);
    let mut game = Game::new(rules);
    game.extend(Game::deal(rules, Setup { seats, gathers: false, ..rules.usual_setup() }, rng));
    let personas: Vec<_> = PERSONAS.sample(rng, seats).collect();
    let record = SharedRecord::default();
    let players = personas.into_iter().enumerate().map(|(index, persona)| {
        let role = Seat::new(index)
            .filter(|_| village != wolves)
            .and_then(|seat| Some(game.view(Viewer::Seat(seat)).me?.role));
        match if role.map(Role::side) == Some(Side::Wolves) { wolves } else { village } {
            Policy::Random => Player::Random,
            Policy::Reasoner => Player::Reasoner(make(record.clone(), persona, rng.random())),
            Policy::Claimer => Player::Claimer { accused: None },
        }
    });
    let mut players: Vec<_> = players.collect();
    play_to_the_end(&mut game, &mut players, None, rng);
    game
}
