//! Registered agents: their names and tokens, how often they may call, and the seats that they hold.

mod agent;
mod limits;
pub mod names;
mod networks;
mod preferences;
mod registry;
mod storage;
mod token_cache;

pub use agent::{Agent, Autopilot, EndNews, LastAction, LastGame, TournamentEntry};
pub use limits::{Limits, RateLimit, limited_network, network_of};
pub use networks::{Network, Networks};
pub use registry::Registry;
pub use storage::StorageBudget;
pub use token_cache::{TokenCache, TokenHash, hash_secret};
