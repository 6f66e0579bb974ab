//! Asks each relay, before a game depends on it, whether it will serve the game's events.

use super::request::request;
use crate::nostr::wire::{DM, NOTICE};
use futures_util::future::join_all;
use nostr_sdk::{Filter, PublicKey, Relay};
use std::time::Duration;
use tokio::time::Instant;

const PROBE_TIME: Duration = Duration::from_secs(5);

/// Fails if every one of `relays` refuses to serve notices, or secret messages to `reader`. One that
/// refuses among others that do not is only logged.
pub async fn check_relays(relays: &[&Relay], reader: PublicKey) -> Result<(), String> {
    let probes = relays.iter().map(async |relay| {
        for (kind, filter) in [(DM, Filter::new().pubkey(reader)), (NOTICE, Filter::new())] {
            if let Some(why) = refusal(relay, filter.kind(kind).limit(1)).await {
                return Some(format!("{} will not serve kind {kind}: '{why}'", relay.url()));
            }
        }
        None
    });
    let refusals = Vec::from_iter(join_all(probes).await.into_iter().flatten());
    if refusals.is_empty() || refusals.len() < relays.len() {
        refusals.iter().for_each(|refusal| tracing::warn!("{refusal}"));
        return Ok(());
    }
    Err(format!(
        "{}; name a relay that serves kinds 4 and 4410 to 4413 without authentication, or nobody \
         can read a role",
        refusals.join("; ")
    ))
}

/// The relay's reason for closing a request. Silence and a rate limit may pass, so they are none.
async fn refusal(relay: &Relay, filter: Filter) -> Option<String> {
    let reason = request(relay, filter, Instant::now() + PROBE_TIME, |_| false).await.err()?;
    reason.filter(|reason| !reason.starts_with("rate-limited"))
}
