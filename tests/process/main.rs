//! Tests of the built binary as an operator runs it: flags, signals and crashes.

mod class;
mod crashes;
mod eval;
#[cfg(target_os = "linux")]
mod full_disk;
#[cfg(target_os = "linux")]
mod models;
#[cfg(unix)]
mod nostr;
mod operator;
mod serve;
mod support;
mod tournament;
mod verify;
