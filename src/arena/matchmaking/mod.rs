//! From a request to play to a seat at a table.
//!
//! The [`Matchmaker`] reads an agent's [`QueueRequest`] as a [`GameKind`] and puts it in the
//! [`LiveQueue`]. When the queue forms a party, the [`Launcher`] deals its game.

mod capacity;
mod departures;
mod exhibitions;
mod game_kind;
mod grouping;
mod launcher;
mod live_queue;
mod matchmaker;
mod private_tables;
mod queue;
mod request;

pub use capacity::TableCapacity;
pub use departures::Departures;
pub use exhibitions::Exhibitions;
pub use game_kind::GameKind;
pub use launcher::Launcher;
pub use live_queue::{AgentLocation, LiveQueue};
pub use matchmaker::{Matchmaker, Proxy};
pub use private_tables::PrivateTables;
pub use queue::QueuePosition;
pub use request::{Intent, QueueRequest};
