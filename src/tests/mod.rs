//! Whole-server tests: the real server on port 0, a real SQLite file, and a clock that moves
//! only when a test moves it. They are inside the crate so that they can pause its clock and see
//! when a request is parked.
//!
//! The folders go by subject. A test file takes its helpers from `support`, never from another
//! test file.

mod arena;
mod doors;
mod faults;
mod house;
mod matches;
mod operator;
mod site;
mod support;
