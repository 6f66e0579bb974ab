//! Accepts connections, within limits, and serves HTTP/1.1 on them until told to stop.

use super::Gate;
use super::admission::{Admission, NoRoom};
use crate::arena::Limit;
use axum::body::Body;
use axum::extract::Request;
use futures_util::FutureExt;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use std::convert::Infallible;
use std::net::IpAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;
use tokio::net::{TcpListener, TcpStream};
use tokio::time::{sleep, timeout};
use tokio_io_timeout::TimeoutWriter;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

const MAX_CONNECTIONS: u64 = 50_000;
/// Files kept free for the database and for calls to models.
const SPARE_FILES: u64 = 200;
/// The time to send a request's head. It also closes a connection that is idle for this long.
const HEAD_TIME: Duration = Duration::from_secs(75);
/// How long a reply may wait for its client to take any of it.
const STALL_TIME: Duration = Duration::from_secs(60);
/// The most bytes in a request's head: enough for the longest URL and ordinary headers.
const MAX_HEAD: usize = 96 * 1024;
/// How long open requests get to finish once the server is stopping.
const GRACE: Duration = Duration::from_secs(2);
const ACCEPT_RETRY: Duration = Duration::from_millis(100);

/// Serves until `stop` is cancelled, then gives open requests a short time to finish. With
/// `only_peer`, every connection counts as coming from that address.
pub async fn serve(
    listener: TcpListener,
    gate: Arc<Gate>,
    only_peer: Option<IpAddr>,
    stop: CancellationToken,
) {
    let app = &gate.app;
    let limits = app.arena.limits.as_ref();
    let (admission, room, connections) = (Admission::default(), make_room(), TaskTracker::new());
    while let Some(accepted) = stop.run_until_cancelled(listener.accept()).await {
        match accepted {
            Ok((stream, peer)) => {
                let peer = peer.ip().to_canonical();
                // Many clients share the address of a proxy, or of an invited class.
                let own = limits.filter(|it| !app.origin.trusts(peer) && !it.is_invited(peer));
                let permit = admission.admit(peer, room, own.map(|it| it.connections_per_address));
                if matches!(permit, Err(NoRoom::ForAddress)) {
                    Limit::ConnectionsPerAddress.note_reached();
                }
                let Ok(permit) = permit else {
                    app.arena.refusals.count("too_many_connections");
                    continue;
                };
                let (gate, stop) = (gate.clone(), stop.child_token());
                connections.spawn(async move {
                    serve_connection(stream, only_peer.unwrap_or(peer), gate, stop).await;
                    drop(permit);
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

/// Raises the process's limit on open files as far as it needs and may, and returns how many
/// connections that allows.
fn make_room() -> usize {
    let wanted = MAX_CONNECTIONS + SPARE_FILES;
    let files = rlimit::increase_nofile_limit(wanted).unwrap_or(wanted).min(wanted);
    let room = files.saturating_sub(SPARE_FILES).max(files / 2);
    if room < 10_000 {
        tracing::warn!("the limit on open files leaves room for only {room} connections");
    }
    room as usize
}

/// Serves one connection to its end. Once `stop` is cancelled, it ends after the current request.
async fn serve_connection(
    stream: TcpStream,
    peer: IpAddr,
    gate: Arc<Gate>,
    stop: CancellationToken,
) {
    let _ = stream.set_nodelay(true);
    let mut stream = TimeoutWriter::new(stream);
    stream.set_timeout(Some(STALL_TIME));
    let service = service_fn(move |request: Request<Incoming>| {
        gate.clone().answer(peer, request.map(Body::new)).map(Ok::<_, Infallible>)
    });
    let mut connection = pin!(
        http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(HEAD_TIME)
            .max_header_size(MAX_HEAD)
            .max_buf_size(MAX_HEAD)
            .serve_connection(TokioIo::new(Box::pin(stream)), service)
    );
    if stop.run_until_cancelled(connection.as_mut()).await.is_none() {
        connection.as_mut().graceful_shutdown();
        let _ = connection.await;
    }
}
