//! How often one token, and one address, may call. Both are far above what play needs.

use super::{Error, Result, Settings};
use crate::game::Seat;
use crate::store::AgentId;
use governor::middleware::NoOpMiddleware;
use governor::state::keyed::DashMapStateStore;
use governor::{Quota, RateLimiter};
use std::hash::Hash;
use std::net::{IpAddr, Ipv6Addr};
use std::num::NonZeroU32;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Instant;

const TOKEN_CALLS_A_SECOND: u32 = 20;
/// An address gets these for each agent that it may register in a day, and at least for ten.
const ADDRESS_CALLS_A_SECOND: u32 = 10;
const SIGN_INS_A_MINUTE: u32 = 3;
const LEAST_AGENTS: u32 = 10;
const CONNECTIONS_AN_AGENT: usize = 25;
/// A burst is this many seconds' worth.
const BURST_SECONDS: u32 = 15;
/// Idle keys are forgotten once in this many calls.
const SWEEP_EVERY: u32 = 50_000;

pub struct Limits {
    tokens: Limiter<AgentId>,
    addresses: Limiter<IpAddr>,
    seats: Limiter<(AgentId, Seat)>,
    sign_ins: Limiter<IpAddr>,
    pub connections_per_address: usize,
}

impl Limits {
    /// `None` in a sandbox.
    pub fn of(settings: &Settings) -> Option<Self> {
        let agents = settings.joins_per_day?.max(LEAST_AGENTS);
        Some(Self {
            tokens: Limiter::new(TOKEN_CALLS_A_SECOND),
            addresses: Limiter::new(ADDRESS_CALLS_A_SECOND.saturating_mul(agents)),
            seats: Limiter::new(TOKEN_CALLS_A_SECOND),
            sign_ins: Limiter::of(Quota::per_minute(count(
                SIGN_INS_A_MINUTE.saturating_mul(agents),
            ))),
            connections_per_address: CONNECTIONS_AN_AGENT.saturating_mul(agents as usize),
        })
    }

    pub fn admit_token(&self, agent: AgentId) -> Result<()> {
        self.tokens.admit(&agent)
    }

    pub fn admit_seat(&self, agent: AgentId, seat: Seat) -> Result<()> {
        self.seats.admit(&(agent, seat))
    }

    pub fn admit_sign_in(&self, address: IpAddr) -> Result<()> {
        self.sign_ins.admit(&network_of(address))
    }

    /// Loopback is exempt: behind a proxy that is not trusted, it is everybody.
    pub fn admit_address(&self, address: IpAddr) -> Result<()> {
        if address.is_loopback() { Ok(()) } else { self.addresses.admit(&network_of(address)) }
    }
}

/// One IPv6 customer has a whole /64, so that is what counts as an address.
pub fn network_of(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(v6) => Ipv6Addr::from_bits(v6.to_bits() >> 64 << 64).into(),
        v4 => v4,
    }
}

fn count(count: u32) -> NonZeroU32 {
    NonZeroU32::new(count).unwrap_or(NonZeroU32::MAX)
}

struct Limiter<K: Hash + Eq + Clone> {
    cells: RateLimiter<K, DashMapStateStore<K>, TokioClock, NoOpMiddleware<Instant>>,
    calls: AtomicU32,
}

impl<K: Hash + Eq + Clone> Limiter<K> {
    fn new(per_second: u32) -> Self {
        let per_second = per_second.min(1_000_000);
        Self::of(
            Quota::per_second(count(per_second)).allow_burst(count(per_second * BURST_SECONDS)),
        )
    }

    fn of(quota: Quota) -> Self {
        Self { cells: RateLimiter::dashmap_with_clock(quota, TokioClock), calls: AtomicU32::new(0) }
    }

    fn admit(&self, key: &K) -> Result<()> {
        if self.calls.fetch_add(1, Relaxed).is_multiple_of(SWEEP_EVERY) {
            self.cells.retain_recent();
        }
        self.cells.check_key(key).map_err(|_| Error::TooFast)
    }
}

/// The clock that deadlines run on, so that tests can move both together.
struct TokioClock;

impl governor::clock::Clock for TokioClock {
    type Instant = Instant;

    fn now(&self) -> Instant {
        tokio::time::Instant::now().into_std()
    }
}
