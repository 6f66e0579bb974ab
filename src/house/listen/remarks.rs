//! What the listener reports, and the collection that its rules add to.

use crate::game::{Role, Seat, Seats};

/// Something that a speech does. `tests/speeches/README.md` defines each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Remark {
    Claims(Role),
    Reports {
        target: Seat,
        is_wolf: bool,
    },
    Accuses(Seat),
    Defends(Seat),
    Votes(Seat),
    Asks(Seat),
    /// The speaker used the antidote on this seat. This and `Poisoned` are heard only at a table
    /// with a witch, and each comes with a claim to that role.
    Saved(Seat),
    Poisoned(Seat),
    Recalls(Statement),
}

/// Something that a speech says has happened, which the record can confirm or refute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Statement {
    pub about: Seat,
    pub act: Act,
    pub when: When,
    /// Whether the speech says that it did not happen.
    pub is_denied: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Act {
    Voted(Seat),
    /// Accused this player, or called for a vote against them.
    Accused(Seat),
    Defended(Seat),
    Claimed(Role),
    DiedAs(Role),
    DiedInnocent,
    KeptSilent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum When {
    Ever,
    Today,
    Yesterday,
    Day(u8),
}

impl When {
    /// Returns the day that is meant, if one is. The day before the first is 0.
    pub fn day(self, today: u8) -> Option<u8> {
        match self {
            Self::Ever => None,
            Self::Today => Some(today),
            Self::Yesterday => Some(today.saturating_sub(1)),
            Self::Day(day) => Some(day),
        }
    }
}

/// Collects the remarks of one speech, each once. Of remarks about the speaker, only claims,
/// potions and statements are kept.
pub struct Heard {
    pub speaker: Seat,
    pub has_witch: bool,
    pub remarks: Vec<Remark>,
}

impl Heard {
    pub fn new(speaker: Seat, has_witch: bool) -> Self {
        Self { speaker, has_witch, remarks: Vec::new() }
    }

    pub fn add(&mut self, remark: Remark) {
        if !self.has(remark) {
            self.remarks.push(remark);
        }
    }

    pub fn about(&mut self, seats: Seats, remark: impl Fn(Seat) -> Remark) {
        seats.without(self.speaker).iter().for_each(|seat| self.add(remark(seat)));
    }

    pub fn has(&self, remark: Remark) -> bool {
        self.remarks.contains(&remark)
    }

    pub fn reported(&self) -> Seats {
        let targets = self.remarks.iter().filter_map(|remark| match *remark {
            Remark::Reports { target, .. } => Some(target),
            _ => None,
        });
        targets.collect()
    }

    /// Returns the remarks, without accusations or defences of a player whom the same speech
    /// reports a vision of.
    pub fn without_opinions_of_the_reported(mut self) -> Vec<Remark> {
        let reported = self.reported();
        self.remarks.retain(|remark| match *remark {
            Remark::Accuses(seat) | Remark::Defends(seat) => !reported.contains(seat),
            _ => true,
        });
        self.remarks
    }
}
