//! Tests of the built binary as an operator runs it: flags, signals and crashes.

mod crashes;
mod harness;
mod serve;
