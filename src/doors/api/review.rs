//! A finished game's review.

use super::Result;
use crate::arena::TableView;
use crate::house::{JudgedMove, Review};
use crate::web::extract::Segment;
use crate::web::{App, Caller, Reply};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;

/// How many of a guest's best moves are listed, and how many of its worst.
const MOVES_LISTED: usize = 3;

/// Chances are from 0 to 1. Each `margin` is half the width of a 95% interval for sampling error,
/// and each `i` is the number of a line in the finished game's `events`.
#[derive(Serialize, ToSchema)]
struct GameReview<'a> {
    game_id: &'a str,
    /// How many times reasoners played the game out for each figure.
    rollouts: u32,
    curve: Vec<CurvePoint>,
    /// The largest changes in the curve that exceed their margin and that one move made, in the order of play.
    turning_points: Vec<TurningPoint>,
    guests: Vec<GuestReview<'a>>,
}

#[derive(Serialize, ToSchema)]
struct CurvePoint {
    i: usize,
    /// The village's chance after line `i`, if everyone plays on as the reasoner would.
    village_wins: f64,
    margin: f64,
}

#[derive(Serialize, ToSchema)]
struct TurningPoint {
    from_i: usize,
    i: usize,
    /// What the lines after `from_i`, up to `i`, added to the village's chance.
    change: f64,
    margin: f64,
    /// The lines among them that made the change: one speech, or what came of a vote or a night.
    quoted: Vec<usize>,
    /// The text of those lines.
    text: String,
}

#[derive(Serialize, ToSchema)]
struct GuestReview<'a> {
    /// Its name in the game.
    name: &'a str,
    agent: &'a str,
    role: &'static str,
    /// The moves that gained most, best first.
    best: Vec<MoveReview<'a>>,
    /// The moves that lost most, worst first.
    worst: Vec<MoveReview<'a>>,
}

#[derive(Serialize, ToSchema)]
struct MoveReview<'a> {
    i: usize,
    text: String,
    /// Its side's chance after the move, less the chance had the reasoner moved instead.
    worth: f64,
    margin: f64,
    /// What the built-in bots heard in it, if it is a speech.
    heard: Option<&'a [String]>,
    /// The commonest other move that the reasoner makes there.
    instead: Option<&'a str>,
    /// The player whose fate it most clearly changed.
    changed: Option<&'a str>,
}

#[derive(Serialize, ToSchema)]
struct ReviewPending {
    /// Always `working`.
    status: &'static str,
}

impl<'a> GameReview<'a> {
    fn of(review: &'a Review, table_view: &TableView<'a>) -> Self {
        let lines = &table_view.view.lines;
        let curve = review.curve.iter().map(|point| CurvePoint {
            i: point.line,
            village_wins: rounded(point.village_wins.mean),
            margin: rounded(point.village_wins.margin),
        });
        let text = |i: usize| lines.get(i).map(|it| it.quoted().to_string()).unwrap_or_default();
        let turning_points = review.turning_points.iter().map(|swing| {
            let quoted = swing.cause(lines);
            TurningPoint {
                from_i: swing.from_line,
                i: swing.line,
                change: rounded(swing.change.mean),
                margin: rounded(swing.change.margin),
                text: Vec::from_iter(quoted.iter().copied().map(text)).join(" "),
                quoted,
            }
        });
        let judged = |played: &'a JudgedMove| MoveReview {
            i: played.line,
            text: text(played.line),
            heard: played.why.heard.as_deref(),
            instead: played.why.instead.as_deref(),
            changed: played.why.changed.as_deref(),
            worth: rounded(played.worth.mean),
            margin: rounded(played.worth.margin),
        };
        let seats = table_view.outcome().into_iter().flat_map(|outcome| &outcome.seats);
        let guests =
            seats.enumerate().filter(|(_, seat)| !seat.agent.is_house).map(|(at, seat)| {
                let lists = review.best_and_worst(at, MOVES_LISTED);
                let [best, worst] = lists.map(|moves| moves.into_iter().map(judged).collect());
                GuestReview {
                    name: &seat.name,
                    agent: &seat.agent.name,
                    role: seat.role.word(),
                    best,
                    worst,
                }
            });
        Self {
            game_id: table_view.id(),
            rollouts: review.rollouts,
            curve: curve.collect(),
            turning_points: turning_points.collect(),
            guests: guests.collect(),
        }
    }
}

fn rounded(chance: f64) -> f64 {
    (chance * 1000.0).round() / 1000.0
}

/// A finished game's review
#[utoipa::path(
    get, path = "/api/games/{id}/review",
    params(("id" = String, Path, description = "The game's id")),
    responses(
        (status = OK, description = "The review", body = GameReview),
        (status = ACCEPTED, description = "It is being made. Ask again in a second.", body = ReviewPending),
    )
)]
pub async fn review(app: App, caller: Caller, Segment(id): Segment) -> Result<Response> {
    let table = app.arena.tables.find(&id).await?;
    let Some(review) = app.arena.reviews.get(&table, caller.address).await? else {
        let reply = Reply::of(&ReviewPending { status: "working" });
        return Ok((StatusCode::ACCEPTED, [(header::RETRY_AFTER, "1")], reply).into_response());
    };
    let reply = table.look(|table_view| Reply::of(&GameReview::of(&review, table_view)));
    Ok(([(header::CACHE_CONTROL, "public, max-age=300")], reply).into_response())
}
