//! Live tables as server-sent events.
//!
//! One relay for each watched table renders a change once for all its viewers, and the players
//! never wait for it.

use super::live_update::{TableStatus, public_lines};
use super::page::{PageRequest, Result};
use crate::arena::{Arena, Error, Hearing, Table, TableView};
use crate::web::Admission;
use axum::Extension;
use axum::body::{Body, Bytes};
use axum::extract::Path;
use axum::http::{HeaderMap, header};
use axum::response::IntoResponse;
use dashmap::DashMap;
use futures_util::stream;
use std::convert::Infallible;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

/// How long a relay waits after a change. The next player is served first, and a burst of moves
/// goes out as one event.
const LAG: Duration = Duration::from_millis(100);
/// How often an idle stream gets an empty event. Proxies close one that is silent for a minute, and
/// the page's script takes a long silence for a lost connection.
const HEARTBEAT: Duration = Duration::from_secs(20);
const MAX_STREAMS: usize = 5000;
/// Enough for a classroom behind one address. A viewer who is refused polls instead.
const MAX_STREAMS_PER_ADDRESS: usize = 50;

#[derive(Default)]
pub struct Broadcasts {
    relays: DashMap<String, watch::Sender<Snapshot>>,
    streams: Admission,
}

/// A table's public state.
#[derive(Default)]
struct Snapshot {
    /// Rendered as HTML.
    lines: Vec<String>,
    status: TableStatus,
    /// The latest change as an event, and how many lines a viewer had before it.
    latest: (usize, Bytes),
}

impl Snapshot {
    /// Returns whether anything public has changed. A secret move must not cause an event.
    fn update(&mut self, table_view: &TableView<'_>) -> bool {
        let had = self.lines.len();
        self.lines.extend(public_lines(table_view, had));
        let status = TableStatus::of(table_view);
        let is_news = status.due != self.status.due || self.lines.len() > had;
        self.status = status;
        if is_news {
            self.latest = (had, self.event_since(had));
        }
        is_news
    }

    fn has_ended(&self) -> bool {
        self.status.ending.is_some()
    }

    fn event_since(&self, since: usize) -> Bytes {
        let update = self.status.update_with(self.lines.get(since..).unwrap_or_default());
        let end = if self.has_ended() { "event: end\ndata: {}\n\n" } else { "" };
        format!("id: {}\ndata: {update}\n\n{end}", self.lines.len()).into()
    }
}

impl Broadcasts {
    async fn subscribe(
        self: &Arc<Self>,
        arena: &Arena,
        table: Arc<Table>,
        viewer: IpAddr,
    ) -> watch::Receiver<Snapshot> {
        let subscribed = arena.hearing.watch(&table, None, |table_view| {
            let relay = self.relays.entry(table.id().to_owned()).or_insert_with(|| {
                let mut snapshot = Snapshot::default();
                snapshot.update(table_view);
                let snapshots = watch::Sender::new(snapshot);
                arena.tasks.spawn(self.clone().relay(
                    arena.hearing.clone(),
                    table.clone(),
                    viewer,
                    snapshots.clone(),
                ));
                snapshots
            });
            relay.subscribe()
        });
        subscribed.await
    }

    /// Runs until the last viewer has left. The `first` one pays for hearing the speeches.
    async fn relay(
        self: Arc<Self>,
        hearing: Arc<Hearing>,
        table: Arc<Table>,
        first: IpAddr,
        snapshots: watch::Sender<Snapshot>,
    ) {
        while self.relays.remove_if(table.id(), |_, snapshots| snapshots.is_closed()).is_none() {
            let changed = table.changed();
            let update =
                |table_view: &TableView<'_>| snapshots.send_if_modified(|it| it.update(table_view));
            hearing.watch(&table, Some(first), update).await;
            tokio::select! {
                () = changed => sleep(LAG).await,
                () = snapshots.closed() => {}
            }
        }
    }
}

struct Subscriber {
    snapshots: watch::Receiver<Snapshot>,
    lines_sent: usize,
    is_new: bool,
}

impl Subscriber {
    /// The next event, and whether it is the last.
    async fn next(&mut self) -> (Bytes, bool) {
        let is_new = std::mem::take(&mut self.is_new);
        if !is_new && timeout(HEARTBEAT, self.snapshots.changed()).await.is_err() {
            return (Bytes::from_static(b"event: alive\ndata: {}\n\n"), false);
        }
        let snapshot = self.snapshots.borrow_and_update();
        let since = std::mem::replace(&mut self.lines_sent, snapshot.lines.len());
        let event = if since == snapshot.latest.0 && !is_new {
            snapshot.latest.1.clone()
        } else {
            snapshot.event_since(since)
        };
        (event, snapshot.has_ended())
    }
}

pub async fn events(
    Extension(broadcasts): Extension<Arc<Broadcasts>>,
    Path(id): Path<String>,
    headers: HeaderMap,
    request: PageRequest,
) -> Result {
    let resumed = headers.get("last-event-id").and_then(|id| id.to_str().ok()?.parse().ok());
    let lines_sent = resumed.or(request.param("since")?).unwrap_or(0);
    let per_address = request.arena.limits.is_some().then_some(MAX_STREAMS_PER_ADDRESS);
    let place = broadcasts.streams.admit(request.caller.address, MAX_STREAMS, per_address);
    let place = place.map_err(|_| Error::Full)?;
    let table = request.arena.tables.find(&id).await?;
    let snapshots = broadcasts.subscribe(&request.arena, table, request.caller.address).await;
    let viewer = Subscriber { snapshots, lines_sent, is_new: true };
    let start = (viewer, request.arena.tasks.stop_token(), place);
    let events = stream::unfold(Some(start), |watching| async {
        let (mut viewer, stopping, place) = watching?;
        let (event, is_last) = stopping.run_until_cancelled(viewer.next()).await?;
        Some((Ok::<_, Infallible>(event), (!is_last).then_some((viewer, stopping, place))))
    });
    let headers =
        [(header::CONTENT_TYPE, "text/event-stream"), (header::CACHE_CONTROL, "no-store")];
    // nginx would otherwise hold the events back in its buffer.
    Ok((headers, [("x-accel-buffering", "no")], Body::from_stream(events)).into_response())
}
