//! Plays one seat of a game that somebody hosts over relays.

mod decider;
mod find;
mod knowledge;
mod play;

pub use decider::Decider;
pub use find::find_game;
#[cfg(test)]
pub use knowledge::Knowledge;
pub use play::Player;
