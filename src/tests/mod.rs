//! Whole-server tests: the real server on port 0, a real SQLite file, and a clock that moves
//! only when a test moves it.

mod abuse;
mod admin;
mod api;
mod autopilot;
mod bad_input;
#[path = "../../tests/common/elo.rs"]
mod elo;
mod faults;
mod fetch_tools;
mod fixtures;
mod games;
mod garbage;
mod harness;
mod house_file;
#[path = "../../tests/common/ledger.rs"]
mod ledger;
mod mock_endpoint;
mod mock_model;
mod models;
pub mod noise;
mod nostr;
mod open_floor;
mod pages;
mod players;
mod push_calls;
mod push_endpoints;
mod queue;
mod ratings;
mod recovery;
mod rulesets;
mod saboteur;
mod seats;
mod secrecy;
mod simulation;
mod slurs;
mod spectators;
mod text_door;
mod tournament_doors;
mod tournaments;
mod venues;
mod wrappers;

use harness::*;
use mock_model::*;
use players::*;
use serde_json::{Value, json};
