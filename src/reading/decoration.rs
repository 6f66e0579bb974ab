//! Takes the decoration off a choice, and keeps what quotation marks, brackets and boxes mean.

use super::tokens::tokens;
use super::vocabulary::{Break, Verb, Word};
use crate::game::Seat;

/// The words that the player at `seat` typed, without their decoration.
pub fn words(text: &str, names: &[impl AsRef<str>], seat: Seat) -> Vec<Word> {
    let tokens = tokens(text, names);
    let is_among = |at: usize, marks: &[&str]| {
        tokens.get(at).is_some_and(|token| marks.contains(&&text[token.span.clone()]))
    };
    let is_quotation_mark = |at| is_among(at, &["\"", "“", "”", "＂"]);
    let (mut words, mut quotation_marks, mut in_quotation) = (Vec::new(), 0, false);
    for (at, token) in tokens.iter().enumerate() {
        match token.word {
            Word::Decoration if is_quotation_mark(at) => {
                // One word in quotes is a name or a label, and an answer may be quoted whole.
                quotation_marks += 1;
                let is_one_word = is_quotation_mark(at + 2);
                in_quotation = quotation_marks % 2 == 1 && !words.is_empty() && !is_one_word;
            }
            Word::Decoration
                if at > 1 && is_among(at, &["]", "】"]) && is_among(at - 2, &["[", "【"]) =>
            {
                let next = tokens[at + 1..].iter().find(|it| it.word != Word::Decoration);
                set_off_bracket(&mut words, next.map(|it| (it.word, &text[token.span.end..])));
            }
            Word::Decoration => {}
            Word::Verb(_) | Word::Abstain | Word::Antidote if in_quotation => {
                words.push(Word::Other)
            }
            Word::Oneself => words.push(Word::Seat(seat)),
            Word::Boxed => words.extend([Word::Break(Break::Stop), Word::Verb(Verb::Choose)]),
            word => words.push(word),
        }
    }
    words
}

/// Gives a line of its own to a choice in square brackets, which is the last of `words`, if it
/// stands between sentences: `[3] He lied`, but not `[3] is honest` or `I trust [3]`. `next` is the
/// word after it, and the text after it.
fn set_off_bracket(words: &mut Vec<Word>, next: Option<(Word, &str)>) {
    let [before @ .., chosen @ (Word::Seat(_) | Word::Abstain | Word::Nobody)] = &words[..] else {
        return;
    };
    let first_break = before.iter().rev().map_while(|word| word.as_break()).last();
    let starts_sentence = before.is_empty() || first_break >= Some(Break::Line);
    let ends_sentence = next.is_none_or(|(word, after)| match word {
        Word::He | Word::Pronoun | Word::Subject | Word::Because => true,
        Word::Break(kind) => {
            kind != Break::QuestionMark && !(Break::And..=Break::Or).contains(&kind)
        }
        Word::Link | Word::Not | Word::Verb(_) | Word::Said if !after.starts_with(' ') => false,
        _ => !after.trim_start().starts_with(char::is_lowercase),
    });
    if starts_sentence && ends_sentence {
        let (chosen, line) = (*chosen, Word::Break(Break::Line));
        words.splice(words.len() - 1.., [Word::Break(Break::Stop), line, chosen, line]);
    }
}
