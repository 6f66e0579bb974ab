//! A day's ballots, drawn as arrows between the voters.

use crate::game::{Line, Seats, Vote};
use askama::Template;
use std::f32::consts::TAU;

const CENTRE: Point = (160.0, 150.0);
const RADIUS: f32 = 108.0;
/// The room that an arrow leaves round a portrait.
const MARGIN: f32 = 23.0;
/// How far an arrow runs to one side, so that two players who vote for each other get two.
const LANE: f32 = 4.0;

type Point = (f32, f32);

#[derive(Template)]
#[template(path = "site/ballots.html")]
pub struct Ballots<'a> {
    day: u8,
    voters: Vec<Voter<'a>>,
    arrows: Vec<Arrow>,
}

struct Voter<'a> {
    name: &'a str,
    at: Point,
    is_above: bool,
    /// Votes against this player.
    votes: usize,
}

struct Arrow {
    from: Point,
    to: Point,
    degrees: f32,
    is_fatal: bool,
}

impl<'a> Ballots<'a> {
    /// Draws a vote, with the names that `line` gives its seats.
    pub fn of(vote: &Vote, line: &Line<'a>) -> Option<Self> {
        let Vote { day, ballots, out, .. } = *vote;
        // In a run-off the candidates do not vote.
        let seats = ballots.voters().or(Seats::from_iter(ballots.iter().filter_map(|it| it.1)));
        let place = |seat| {
            let angle = TAU * seats.among(Seats::first(seat)).len() as f32 / seats.len() as f32;
            (CENTRE.0 + RADIUS * angle.sin(), CENTRE.1 - RADIUS * angle.cos())
        };
        let voters = seats.iter().map(|seat| {
            let (at, votes) = (place(seat.index()), ballots.against(seat).len());
            Voter { name: line.name(seat), at, is_above: at.1 < CENTRE.1 - 1.0, votes }
        });
        let arrows = ballots.iter().filter_map(|(seat, target)| {
            Some(Arrow::between(place(seat.index()), place(target?.index()), target == out))
        });
        let figure = Self { day, voters: voters.collect(), arrows: arrows.collect() };
        (!figure.arrows.is_empty()).then_some(figure)
    }
}

impl Arrow {
    fn between(from: Point, to: Point, is_fatal: bool) -> Self {
        let angle = (to.1 - from.1).atan2(to.0 - from.0);
        let (sin, cos) = angle.sin_cos();
        let shift = |(x, y): Point, along: f32| {
            (x + along * cos - LANE * sin, y + along * sin + LANE * cos)
        };
        Self {
            from: shift(from, MARGIN),
            to: shift(to, -MARGIN - 4.0),
            degrees: angle.to_degrees(),
            is_fatal,
        }
    }
}
