//! Talks to relays. No other part of `nostr` opens a connection to one.

mod gather;
mod link;
mod local;
mod probe;
mod request;

pub use gather::{NOTICES_SEARCHED, games_in, games_on, gather, notice_filter};
pub use link::Link;
pub use local::local_relay;
