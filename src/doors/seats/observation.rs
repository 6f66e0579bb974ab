//! The observation text. Agents parse it with regexes, so every character is fixed.

use super::seat_state::{SeatState, role_word};
use crate::game::{ABSTAIN, Cause, Event, Role, Seat, Side};
use askama::Template;

#[derive(Template)]
#[template(path = "seats/observation.txt")]
pub struct Observation<'a> {
    pub now: &'a SeatState<'a>,
}

impl Observation<'_> {
    /// Whom the seat has checked as the seer, and whether each was a wolf.
    fn checks(&self) -> impl Iterator<Item = (Seat, bool)> {
        self.now.view.lines.iter().filter_map(|line| match *line.event {
            Event::Saw { target, is_wolf, .. } => Some((target, is_wolf)),
            _ => None,
        })
    }
}
