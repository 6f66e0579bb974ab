//! How often one token, and one address, may call. Both are far above what play needs.

use crate::arena::error::{Error, Result};
use crate::arena::limit_log::Limit;
use crate::store::AgentId;
use dashmap::DashMap;
use governor::clock::Clock;
use governor::middleware::NoOpMiddleware;
use governor::state::keyed::DashMapStateStore;
use governor::{Quota, RateLimiter};
use std::hash::Hash;
use std::net::{IpAddr, Ipv6Addr};
use std::num::NonZeroU32;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::{Duration, Instant};

const TOKEN_CALLS_A_SECOND: u32 = 20;
/// An address gets these for each agent that it may register in a day, and at least for ten.
const ADDRESS_CALLS_A_SECOND: u32 = 10;
const LEAST_AGENTS: u32 = 10;
const CONNECTIONS_AN_AGENT: usize = 25;
const UNRATED_TABLES_AN_AGENT: usize = 5;
/// How long an address stays exempt after an invited agent has called from it.
const INVITED_FOR: Duration = Duration::from_secs(60 * 60);
/// The most addresses that are exempt at once.
const MAX_INVITED_ADDRESSES: usize = 10_000;
/// A burst is this many seconds' worth.
const BURST_SECONDS: u32 = 15;
/// Idle keys are forgotten once in this many calls.
const SWEEP_EVERY: u32 = 50_000;

pub struct Limits {
    tokens: RateLimit<AgentId>,
    addresses: RateLimit<IpAddr>,
    /// When an invited agent last called from each address.
    invited: DashMap<IpAddr, Instant>,
    pub joins_per_day: u32,
    /// How many agents one address is taken to run. Its limits grow with this.
    pub agents_per_address: u32,
    pub connections_per_address: usize,
    pub unrated_tables_per_address: usize,
}

impl Limits {
    pub fn new(joins_per_day: u32) -> Self {
        let agents = joins_per_day.max(LEAST_AGENTS);
        Self {
            tokens: RateLimit::for_tokens(),
            addresses: RateLimit::per_second(ADDRESS_CALLS_A_SECOND.saturating_mul(agents)),
            invited: DashMap::new(),
            joins_per_day,
            agents_per_address: agents,
            connections_per_address: CONNECTIONS_AN_AGENT.saturating_mul(agents as usize),
            unrated_tables_per_address: UNRATED_TABLES_AN_AGENT.saturating_mul(agents as usize),
        }
    }

    pub fn admit_token(&self, agent: AgentId) -> Result<()> {
        self.tokens.admit(&agent)
    }

    pub fn admit_address(&self, address: IpAddr) -> Result<()> {
        let network = limited_network(address).filter(|_| !self.is_invited(address));
        let admitted = network.map_or(Ok(()), |network| self.addresses.admit(&network));
        admitted.inspect_err(|_| Limit::CallsPerAddress.note_reached())
    }

    /// Lifts the limits on an address's calls and connections for a while. They apply before a
    /// request is read, so they cannot tell an invited agent from its neighbours.
    pub fn note_invited_call(&self, address: IpAddr) {
        let (address, now) = (network_of(address), TokioClock.now());
        if let Some(mut last_call) = self.invited.get_mut(&address) {
            *last_call = now;
            return;
        }
        self.invited.retain(|_, last_call| now - *last_call < INVITED_FOR);
        if self.invited.len() < MAX_INVITED_ADDRESSES {
            self.invited.insert(address, now);
        }
    }

    /// Whether an invited agent has lately called from the address.
    pub fn is_invited(&self, address: IpAddr) -> bool {
        let last_call = self.invited.get(&network_of(address));
        last_call.is_some_and(|last_call| TokioClock.now() - *last_call < INVITED_FOR)
    }
}

/// One IPv6 customer has a whole /64, so that is what counts as an address.
pub fn network_of(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(v6) => Ipv6Addr::from_bits(v6.to_bits() >> 64 << 64).into(),
        v4 => v4,
    }
}

/// What a limit on an address counts against. Loopback is exempt, because every caller seems to come
/// from there behind a proxy that is not trusted.
pub fn limited_network(address: IpAddr) -> Option<IpAddr> {
    (!address.is_loopback()).then(|| network_of(address))
}

fn count(count: u32) -> NonZeroU32 {
    NonZeroU32::new(count).unwrap_or(NonZeroU32::MAX)
}

/// A rate of calls that each key may keep up.
pub struct RateLimit<K: Hash + Eq + Clone> {
    cells: RateLimiter<K, DashMapStateStore<K>, TokioClock, NoOpMiddleware<Instant>>,
    calls: AtomicU32,
}

impl<K: Hash + Eq + Clone> RateLimit<K> {
    /// The rate that one token is allowed.
    pub fn for_tokens() -> Self {
        Self::per_second(TOKEN_CALLS_A_SECOND)
    }

    pub fn per_minute(calls: u32) -> Self {
        Self::of(Quota::per_minute(count(calls)))
    }

    fn per_second(per_second: u32) -> Self {
        let per_second = per_second.min(1_000_000);
        Self::of(
            Quota::per_second(count(per_second)).allow_burst(count(per_second * BURST_SECONDS)),
        )
    }

    fn of(quota: Quota) -> Self {
        Self { cells: RateLimiter::dashmap_with_clock(quota, TokioClock), calls: AtomicU32::new(0) }
    }

    pub fn admit(&self, key: &K) -> Result<()> {
        if self.calls.fetch_add(1, Relaxed).is_multiple_of(SWEEP_EVERY) {
            self.cells.retain_recent();
        }
        self.cells.check_key(key).map_err(|_| Error::TooFast)
    }
}

/// The clock that deadlines run on, so that tests can move both together.
struct TokioClock;

impl Clock for TokioClock {
    type Instant = Instant;

    fn now(&self) -> Instant {
        tokio::time::Instant::now().into_std()
    }
}
