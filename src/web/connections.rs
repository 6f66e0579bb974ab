//! Accepts connections, within limits, until told to stop.

use super::App;
use super::admission::Admission;
use super::caller::Peer;
use super::conversation::{Conversation, Handler};
use std::time::Duration;
use tokio::net::TcpListener;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

/// How long open requests get to finish once the server is stopping.
const GRACE: Duration = Duration::from_secs(2);
const ACCEPT_RETRY: Duration = Duration::from_millis(100);

pub async fn serve(listener: TcpListener, app: App, handler: Handler, stop: CancellationToken) {
    let admission =
        Admission::new(app.arena.limits.as_ref().map(|limits| limits.connections_per_address));
    let connections = TaskTracker::new();
    while let Some(accepted) = stop.run_until_cancelled(listener.accept()).await {
        match accepted {
            Ok((stream, peer)) => {
                let peer = peer.ip().to_canonical();
                let Some(pass) = admission.admit(peer, app.origin.trusts(peer)) else { continue };
                let conversation = Conversation {
                    stream,
                    peer: Peer(peer),
                    handler: handler.clone(),
                    stop: stop.child_token(),
                };
                connections.spawn(async move {
                    conversation.run().await;
                    drop(pass);
                });
            }
            Err(error) => {
                tracing::warn!(%error, "could not accept a connection");
                sleep(ACCEPT_RETRY).await;
            }
        }
    }
    drop(listener);
    connections.close();
    let _ = timeout(GRACE, connections.wait()).await;
}
