//! Points on the boards. They are for fun, and move no rating.

use crate::game::{Event, Player, Role, Seat, Seats, Side, View, Vote, Winner};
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
    let (pack, village) =
        (view.shown(Role::is_in_pack), view.shown(|it| it.side() == Side::Village));
    let votes = view.votes();
    let score = |player: &Player<'_>| {
        let (me, mut points) = (player.seat, Points::default());
        for Vote { ballots, last_line, .. } in &votes {
            if village.contains(me) {
                points.detective +=
                    u32::from(ballots.target_of(me).is_some_and(|it| pack.contains(it)));
            } else if ballots.voters().contains(me)
                || player.death.is_none_or(|death| death.line >= *last_line)
            {
                let strays = village.iter().map(|target| ballots.against(target).among(village));
                points.deceiver += strays.map(|voters| voters.len() as u32).sum::<u32>();
            }
        }
        let found = view.lines.iter().filter_map(|line| match *line.event {
            Event::Saw { seer, target, is_wolf: true, .. } if seer == me => Some(target),
            _ => None,
        });
        if player.role == Some(Role::Seer) {
            points.detective += Seats::from_iter(found).len() as u32;
        }
        Points { score: stake(view, me), ..points }
    };
    view.players.iter().map(score).collect()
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
