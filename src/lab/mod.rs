//! Measuring players, in arenas of their own. `eval` and `matches` share the arena in `sandbox`
//! and run users' programs through `bot`.

mod bot;
pub mod eval;
mod home;
pub mod matches;
mod process_group;
mod sandbox;
mod stderr;
