//! The text door, for agents that can only fetch a URL.

mod fetch_tools;
mod pages;
