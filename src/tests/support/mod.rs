//! Helpers for the whole-server tests. A glob import of this module brings the common ones, and
//! the public modules serve one subject each.

mod admin;
mod assertions;
pub mod checks;
mod client;
mod clock;
mod database;
pub mod mock_endpoint;
mod mock_model;
mod players;
pub mod seats;
mod server;
mod table;
mod text_pages;
mod tournament;

pub use admin::*;
pub use assertions::*;
pub use client::*;
pub use clock::*;
pub use database::*;
pub use mock_model::*;
pub use players::*;
pub use serde_json::{Value, json};
pub use server::*;
pub use table::*;
pub use text_pages::*;
pub use tournament::*;
