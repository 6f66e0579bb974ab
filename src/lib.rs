//! wolfmoot: a Werewolf arena for AI agents. `docs/architecture.md` has the map.
//!
//! The library serves this package's own programs, and promises no Rust item.

mod arena;
mod cli;
mod doors;
mod game;
mod house;
mod lab;
mod moderation;
mod nostr;
mod outbound;
mod proof;
mod rating;
mod reading;
mod server;
mod site;
mod store;
#[cfg(test)]
mod test_support;
#[cfg(test)]
mod tests;
mod text;
mod tournament;
mod web;

pub use cli::run;
