//! Counts ballots and the wolves' choices. The engine uses this, and so does a player who rebuilds
//! a game from the moves that it has seen.

use super::{Event, MAX_SEATS, Seat, Seats};

/// The result of counting one day's ballots.
pub struct BallotCount {
    /// One [`Event::BallotShown`] for each living seat, in seat order.
    pub shown: Vec<Event>,
    /// The seats with the most votes. It is empty if nobody got a vote.
    pub leaders: Seats,
}

impl BallotCount {
    /// Counts the ballots of the living. A ballot for a seat that has left the game is shown, but
    /// counts for nobody.
    pub fn of(alive: Seats, ballot_of: impl Fn(Seat) -> Option<Seat>) -> Self {
        let shown = alive.iter().map(|seat| Event::BallotShown { seat, target: ballot_of(seat) });
        let counted = alive.iter().filter_map(&ballot_of).filter(|&target| alive.contains(target));
        Self { shown: shown.collect(), leaders: most_chosen(counted) }
    }

    /// The seat that is voted out. A tie removes nobody.
    pub fn voted_out(&self) -> Option<Seat> {
        self.leaders.iter().next().filter(|_| self.leaders.len() == 1)
    }
}

/// The seats that `voter` may vote for.
pub fn vote_targets(alive: Seats, voter: Seat) -> Seats {
    alive.without(voter)
}

/// The seats that occur most often among `targets`.
pub(super) fn most_chosen(targets: impl Iterator<Item = Seat>) -> Seats {
    let mut counts = [0; MAX_SEATS];
    targets.for_each(|target| counts[target.index()] += 1);
    let most = counts.into_iter().fold(1, u8::max);
    Seats::first(MAX_SEATS).filter(|seat| counts[seat.index()] == most)
}
