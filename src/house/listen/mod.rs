//! Picks out what matters to the game from a player's free English or Chinese.
//!
//! English is turned into word classes (`words`), and then into `clauses`, which record what is
//! asserted and whom each pronoun means. Most rules read one clause at a time; `visions` reads the
//! whole speech. A rule reports nothing when it is unsure, because a missed remark costs a bot
//! little and an invented vision can lose the game.

mod chinese;
mod claims;
mod clauses;
mod lexicon;
mod opinions;
mod pairs;
mod plans;
mod questions;
mod remarks;
mod seat_names;
mod short_claims;
mod statements;
#[cfg(test)]
mod tests;
mod visions;
mod vocabulary;
mod votes;
mod word_class;
mod words;

pub use plans::{Plan, hear_plan};
pub use remarks::{Act, Remark, Statement, When};
pub use seat_names::{SeatNames, seat_number};

use crate::game::Seat;
use clauses::Mood;
use remarks::Heard;
use visions::Visions;
use word_class::Word;

/// Whether the listener gives the word a meaning. Such a word is unfit for a player's name, because
/// the name would hide that meaning.
pub fn is_game_word(word: &str) -> bool {
    lexicon::classify(&word.to_ascii_lowercase(), &[]).0 != Word::Other
}

/// Returns the remarks in `speech`, each once, in the order in which they were made. Statements
/// about the record come last.
pub fn hear(speech: &str, speaker: Seat, seat_names: &SeatNames) -> Vec<Remark> {
    let text = seat_names.normalise(speech);
    let mut heard = Heard::new(speaker, seat_names.has_witch);
    if text.contains(chinese::is_hanzi) {
        chinese::hear(&text, seat_names, &mut heard);
    }
    let pieces = words::pieces(&text);
    let mut words = words::read(&pieces, seat_names);
    let clauses = clauses::split(&mut words, speaker);
    let visions = Visions::find(&clauses, speaker);
    for (at, clause) in clauses.iter().enumerate() {
        questions::hear(clause, &mut heard);
        if clause.mood == Mood::Asserted {
            claims::hear(clause, &mut heard);
            visions.hear(at, &mut heard);
            opinions::hear(clause, &mut heard);
            votes::hear(clause, &mut heard);
        }
    }
    statements::hear(&pieces, seat_names, &mut heard);
    heard.without_opinions_of_the_reported()
}
