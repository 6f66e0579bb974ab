//! The `seven` seats that an agent holds, and the leases that keep two of its processes from
//! playing the same one.

use super::poll::Counted;
use super::registry::{TokenHash, hash};
use super::venue::Venue;
use super::{Agent, Arena, Error, Issued, Result, SeatHandle, SignedIn, Wishes, rules_named};
use crate::game::SEVEN;
use crate::store::{self, Millis, NewGrant};
use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use tokio::time::Instant;

const LEASE_TIME: Duration = Duration::from_secs(30);
/// An agent may open test tables until it holds this many seats.
const MAX_SEATS_HELD: usize = 28;
const MAX_OPEN_WAITS: usize = 2;

pub(super) struct Lease {
    execution: TokenHash,
    until: Instant,
}

/// Why an agent gets no lease on a seat.
pub enum Denial {
    NotAssigned,
    /// The game has ended, or autopilot has the seat.
    Closed,
    /// Another execution has the lease.
    Busy,
    NotHeld,
    Failed(Error),
}

impl From<Error> for Denial {
    fn from(error: Error) -> Self {
        if matches!(error, Error::UnknownGame(_)) { Self::NotAssigned } else { Self::Failed(error) }
    }
}

impl Lease {
    fn fresh(execution: TokenHash) -> Self {
        Self { execution, until: Instant::now() + LEASE_TIME }
    }
}

impl SeatHandle {
    pub fn position(&self) -> usize {
        self.seat.index()
    }

    /// Gives `execution` a fresh lease if `check` accepts whoever has a live one.
    fn lease(
        &self,
        execution: TokenHash,
        check: impl FnOnce(Option<TokenHash>) -> std::result::Result<(), Denial>,
    ) -> std::result::Result<(), Denial> {
        let mut lease = self.table.chair(self.seat).lease.lock();
        let live = lease.as_ref().filter(|lease| Instant::now() < lease.until);
        check(live.map(|lease| lease.execution))?;
        *lease = Some(Box::new(Lease::fresh(execution)));
        Ok(())
    }
}

impl Arena {
    /// The agent's seats in live games of `seven`. Asking keeps it present in the queue for one,
    /// and queues it again if it wants that.
    pub async fn assignments(&self, agent: &Arc<Agent>) -> Vec<SeatHandle> {
        if agent.is_idle() && agent.auto_requeue() && *agent.rules() == SEVEN {
            // If the queue is full, the next poll tries again.
            let _ = self.enqueue(agent, Wishes::default()).await;
        }
        self.queue.see_slow_poller(agent, &SEVEN);
        let mut seats = agent.seats();
        seats.retain(|seat| seat.table.plays_seven() && !seat.is_on_autopilot());
        seats
    }

    /// The agent's seat at this position, while it can be played.
    pub async fn assigned_seat(
        &self,
        agent: &Agent,
        game_id: &str,
        position: usize,
    ) -> std::result::Result<SeatHandle, Denial> {
        let table = self.table(game_id).await?;
        let own = table.seats().nth(position).filter(|(seated, _)| *seated == agent.id);
        let (_, seat) = own.filter(|_| table.plays_seven()).ok_or(Denial::NotAssigned)?;
        let is_closed = table.ended_at().is_some() || seat.is_on_autopilot();
        if is_closed { Err(Denial::Closed) } else { Ok(seat) }
    }

    /// Takes the seat's lease for `execution`, and issues a seat token. Older ones stay valid.
    pub async fn grant(
        &self,
        to: &SignedIn,
        seat: &SeatHandle,
        execution: &str,
    ) -> std::result::Result<Issued, Denial> {
        let execution = hash(execution);
        seat.lease(execution, |holder| {
            holder.is_none_or(|holder| holder == execution).then_some(()).ok_or(Denial::Busy)
        })?;
        let grant = NewGrant { game: seat.table.key(), seat: seat.position() as u8, execution };
        Ok(self.issue_seat_token(to, grant).await?)
    }

    /// Returns when the renewed lease ends.
    pub fn renew_lease(
        &self,
        seat: &SeatHandle,
        execution: &str,
    ) -> std::result::Result<Millis, Denial> {
        let execution = hash(execution);
        seat.lease(execution, |holder| {
            (holder == Some(execution)).then_some(()).ok_or(Denial::NotHeld)
        })?;
        Ok(self.clock.now() + LEASE_TIME.as_millis() as Millis)
    }

    /// Gives each seat's last grant a fresh lease, so that a restart costs its process nothing.
    pub(super) async fn resume_leases(&self) -> store::Result<()> {
        for (game_id, position, execution) in self.store.live_grants().await? {
            if let (Ok(table), Ok(execution)) = (self.table(&game_id).await, execution.try_into())
                && let Some((_, seat)) = table.seats().nth(position.into())
            {
                let _ = seat.lease(execution, |_| Ok(()));
            }
        }
        Ok(())
    }

    /// Parks until `has_news` or for `time`. False, at once, if the seat has too many waits open.
    pub async fn watch(
        &self,
        seat: &SeatHandle,
        time: Duration,
        has_news: impl Fn() -> bool,
    ) -> bool {
        let open_waits = &seat.table.chair(seat.seat).open_waits;
        let _open = Counted::among(open_waits);
        if open_waits.load(Relaxed) > MAX_OPEN_WAITS {
            return false;
        }
        let news = async {
            loop {
                let changed = seat.table.changed();
                if has_news() {
                    return;
                }
                changed.await;
            }
        };
        self.park(Instant::now() + time, news).await;
        true
    }

    /// Starts a private table at which the agent has `count` seats, and returns the game's id.
    pub async fn open_test_table(
        self: &Arc<Self>,
        agent: Arc<Agent>,
        rules: Option<&str>,
        count: u8,
        clock: f64,
        address: IpAddr,
    ) -> Result<String> {
        if *rules_named(rules)? != SEVEN || !(1..=SEVEN.seats()).contains(&count.into()) {
            return Err(Error::BadTerms(format!(
                "own_seats is 1 to {}, and needs \"rules\": \"seven\".",
                SEVEN.seats()
            )));
        }
        let arena = self.clone();
        self.see_through(async move {
            // Held throughout, so that two requests cannot both pass the checks.
            let _switch = agent.switch.lock().await;
            if agent.is_on_autopilot() {
                return Err(Error::OnAutopilot);
            }
            agent.check_not_competing()?;
            if agent.seats().len() + usize::from(count) > MAX_SEATS_HELD {
                return Err(Error::BadTerms(format!(
                    "An agent may hold {MAX_SEATS_HELD} seats. Finish a game, then ask again."
                )));
            }
            let code = arena.open_private_table(Some(SEVEN.name), count, clock, address).await?;
            let venue = Venue::Private(arena.private_table(&code).await?);
            let id = arena.start_game(&venue, &vec![agent.clone(); count.into()]).await?;
            arena.queue.leave(&agent);
            Ok(id)
        })
        .await
    }
}
