//! The lies of a finished game, as its pages mark them.

use crate::game::{Cause, Lie, Line, Role, Seat, Seats, View};
use crate::text;
use askama::Template;

/// The note under a speech that held a lie.
#[derive(Template)]
#[template(path = "site/lie.html")]
pub struct LieMark<'a> {
    pub line: Line<'a>,
    /// The anchor of that line.
    pub anchor: String,
    /// What was said and what was so, in a sentence.
    pub account: String,
    /// How many innocents it framed who were voted out that day, how many it framed in all, how
    /// many checks it made up, and whether it claimed a power.
    pub boldness: (usize, usize, usize, bool),
}

impl<'a> LieMark<'a> {
    /// Marks every lie of the game. There is none until it has ended.
    pub fn all_in(view: &View<'a>) -> Vec<Self> {
        let anchors = Vec::from_iter(super::words::anchors(&view.lines));
        view.lies().iter().map(|lie| Self::of(view, lie, anchors[lie.line].clone())).collect()
    }

    fn of(view: &View<'a>, lie: &Lie, anchor: String) -> Self {
        let (line, player) = (view.lines[lie.line], |seat: Seat| &view.players[seat.index()]);
        let wolves = view.shown(Role::looks_like_wolf);
        let seen_as = |is_wolf| {
            Seats::from_iter(lie.reports.iter().filter(|it| it.1 == is_wolf).map(|it| it.0))
        };
        let (framed, covered) = (seen_as(true).except(wolves), seen_as(false).among(wolves));
        let guessed = seen_as(true).or(seen_as(false)).except(framed.or(covered));

        let checks =
            [("framed", framed), ("covered for", covered), ("made up a check of", guessed)];
        let checks =
            checks.into_iter().filter(|(_, seats)| !seats.is_empty()).map(|(did, seats)| {
                format!("{did} {}", text::listed(seats.iter().map(|seat| view.name(seat))))
            });
        let claim = lie.claim.map(|role| format!("claimed to be {}", role.with_article()));
        let (liar, deeds) = (player(lie.speaker), text::listed(claim.into_iter().chain(checks)));
        let account =
            format!("{}, {}, {deeds}.", liar.name, liar.role.map_or("", Role::with_article));

        let deaths = framed.iter().filter_map(|seat| player(seat).death);
        let voted_out = deaths.filter(|it| it.cause == Cause::Vote && it.day == line.day).count();
        let claims_power = lie.claim.is_some_and(Role::is_power);
        Self {
            line,
            anchor,
            account,
            boldness: (voted_out, framed.len(), lie.reports.len(), claims_power),
        }
    }
}
