//! What an operator relies on: admin routes, limits, moderation and upgrades.

mod admin;
mod blocked_words;
mod fair_ratings;
mod invites;
mod limits;
mod old_databases;
mod overview;
mod shares;
