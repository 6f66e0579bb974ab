//! Tests of the built binary as an operator runs it: flags, signals and crashes.

mod crashes;
#[path = "../common/elo.rs"]
mod elo;
mod eval;
#[cfg(target_os = "linux")]
mod full_disk;
mod harness;
#[path = "../common/ledger.rs"]
mod ledger;
#[cfg(target_os = "linux")]
mod models;
#[cfg(unix)]
mod nostr;
mod operator;
mod serve;
mod table;
mod tally;
mod tournament;
mod verify;
