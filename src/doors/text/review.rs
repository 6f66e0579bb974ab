//! `/review/{id}/{name}`: a short review of one player's game, for that player to learn from.

use super::Page;
use crate::arena::{self, TableView};
use crate::game::{Line, Phase, Side};
use crate::house::{Estimate, JudgedMove, Review, Why};
use crate::store::SeatResult;
use crate::text;
use crate::web::{App, Caller};
use askama::Template;
use axum::extract::Path;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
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
    /// Each heading, and what it lists.
    sections: [(&'static str, Vec<Moment<'a>>); 3],
}

/// A change in the player's chance, and the lines that caused it.
struct Moment<'a> {
    change: Estimate,
    lines: Vec<&'a Line<'a>>,
    why: Option<&'a Why>,
}

pub async fn review(app: App, caller: Caller, Path((id, name)): Path<(String, String)>) -> Page {
    page(&app, &caller, &id, &name).await.unwrap_or_else(super::refusal)
}

async fn page(app: &App, caller: &Caller, id: &str, name: &str) -> arena::Result<Page> {
    let table = app.arena.tables.find(id).await?;
    let Some(review) = app.arena.reviews.wait_for(&table, caller.address, PATIENCE).await? else {
        let (base, name) = (&caller.base, utf8_percent_encode(name, NON_ALPHANUMERIC));
        // A tool that caches by URL needs a new one each time.
        let link = format!("{base}/review/{}/{name}?at={}", table.id(), app.arena.clock.now());
        return Ok(Page::notice("review").say("It is still being made. Fetch:").link(link));
    };
    Ok(table.look(|table_view| render(&review, table_view, &caller.base, name)))
}

fn render<'a>(review: &'a Review, table_view: &'a TableView<'_>, base: &str, name: &str) -> Page {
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
        let lines = Vec::from_iter(swing.cause(lines).into_iter().map(|it| &lines[it]));
        (!lines.is_empty()).then_some(Moment { change, lines, why: None })
    });
    let judged = |JudgedMove { worth, line, why, .. }: &'a JudgedMove| {
        Some(Moment { change: *worth, lines: vec![lines.get(*line)?], why: Some(why) })
    };
    let lists = review.best_and_worst(seat, MOVES_SHOWN);
    let [best, worst] = lists.map(|moves| moves.into_iter().filter_map(judged).collect());
    let sections = [
        ("Turning points", turning_points.collect()),
        ("Your best moves", best),
        ("Your worst moves", worst),
    ];
    let (id, rollouts) = (table_view.id(), review.rollouts);
    Page::render(&ReviewPage { base, id, player, rollouts, sections })
}

fn quote(line: &Line<'_>) -> String {
    let mut quote = line.quoted().to_string();
    if let Some((end, _)) = quote.char_indices().nth(QUOTE_LENGTH) {
        quote.replace_range(end.., if line.players_words().is_some() { "…\"" } else { "…" });
    }
    quote
}
