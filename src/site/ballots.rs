//! A day's ballots, drawn as arrows between the voters.

use crate::game::{Event, Line};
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
    /// The ballots at the end of `earlier`, if `verdict` is the line that follows the last.
    pub fn before(verdict: &Line<'a>, earlier: &[Line<'a>]) -> Option<Self> {
        let loser = match *verdict.event {
            Event::Died { seat, .. } => Some(seat),
            Event::VoteFailed { .. } => None,
            _ => return None,
        };
        let ballots = earlier.iter().rev().map_while(|line| match *line.event {
            Event::BallotShown { seat, target } => Some((seat, target)),
            _ => None,
        });
        let mut ballots: Vec<_> = ballots.collect();
        ballots.reverse();
        let place = |seat| {
            let angle = TAU * ballots.iter().position(|ballot| ballot.0 == seat)? as f32
                / ballots.len() as f32;
            Some((CENTRE.0 + RADIUS * angle.sin(), CENTRE.1 - RADIUS * angle.cos()))
        };
        let voters = ballots.iter().filter_map(|&(seat, _)| {
            let (at, votes) =
                (place(seat)?, ballots.iter().filter(|ballot| ballot.1 == Some(seat)).count());
            Some(Voter { name: verdict.name(seat), at, is_above: at.1 < CENTRE.1 - 1.0, votes })
        });
        let arrows = ballots.iter().filter_map(|&(seat, target)| {
            Some(Arrow::between(place(seat)?, place(target?)?, target == loser))
        });
        let figure = Self { day: verdict.day, voters: voters.collect(), arrows: arrows.collect() };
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
