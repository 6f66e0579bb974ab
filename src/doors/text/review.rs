//! `/review/{id}/{name}`: a short review of one player's game, for that player to learn from.

use super::Page;
use super::notice::Notice;
use crate::arena::{self, TableView};
use crate::game::{Line, Side};
use crate::house::{Estimate, JudgedMove, Review, Why};
use crate::store::SeatResult;
use crate::text;
use crate::web::{App, Caller};
use askama::Template;
use axum::extract::Path;
use std::time::Duration;

/// How long a request waits for the review. Fetch tools give up soon after.
const PATIENCE: Duration = Duration::from_secs(20);
/// How many best moves are shown, and how many worst.
const MOVES_SHOWN: usize = 2;
/// A longer line is cut to this many characters.
const QUOTE_LENGTH: usize = 160;

#[derive(Template)]
#[template(path = "text/review.txt")]
struct ReviewPage<'a> {
    base: &'a str,
    id: &'a str,
    player: &'a SeatResult,
    rollouts: u32,
    /// Each heading, and its entries.
    sections: [(&'static str, Vec<String>); 3],
}

pub async fn review(app: App, caller: Caller, Path((id, name)): Path<(String, String)>) -> Page {
    page(&app, &caller, &id, &name).await.unwrap_or_else(super::refusal)
}

async fn page(app: &App, caller: &Caller, id: &str, name: &str) -> arena::Result<Page> {
    let table = app.arena.tables.find(id).await?;
    let Some(review) = app.arena.reviews.wait_for(&table, caller.address, PATIENCE).await? else {
        let (base, name) = (
            &caller.base,
            percent_encoding::utf8_percent_encode(name, percent_encoding::NON_ALPHANUMERIC),
        );
        // A tool that caches by URL needs a new one each time.
        let link = format!("{base}/review/{}/{name}?at={}", table.id(), app.arena.clock.now());
        return Ok(Notice::new("review").say("It is still being made. Fetch:").link(link).page());
    };
    Ok(table.look(|table_view| render(&review, table_view, &caller.base, name)))
}

fn render(review: &Review, table_view: &TableView<'_>, base: &str, name: &str) -> Page {
    let seats = table_view.outcome().into_iter().flat_map(|outcome| &outcome.seats).enumerate();
    let mut guests = seats.filter(|(_, seat)| !seat.agent.is_house);
    let names = text::listed(guests.clone().map(|(_, seat)| seat.name.as_str()));
    let Some((seat, player)) = guests.find(|(_, seat)| seat.name.eq_ignore_ascii_case(name)) else {
        let guests = if names.is_empty() { "nobody" } else { &names };
        return super::refusal(format!(
            "Only guests' moves are reviewed, which here means {guests}."
        ));
    };
    let lines = &table_view.view.lines;
    let sign = if player.role.side() == Side::Village { 1.0 } else { -1.0 };
    let turning_points = review.turning_points.iter().filter_map(|swing| {
        let change = Estimate { mean: sign * swing.change.mean, ..swing.change };
        entry(change, &Vec::from_iter(swing.cause(lines).into_iter().map(|it| &lines[it])))
    });
    let judged = |played: &JudgedMove| {
        Some(entry(played.worth, &[lines.get(played.line)?])? + &explanation(&played.why))
    };
    let lists = review.best_and_worst(seat, MOVES_SHOWN);
    let [best, worst] = lists.map(|moves| moves.into_iter().filter_map(judged).collect());
    let sections = [
        ("Turning points", turning_points.collect()),
        ("Your best moves", best),
        ("Your worst moves", worst),
    ];
    Page::render(&ReviewPage {
        base,
        id: table_view.id(),
        player,
        rollouts: review.rollouts,
        sections,
    })
}

/// Writes a change in points, and the lines that caused it.
fn entry(change: Estimate, lines: &[&Line<'_>]) -> Option<String> {
    let (day, quotes) = (lines.first()?.day, Vec::from_iter(lines.iter().copied().map(quote)));
    let doubt = if change.is_clear() { "" } else { ", which could be chance" };
    let (points, margin) = (100.0 * change.mean, 100.0 * change.margin);
    Some(format!("{points:+.0} (give or take {margin:.0}{doubt}), day {day}: {}", quotes.join(" ")))
}

/// Writes an indented line for each thing that is known of why.
fn explanation(why: &Why) -> String {
    let heard =
        why.heard.as_ref().map(|it| if it.is_empty() { "nothing".into() } else { it.join("; ") });
    let parts = [("Heard", &heard), ("A built-in bot's move", &why.instead), ("So", &why.changed)];
    parts
        .iter()
        .filter_map(|(label, part)| Some(format!("\n  {label}: {}.", part.as_ref()?)))
        .collect()
}

fn quote(line: &Line<'_>) -> String {
    let mut quote = line.quoted().to_string();
    if let Some((end, _)) = quote.char_indices().nth(QUOTE_LENGTH) {
        quote.replace_range(end.., if line.players_words().is_some() { "…\"" } else { "…" });
    }
    quote
}
