//! Doubts a name that leads a text with no verb of choosing. It may be called, described or spared,
//! in a text that goes on to choose another in words that are not understood.

use super::clause::{Clause, Meaning, Target};
use super::vocabulary::{Break, Verb, Word};
use crate::game::Seats;

/// Whether the name that is the first of `clauses` may not be the answer. `others` are the rest of
/// the options, and `asked` is the verb of the question.
pub fn may_only_open(clauses: &[Clause], others: Seats, asked: Verb) -> bool {
    let [name, rest @ ..] = clauses else { return false };
    let Some(next) = rest.first() else { return false };
    let names_others = rest.iter().any(|clause| clause.names_any(others));
    let persons = [Word::Address, Word::He, Word::Pronoun];
    let person = rest.iter().flat_map(|it| &it.words).find(|word| persons.contains(word));
    let turns_away = person.is_none() && next.words[0].is_among(others);
    // A firm name has its own line or its `because`, or is a sentence before others that are read.
    let is_firm = name.has(Word::Because)
        || match next.starts_sentence {
            true => {
                next.starts_line
                    || !names_others
                    || (rest.iter().any(has_known_word) && !turns_away)
            }
            false => next.first_word() == Some(Word::Because),
        };
    let is_player = matches!(name.meaning, Meaning::Bare(it) if it.target != Some(Target::Nobody));
    let is_called = (person == Some(&Word::Address) && !(next.starts_line && next.starts_sentence))
        || (asked.condemns() && is_player && name.closer == Break::Comma && gives_no_reason(rest));
    if is_called || rest.iter().any(|clause| clause.has(Word::Foreign)) {
        return !is_firm || names_others;
    }
    let sentences = |clauses| {
        <[Clause]>::chunk_by(clauses, |_, it| !it.starts_sentence && it.opener != Break::So)
    };
    let is_doubted = is_apposed(rest, names_others)
        || sentences(rest)
            .enumerate()
            .any(|(at, sentence)| is_unexplained(sentence, at == 0, others));
    (is_doubted && !is_firm) || sentences(rest).any(|it| seems_to_choose(it, others, asked))
}

/// Whether a remark has no sign of being a reason, so that it may be a greeting: `Cora, well played`.
fn gives_no_reason(remark: &[Clause]) -> bool {
    use Word::{Aside, Auxiliary, Keep, Link, Other, Subject, Virtue};
    let mut words = remark.iter().flat_map(|clause| &clause.words);
    remark[0].meaning == Meaning::Prose
        && words.all(|it| matches!(it, Other | Virtue | Link | Aside | Subject | Keep | Auxiliary))
}

/// Whether it is surely English or Chinese. A link such as `a` is a word of many languages.
fn has_known_word(clause: &Clause) -> bool {
    clause.words.iter().any(|word| !word.is_plain() && !matches!(word, Word::Seat(_) | Word::Link))
}

/// Whether what follows the name is an aside, after which its sentence goes on: `Cora, the seer,
/// trusted Hugo`. With nobody else named it takes more, since `Cora, quiet, evasive` has that shape.
fn is_apposed(rest: &[Clause], names_others: bool) -> bool {
    use Word::{Concerning, He, Link, Not, Pronoun, Said, Subject, Who, Wish};
    let [aside, after, ..] = rest else { return false };
    let opens_aside = match aside.words[0] {
        Link | Who | Subject => true,
        He | Pronoun => false,
        _ => names_others,
    };
    let goes_on = after
        .first_word()
        .is_some_and(|it| it.is_plain() || matches!(it, Said | Concerning | Not | Wish));
    opens_aside && goes_on && !aside.starts_sentence && after.opener <= Break::Dash
}

/// Whether a sentence names one of `others`, and not to turn it down, to clear it, or in a remark on
/// the leading name.
fn is_unexplained(sentence: &[Clause], follows_name: bool, others: Seats) -> bool {
    let first = &sentence[0];
    // `Cora, for pushing Hugo`, and `Cora - voted against Hugo`.
    let is_remark = matches!(first.words[0], Word::For | Word::Who | Word::Given | Word::Purpose)
        || (matches!(first.opener, Break::Dash | Break::Colon)
            && first.first_word().and_then(Word::seat).is_none()
            && has_known_word(first));
    let remarks = usize::from(follows_name && is_remark && !first.has(Word::Subject));
    let is_open = |it: &Clause| it.names_any(others) && !matches!(it.meaning, Meaning::Rejected(_));
    let looks_back = |word: &Word| matches!(word, Word::He | Word::Pronoun | Word::Because);
    let mut words = sentence.iter().flat_map(|clause| &clause.words);
    sentence[remarks..].iter().any(is_open)
        && !words.find(|word| word.is_among(others) || looks_back(word)).is_some_and(looks_back)
        && words.last() != Some(&Word::Praise)
}

/// Whether the speaker aims a verb of choosing at one of `others`, among words that are not understood.
fn seems_to_choose(sentence: &[Clause], others: Seats, asked: Verb) -> bool {
    let aims = |clause: &Clause| {
        let is_small = |word: &&Word| {
            matches!(word, Word::Link | Word::For | Word::Toward | Word::Auxiliary | Word::Aside)
        };
        let telling = Vec::from_iter(clause.words.iter().filter(|it| !is_small(it)));
        clause.has(Word::Subject)
            && !clause.has_any(&[Word::Not, Word::Said, Word::He, Word::Pronoun])
            && telling.windows(2).any(|pair| matches!(pair, [Word::Verb(verb), name] if verb.fits(asked) && name.is_among(others)))
    };
    sentence.iter().any(aims) && !sentence.iter().any(|clause| clause.has(Word::Condition))
}
