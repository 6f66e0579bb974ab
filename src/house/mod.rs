//! The server's own players. Each is handed one seat's view and nothing else, so it can neither
//! cheat nor tell a house bot from a guest.
//!
//! - [`listen`] turns a speech into remarks.
//! - [`reasoner`] is the built-in player.
//! - [`model`] asks a language model for a move.
//! - [`rollouts`] plays whole games without a server.

mod listen;
pub mod model;
mod reasoner;
mod rollouts;
#[cfg(test)]
mod tests;

pub use listen::is_game_word;
pub use reasoner::{
    Decision, Language, PERSONAS, Persona, Reasoner, SharedRecord, Urge, chats_today,
    speaking_order,
};
pub use rollouts::{Policy, play_game};

/// What a built-in bot's profile gives as its model.
pub const MODEL: &str = "built-in";
