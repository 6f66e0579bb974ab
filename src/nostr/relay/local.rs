//! A relay of our own, for the demo and for tests.

use nostr_relay_builder::builder::RateLimit;
use nostr_relay_builder::{LocalRelay, RelayBuilder};
use std::net::Ipv4Addr;

/// A relay on loopback that keeps its events in memory, and stops when it is dropped.
pub async fn local_relay(builder: RelayBuilder) -> Result<LocalRelay, String> {
    // The default of 60 events a minute is too slow for a table of bots.
    let limit = RateLimit { notes_per_minute: 100_000, ..RateLimit::default() };
    let relay = LocalRelay::new(builder.addr(Ipv4Addr::LOCALHOST.into()).rate_limit(limit));
    relay.run().await.map_err(|error| format!("cannot start a relay on loopback: {error}"))?;
    Ok(relay)
}
