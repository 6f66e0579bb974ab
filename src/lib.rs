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
mod web;

pub use cli::run;

// The system's allocator took a ninth of the server's time under load.
#[cfg(not(test))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// What the programs in `training` need.
#[doc(hidden)]
pub mod training {
    pub use crate::game::{
        Act, Audience, Cause, Command, Event, Game, MAX_SEATS, Move, Phase, Remark, Role, Rules,
        Seat, Side, Sight, Speech, Statement,
    };
    pub use crate::house::listen::label;
    pub use crate::house::reasoner::evidence::Supposition;
    pub use crate::house::reasoner::features::{Aim, Camp, Circumstance, Mark, Step};
    pub use crate::house::reasoner::weights::{Row, Setting, Settings, Table, Weights, dot};
    pub use crate::house::reasoner::{Pick, Reasoner, Record};
    pub use crate::house::{Bot, Occupant, Playout, Policy, Progress, play_game};
}
