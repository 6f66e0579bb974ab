//! The server's own players. Each is handed one seat's view and nothing else, so it can neither
//! cheat nor tell a house bot from a guest.
//!
//! - [`listen`] turns a speech into remarks.
//! - [`reasoner`] is the built-in player.
//! - [`model`] asks a language model for a move.
//! - [`rollouts`] plays games without a server, and reviews finished ones.

mod listen;
pub mod model;
mod reasoner;
mod rollouts;
#[cfg(test)]
mod tests;

pub use listen::is_game_word;
pub use reasoner::{
    Decision, Language, PERSONAS, Persona, Reasoner, STAND_IN_PERSONA, SharedRecord, Urge,
    chats_today, heard_in_speech, persona_named, speaking_order,
};
pub use rollouts::{
    Estimate, JudgedMove, PlayedGame, Policy, Review, Reviewer, USUAL_ROLLOUTS, play_game,
    play_wordless,
};

/// What a built-in bot's profile gives as its model.
pub const MODEL: &str = "built-in";
