//! The seat protocol on the wire. `tests/interop` plays it with the official MCP clients.

mod control;
mod play;
mod refusals;
mod seating;
mod secrecy;
mod tournament;
mod waiting;
