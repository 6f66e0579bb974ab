//! How many event streams may be open, in all and from one address.

use crate::arena::network_of;
use parking_lot::Mutex;
use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;

const MAX_STREAMS: usize = 5000;
/// Enough for a classroom behind one address. A viewer who is refused polls instead.
const MAX_STREAMS_PER_ADDRESS: usize = 50;

/// Clones share one count.
#[derive(Clone, Default)]
pub struct StreamLimits(Arc<Mutex<OpenStreams>>);

#[derive(Default)]
struct OpenStreams {
    total: usize,
    by_network: HashMap<IpAddr, usize>,
}

/// Counts one stream against the limits until it is dropped.
pub struct StreamPermit {
    limits: StreamLimits,
    network: Option<IpAddr>,
}

impl StreamLimits {
    /// Admits a stream, or returns `None` if there is no room for it. Without an `address`, only
    /// the total applies.
    pub fn admit(&self, address: Option<IpAddr>) -> Option<StreamPermit> {
        let (mut open, network) = (self.0.lock(), address.map(network_of));
        let held = network.and_then(|network| open.by_network.get(&network).copied()).unwrap_or(0);
        if open.total >= MAX_STREAMS || held >= MAX_STREAMS_PER_ADDRESS {
            return None;
        }
        open.total += 1;
        open.by_network.extend(network.map(|network| (network, held + 1)));
        Some(StreamPermit { limits: self.clone(), network })
    }
}

impl Drop for StreamPermit {
    fn drop(&mut self) {
        let mut open = self.limits.0.lock();
        open.total -= 1;
        if let Some(network) = self.network
            && let Some(held @ 2..) = open.by_network.remove(&network)
        {
            open.by_network.insert(network, held - 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_closed_stream_gives_its_place_back() {
        let (limits, address) = (StreamLimits::default(), "203.0.113.7".parse().ok());
        let mut held = Vec::from_iter(std::iter::from_fn(|| limits.admit(address)));
        assert_eq!(held.len(), MAX_STREAMS_PER_ADDRESS);
        held.pop();
        held.extend(std::iter::from_fn(|| limits.admit(address)));
        assert_eq!(held.len(), MAX_STREAMS_PER_ADDRESS);
        held.extend(std::iter::from_fn(|| limits.admit(None)));
        assert_eq!(held.len(), MAX_STREAMS);
        drop(held);
        let open = limits.0.lock();
        assert!(open.total == 0 && open.by_network.is_empty());
    }
}
