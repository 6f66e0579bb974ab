//! `/metrics`, in Prometheus's text format.

use crate::arena::{ModelCounts, RefusalCount};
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
    metrics.push(model_metrics(&arena.house.model_counts()));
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

/// The counters of each model, labelled with its bot's name. Such a name needs no escaping.
fn model_metrics(models: &[(&str, ModelCounts)]) -> String {
    let (mut calls, mut tokens, mut failures) = (Vec::new(), Vec::new(), Vec::new());
    for (bot, counts) in models {
        calls.push((format!("bot=\"{bot}\""), counts.calls));
        for (kind, count) in [("input", counts.input_tokens), ("output", counts.output_tokens)] {
            tokens.push((format!("bot=\"{bot}\",kind=\"{kind}\""), count));
        }
        for (cause, &count) in &counts.failures {
            failures.push((format!("bot=\"{bot}\",cause=\"{cause}\""), count));
        }
    }
    [
        counter_by_labels("model_calls", "Calls made to a model.", &calls),
        counter_by_labels("model_tokens", "Tokens that a model's endpoint reported.", &tokens),
        counter_by_labels("model_failures", "Moves that the reasoner made for a model.", &failures),
    ]
    .concat()
}

/// A counter with one value for each set of labels. It is left out while it has none.
fn counter_by_labels(name: &str, help: &str, values: &[(String, u64)]) -> String {
    let name = format!("wolfmoot_{name}_total");
    let head = values.first().map(|_| format!("# HELP {name} {help}\n# TYPE {name} counter\n"));
    let lines = values.iter().map(|(labels, value)| format!("{name}{{{labels}}} {value}\n"));
    head.into_iter().chain(lines).collect()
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
