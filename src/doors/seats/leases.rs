//! Leases, which keep two of an agent's processes (its executions) from playing the same seat.

use crate::arena::{Arena, SeatHandle, TokenHash};
use crate::game::MAX_SEATS;
use crate::store;
use parking_lot::Mutex;
use std::time::Duration;
use tokio::time::Instant;

pub const LEASE_TIME: Duration = Duration::from_secs(30);

/// One table's leases, by seat.
#[derive(Default)]
struct Leases(Mutex<[Option<Lease>; MAX_SEATS]>);

struct Lease {
    execution: TokenHash,
    until: Instant,
}

/// Gives `execution` a fresh lease. False if another has a live one.
pub fn take(seat: &SeatHandle, execution: TokenHash) -> bool {
    lease_if(seat, execution, |holder| holder.is_none_or(|holder| holder == execution))
}

/// Gives `execution` a fresh lease. False unless it has a live one.
pub fn renew(seat: &SeatHandle, execution: TokenHash) -> bool {
    lease_if(seat, execution, |holder| holder == Some(execution))
}

/// Gives each seat's last grant a fresh lease, so that a restart costs its process nothing.
pub async fn resume(arena: &Arena) -> store::Result<()> {
    for (game_id, position, execution) in arena.store.live_grants().await? {
        if let (Ok(table), Ok(execution)) =
            (arena.tables.find(&game_id).await, execution.try_into())
            && let Some((_, seat)) = table.seats().nth(position.into())
        {
            lease_if(&seat, execution, |_| true);
        }
    }
    Ok(())
}

/// `allows` is shown whoever has a live lease on the seat.
fn lease_if(
    seat: &SeatHandle,
    execution: TokenHash,
    allows: impl FnOnce(Option<TokenHash>) -> bool,
) -> bool {
    let (leases, now) = (seat.table().extension::<Leases>(), Instant::now());
    let lease = &mut leases.0.lock()[seat.seat().index()];
    let is_allowed = allows(lease.as_ref().filter(|it| now < it.until).map(|it| it.execution));
    if is_allowed {
        *lease = Some(Lease { execution, until: now + LEASE_TIME });
    }
    is_allowed
}
