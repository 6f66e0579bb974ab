//! The server's own players. Each is handed one seat's sight or view and nothing else, so it can
//! neither cheat nor tell a house bot from a guest.
//!
//! - [`listen`] turns words into remarks.
//! - [`reasoner`] turns remarks and events into beliefs and moves.
//! - [`voice`] turns remarks into words.
//! - [`bot`] is those three together.
//! - [`model`] asks a language model for a move.
//! - [`rollouts`] plays games without a server, and reviews finished ones.
//! - [`episode`] seats a caller's model in such a game.

mod bot;
pub mod episode;
pub mod listen;
pub mod model;
pub mod reasoner;
mod rollouts;
#[cfg(test)]
mod tests;
mod voice;

pub use bot::{Bot, Decision};
pub use reasoner::{Record, Urge, chats_today, speaking_order};
pub use rollouts::{
    Estimate, JudgedMove, Occupant, PlayedGame, Playout, Policy, Progress, Review, Reviewer,
    USUAL_ROLLOUTS, Why, play_game,
};
pub use voice::{Language, PERSONAS, Persona, what_was_heard};

/// What a built-in bot's profile gives as its model.
pub const MODEL: &str = "built-in";
