//! Live tables as server-sent events.
//!
//! One relay for each watched table renders a change once for all its viewers, and the players
//! never wait for it.

use super::page::{PageRequest, Result, render};
use super::table::{time_left, transcript};
use crate::arena::{Arena, Error, Table};
use crate::web::App;
use axum::Extension;
use axum::body::{Body, Bytes};
use axum::extract::{Path, State};
use axum::http::{HeaderMap, header};
use axum::response::IntoResponse;
use dashmap::DashMap;
use futures_util::stream;
use serde::Deserialize;
use serde_json::json;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{Semaphore, watch};
use tokio::time::{Instant, sleep, timeout};

const MAX_STREAMS: usize = 5000;
/// How long a relay waits after a change. The next player is served first, and a burst of moves
/// goes out as one event.
const LAG: Duration = Duration::from_millis(100);
/// How often an idle stream gets a comment, since proxies close one that is silent for a minute.
const HEARTBEAT: Duration = Duration::from_secs(20);

pub struct Broadcasts {
    relays: DashMap<String, watch::Sender<Snapshot>>,
    room: Arc<Semaphore>,
}

impl Default for Broadcasts {
    fn default() -> Self {
        Self { relays: DashMap::new(), room: Arc::new(Semaphore::new(MAX_STREAMS)) }
    }
}

/// A table's public state.
#[derive(Default)]
struct Snapshot {
    /// Rendered as HTML.
    lines: Vec<String>,
    due: Vec<String>,
    deadline: Option<Instant>,
    has_ended: bool,
    /// The latest change as an event, and how many lines a viewer had before it.
    latest: (usize, Bytes),
}

impl Snapshot {
    /// Returns whether anything public has changed. A secret move must not cause an event.
    fn update(&mut self, table: &Table) -> bool {
        let had = self.lines.len();
        let is_news = table.look(|table_view| {
            let view = &table_view.view;
            let public: Vec<_> =
                view.lines.iter().filter(|line| !line.is_private()).copied().collect();
            self.lines.extend(transcript(&public, &[]).iter().skip(had).map(render));
            let due: Vec<_> = view.pending.iter().map(|seat| view.name(seat).to_owned()).collect();
            self.deadline = time_left(table_view).map(|left| Instant::now() + left);
            self.has_ended = table_view.outcome().is_some();
            std::mem::replace(&mut self.due, due) != self.due || self.lines.len() > had
        });
        if is_news {
            self.latest = (had, self.event_since(had));
        }
        is_news
    }

    fn event_since(&self, since: usize) -> Bytes {
        let update = json!({
            "lines": self.lines.get(since..).unwrap_or_default().concat(),
            "due": self.due,
            "deadline_in_ms": self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()).as_millis()),
        });
        let end = if self.has_ended { "event: end\ndata: {}\n\n" } else { "" };
        format!("id: {}\ndata: {update}\n\n{end}", self.lines.len()).into()
    }
}

impl Broadcasts {
    fn subscribe(self: &Arc<Self>, arena: &Arena, table: Arc<Table>) -> watch::Receiver<Snapshot> {
        let relay = self.relays.entry(table.id().to_owned()).or_insert_with(|| {
            let mut snapshot = Snapshot::default();
            snapshot.update(&table);
            let snapshots = watch::Sender::new(snapshot);
            arena.tasks.spawn(self.clone().relay(table, snapshots.clone()));
            snapshots
        });
        relay.subscribe()
    }

    /// Runs until the last viewer has left.
    async fn relay(self: Arc<Self>, table: Arc<Table>, snapshots: watch::Sender<Snapshot>) {
        while self.relays.remove_if(table.id(), |_, snapshots| snapshots.is_closed()).is_none() {
            let changed = table.changed();
            snapshots.send_if_modified(|snapshot| snapshot.update(&table));
            tokio::select! {
                () = changed => sleep(LAG).await,
                () = snapshots.closed() => {}
            }
        }
    }
}

#[derive(Deserialize)]
struct Cursor {
    /// How many lines the viewer has.
    #[serde(default)]
    since: usize,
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
            return (Bytes::from_static(b":\n\n"), false);
        }
        let snapshot = self.snapshots.borrow_and_update();
        let since = std::mem::replace(&mut self.lines_sent, snapshot.lines.len());
        let event = if since == snapshot.latest.0 && !is_new {
            snapshot.latest.1.clone()
        } else {
            snapshot.event_since(since)
        };
        (event, snapshot.has_ended)
    }
}

pub async fn events(
    State(app): State<App>,
    Extension(broadcasts): Extension<Arc<Broadcasts>>,
    Path(id): Path<String>,
    headers: HeaderMap,
    request: PageRequest,
) -> Result {
    let resumed = headers.get("last-event-id").and_then(|id| id.to_str().ok()?.parse().ok());
    let lines_sent = resumed.unwrap_or(request.query::<Cursor>()?.since);
    let place = broadcasts.room.clone().try_acquire_owned().map_err(|_| Error::Full)?;
    let snapshots = broadcasts.subscribe(&app.arena, app.arena.tables.find(&id).await?);
    let start =
        (Subscriber { snapshots, lines_sent, is_new: true }, app.arena.tasks.stop_token(), place);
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
