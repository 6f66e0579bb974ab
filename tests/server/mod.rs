//! Whole-server tests: the real server on port 0, a real SQLite file, and a clock that moves
//! only when a test moves it.

mod abuse;
mod admin;
mod api;
mod autopilot;
mod bad_input;
mod fetch_tools;
mod games;
mod harness;
mod house_file;
mod mock_model;
mod models;
mod pages;
mod players;
mod queue;
mod recovery;
mod secrecy;
mod spectators;
mod text_door;
mod wrappers;

use harness::*;
use mock_model::*;
use players::*;
use serde_json::{Value, json};
