//! Picks out what matters to the game from a player's free English or Chinese.
//!
//! English becomes `words`, each a class from the `lexicon`, and then `clauses`, which know what
//! is asserted and whom a pronoun means. The rules read one clause at a time. A rule in doubt
//! stays silent: a missed remark costs a bot little, but an invented vision can lose the game.

mod chinese;
mod claims;
mod clauses;
mod lexicon;
mod opinions;
mod plans;
mod questions;
mod roster;
#[cfg(test)]
mod tests;
mod visions;
mod vocabulary;
mod votes;
mod words;

pub use plans::{Plan, hear_plan};
pub use roster::{Roster, seat_number};

use crate::game::{Role, Seat, Seats};
use clauses::Mood;
use visions::Visions;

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
    /// Only at a table with a witch, whose role either one claims.
    Saved(Seat),
    Poisoned(Seat),
}

/// Whether the listener reads a meaning into the word, which a player of that name would hide.
pub fn is_game_word(word: &str) -> bool {
    lexicon::classify(&word.to_ascii_lowercase(), &[]).0 != lexicon::Word::Other
}

/// The remarks in `speech`, each once, in the order made.
pub fn hear(speech: &str, speaker: Seat, roster: &Roster) -> Vec<Remark> {
    let text = roster.tidy(speech);
    let mut heard = Heard { speaker, has_witch: roster.has_witch, remarks: Vec::new() };
    if text.contains(chinese::is_hanzi) {
        chinese::hear(&text, roster, &mut heard);
    }
    let mut words = words::read(&text, roster);
    let clauses = clauses::split(&mut words, speaker);
    let mut visions = Visions::new(claims::is_seer(&clauses, speaker));
    for clause in clauses {
        questions::hear(&clause, &mut heard);
        if clause.mood == Mood::Asserted {
            claims::hear(&clause, &mut heard);
            visions.hear(&clause, &mut heard);
            opinions::hear(&clause, &mut heard);
            votes::hear(&clause, &mut heard);
        }
    }
    heard.without_opinions_of_the_reported()
}

/// The remarks so far: each once, and none about the speaker but their claims and potions.
struct Heard {
    speaker: Seat,
    has_witch: bool,
    remarks: Vec<Remark>,
}

impl Heard {
    fn add(&mut self, remark: Remark) {
        if !self.has(remark) {
            self.remarks.push(remark);
        }
    }

    fn about(&mut self, seats: Seats, remark: impl Fn(Seat) -> Remark) {
        seats.without(self.speaker).iter().for_each(|seat| self.add(remark(seat)));
    }

    fn has(&self, remark: Remark) -> bool {
        self.remarks.contains(&remark)
    }

    fn reported(&self) -> Seats {
        let targets = self.remarks.iter().filter_map(|remark| match *remark {
            Remark::Reports { target, .. } => Some(target),
            _ => None,
        });
        targets.collect()
    }

    /// A report says all there is to say about its target.
    fn without_opinions_of_the_reported(mut self) -> Vec<Remark> {
        let reported = self.reported();
        self.remarks.retain(|remark| match *remark {
            Remark::Accuses(seat) | Remark::Defends(seat) => !reported.contains(seat),
            _ => true,
        });
        self.remarks
    }
}
