//! Hears whom the speaker accuses and whom they defend.

use super::clauses::{Clause, is_negated, object, subject};
use super::remarks::{Heard, Remark};
use super::word_class::{Word, Word::*};
use crate::game::{Role, Seats};

/// Players, and whether a cue is said of them (`true`) or denied of them.
type Finding = Option<(Seats, bool)>;

pub fn hear(clause: &Clause, heard: &mut Heard) {
    for (before, cue, after) in clause.cues() {
        let (finding, is_bad) = match cue {
            Trust | Suspect => (attitude(clause, before, cue, after), cue == Suspect),
            Shady | Lying | Honest => (quality(clause, before, cue, after), cue != Honest),
            RoleName(_) | Clear => {
                (identity(clause, before, cue, after), cue == RoleName(Role::Werewolf))
            }
            PointsTo => (pointed_to(before, after), true),
            _ => continue,
        };
        if let Some((seats, holds)) = finding {
            heard.about(seats, if is_bad == holds { Remark::Accuses } else { Remark::Defends });
        }
    }
    repeat_opinion(clause, heard);
}

/// Reads trust or suspicion: `I trust Cora`, `my suspect is Hugo`, `Hugo is my suspect`,
/// `I don't buy it`.
fn attitude(clause: &Clause, before: &[Word], cue: Word, after: &[Word]) -> Finding {
    let holds = !is_negated(before);
    if clause.has(Yesterday) && before.contains(&Was) {
        return None;
    }
    let link = |word| matches!(word, To | Of | Is | Are | Maybe | Why | It | Seems | Other);
    match object(after, link) {
        // `I believe Hugo is a wolf` leaves the verdict to the words that follow.
        Some((_, [next, ..])) if next.is_verb() && matches!(after, [Player(_) | It, ..]) => None,
        Some((seats, _)) if !after.starts_with(&[Other, Other]) && is_held(clause, before) => {
            Some((seats, holds))
        }
        _ => match (before, after) {
            ([.., I, Do | Is, Not], [It] | [It, Claim, ..] | [It, To, ..] | [Claim]) => {
                Some((clause.topic, false))
            }
            (
                [.., Is | Are | Seems | Has, My | We]
                | [.., Is | Are | Seems]
                | [.., Makes, Player(_), My],
                _,
            ) => {
                let is_label = cue == Suspect || matches!(before, [.., My]);
                Some((statement_subject(clause, before).filter(|_| is_label)?, holds))
            }
            ([Player(seats), .., I] | [Player(seats), .., I, Do, Not], []) => Some((*seats, holds)),
            _ => None,
        },
    }
}

/// Whether an attitude is the speaker's, or one that they urge on the table.
fn is_held(clause: &Clause, before: &[Word]) -> bool {
    matches!(before, [] | [Do, Not] | [Not] | [Will])
        || before.contains(&Me)
        || clause.is_own(before)
}

/// Reads a judgement of a player's behaviour: `Hugo's vote was odd`, `I am suspicious of Hugo`,
/// `it is odd that Hugo waited`.
fn quality(clause: &Clause, before: &[Word], cue: Word, after: &[Word]) -> Finding {
    // `I was suspicious of Cora earlier` is an opinion given up.
    if matches!(before, [.., I, Was]) && clause.has(Yesterday) {
        return None;
    }
    let holds = polarity(before)?;
    let named_after = || after.iter().find_map(|word| word.seats());
    let seats = match (before, after) {
        // `Hugo is suspicious of Cora` is Hugo's opinion.
        (_, [Of, Player(seats) | Owner(seats), ..]) if cue == Shady => {
            (clause.is_own(before) || before.contains(&Me)).then_some(*seats)?
        }
        (_, [Of, Me, ..]) => return None,
        ([It], [It, Player(seats) | Owner(seats), ..]) => *seats,
        // `…Greta, who strikes me as evasive`.
        ([Why, Seems, ..], _) if clause.link == Comma => clause.topic,
        _ if statement(before).iter().any(|word| word.seats().is_some()) => {
            statement_subject(clause, before)?
        }
        ([.., I, Is | Was] | [.., I, Is | Was, Not] | [.., I | Me], _) => return None,
        _ if matches!(subject(statement(before)), Some(Someone | We | My)) => return None,
        (_, [It | Why | To | Is | Are, ..] | [Other, Is | Are | From | To, ..])
            if cue != Lying && named_after().is_some() =>
        {
            named_after()?
        }
        _ => statement_subject(clause, before)?,
    };
    Some((seats, holds))
}

