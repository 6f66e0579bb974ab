//! Inserts the words that a shortened claim leaves out, so that `claims` sees `I am the seer`.

use super::word_class::{Word, Word::*};
use crate::game::Role;

pub fn complete(words: &mut Vec<Word>) {
    let is_end = |word: Option<&Word>| word.is_none_or(|w| w.ends_sentence() || w.starts_clause());
    for at in (0..words.len()).rev() {
        let (before, from_here) = words.split_at(at);
        let opens = matches!(before.last(), None | Some(FullStop));
        match (before, from_here) {
            // `Cora is not the seer. I am.`
            (
                [.., Not, role_name @ RoleName(_), FullStop | Comma | So]
                | [.., Not, Is, role_name @ RoleName(_), FullStop | Comma | So]
                | [.., Not, role_name @ RoleName(_), Comma, So]
                | [.., Not, Is, role_name @ RoleName(_), Comma, So],
                [I, Is] | [I, Is, FullStop | Comma | And, ..],
            ) => words.insert(at + 2, *role_name),
            // `Who is the seer? Me.`
            ([.., Why, Is, role_name @ RoleName(_), QuestionMark], [Me] | [Me, FullStop, ..]) => {
                words.splice(at..=at, [I, Is, *role_name]);
            }
            // `You wanted the seer? It is me.`
            ([.., role_name @ RoleName(_), QuestionMark], [It, Is, Me | I, ..])
            | (
                [.., role_name @ RoleName(Role::Seer), Colon | Comma | FullStop | And],
                [It, Is, Me | I] | [It, Is, Me | I, FullStop | Comma | And, ..],
            ) if !matches!(before, [.., To | From, _, _]) => {
                words.splice(at..at + 3, [I, Is, *role_name]);
            }
            ([.., Sight, QuestionMark | FullStop], [It, Is, Me | I, FullStop | Comma, ..]) => {
                words.splice(at..at + 3, [I, Has, Sight]);
            }
            // `You asked the seer to speak. Here I am.`
            ([.., FullStop | QuestionMark | Comma], [Here, I, Is, FullStop | Comma, ..])
                if has_just_sought_seer(before) =>
            {
                words.splice(at..at + 3, [I, Is, RoleName(Role::Seer)]);
            }
            ([.., FullStop], [Me, FullStop, ..] | [It, Is, Me, FullStop, ..])
                if has_just_sought_seer(before) =>
            {
                words.splice(at..at, [I, Is, RoleName(Role::Seer), FullStop]);
            }
            // `Since we are all claiming: seer.`
            (
                [.., We | I, Are | Is | Will, Claim, Colon | FullStop],
                [RoleName(_), FullStop | Comma, ..],
            ) => {
                words.splice(at..at, [I, Is]);
            }
            // `Doctor, claiming now.`
            ([], [RoleName(_), Comma, Claim, rest @ ..]) if is_end(rest.first()) => {
                words.insert(at + 1, Here);
            }
            // `Seer. Cora is clear.`
            ([], [RoleName(Role::Seer), rest @ ..]) if opens_report(rest) => words.insert(1, Here),
            // `Claim: seer.`
            (_, [Claim, Colon, RoleName(_), ..] | [My, Claim, Colon, RoleName(_), ..]) if opens => {
                let colon = at + 1 + usize::from(from_here[0] == My);
                words.splice(at..=colon, [I, Is]);
            }
            _ => {}
        }
    }
}

/// Whether the last sentence speaks of the seer, and not of anybody whom the seer has checked.
fn has_just_sought_seer(before: &[Word]) -> bool {
    let mut sentence = before.iter().rev().skip(1).take_while(|word| !word.ends_sentence());
    sentence.clone().any(|&word| word == RoleName(Role::Seer))
        && !sentence.any(|word| {
            matches!(word, Checked | Vision | Saw | Chose | Clear | Says | Player(_) | Someone)
        })
}

/// Whether the words after an opening `Seer` go straight on to a check or a result.
fn opens_report(words: &[Word]) -> bool {
    matches!(
        words,
        [FullStop, Night | Checked, ..]
            | [FullStop, Player(_), Is | CameBack, RoleName(_) | Clear, ..]
            | [Comma, Clear | RoleName(Role::Werewolf), To | Vision, ..]
            | [Comma, Checked, Player(_), ..]
    )
}
