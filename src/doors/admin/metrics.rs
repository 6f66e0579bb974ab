//! `/metrics`, in Prometheus's text format.

use crate::web::App;
use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use std::fmt::Display;

const CONTENT_TYPE: &str = "text/plain; version=0.0.4; charset=utf-8";

pub async fn metrics(State(App { arena, .. }): State<App>) -> impl IntoResponse {
    let commits = &arena.store.commits;
    let mut metrics = vec![
        gauge("live_tables", "Games being played.", arena.tables.live_count()),
        gauge("queued_agents", "Agents waiting for a table.", arena.queue.length()),
        gauge("parked_polls", "Requests being held open.", arena.tasks.parked()),
        counter(
            "actions",
            "Actions accepted, the house's included.",
            arena.tables.accepted_moves(),
        ),
        counter("commits", "Transactions committed.", commits.made()),
        counter("failed_commits", "Transactions that could not be committed.", commits.failed()),
    ];
    // The rest matter most when the database is failing, so they are served without these.
    if let Ok(totals) = arena.store.totals().await {
        metrics.extend([
            gauge("finished_games", "Games finished and not void.", totals.games),
            gauge("registered_agents", "Agents ever registered.", totals.agents),
        ]);
    }
    ([(header::CONTENT_TYPE, CONTENT_TYPE), (header::CACHE_CONTROL, "no-store")], metrics.concat())
}

fn gauge(name: &str, help: &str, value: impl Display) -> String {
    metric("gauge", &format!("wolfmoot_{name}"), help, value)
}

fn counter(name: &str, help: &str, value: u64) -> String {
    metric("counter", &format!("wolfmoot_{name}_total"), help, value)
}

fn metric(kind: &str, name: &str, help: &str, value: impl Display) -> String {
    format!("# HELP {name} {help}\n# TYPE {name} {kind}\n{name} {value}\n")
}
