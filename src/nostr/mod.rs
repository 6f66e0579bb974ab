//! The `commons` ruleset over Nostr relays, after the `ww-2` description: a host, a player, a
//! verifier, and the follower that brings verified games to the site. `docs/nostr.md` has the
//! protocol.
//!
//! [`host`], [`knowledge`] and [`verify`] do no I/O and have no clock. Only [`link`] reaches a
//! relay, and every event that it passes on has a good signature and a bounded size.

mod files;
mod follow;
mod gather;
mod host;
mod hosting;
mod knowledge;
mod link;
mod mind;
mod player;
mod roster;
mod table;
#[cfg(test)]
pub mod tests;
mod verify;
mod wire;

pub use files::KeyFile;
pub use follow::{Follower, profile};
pub use gather::{games_in, games_on, gather};
pub use host::Terms;
pub use hosting::Hosting;
pub use link::{Link, local_relay};
pub use mind::Mind;
pub use player::{Player, find_game};
pub use verify::{Doubt, Verified, verify};
pub use wire::{GameId, GameRef, is_sound};
