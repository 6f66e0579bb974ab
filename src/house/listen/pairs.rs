//! Replaces the words that point back to one of a pair: `the former`, `my second`, `respectively`.

use super::word_class::{Word, Word::*};

pub fn resolve(words: &mut Vec<Word>) {
    if !words.iter().any(|word| matches!(word, First | Second | Respectively)) {
        return;
    }
    let mut resolved = Vec::with_capacity(words.len());
    // The two names of the latest sentence that has just two, and those of this sentence.
    let (mut pair, mut names) = (None, Vec::new());
    let mut tells_of_checks = false;
    for (at, &word) in words.iter().enumerate() {
        tells_of_checks |= matches!(word, Vision | Checked | HasSight | Saw | Night | CameBack);
        if word.ends_sentence() {
            names.clear();
        } else if matches!(word, Player(_)) && !names.contains(&word) {
            names.push(word);
            pair = <[Word; 2]>::try_from(names.as_slice()).ok();
        }
        let stands_alone = || stands_alone(&words[..at], &words[at + 1..]);
        match (word, pair) {
            (First, Some([name, _])) | (Second, Some([_, name]))
                if stands_alone()
                    && resolved.last() != Some(&My)
                    && !names_another(&words[at..]) =>
            {
                resolved.push(name);
            }
            // `My first check was Cora. My second was Hugo.`
            (First | Second, _) if tells_of_checks && stands_alone() => resolved.push(Vision),
            (Respectively, Some(pair)) => deal_sides(&mut resolved, pair),
            (First | Second | Respectively, _) => {}
            _ => resolved.push(word),
        }
    }
    *words = resolved;
}

/// Whether an ordinal is a subject by itself: `the first is clear`, but not `the first vote`.
fn stands_alone(before: &[Word], after: &[Word]) -> bool {
    match (before.last().copied().unwrap_or(FullStop), after) {
        (My, [Was | Is | It | Says | Shows | Saw | CameBack | Colon | Comma | Clear, ..]) => true,
        (previous, [next, ..]) if previous.starts_clause() || previous.ends_sentence() => {
            matches!(next, Was | Is | Shows | CameBack) || (previous != FullStop && next.is_side())
        }
        _ => false,
    }
}

/// Whether the ordinal that opens `words` counts checks, not names: `the second was of Hugo`.
fn names_another(words: &[Word]) -> bool {
    words
        .iter()
        .take(4)
        .take_while(|word| !word.starts_clause() && !word.ends_sentence())
        .any(|word| matches!(word, Player(_)))
}

/// Gives each of a pair its own side, if `words` end in two: `a wolf and a villager`.
fn deal_sides(words: &mut Vec<Word>, [first, second]: [Word; 2]) {
    words.pop_if(|word| *word == Comma);
    if let [.., one, And, other] = words[..]
        && one.is_side()
    {
        words.truncate(words.len() - 3);
        words.extend([Colon, first, CameBack, one, And, second, CameBack, other]);
    }
}
