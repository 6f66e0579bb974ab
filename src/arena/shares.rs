//! Shares out the time that the server spends on one kind of work, such as serving pages.
//!
//! Pieces of work cost very different amounts, so they are limited by the time that they take. Each
//! address has one done at a time. One that has used more than its allowance is not refused: it goes
//! on in a slow lane, which all such addresses share.

use dashmap::DashMap;
use std::hash::Hash;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{Mutex, Semaphore};
use tokio::time::{Instant, sleep_until};

/// An address is allowed one part in this many of the time that passes.
const ALLOWANCE_DIVISOR: u32 = 50;
/// How much time an address may use ahead of its allowance.
const BURST: Duration = Duration::from_secs(1);
/// The slow lane works for one part in this many of the time that passes.
const SLOW_LANE_DIVISOR: u32 = 5;
/// Timers are coarse, so the slow lane saves up its rests until they are this long.
const SHORTEST_REST: Duration = Duration::from_millis(5);
/// At this many addresses, those that owe nothing are forgotten.
const ADDRESSES_KEPT: usize = 10_000;

pub struct TimeShares<Address> {
    limits_addresses: bool,
    /// For each address, when its allowance will have paid for the time that it has used.
    paid_up_at: DashMap<Address, Arc<Mutex<Instant>>>,
    fast_lane: Semaphore,
    /// When the slow lane will have rested enough.
    slow_lane: Mutex<Instant>,
}

/// Adds the time until it is dropped to a debt, so that a client pays even if it hangs up.
struct Meter<'a> {
    paid_up_at: &'a mut Instant,
    divisor: u32,
    started: Instant,
}

impl<'a> Meter<'a> {
    fn start(paid_up_at: &'a mut Instant, divisor: u32) -> Self {
        Self { paid_up_at, divisor, started: Instant::now() }
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        let used = self.started.elapsed().min(BURST);
        *self.paid_up_at = self.started.max(*self.paid_up_at) + used * self.divisor;
    }
}

impl<Address: Hash + Eq> TimeShares<Address> {
    /// `at_once` is how much work is done at a time for addresses within their allowance.
    pub fn new(at_once: usize, limits_addresses: bool) -> Self {
        Self {
            limits_addresses,
            paid_up_at: DashMap::new(),
            fast_lane: Semaphore::new(at_once),
            slow_lane: Mutex::new(Instant::now()),
        }
    }

    /// Runs `work` for `address` when its turn comes. With none, no allowance is used up.
    pub async fn take_turn<T>(&self, address: Option<Address>, work: impl Future<Output = T>) -> T {
        let Some(address) = address.filter(|_| self.limits_addresses) else {
            let _turn = self.fast_lane.acquire().await;
            return work.await;
        };
        let account = self.account(address);
        let mut paid_up_at = account.lock().await;
        let most_owed = Instant::now() + BURST * ALLOWANCE_DIVISOR;
        if *paid_up_at <= most_owed {
            let _turn = self.fast_lane.acquire().await;
            let _address = Meter::start(&mut paid_up_at, ALLOWANCE_DIVISOR);
            return work.await;
        }
        // The debt is capped, so that an address which stops is soon in the fast lane again.
        *paid_up_at = (*paid_up_at).min(most_owed + BURST * ALLOWANCE_DIVISOR);
        let mut rested_at = self.slow_lane.lock().await;
        if *rested_at > Instant::now() + SHORTEST_REST {
            sleep_until(*rested_at).await;
        }
        let _lane = Meter::start(&mut rested_at, SLOW_LANE_DIVISOR);
        let _address = Meter::start(&mut paid_up_at, ALLOWANCE_DIVISOR);
        work.await
    }

    fn account(&self, address: Address) -> Arc<Mutex<Instant>> {
        let now = Instant::now();
        let account = self.paid_up_at.entry(address);
        let is_new = matches!(account, dashmap::Entry::Vacant(_));
        let account = account.or_insert_with(|| Arc::new(Mutex::new(now))).clone();
        if is_new && self.paid_up_at.len().is_multiple_of(ADDRESSES_KEPT) {
            self.paid_up_at.retain(|_, account| {
                Arc::strong_count(account) > 1 || account.try_lock().is_ok_and(|at| *at > now)
            });
        }
        account
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use futures_util::future::join_all;
    use tokio::time::sleep;

    const PAGE_TIME: Duration = Duration::from_millis(100);

    /// Returns how long a page took, on the paused clock.
    async fn page(browsing: &TimeShares<u8>, host: u8) -> Duration {
        let started = Instant::now();
        browsing.take_turn(Some(host), async { sleep(PAGE_TIME).await }).await;
        started.elapsed()
    }

    #[tokio::test(start_paused = true)]
    async fn many_requests_of_one_address_delay_no_other() {
        let browsing = TimeShares::new(3, true);
        let flood = join_all((0..200).map(|_| page(&browsing, 1)));
        let (_, visitor) = tokio::join!(flood, page(&browsing, 2));
        assert_eq!(visitor, PAGE_TIME);
    }

    #[tokio::test(start_paused = true)]
    async fn addresses_over_their_allowance_share_a_fifth_of_the_time_until_they_stop() {
        let browsing = TimeShares::new(3, true);
        let flood = |pages| {
            let hosts = (1..=10).flat_map(move |host| std::iter::repeat_n(host, pages));
            join_all(hosts.map(|host| page(&browsing, host)))
        };
        flood(20).await;
        let (slowed, visitor) = tokio::join!(flood(2), page(&browsing, 99));
        assert_eq!(visitor, PAGE_TIME);
        assert!(slowed.into_iter().max().unwrap() >= PAGE_TIME * 19 * SLOW_LANE_DIVISOR);

        sleep(2 * BURST * ALLOWANCE_DIVISOR).await;
        assert_eq!(page(&browsing, 1).await + page(&browsing, 1).await, 2 * PAGE_TIME);
    }
}
