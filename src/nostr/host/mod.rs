//! Hosts one game. `state` decides what to publish, and `run` connects it to relays and the clock.

mod run;
mod state;

pub use run::Hosting;
pub use state::GameSettings;
#[cfg(test)]
pub use state::Host;
