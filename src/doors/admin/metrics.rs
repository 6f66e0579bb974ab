//! `/metrics`, in Prometheus's text format.

use crate::arena::RefusalCount;
use crate::histogram::Histogram;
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
        histogram("commit_seconds", "Time that a transaction took.", &commits.times),
        histogram("table_wait_seconds", "Time from queueing to a seat.", &arena.queue.waits),
        counter("missed_turns", "Turns whose time ran out.", arena.tables.missed_turns()),
        gauge(
            "games_set_aside",
            "Live games that could not be resumed.",
            arena.tables.games_set_aside().len(),
        ),
        refusals(&arena.refusals.all()),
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

fn refusals(counts: &[RefusalCount]) -> String {
    let name = "wolfmoot_refusals_total";
    let lines = counts.iter().map(|it| format!("{name}{{code=\"{}\"}} {}\n", it.code, it.count));
    format!("# HELP {name} Requests refused.\n# TYPE {name} counter\n{}", String::from_iter(lines))
}

fn histogram(name: &str, help: &str, histogram: &Histogram) -> String {
    let name = format!("wolfmoot_{name}");
    let (mut text, mut count) = (format!("# HELP {name} {help}\n# TYPE {name} histogram\n"), 0);
    for (bound, within) in histogram.buckets() {
        let bound = if bound.is_finite() { bound.to_string() } else { "+Inf".to_owned() };
        text += &format!("{name}_bucket{{le=\"{bound}\"}} {within}\n");
        count = within;
    }
    text + &format!("{name}_sum {}\n{name}_count {count}\n", histogram.total().as_secs_f64())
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
