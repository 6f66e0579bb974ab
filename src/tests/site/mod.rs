//! What people see: pages, feeds, live streams and the puzzle.

mod comparing;
mod lobby;
mod nostr;
mod pages;
mod puzzle;
mod spectators;
