//! Where a player stands, as the stage shows it: the role that it claims, and whom it wants out.

use crate::game::{Event, Line, MAX_SEATS, Remark, Role, Seat, Seats, Speech, View};

#[derive(Clone, Copy, Default)]
pub struct Stance {
    pub claim: Option<Role>,
    /// It holds for the day, and for as long as both players live.
    pub wants_out: Option<Seat>,
}

/// Follows every player's stance through a transcript.
#[derive(Default)]
pub struct Stances {
    of_seat: [Stance; MAX_SEATS],
    dead: Seats,
}

impl Stances {
    /// Reads the next line of `view`. For a speech to the table it returns the speaker's stance.
    pub fn read(&mut self, view: &View<'_>, line: &Line<'_>) -> Option<Stance> {
        match *line.event {
            Event::NightFell { .. } => self.of_seat.iter_mut().for_each(|it| it.wants_out = None),
            Event::Died { seat, .. } => self.dead = self.dead.with(seat),
            Event::Spoke { seat, text: Some(ref speech), .. } => {
                return Some(self.hear(view, seat, speech));
            }
            _ => {}
        }
        None
    }

    fn hear(&mut self, view: &View<'_>, speaker: Seat, speech: &Speech) -> Stance {
        let (stance, mut calls) = (&mut self.of_seat[speaker.index()], Vec::new());
        for heard in view.remarks_of(speech).unwrap_or_default() {
            match heard.remark {
                // A power that calls itself a villager usually means its side.
                Remark::Claims(Role::Villager) if stance.claim.is_some_and(Role::is_power) => {}
                Remark::Claims(role) => stance.claim = Some(role),
                Remark::Votes(target) => calls.push((0, target)),
                Remark::Reports { target, is_wolf: true } => calls.push((1, target)),
                Remark::Defends(target) | Remark::Reports { target, .. } => {
                    stance.wants_out.take_if(|it| *it == target);
                }
                _ => {}
            }
        }
        let calls = calls.into_iter().filter(|call| !self.dead.contains(call.1));
        stance.wants_out = calls.min_by_key(|call| call.0).map(|call| call.1).or(stance.wants_out);
        *stance
    }
}
