//! Helpers for the tests of the binary.

// The whole-server tests use the same checks. The package has no library through which the two
// test crates could share them, so this one compiles the same files.
#[path = "../../../src/tests/support/checks/mod.rs"]
pub mod checks;
mod command;
mod server;
pub mod standings;
pub mod table;

pub use command::*;
pub use server::*;
