//! Ballots and their count. The engine counts with this, and so does everything that reads a game.

use super::{MAX_SEATS, Seat, Seats};

/// Whom each of some seats has named: the ballots of one vote, or the choices of one night.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ballots {
    voters: Seats,
    targets: [Option<Seat>; MAX_SEATS],
}

impl Ballots {
    /// Records a ballot. No target is an abstention.
    pub fn cast(&mut self, voter: Seat, target: Option<Seat>) {
        self.voters = self.voters.with(voter);
        self.targets[voter.index()] = target;
    }

    pub fn voters(&self) -> Seats {
        self.voters
    }

    pub fn target_of(&self, voter: Seat) -> Option<Seat> {
        self.targets[voter.index()].filter(|_| self.voters.contains(voter))
    }

    /// Keeps only the ballots of `voters`.
    pub fn by(self, voters: Seats) -> Self {
        Self { voters: self.voters.among(voters), ..self }
    }

    /// Each voter and its target, in seat order.
    pub fn iter(self) -> impl Iterator<Item = (Seat, Option<Seat>)> + Clone {
        self.voters.iter().map(move |voter| (voter, self.targets[voter.index()]))
    }

    /// The voters who named `target`.
    pub fn against(&self, target: Seat) -> Seats {
        self.voters.filter(|voter| self.targets[voter.index()] == Some(target))
    }

    /// Those of `candidates` with the most votes. It is empty if none of them got a vote.
    pub fn leaders(&self, candidates: Seats) -> Seats {
        let mut counts = [0; MAX_SEATS];
        let counted = self.iter().filter_map(|it| it.1).filter(|&it| candidates.contains(it));
        counted.for_each(|target| counts[target.index()] += 1);
        let most = counts.into_iter().fold(1, u8::max);
        candidates.filter(|seat| counts[seat.index()] == most)
    }
}
