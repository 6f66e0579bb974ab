//! Tests of the built binary as an operator runs it: flags, signals and crashes.

mod crashes;
#[path = "../shared/elo.rs"]
mod elo;
mod eval;
mod harness;
#[path = "../shared/ledger.rs"]
mod ledger;
#[cfg(target_os = "linux")]
mod models;
mod operator;
mod serve;
mod tally;
mod tournament;
mod verify;
