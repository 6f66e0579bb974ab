//! Tells the operator, the first time that each limit is reached, how to raise it.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// A limit that the operator can raise.
#[derive(Clone, Copy)]
pub enum Limit {
    JoinsPerDay,
    SeatsPerAddress,
    CallsPerAddress,
    ConnectionsPerAddress,
    TablesPerAddress,
    DailyStorage,
    Tables,
}

impl Limit {
    /// Logs how to raise the limit, unless this process has done so already.
    pub fn note_reached(self) {
        static LOGGED: AtomicU32 = AtomicU32::new(0);
        let bit = 1 << self as u32;
        if LOGGED.fetch_or(bit, Relaxed) & bit != 0 {
            return;
        }
        let (what, flag) = match self {
            Self::JoinsPerDay => ("an address has registered its agents for the day", JOINS),
            Self::SeatsPerAddress => {
                ("agents from one address are being kept apart", "--seats-per-address")
            }
            Self::CallsPerAddress => ("an address is calling too often", JOINS),
            Self::ConnectionsPerAddress => ("an address has all its connections open", JOINS),
            Self::TablesPerAddress => ("an address has all its unrated tables", JOINS),
            Self::DailyStorage => {
                ("an address has used its storage for the day", "--daily-storage")
            }
            Self::Tables => {
                return tracing::warn!("no more tables may start; --max-tables raises the limit");
            }
        };
        tracing::warn!(
            "{what}; {flag} raises the limit, and `wolfmoot admin invite` lifts it for a group"
        );
    }
}

/// Several limits grow with the number of agents that an address may register.
const JOINS: &str = "--joins-per-day";
