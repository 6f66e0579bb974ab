//! What an operator relies on: admin routes, limits, moderation and upgrades.

mod admin;
mod blocked_words;
mod limits;
mod old_databases;
