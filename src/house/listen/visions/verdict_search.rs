//! Finds where the speaker says that somebody is or is not a wolf, and how firmly.

use super::phrase::Phrase;
use super::verdict::{Footing, Verdict};
use crate::game::Role;
use crate::house::listen::clauses::{Clause, Mood};
use crate::house::listen::word_class::{Word, Word::*};

pub fn find(clauses: &[Clause]) -> Vec<Verdict> {
    let mut verdicts = Vec::new();
    for (at, clause) in clauses.iter().enumerate() {
        if clause.mood != Mood::Asserted || clause.is_recap {
            continue;
        }
        let mut start = 0;
        for (before, cue, after) in clause.cues() {
            let Some(means_wolf) = side(before, cue, after) else { continue };
            let phrase = Phrase::new(&before[start..], cue, after);
            verdicts.extend(phrase.read(clauses, at, means_wolf));
            start = before.len() + 1;
        }
        verdicts.extend(read_ellipsis(clauses, at, verdicts.last()));
    }
    verdicts
}

/// Returns whether `cue` means "wolf", or `None` if it is not something that a check could show.
fn side(before: &[Word], cue: Word, after: &[Word]) -> Option<bool> {
    let is_shown = || {
        matches!(before, [.., CameBack | Shows] | [.., CameBack, As] | [.., Vision, Is | Was])
            || matches!((before, after), ([.., Has], [To, Player(_), ..] | [Vision, ..]))
            || (cue == Shady && matches!((before, after), ([], [To, Player(_)])))
    };
    let means_wolf = match cue {
        RoleName(Role::Werewolf) | Fangs => true,
        RoleName(Role::Villager) | Clear => false,
        // `Came back guilty`, `I checked Cora, and she is fine`.
        Shady if is_shown() => true,
        Honest if is_shown() || (after.is_empty() && !before.is_empty()) => false,
        _ => return None,
    };
    // The word may be a subject, or describe a noun: `the wolves are quiet`, `a good plan`.
    let runs_on = match after {
        [] | [Is | Was, Player(_)] | [CameBack] | [CameBack, To | Me, ..] => false,
        [I, Saw, ..] | [I, Has, Saw, ..] | [Was | Is, It] => false,
        [We | I, ..] if before.is_empty() => true,
        [Other | Someone, ..] => !matches!(cue, RoleName(_) | Fangs),
        [next, ..] => next.is_verb() || matches!(next, Pick | Conduct | RoleName(Role::Seer)),
    };
    (!runs_on).then_some(means_wolf)
}

/// Reads a verdict that leaves its side to the one before: `Hugo is a wolf and Cora is not`.
fn read_ellipsis(clauses: &[Clause], at: usize, last: Option<&Verdict>) -> Option<Verdict> {
    let (clause, last) = (&clauses[at], last?);
    let ([.., Player(_) | Why, Is | Are | Was] | [.., Player(_) | Why, Is | Are | Was, Not]) =
        clause.words
    else {
        return None;
    };
    let model = &clauses[last.at];
    let is_finished = clause.next_link != Colon && (clause.has(Not) || clause.next_link != Comma);
    let is_next = last.at < at && clause.sentence <= model.sentence + 1;
    // In `Hugo is not the seer, Cora is`, the missing word is not a side.
    let has_rival_model =
        clauses[last.at..at].iter().any(|it| it.has(RoleName(Role::Seer)) && it.has(Is));
    if !is_finished || !is_next || has_rival_model || model.has(Not) == clause.has(Not) {
        return None;
    }
    let verdict =
        Phrase::new(clause.words, RoleName(Role::Werewolf), &[]).read(clauses, at, true)?;
    // `Cora is clear, and Hugo is not` may only mean that Hugo is unchecked.
    let is_sure = model.has(RoleName(Role::Werewolf));
    let footing = if is_sure { verdict.footing } else { Footing::Loose };
    Some(Verdict { is_wolf: !last.is_wolf, footing, ..verdict })
}
