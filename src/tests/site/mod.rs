//! What people see: pages, feeds, live streams and the puzzle.

mod comparing;
mod nostr;
mod pages;
mod spectators;
