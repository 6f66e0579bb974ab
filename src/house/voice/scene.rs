//! What a speaker has to go on: the public record, and who said what on which day.

use crate::game::{Cause, Event, Moment, Remark, Role, Seat, Seats, Side, Sight, Speech};
use crate::house::reasoner::Record;

pub struct Scene<'a> {
    pub record: &'a Record,
    pub me: Seat,
    pub names: &'a [String],
    /// Oldest first.
    pub speeches: Vec<Said<'a>>,
}

#[derive(Clone, Copy)]
pub struct Said<'a> {
    pub day: u8,
    pub by: Seat,
    pub speech: &'a Speech,
}

impl Said<'_> {
    pub fn has(&self, remark: Remark) -> bool {
        self.speech.remarks().any(|it| it == remark)
    }

    pub fn accuses(&self, target: Seat) -> bool {
        let found = Remark::Reports { target, is_wolf: true };
        [Remark::Accuses(target), Remark::Votes(target), found].into_iter().any(|it| self.has(it))
    }
}

impl<'a> Scene<'a> {
    pub fn new(
        record: &'a Record,
        sight: Sight<'a>,
        events: impl Iterator<Item = &'a Event>,
    ) -> Self {
        let mut now = Moment::OPENING;
        let speeches = events.filter_map(|event| {
            now = now.after(event);
            event.speech().map(|(by, speech)| Said { day: now.day, by, speech })
        });
        Self { record, me: sight.seat, names: sight.names(), speeches: speeches.collect() }
    }

    pub fn today(&self) -> impl DoubleEndedIterator<Item = &Said<'a>> + Clone {
        self.speeches.iter().filter(|it| it.day == self.record.now.day)
    }

    /// Who was the first to accuse the player today.
    pub fn first_accuser(&self, seat: Seat) -> Option<Seat> {
        self.today().find(|it| it.accuses(seat)).map(|it| it.by)
    }

    /// The role that the player has been shown to have, if it is one of the village's.
    pub fn shown_innocent(&self, seat: Seat) -> Option<Role> {
        self.record.known.role_of(seat).filter(|role| role.side() == Side::Village)
    }

    /// Who died last night.
    pub fn victims(&self) -> Seats {
        let Record { seats, now, .. } = *self.record;
        seats.filter(|it| self.record.of(it).death == Some((now.day, Cause::Night)))
    }

    /// The other living players whom the table has not all but cleared.
    pub fn in_doubt(&self) -> Seats {
        self.record.alive.without(self.me).except(self.record.trusted)
    }

    pub fn shown_wolves(&self) -> Seats {
        self.record.known.verdicts.wolves
    }

    /// Another player who has reported this result for `target`, and is not shown to have lied.
    pub fn reporter(&self, target: Seat, is_wolf: bool) -> Option<Seat> {
        let record = self.record;
        record.seats.without(self.me).iter().find(|&it| {
            let is_unrefuted = record.known.role_of(it).is_none_or(Role::checks);
            is_unrefuted && record.reports_of(it).of(is_wolf).contains(target)
        })
    }

    /// The last day on which `voter` was seen to vote for `target`.
    pub fn day_of_ballot(&self, voter: Seat, target: Seat) -> Option<u8> {
        let mut votes = self.record.votes_by(voter);
        votes.rfind(|vote| vote.ballots.target_of(voter) == Some(target)).map(|vote| vote.day)
    }
}
