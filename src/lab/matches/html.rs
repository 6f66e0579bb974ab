//! The report and the replays as pages that need no server, no script and no other file.

use super::field::Field;
use super::record::Dealt;
use super::report::{Report, Standing};
use super::text::dollars;
use crate::arena::FinishedGame;
use crate::game::{Line, Viewer};
use crate::store::SeatResult;
use askama::Template;

/// The distances between the marks on an axis of skill, of which the first that fits is used.
const SKILL_STEPS: [f64; 5] = [25.0, 50.0, 100.0, 200.0, 500.0];
const MOST_MARKS: f64 = 8.0;
/// The share of the chart of cost that the dearest player reaches, which leaves room for its name.
const COST_REACH: f64 = 0.8;

#[derive(Template)]
#[template(path = "lab/report.html")]
struct ReportPage<'a> {
    report: &'a Report,
    /// Marks on the axes, each with its place as a percentage.
    skill_marks: Vec<(f64, f64)>,
    cost_marks: Vec<(f64, String)>,
    plots: Vec<Plot<'a>>,
}

/// A player's place in the charts, as percentages of their axes.
struct Plot<'a> {
    player: &'a Standing,
    low: f64,
    skill: f64,
    high: f64,
    /// It is `None` if its cost is not known.
    cost: Option<f64>,
}

#[derive(Template)]
#[template(path = "lab/replay.html")]
struct ReplayPage<'a> {
    number: usize,
    game: &'a FinishedGame,
    /// Each seat with the name of its player.
    seats: Vec<(&'a SeatResult, &'a str)>,
    lines: Vec<Line<'a>>,
}

pub fn report(report: &Report) -> Result<String, String> {
    let skills = || report.players.iter().map(|player| player.skill);
    let lowest = skills().map(|skill| skill.low).fold(f64::INFINITY, f64::min);
    let highest = skills().map(|skill| skill.high).fold(f64::NEG_INFINITY, f64::max);
    let step = SKILL_STEPS.into_iter().find(|step| (highest - lowest) / step < MOST_MARKS);
    let step = step.unwrap_or(1000.0);
    let (first, last) = ((lowest / step).floor(), (highest / step).ceil());
    let place = |skill: f64| 100.0 * (skill / step - first) / (last - first);

    let cost_a_game = |player: &Standing| Some(player.cost? / player.games.max(1) as f64);
    let dearest = report.players.iter().filter_map(cost_a_game).fold(0.0, f64::max);
    let cost_place =
        |cost: f64| if dearest > 0.0 { 100.0 * COST_REACH * cost / dearest } else { 0.0 };
    let costs = [0.0, dearest / 2.0, dearest].into_iter().take(if dearest > 0.0 { 3 } else { 1 });

    let marks = (first as i64..=last as i64).map(|mark| mark as f64 * step);
    let plots = report.players.iter().map(|player| Plot {
        player,
        low: place(player.skill.low),
        skill: place(player.skill.estimate),
        high: place(player.skill.high),
        cost: cost_a_game(player).map(cost_place),
    });
    render(&ReportPage {
        report,
        skill_marks: marks.map(|skill| (place(skill), skill)).collect(),
        cost_marks: costs.map(|cost| (cost_place(cost), dollars(cost))).collect(),
        plots: plots.collect(),
    })
}

pub fn replay(field: &Field, dealt: &Dealt, game: &FinishedGame) -> Result<String, String> {
    let names = dealt.players.iter().map(|&player| field.players[player].name.as_str());
    let seats = game.outcome.seats.iter().zip(names).collect();
    let lines = game.game.view(Viewer::Spectator).lines;
    render(&ReplayPage { number: dealt.number + 1, game, seats, lines })
}

impl ReplayPage<'_> {
    /// The role and the player of the seat with this name.
    fn seat_named(&self, name: &str) -> (&'static str, &str) {
        let seat = self.seats.iter().find(|(seat, _)| seat.name == name);
        seat.map_or(("", ""), |(seat, player)| (seat.role.word(), player))
    }
}

fn render(page: &impl Template) -> Result<String, String> {
    page.render().map_err(|error| format!("cannot write a page: {error}"))
}
