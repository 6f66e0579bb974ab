//! Hears whom the speaker means to vote out. Arguing against a vote is a defence.

use super::clauses::{Clause, is_negated, object};
use super::remarks::{Heard, Remark};
use super::word_class::{Word, Word::*};
use crate::game::Seats;

pub fn hear(clause: &Clause, heard: &mut Heard) {
    for (before, cue, after) in clause.cues() {
        let plan = match cue {
            Vote | Pick => {
                named_after(clause, before, cue, after).or_else(|| named_before(clause, before))
            }
            Eliminated if before.contains(&Will) => told_to_go(before),
            MustGo => told_to_go(before),
            // `Hugo it is.`
            Player(seats) if before.is_empty() && after == [It, Is] => Some((seats, true)),
            // `So it is Hugo.`
            Player(seats) if before == [It, Is] && after.is_empty() && clause.link == So => {
                Some((seats, true))
            }
            // `Everyone on Hugo.`
            Player(seats) if before == [We, To] && after.is_empty() => Some((seats, true)),
            _ => None,
        };
        if let Some((seats, is_for)) = plan {
            heard.about(seats, if is_for { Remark::Votes } else { Remark::Defends });
        }
    }
}

/// Reads a vote whose target follows the cue: `I will vote for Hugo`, `my vote is on Hugo`,
/// `don't vote Cora`. The flag is false if the speaker is against that vote.
fn named_after(
    clause: &Clause,
    before: &[Word],
    cue: Word,
    after: &[Word],
) -> Option<(Seats, bool)> {
    let after = match after {
        [From, Player(_), rest @ ..] | [Other, From, Player(_), rest @ ..] => rest,
        _ => after,
    };
    let link = |word| matches!(word, To | Is | Are | Will | Vote | Maybe | Not | Has);
    let (seats, rest) = object(after, link)?;
    let (links, name) = after[..after.len() - rest.len()].split_at(after.len() - rest.len() - 1);
    let is_past = before.iter().any(|word| matches!(word, Was | Did | Yesterday | Voted))
        || matches!(rest, [Yesterday | Was, ..]);
    let is_someones_pick = cue == Pick && !before.iter().any(|word| word.is_first_person());
    if is_past || is_someones_pick || name != [Player(seats)] || !is_urged(clause, before) {
        return None;
    }
    match rest {
        // `Voting Hugo is a mistake` weighs the vote rather than casts it.
        [Is | Would | Seems | Will | Maybe, verdict @ ..]
            if !before.contains(&I) || before.contains(&Think) =>
        {
            let is_against = verdict.contains(&Mistake) != is_negated(verdict);
            let is_weighed = is_against || matches!(rest, [Is | Seems, ..]);
            (is_weighed && !verdict.contains(&Shady))
                .then_some((seats, is_against == is_negated(before)))
        }
        _ => {
            // `Not enough to vote Hugo` is neither for nor against.
            if before.iter().skip_while(|&&word| word != Not).any(|&word| word == Other) {
                return None;
            }
            let is_against = before.contains(&Mistake) || matches!(before, [.., I, Is, To]);
            Some((seats, !is_against && is_negated(before) == is_negated(links)))
        }
    }
}

/// Whether the vote is the speaker's own or an order to the table, not one that others cast.
fn is_urged(clause: &Clause, before: &[Word]) -> bool {
    match before {
        [] | [Will] | [Do, Not] | [Will, Not] => true,
        [.., Player(seats), Will] => seats.is_empty() || *seats == clause.addressee,
        [.., Me, To] | [.., To, Me] => true,
        [.., Owner(seats)] => seats.is_empty(),
        // `The numbers mean voting Hugo.`
        [We, .., To] | [Other, .., Makes] => true,
        [Other, ..] if !before.iter().any(|word| matches!(word, I | My | We)) => false,
        _ => clause.is_own(before),
    }
}

/// Reads a vote whose target comes before the cue: `Hugo has my vote`, `Hugo is my pick`.
fn named_before(clause: &Clause, before: &[Word]) -> Option<(Seats, bool)> {
    let (lead, is_for) = match before {
        [lead @ .., Is | Has, Not, My | We] => (lead, false),
        [lead @ .., Is | Are | Has, My | We] => (lead, !is_negated(lead)),
        [lead @ .., Is] => (lead, !is_negated(lead)),
        _ => return None,
    };
    match *lead {
        [.., Player(seats)] | [.., Player(seats), Will] => Some((seats, is_for)),
        // `Hugo. That is my vote.`
        [It] if before.contains(&My) && matches!(clause.words, [_, _, _, Vote]) => {
            Some((clause.topic, is_for))
        }
        [] => Some((clause.shared_subject?.seats()?, is_for)),
        _ => None,
    }
}

/// Reads a call for a player to go or to stay: `Hugo must go`, `Cora should not be eliminated`.
fn told_to_go(before: &[Word]) -> Option<(Seats, bool)> {
    let actor = before.iter().rfind(|word| !matches!(word, Will | Is | Not))?;
    let Player(seats) = *actor else { return None };
    Some((seats, !is_negated(before)))
}
