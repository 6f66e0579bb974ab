//! Plays whole games, and the rest of stored ones, without a server, a clock or a database.

mod curve;
mod estimate;
mod judging;
mod played;
mod playout;
mod review;
mod reviewer;
mod worth;

pub use estimate::Estimate;
pub use played::PlayedGame;
pub use playout::{Occupant, Playout, Policy, Progress};
pub use review::{JudgedMove, Review, Why};
pub use reviewer::Reviewer;
pub use worth::USUAL_ROLLOUTS;

use crate::game::{Game, Rules, Side};

/// Plays a game between a policy for the village and one for the wolves. The same seed gives the
/// same moves, with words or without.
pub fn play_game(
    rules: &'static Rules,
    seats: usize,
    [village, wolves]: [Policy; 2],
    seed: u64,
    has_words: bool,
) -> Game {
    let policy = |side| if side == Side::Village { village } else { wolves };
    let playout = Playout::deal(rules, seats, seed, |_, role| policy(role.side()).occupant());
    let mut playout = if has_words { playout.with_voices() } else { playout };
    playout.run();
    playout.game
}
