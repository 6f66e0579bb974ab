//! Picks out what matters to the game from a player's free English.
//!
//! A speech becomes `words`, each a class from the `lexicon`, and then `clauses`, which know what
//! is asserted and whom a pronoun means. The rules read one clause at a time. A rule in doubt
//! stays silent: a missed remark costs a bot little, but an invented vision can lose the game.

mod claims;
mod clauses;
mod lexicon;
mod opinions;
mod questions;
#[cfg(test)]
mod tests;
mod visions;
mod votes;
mod words;

use crate::game::{Role, Seat, Seats};
use clauses::Mood;
use visions::Visions;

/// Something that a speech does. `tests/speeches/README.md` defines each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Remark {
    Claims(Role),
    Reports { target: Seat, is_wolf: bool },
    Accuses(Seat),
    Defends(Seat),
    Votes(Seat),
    Asks(Seat),
}

/// Whether the listener reads a meaning into the word, which a player of that name would hide.
pub fn is_game_word(word: &str) -> bool {
    lexicon::classify(&word.to_ascii_lowercase(), &[]).0 != lexicon::Word::Other
}

/// The remarks in `speech`, each once, in the order made. `names` is in seat order.
pub fn hear(speech: &str, speaker: Seat, names: &[&str]) -> Vec<Remark> {
    let mut words = words::read(speech, names);
    let mut heard = Heard { speaker, remarks: Vec::new() };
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
    heard.without_opinions_of(visions.reported())
}

/// The remarks so far: each once, and none about the speaker but their claims.
struct Heard {
    speaker: Seat,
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

    /// A report says all there is to say about its target.
    fn without_opinions_of(mut self, reported: Seats) -> Vec<Remark> {
        self.remarks.retain(|remark| match *remark {
            Remark::Accuses(seat) | Remark::Defends(seat) => !reported.contains(seat),
            _ => true,
        });
        self.remarks
    }
}
