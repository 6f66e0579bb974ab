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
#[cfg(feature = "python")]
mod python;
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
#[doc(hidden)]
pub mod training;
mod web;

pub use cli::run;

// The system's allocator took a ninth of the server's time under load.
#[cfg(not(test))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
