//! How a seat played, apart from its result: how it went out, and how well it voted.

use super::Share;
use crate::game::{Cause, Event, Role, Seat, View};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Conduct {
    /// The cause and the day of the player's death. It is `None` if the player survived.
    pub exit: Option<(Cause, u8)>,
    /// How many of its ballots named a wolf. Abstentions, and a wolf's ballots, are not counted.
    pub votes: Share,
}

impl Conduct {
    /// Reads one seat's conduct from a spectator's view of a finished game.
    pub fn of(view: &View<'_>, me: Seat) -> Self {
        let player = |seat: Seat| view.players.get(seat.index());
        let is_wolf = |seat| player(seat).is_some_and(|player| player.role == Some(Role::Werewolf));
        let ballots = view.lines.iter().filter_map(|line| match *line.event {
            Event::BallotShown { seat, target } if seat == me && !is_wolf(me) => target,
            _ => None,
        });
        let death = player(me).and_then(|player| player.death);
        Self {
            exit: death.map(|death| (death.cause, death.day)),
            votes: ballots.map(is_wolf).collect(),
        }
    }
}
