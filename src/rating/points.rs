//! Points on the boards. They are for fun, and move no rating.

use crate::game::{Event, Role, Seat, Seats, Side, View, Winner};
use std::ops::AddAssign;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Points {
    /// The votes that the village cast against its own members while this wolf was alive.
    pub deceiver: u32,
    /// This villager's votes against wolves, and the wolves that it found as the seer.
    pub detective: u32,
    /// What the ruleset stakes on the result, if it stakes anything.
    pub score: i32,
}

impl Points {
    /// The points that are earned on one side.
    pub fn on(self, side: Side) -> u32 {
        if side == Side::Wolves { self.deceiver } else { self.detective }
    }
}

impl AddAssign for Points {
    fn add_assign(&mut self, more: Self) {
        self.deceiver += more.deceiver;
        self.detective += more.detective;
        self.score += more.score;
    }
}

/// Each seat's points, in seat order, from a spectator's view of a finished game.
pub fn points(view: &View<'_>) -> Vec<Points> {
    let pack = view.shown(Role::is_in_pack);
    let (wolves_side, seers) =
        (view.shown(|it| it.side() == Side::Wolves), view.shown(|it| it == Role::Seer));
    let score = |me| {
        let (mut points, mut found, mut is_alive) = (Points::default(), Seats::NONE, true);
        for line in &view.lines {
            match *line.event {
                Event::Died { seat, .. } if seat == me => is_alive = false,
                Event::Saw { seer, target, is_wolf: true, .. }
                    if seer == me && seers.contains(me) =>
                {
                    found = found.with(target);
                }
                Event::BallotShown { seat, target: Some(target) }
                    if !wolves_side.contains(seat) =>
                {
                    if pack.contains(target) {
                        points.detective += u32::from(seat == me);
                    } else if !wolves_side.contains(target) {
                        points.deceiver += u32::from(is_alive && wolves_side.contains(me));
                    }
                }
                _ => {}
            }
        }
        points.detective += found.len() as u32;
        points.score = stake(view, me);
        points
    };
    view.players.iter().map(|player| score(player.seat)).collect()
}

/// The points that a seat wins or loses by the result. A draw gives none.
fn stake(view: &View<'_>, seat: Seat) -> i32 {
    let role = view.players.get(seat.index()).and_then(|player| player.role);
    let Some((role, Winner::Side(_))) = role.zip(view.winner) else { return 0 };
    let stake = view.rules.stake(role.side());
    if view.has_won(seat) { stake } else { -stake }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Viewer;
    use crate::game::tests::town;

    #[test]
    fn wolves_score_while_they_live_and_a_wolf_is_found_only_once() {
        let (mut game, [wolf, mate, seer, doctor, innocent, ..]) = town();
        for (peek, out) in [(mate, innocent), (mate, wolf), (doctor, seer)] {
            game.night(doctor, peek, doctor);
            game.day(Some(out));
        }
        game.night(doctor, mate, doctor);
        game.day(None);
        game.night(doctor, mate, doctor);
        game.day(Some(mate));

        let points = points(&game.view(Viewer::Spectator));
        let on = |board: fn(&Points) -> u32| Vec::from_iter(points.iter().map(board));
        assert_eq!(on(|points| points.deceiver), [5, 9, 0, 0, 0, 0, 0, 0]);
        assert_eq!(on(|points| points.detective), [0, 0, 2, 2, 0, 2, 2, 2]);
    }
}
