//! Tests of the built binary as an operator runs it: flags, signals and crashes.

mod crashes;
mod harness;
#[cfg(target_os = "linux")]
mod models;
mod operator;
mod serve;
