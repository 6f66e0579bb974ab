//! One request to one relay for the events that it has stored.

use crate::text;
use nostr_sdk::pool::RelayNotification;
use nostr_sdk::{ClientMessage, Event, Filter, Relay, RelayMessage, SubscriptionId};
use tokio::time::{Instant, timeout_at};

/// What a relay says in refusal is cut to this.
pub const REASON_LIMIT: usize = 200;

/// Asks for stored events, and hands each to `take` until that says that it has enough. It fails if
/// the relay does not finish `by` then, and gives the relay's reason if that refused.
pub async fn request(
    relay: &Relay,
    filter: Filter,
    by: Instant,
    mut take: impl FnMut(&Event) -> bool,
) -> Result<(), Option<String>> {
    let (id, mut messages) = (SubscriptionId::generate(), relay.notifications());
    let _ = relay.send_msg(ClientMessage::req(id.clone(), filter));
    let outcome = loop {
        match timeout_at(by, messages.recv()).await {
            Ok(Ok(RelayNotification::Message { message })) => match message {
                RelayMessage::Event { subscription_id, event }
                    if *subscription_id == id && take(&event) =>
                {
                    break Ok(());
                }
                RelayMessage::EndOfStoredEvents(ended) if *ended == id => break Ok(()),
                RelayMessage::Closed { subscription_id, message } if *subscription_id == id => {
                    break Err(Some(text::one_line(&message, REASON_LIMIT).text));
                }
                _ => {}
            },
            Ok(Ok(_)) if relay.is_connected() => {}
            _ => break Err(None),
        }
        if Instant::now() >= by {
            break Err(None);
        }
    };
    let _ = relay.send_msg(ClientMessage::close(id));
    outcome
}
