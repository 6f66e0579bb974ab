//! How a seat played, apart from its result: how it went out, and how well it voted.

use super::Share;
use crate::game::{Cause, Role, Seat, Side, View};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Conduct {
    /// The cause and the day of the player's death. It is `None` if the player survived.
    pub exit: Option<(Cause, u8)>,
    /// Vote accuracy: how many of its ballots named a wolf. Abstentions, and the ballots of the
    /// wolves' side, are not counted.
    pub votes: Share,
}

impl Conduct {
    /// Reads one seat's conduct from a spectator's view of a finished game.
    pub fn of(view: &View<'_>, me: Seat) -> Self {
        let (pack, village) =
            (view.shown(Role::is_in_pack), view.shown(|it| it.side() == Side::Village));
        let votes = view.votes().into_iter().filter(|_| village.contains(me));
        let ballots = votes.filter_map(|vote| vote.ballots.target_of(me));
        let death = view.players.get(me.index()).and_then(|player| player.death);
        Self {
            exit: death.map(|death| (death.cause, death.day)),
            votes: ballots.map(|target| pack.contains(target)).collect(),
        }
    }
}
