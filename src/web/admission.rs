//! Counts what is open, such as connections or event streams, in all and by address.

use crate::arena::network_of;
use parking_lot::Mutex;
use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;

/// Clones share one count.
#[derive(Clone, Default)]
pub struct Admission(Arc<Mutex<Open>>);

#[derive(Default)]
struct Open {
    total: usize,
    by_network: HashMap<IpAddr, usize>,
}

/// Counts as one until it is dropped.
pub struct Permit(Admission, IpAddr);

/// The limit that has been reached.
#[derive(Debug, PartialEq)]
pub enum NoRoom {
    InAll,
    ForAddress,
}

impl Admission {
    /// Admits one more. Loopback has no limit of its own, because every client seems to come from
    /// there behind a proxy that does not name them.
    pub fn admit(
        &self,
        address: IpAddr,
        in_all: usize,
        per_address: Option<usize>,
    ) -> Result<Permit, NoRoom> {
        let (mut open, network) = (self.0.lock(), network_of(address));
        let held = open.by_network.get(&network).copied().unwrap_or(0);
        if open.total >= in_all {
            return Err(NoRoom::InAll);
        } else if per_address.is_some_and(|limit| held >= limit) && !address.is_loopback() {
            return Err(NoRoom::ForAddress);
        }
        open.total += 1;
        open.by_network.insert(network, held + 1);
        Ok(Permit(self.clone(), network))
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let Self(Admission(open), network) = self;
        let mut open = open.lock();
        open.total -= 1;
        if let Some(held @ 2..) = open.by_network.remove(network) {
            open.by_network.insert(*network, held - 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_so_many_are_open_at_once_and_each_gives_its_place_back() {
        let admission = Admission::default();
        let admit = |address: &str, limit| admission.admit(address.parse().unwrap(), 7, limit);
        let mut held = Vec::from(["2001:db8::1", "2001:db8::2"].map(|it| admit(it, Some(2))));
        assert_eq!(admit("2001:db8::3", Some(2)).err(), Some(NoRoom::ForAddress));
        held.extend([admit("2001:db8::3", None), admit("203.0.113.7", Some(2))]);
        held.extend(["127.0.0.1"; 3].map(|it| admit(it, Some(2))));
        assert!(held.iter().all(Result::is_ok));
        assert_eq!(admit("127.0.0.1", None).err(), Some(NoRoom::InAll));
        drop(held);
        let open = admission.0.lock();
        assert!(open.total == 0 && open.by_network.is_empty());
    }
}
