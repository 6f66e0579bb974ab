//! Ballots and their count. The engine counts with this, and so does everything that reads a game.

use super::{Cause, Event, MAX_SEATS, Seat, Seats};

/// Whom each of some seats has named: the ballots of one vote, or the choices of one night.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Ballots {
    voters: Seats,
    targets: [Option<Seat>; MAX_SEATS],
    /// The same by target, which the built-in bots ask for in every move.
    backers: [Seats; MAX_SEATS],
}

impl Ballots {
    /// Records a ballot. No target is an abstention.
    pub fn cast(&mut self, voter: Seat, target: Option<Seat>) {
        self.voters = self.voters.with(voter);
        if let Some(old) = std::mem::replace(&mut self.targets[voter.index()], target) {
            self.backers[old.index()] = self.backers[old.index()].without(voter);
        }
        if let Some(new) = target {
            self.backers[new.index()] = self.backers[new.index()].with(voter);
        }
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
        self.backers[target.index()].among(self.voters)
    }

    /// Those of `candidates` with the most votes. It is empty if none of them got a vote.
    pub fn leaders(&self, candidates: Seats) -> Seats {
        self.lead(candidates).0
    }

    /// The [`Ballots::leaders`], and how many votes each has.
    pub fn lead(&self, candidates: Seats) -> (Seats, usize) {
        let named = candidates.iter().filter(|&seat| !self.against(seat).is_empty());
        named.fold((Seats::NONE, 0), |(leaders, most), seat| match self.against(seat).len() {
            votes if votes > most => (Seats::only(seat), votes),
            votes if votes == most => (leaders.with(seat), most),
            _ => (leaders, most),
        })
    }
}

/// One vote of the table, with the ballots that have been shown. A run-off is a vote of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vote {
    pub day: u8,
    pub ballots: Ballots,
    pub is_counted: bool,
    /// Who was voted out.
    pub out: Option<Seat>,
    /// The index of the last line that tells of it.
    pub last_line: usize,
}

impl Vote {
    /// Adds a public event to the votes so far, given its day, whether it is night, and its line.
    pub fn follow(
        votes: &mut Vec<Self>,
        event: &Event,
        (day, is_night): (u8, bool),
        last_line: usize,
    ) {
        let (ballot, verdict) = match *event {
            Event::VoteOpened => (None, None),
            Event::BallotShown { seat, target } => (Some((seat, target)), None),
            Event::Tied { .. } | Event::VoteFailed { .. } => (None, Some(None)),
            Event::Died { seat, cause: Cause::Vote, .. } => (None, Some(Some(seat))),
            _ => return,
        };
        // Ballots that are shown at dawn are yesterday's, and on an open floor no line opens the
        // vote.
        let goes_on = |vote: &Self| vote.day == day || is_night;
        let ballots = Ballots::default();
        let new = Self { day, ballots, is_counted: false, out: None, last_line };
        let mut vote = votes.pop_if(|it| *event != Event::VoteOpened && goes_on(it)).unwrap_or(new);
        if let Some((voter, target)) = ballot {
            vote.ballots.cast(voter, target);
        }
        if let Some(out) = verdict {
            (vote.is_counted, vote.out) = (true, out);
        }
        votes.push(Self { last_line, ..vote });
    }
}
