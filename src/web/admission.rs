//! How many connections may be open, in all and from one address.

use crate::arena::{Limit, network_of};
use dashmap::DashMap;
use std::net::IpAddr;
use std::sync::Arc;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

const MAX_CONNECTIONS: u64 = 50_000;
/// Files kept free for the database and for calls to models.
const SPARE_FILES: u64 = 200;

pub struct Admission {
    room: Arc<Semaphore>,
    per_address: Option<usize>,
    open: DashMap<IpAddr, usize>,
}

/// Counts one connection against the limits until it is dropped.
pub struct ConnectionPermit {
    admission: Arc<Admission>,
    counted: Option<IpAddr>,
    _slot: OwnedSemaphorePermit,
}

impl Admission {
    /// Raises the process's limit on open files as far as it needs and may.
    pub fn new(per_address: Option<usize>) -> Arc<Self> {
        let wanted = MAX_CONNECTIONS + SPARE_FILES;
        let files = rlimit::increase_nofile_limit(wanted).unwrap_or(wanted).min(wanted);
        let room = files.saturating_sub(SPARE_FILES).max(files / 2);
        if room < 10_000 {
            tracing::warn!("the limit on open files leaves room for only {room} connections");
        }
        Arc::new(Self {
            room: Arc::new(Semaphore::new(room as usize)),
            per_address,
            open: DashMap::new(),
        })
    }

    /// Admits a connection, or returns `None` if it must be closed. The limit for one address does not
    /// apply to one that `is_shared` by many clients, as a proxy's or an invited class's is.
    pub fn admit(self: &Arc<Self>, peer: IpAddr, is_shared: bool) -> Option<ConnectionPermit> {
        let room = self.room.clone().try_acquire_owned().ok()?;
        let mut counted = None;
        if let Some(limit) = self.per_address.filter(|_| !is_shared && !peer.is_loopback()) {
            let mut open = self.open.entry(network_of(peer)).or_default();
            if *open >= limit {
                Limit::ConnectionsPerAddress.note_reached();
                return None;
            }
            *open += 1;
            counted = Some(*open.key());
        }
        Some(ConnectionPermit { admission: self.clone(), counted, _slot: room })
    }
}

impl Drop for ConnectionPermit {
    fn drop(&mut self) {
        if let Some(address) = self.counted {
            self.admission.open.remove_if_mut(&address, |_, open| {
                *open -= 1;
                *open == 0
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_has_only_so_many_connections_at_once() {
        let admission = Admission::new(Some(2));
        let admit = |address: &str, is_proxy| admission.admit(address.parse().unwrap(), is_proxy);
        let held = [admit("2001:db8::1", false).unwrap(), admit("2001:db8::2", false).unwrap()];
        assert!(admit("2001:db8::3", false).is_none());
        assert!(admit("2001:db8::3", true).is_some() && admit("203.0.113.7", false).is_some());
        drop(held);
        assert!(admit("2001:db8::3", false).is_some() && admission.open.is_empty());
    }
}
