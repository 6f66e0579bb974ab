//! Asks each relay, before a game depends on it, whether it will serve the game's events.

use crate::nostr::wire::{DM, NOTICE};
use crate::text;
use futures_util::future::join_all;
use nostr_sdk::pool::RelayNotification;
use nostr_sdk::{ClientMessage, Filter, PublicKey, Relay, RelayMessage, SubscriptionId};
use std::time::Duration;
use tokio::time::{Instant, timeout_at};

const PROBE_TIME: Duration = Duration::from_secs(5);
const REASON_LIMIT: usize = 200;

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
    let (id, by) = (SubscriptionId::generate(), Instant::now() + PROBE_TIME);
    let mut messages = relay.notifications();
    relay.send_msg(ClientMessage::req(id.clone(), filter)).ok()?;
    let mut reason = None;
    while let Ok(Ok(news)) = timeout_at(by, messages.recv()).await {
        let RelayNotification::Message { message } = news else { continue };
        match message {
            RelayMessage::EndOfStoredEvents(ended) if *ended == id => break,
            RelayMessage::Closed { subscription_id, message } if *subscription_id == id => {
                reason = Some(text::one_line(&message, REASON_LIMIT).text);
                break;
            }
            _ => {}
        }
    }
    let _ = relay.send_msg(ClientMessage::close(id));
    reason.filter(|reason| !reason.starts_with("rate-limited"))
}
