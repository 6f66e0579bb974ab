//! Tournaments as they run. `crate::tournament` has their rules.

mod director;
mod organiser;

pub use director::Director;
pub use organiser::{Plan, Tournaments};
