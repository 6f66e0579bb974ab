//! Checks of a server's results that use none of its code.
//!
//! `tests/process` compiles this folder too, so nothing in it may name `crate`.

pub mod elo;
pub mod ledger;
