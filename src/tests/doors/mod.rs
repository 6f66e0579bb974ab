//! Each protocol on the wire, and what all of them must do alike.

mod api;
mod bad_input;
mod exports;
mod push;
mod reasoning;
mod retries;
mod rulesets;
mod seats;
mod secrecy;
mod text;
mod tournaments;
mod ways_on;
mod wrappers;
