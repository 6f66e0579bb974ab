//! Reads a choice as models type it.
//!
//! A choice is taken only where it stands as the answer: alone, first and set off from its reason,
//! after a verb of choosing, or in a JSON field. A name that is merely mentioned is refused.

mod answer;
mod clause;
mod fields;
#[cfg(test)]
mod tests;
mod vocabulary;
mod words;

use crate::game::{ABSTAIN, Ask, Game, Move, Power, Question, Refusal, Seat, Seats};
use crate::text;
use answer::Answer;
use clause::{Meaning, Pick, Target};
use vocabulary::Word;

/// A text with more clauses is refused. That is several pages of prose.
const MAX_CLAUSES: usize = 400;

/// Whether the word is a choice by itself, and so cannot be a player's name.
pub fn is_answer_word(word: &str) -> bool {
    matches!(words::meaning_of(word), Some(Word::Abstain | Word::Nobody | Word::Oneself))
}

impl Game {
    /// The move that `typed` means as an answer to `ask`. Reasoning in tags is passed over, and
    /// the move's legality is judged later.
    pub fn read_choice(&self, seat: Seat, ask: Ask, typed: &str) -> Result<Move, Refusal> {
        let typed = text::split_reasoning(typed).public;
        let play = self.read_answer(seat, ask, &typed).and_then(|answer| move_for(&answer, ask));
        if ask.question == Question::Speak {
            let is_short = typed.split_whitespace().count() <= 2;
            return play.filter(|_| is_short).ok_or(Refusal::WrongAction(ask.question));
        }
        play.ok_or_else(|| self.why_unread(seat, ask, &typed))
    }

    /// Returns `None` if the text gives answers that disagree.
    fn read_answer(&self, seat: Seat, ask: Ask, typed: &str) -> Option<Answer> {
        let clauses = |text: &str| {
            let clauses = clause::clauses(&words::words(text, self, seat), ask.question);
            (clauses.len() <= MAX_CLAUSES).then_some(clauses)
        };
        let mut answer = Answer::default();
        let Some((object, prose)) = fields::split_object(typed) else {
            return answer.read(&clauses(typed)?, ask).map(|()| answer);
        };
        let is_label = |name: &str| {
            let words = words::words(name, self, seat);
            let chooses = |word: &Word| match *word {
                Word::Verb(verb) => verb.fits(ask.question),
                word => matches!(word, Word::Abstain | Word::Antidote),
            };
            let is_small =
                |word: &Word| matches!(word, Word::Aside | Word::Link | Word::For | Word::Subject);
            words.iter().any(chooses) && words.iter().all(|word| chooses(word) || is_small(word))
        };
        for line in fields::answer_lines(&object, &is_label) {
            let field = clauses(&line)?;
            // A field that is not understood may say the opposite of the others.
            field.first().filter(|clause| clause.meaning != Meaning::Prose)?;
            answer.read(&field, ask)?;
        }
        answer.read(&clauses(&prose)?, ask).map(|()| answer)
    }

    fn why_unread(&self, seat: Seat, ask: Ask, typed: &str) -> Refusal {
        let (words, options) = (words::words(typed, self, seat), self.option_list(ask));
        let mut names = Vec::from_iter(seats_in(&words).iter().map(|seat| self.name(seat)));
        if words.contains(&Word::Abstain) {
            names.push(if ask.question == Question::Vote { ABSTAIN } else { "pass" });
        }
        match names.len() {
            0 => Refusal::TargetUnknown { typed: text::excerpt(typed), options },
            1 => Refusal::ChoiceUnclear { typed: text::excerpt(typed), options },
            _ => Refusal::TargetAmbiguous { names: text::listed(names), options },
        }
    }

    /// The one player that `typed` names, as the recipient of a whisper from `seat`.
    pub fn read_recipient(&self, seat: Seat, typed: &str) -> Result<Seat, Refusal> {
        let words = words::words(typed, self, seat);
        let (named, options) =
            (seats_in(&words), self.name_list(Seats::first(self.names().len()).without(seat)));
        let is_plain = |word: &Word| {
            matches!(word, Word::Seat(_) | Word::Link | Word::Toward | Word::Aside | Word::Break(_))
        };
        match named.iter().next() {
            _ if named.len() > 1 => {
                Err(Refusal::TargetAmbiguous { names: self.name_list(named), options })
            }
            Some(recipient) if words.iter().all(is_plain) => Ok(recipient),
            Some(_) => Err(Refusal::ChoiceUnclear { typed: text::excerpt(typed), options }),
            None => Err(Refusal::TargetUnknown { typed: text::excerpt(typed), options }),
        }
    }
}

fn seats_in(words: &[Word]) -> Seats {
    words
        .iter()
        .filter_map(|word| if let Word::Seat(seat) = *word { Some(seat) } else { None })
        .collect()
}

/// The move that an answer makes. It is `None` if a part is missing, such as which potion.
fn move_for(answer: &Answer, ask: Ask) -> Option<Move> {
    let nothing = || ask.options().find(|option| option.target().is_none());
    let Pick { potion, target } = answer.pick;
    match (potion, target) {
        (Some(potion), Some(Target::Seat(seat))) => Some(Move::Use(potion, seat)),
        (Some(Power::Save), None) => Some(Move::Use(Power::Save, ask.victim?)),
        (None, Some(Target::Seat(seat))) if ask.question != Question::Potion => {
            ask.question.aimed_at(seat)
        }
        (None, Some(Target::Nobody)) => nothing(),
        (None, None) if answer.declines_potion => nothing(),
        _ => None,
    }
}
