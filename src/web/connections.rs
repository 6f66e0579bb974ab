//! Accepts connections and serves HTTP/1.1 on them, within limits, until told to stop.

use super::App;
use super::admission::{Admission, Pass};
use super::caller::Peer;
use axum::Router;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use std::pin::pin;
use std::time::Duration;
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

/// The time to send a request's head. It also closes a connection that is idle for this long.
const HEAD_TIME: Duration = Duration::from_secs(75);
/// Room for the longest URL and ordinary headers.
const MAX_HEAD: usize = 96 * 1024;
/// How long open requests get to finish once the server is stopping.
const GRACE: Duration = Duration::from_secs(2);
const ACCEPT_RETRY: Duration = Duration::from_millis(100);

pub async fn serve(listener: TcpListener, app: App, router: Router, stop: CancellationToken) {
    let admission =
        Admission::new(app.arena.limits.as_ref().map(|limits| limits.connections_per_address));
    let connections = TaskTracker::new();
    while let Some(accepted) = stop.run_until_cancelled(listener.accept()).await {
        match accepted {
            Ok((stream, peer)) => {
                let peer = peer.ip().to_canonical();
                if let Some(pass) = admission.admit(peer, app.origin.trusts(peer)) {
                    connections.spawn(converse(
                        stream,
                        Peer(peer),
                        pass,
                        router.clone(),
                        stop.child_token(),
                    ));
                }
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

async fn converse(
    stream: TcpStream,
    peer: Peer,
    _pass: Pass,
    router: Router,
    stop: CancellationToken,
) {
    let _ = stream.set_nodelay(true);
    let router = TowerToHyperService::new(router);
    let service = service_fn(move |mut request: hyper::Request<_>| {
        request.extensions_mut().insert(peer);
        router.call(request)
    });
    let mut connection = pin!(
        http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(HEAD_TIME)
            .max_buf_size(MAX_HEAD)
            .serve_connection(TokioIo::new(stream), service)
    );
    tokio::select! {
        biased;
        _ = connection.as_mut() => {}
        () = stop.cancelled() => {
            connection.as_mut().graceful_shutdown();
            let _ = connection.await;
        }
    }
}
