//! `/metrics`, in the OpenMetrics text format that Prometheus reads.

use crate::arena::Arena;
use crate::store::Damaged;
use crate::web::App;
use axum::http::header;
use axum::response::IntoResponse;
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::registry::Registry;

const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub async fn metrics(App { arena, .. }: App) -> impl IntoResponse {
    let (mut registry, commits) = (Registry::with_prefix("wolfmoot"), &arena.store.commits);
    let set_aside = arena.store.set_aside.all();
    let games_set_aside = set_aside.keys().filter(|it| matches!(it, Damaged::Game(_))).count();
    let mut gauges = vec![
        ("live_tables", "Games being played", arena.tables.live_count()),
        ("queued_agents", "Agents waiting for a table", arena.queue.length()),
        ("parked_polls", "Requests being held open", arena.tasks.parked()),
        ("games_set_aside", "Live games that could not be resumed", games_set_aside),
        ("set_aside", "Games, tournaments and other things that are damaged", set_aside.len()),
    ];
    // The rest matter most when the database is failing, so they are served without these.
    if let Ok(totals) = arena.store.totals().await {
        gauges.push(("finished_games", "Games finished and not void", totals.games as usize));
        gauges.push(("registered_agents", "Agents ever registered", totals.agents as usize));
    }
    for (name, help, value) in gauges {
        registry.register(name, help, ConstGauge::new(value as i64));
    }
    for (name, help, counter) in [
        ("actions", "Actions accepted, the house's included", &arena.tables.accepted_moves),
        ("commits", "Transactions committed", &commits.made),
        ("failed_commits", "Transactions that could not be committed", &commits.failed),
        ("missed_turns", "Turns whose time ran out", &arena.tables.missed_turns),
    ] {
        registry.register(name, help, counter.clone());
    }
    registry.register("commit_seconds", "Time that a transaction took", commits.times.clone());
    registry.register(
        "table_wait_seconds",
        "Time from queueing to a seat",
        arena.queue.waits.clone(),
    );
    register_labelled(&mut registry, &arena);
    let mut text = String::new();
    encode(&mut text, &registry).expect("writing to a string cannot fail");
    ([(header::CONTENT_TYPE, CONTENT_TYPE), (header::CACHE_CONTROL, "no-store")], text)
}

/// Adds the counters that have labels. No label's value is a client's text, so none needs escaping.
fn register_labelled(registry: &mut Registry, arena: &Arena) {
    let mut counter = |name, help| {
        let family = Family::<Vec<(&str, String)>, Counter>::default();
        registry.register(name, help, family.clone());
        move |labels: &[(&'static str, &str)], count| {
            let labels = labels.iter().map(|&(name, value)| (name, value.to_owned())).collect();
            family.get_or_create(&labels).inc_by(count);
        }
    };
    let refusals = counter("refusals", "Requests refused");
    arena.refusals.all().iter().for_each(|it| refusals(&[("code", &it.code)], it.count));
    let calls = counter("model_calls", "Calls made to a model");
    let tokens = counter("model_tokens", "Tokens that a model's endpoint reported");
    let failures = counter("model_failures", "Moves that the reasoner made for a model");
    for (bot, counts) in arena.house.models.iter().map(|it| (&*it.bot.name, it.usage())) {
        calls(&[("bot", bot)], counts.calls);
        tokens(&[("bot", bot), ("kind", "input")], counts.input_tokens);
        tokens(&[("bot", bot), ("kind", "output")], counts.output_tokens);
        for (cause, count) in counts.failures {
            failures(&[("bot", bot), ("cause", cause)], count);
        }
    }
}
