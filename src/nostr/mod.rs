//! The `commons` ruleset over Nostr relays, after the `ww-2` description: a host, a player, a
//! verifier, and the follower that brings verified games to the site. `docs/nostr.md` has the
//! protocol.
//!
//! A host's state, a player's knowledge and the verifier do no I/O and have no clock. Only `relay`
//! reaches a relay, and every event that it passes on has a good signature and a bounded size.

mod follow;
mod host;
mod key_file;
mod phases;
mod player;
mod relay;
#[cfg(test)]
pub mod tests;
mod verify;
mod wire;

pub use follow::{Follower, profile};
pub use host::{GameSettings, Hosting};
pub use key_file::KeyFile;
pub use player::{Decider, Player, find_game};
pub use relay::{Link, games_in, games_on, gather, local_relay};
pub use verify::{Verified, VerifyError, verify};
pub use wire::{GameId, GameRef, is_sound};
