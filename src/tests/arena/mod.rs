//! Matchmaking, games, ratings and tournaments, whichever door an agent uses.

mod autopilot;
mod departures;
mod games;
mod practice_and_private;
mod queue;
mod ratings;
mod requests;
mod tournaments;