/// Reads a statement of a player's role or side: `Hugo is a wolf`, `I read Cora as town`,
/// `the wolves are Bruno and Edith`.
fn identity(clause: &Clause, before: &[Word], cue: Word, after: &[Word]) -> Finding {
    let is_wolf = cue == RoleName(Role::Werewolf);
    if let Some((seats, rest)) = object(after, |word| matches!(word, Is | Are | Maybe | Will))
        && matches!(after, [Is | Are | Maybe | Will, ..])
        && after[after.len() - rest.len() - 1] == Player(seats)
    {
        return (cue != Clear).then_some((seats, !is_negated(before)));
    }
    if let ([I, Maybe] | [I, Is, Maybe] | [Maybe], [To, Player(seats)]) = (before, after) {
        return Some((*seats, true));
    }
    let is_link = |word: &Word| {
        matches!(word, Is | Are | Seems | As | Not | Maybe | Will | Do | Has | To | Of)
    };
    let (head, links) =
        before.split_at(before.iter().rposition(|w| !is_link(w)).map_or(0, |at| at + 1));
    let is_stated = links.iter().any(|word| matches!(word, Is | Are | Seems | As))
        && !matches!(links, [.., To] | [.., Is | Are, Of]);
    let is_terse = (matches!(head, [.., Player(_)]) || (head.is_empty() && clause.link != And))
        && matches!(links, [] | [Maybe])
        && after.is_empty();
    let describes_next = matches!(after, [Claim | Pick | Vision | Vote, ..])
        || (cue == Clear && matches!(after, [Other | It | To, ..]));
    if !(is_stated || is_terse) || describes_next {
        return None;
    }
    let holds = polarity(before)?;
    let seats = match head {
        [.., Player(seats)] if !matches!(head, [_, .., To, _]) => *seats,
        // `That is a wolf` follows many things besides a player.
        _ if !is_wolf && !matches!(head, [] | [Owner(_), ..] | [My, Conduct, ..]) => return None,
        _ => statement_subject(clause, before)?,
    };
    // Anybody might be the seer or the doctor; to say so takes no side.
    let is_idle =
        links.contains(&Maybe) && matches!(cue, RoleName(Role::Seer | Role::Doctor | Role::Witch));
    (!is_idle).then_some((seats, holds))
}

/// Reads an accusation of the form `everything points to Hugo`.
fn pointed_to(before: &[Word], after: &[Word]) -> Finding {
    let [Player(seats)] = *after else { return None };
    (!before.iter().any(|word| matches!(word, Not | Maybe))).then_some((seats, true))
}

/// Applies the last opinion to another player: `…and so is Edith`.
fn repeat_opinion(clause: &Clause, heard: &mut Heard) {
    if let [Too, Player(seats)] | [Player(seats), Too] | [Player(seats), Is, Too] = *clause.words {
        match heard.remarks.last() {
            Some(Remark::Accuses(_)) => heard.about(seats, Remark::Accuses),
            Some(Remark::Defends(_)) => heard.about(seats, Remark::Defends),
            _ => {}
        }
    }
}

/// Returns the innermost statement, which is what follows `I think` or `that makes`.
fn statement(before: &[Word]) -> &[Word] {
    let opens = |pair: &[Word]| {
        matches!(
            pair,
            [Think | Know | Trust | Suspect | Makes | Says, Player(_) | Owner(_) | It | I]
        )
    };
    &before[before.windows(2).rposition(opens).map_or(0, |at| at + 1)..]
}

/// Returns whom the statement is about. If it names nobody, that comes from earlier clauses.
fn statement_subject(clause: &Clause, before: &[Word]) -> Option<Seats> {
    let words = statement(before);
    match (subject(words), words) {
        (Some(I), _) => words.iter().find_map(|word| word.seats()),
        (Some(My), [My, Conduct, To, Player(seats), ..]) => Some(*seats),
        (Some(actor), _) => actor.seats(),
        (None, [It, ..]) if !words.iter().any(|word| matches!(word, RoleName(_))) => {
            Some(clause.topic)
        }
        (None, [RoleName(_) | Other | Why, ..]) if clause.link == FullStop => None,
        (None, [RoleName(_), ..]) => None,
        (None, _) => clause.shared_subject?.seats(),
    }
}

/// Whether the cue after `before` is affirmed. `None` if it is only supposed, or if a negative
/// belongs to some other verb: `Hugo has not explained his odd vote`.
fn polarity(before: &[Word]) -> Option<bool> {
    let mut holds = true;
    for (at, word) in before.iter().enumerate() {
        let rest = &before[at + 1..];
        match (word, rest) {
            (Would, [Is | Not | Seems, ..] | []) => return None,
            (Not, [Think | Know | Trust | Says | Suspect, ..]) => holds = !holds,
            (Not, _) if rest.iter().all(|word| is_transparent(*word)) => holds = !holds,
            (Not, _) => return None,
            _ => {}
        }
    }
    Some(holds)
}

/// Whether a negative reaches past this word.
fn is_transparent(word: Word) -> bool {
    matches!(word, Is | Are | Was | Seems | As | Maybe | To | Not | It | Player(_))
}
