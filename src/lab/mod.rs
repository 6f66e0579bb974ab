//! Measuring players, in arenas of their own. `eval` and `matches` decide what is played and what it
//! shows, and `runner` plays it.

mod bill;
mod bot;
mod copies;
pub mod eval;
mod home;
pub mod matches;
mod player;
mod process_group;
mod runner;
mod stderr;

pub use bill::Price;
pub use player::{Player, PlayerKind};
