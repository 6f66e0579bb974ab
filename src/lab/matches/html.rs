//! The report and the replays as pages that need no server, no script and no other file.

use super::conduct::Measure;
use super::field::Field;
use super::record::Dealt;
use super::report::{Report, Standing};
use super::text::dollars;
use crate::arena::FinishedGame;
use crate::game::{Line, Viewer};
use crate::rating::Skill;
use crate::store::SeatResult;
use askama::Template;

/// The distances between the marks on an axis of skill, of which the first that fits is used.
const SKILL_STEPS: [f64; 5] = [25.0, 50.0, 100.0, 200.0, 500.0];
const MOST_MARKS: f64 = 8.0;
/// The share of the chart of cost that the dearest player reaches, which leaves room for its name.
const COST_REACH: f64 = 0.8;
/// That chart's height in pixels, and the width and the height of a name as percentages of it.
const CHART_HEIGHT: u32 = 320;
const LABEL_SIZE: (f64, f64) = (20.0, 5.0);

#[derive(Template)]
#[template(path = "lab/report.html")]
struct ReportPage<'a> {
    report: &'a Report,
    /// Marks on the axes, each with its place as a percentage.
    skill_marks: Vec<(f64, f64)>,
    cost_marks: Vec<(f64, String)>,
    plots: Vec<Plot<'a>>,
}

/// A ranked player's place in the charts, as percentages of their axes.
struct Plot<'a> {
    player: &'a Standing,
    rating: Skill,
    low: f64,
    skill: f64,
    high: f64,
    /// It is `None` if its cost is not known.
    cost: Option<f64>,
    /// How far down the chart of cost its name is.
    label: f64,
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

pub fn report(report: &Report) -> String {
    let skills = || report.players.iter().filter_map(|player| player.skill);
    let lowest = skills().map(|skill| skill.low).fold(f64::INFINITY, f64::min);
    let highest = skills().map(|skill| skill.high).fold(f64::NEG_INFINITY, f64::max);
    let step = SKILL_STEPS.into_iter().find(|step| (highest - lowest) / step < MOST_MARKS);
    let step = step.unwrap_or(1000.0);
    let (first, last) = ((lowest / step).floor(), (highest / step).ceil());
    let place = |skill: f64| 100.0 * (skill / step - first) / (last - first);

    let cost_a_game = |player: &Standing| Some(player.cost? / player.games.max(1) as f64);
    let ranked = report.players.iter().filter(|player| player.skill.is_some());
    let dearest = ranked.filter_map(cost_a_game).fold(0.0, f64::max);
    let cost_place =
        |cost: f64| if dearest > 0.0 { 100.0 * COST_REACH * cost / dearest } else { 0.0 };
    let costs = [0.0, dearest / 2.0, dearest].into_iter().filter(|_| dearest > 0.0);

    let marks = (first as i64..=last as i64).map(|mark| mark as f64 * step);
    let mut plots = Vec::<Plot<'_>>::new();
    for (player, rating) in report.players.iter().zip(skills()) {
        let [low, skill, high] = [rating.low, rating.estimate, rating.high].map(place);
        let cost = cost_a_game(player).map(cost_place);
        // A name moves down until it is clear of the better players' names.
        let is_near =
            |it: &&Plot<'_>| it.cost.zip(cost).is_some_and(|(a, b)| (a - b).abs() < LABEL_SIZE.0);
        let label = plots
            .iter()
            .filter(is_near)
            .map(|it| it.label + LABEL_SIZE.1)
            .fold(100.0 - skill, f64::max);
        plots.push(Plot { player, rating, low, skill, high, cost, label });
    }
    let skill_marks = marks.map(|skill| (place(skill), skill)).collect();
    let cost_marks = costs.map(|cost| (cost_place(cost), dollars(cost))).collect();
    ReportPage { report, skill_marks, cost_marks, plots }.to_string()
}

pub fn replay(field: &Field, dealt: &Dealt, game: &FinishedGame) -> String {
    let names = dealt.players.iter().map(|&player| field.players[player].name.as_str());
    let seats = game.outcome.seats.iter().zip(names).collect();
    let lines = game.game.view(Viewer::Spectator).lines;
    ReplayPage { number: dealt.number + 1, game, seats, lines }.to_string()
}

impl ReplayPage<'_> {
    /// The role and the player of the seat with this name.
    fn seat_named(&self, name: &str) -> (&'static str, &str) {
        let seat = self.seats.iter().find(|(seat, _)| seat.name == name);
        seat.map_or(("", ""), |(seat, player)| (seat.role.word(), player))
    }
}
