//! Judges how surely a word means a night check, from the words round it. Whose check it is, and
//! whether it happened, is for `checks` to decide.

use crate::house::listen::clauses::Clause;
use crate::house::listen::word_class::{Word, Word::*};

/// How surely some words mean a night check.
#[derive(Clone, Copy, PartialEq)]
pub enum Strength {
    /// They hint at one if a seer says them: `I dwelt on Hugo`.
    Faint,
    /// They mean one if a seer says them: `I looked at Hugo`, `night one: Hugo`.
    Fair,
    /// They mean one whoever says them: `I checked Hugo`, `my vision`.
    Plain,
}

/// Returns how surely `cue` means a check, or `None` if it cannot.
pub fn strength(clause: &Clause, before: &[Word], cue: Word, after: &[Word]) -> Option<Strength> {
    let plain_if = |is_plain| Some(if is_plain { Strength::Plain } else { Strength::Fair });
    let is_first_person = || before.iter().any(|word| matches!(word, I | My | Me));
    match cue {
        Checked => is_of_a_player(cue, after).then_some(Strength::Plain),
        // `My investigation of the record`.
        Vision if matches!(after, [Of | From, Other | Vote | Owner(_), ..]) => None,
        Vision | Sight if is_plain_noun(clause, before, after) => Some(Strength::Plain),
        // `That vision is false`, `real visions do not miss`.
        Vision
            if matches!(before, [It] | [.., Are, Other] | [.., Makes, It])
                || matches!(after, [Do, ..]) =>
        {
            None
        }
        Vision | Sight => Some(Strength::Fair),
        Saw if is_of_a_player(cue, after) || is_of_a_side(after) => {
            plain_if(before.contains(&I) && (clause.has(Night) || clause.has(Nature)))
        }
        Chose if is_of_a_player(cue, after) => Some(Strength::Fair),
        Shows if matches!(before, [.., I, Was]) || clause.has(Me) => Some(Strength::Fair),
        // Anybody may say that the dead `turned up` as wolves, so this is no sign of a seer.
        CameBack if matches!(before, [.., Player(_)]) => Some(Strength::Faint),
        CameBack if is_of_a_side(after) && !before.ends_with(&[I]) => Some(Strength::Faint),
        Nature | Night | Player(_) if tells_of_other_business(clause) => None,
        // `I read Hugo's aura.`
        Nature if before.contains(&I) && !before.contains(&Know) => plain_if(clause.has(Night)),
        Night if is_dated_entry(clause) => Some(Strength::Fair),
        Night if clause.has(I) || clause.has(My) => {
            Some(if clause.players().is_empty() { Strength::Faint } else { Strength::Fair })
        }
        Player(_) if is_first_person() && before.contains(&Other) => Some(Strength::Faint),
        _ => None,
    }
}

/// Whether a verb of looking has a player for its object, if it has any. `I checked the votes` has
/// not.
fn is_of_a_player(verb: Word, after: &[Word]) -> bool {
    match after {
        // `I saw Hugo dodge` tells of the day.
        [Player(_), Other | Lying | Shady | Honest | Vote | Voted | Says | Trust, ..]
        | [Player(_), To, Shady | Lying | Other, ..] => verb != Saw,
        // `I checked our friend Cora.`
        [We | My, Other, Player(_)] | [We | My, Other, Player(_), Night, ..] => true,
        [] | [Player(_) | Night, ..] | [Was | Is, Player(_)] | [It, Night, ..] => true,
        // `I used my power on Hugo`, `I used it to learn Hugo's role`, `I checked there too`.
        [To | Of, Player(_) | Night, ..] | [To, Other | Saw | Of, Player(_), ..] => true,
        [To, Other, Of, Player(_), ..] | [It, Too] | [Too | Me] | [Other, Of, Player(_), ..] => {
            true
        }
        _ => false,
    }
}

/// Whether a verb of finding has somebody's side for its object: `I found that Hugo is…`.
fn is_of_a_side(after: &[Word]) -> bool {
    let is_side = |word: &Word| word.is_side() || *word == Fangs;
    let after = after.strip_prefix(&[To, Night]).unwrap_or(after);
    matches!(after, [It | Why, Player(_), Is | Was | Are, ..] | [It] | [Me, ..] | [Other, Someone])
        || matches!(after, [side, ..] | [Not | As | We | Other, side, ..] if is_side(side))
}

/// Whether a noun such as `vision` is surely of a check: `my vision`, `I had a vision`, `Result:`.
fn is_plain_noun(clause: &Clause, before: &[Word], after: &[Word]) -> bool {
    let is_mine = matches!(before, [.., My] | [.., My, _] | [.., My, _, Night | Of]);
    let is_heading =
        after.is_empty() && clause.next_link == Colon && !matches!(before, [.., Vote | Me]);
    let is_received = before.contains(&I)
        && !matches!(after, [I | Player(_), ..])
        && matches!(before, [.., Has | Saw] | [.., Has | Saw, _] | [.., Did, I]);
    let is_shown = matches!(after, [Shows, Me, ..] | [Has, Shows, Me, ..]);
    // `My vision is blurry.`
    let is_described = matches!(after, [Is, Other, ..]);
    (is_mine && !is_described)
        || is_heading
        || is_received
        || is_shown
        || before.ends_with(&[Night])
}

/// Whether the clause is an entry in a list by nights: `Night one: Hugo`, `and Cora last night`.
fn is_dated_entry(clause: &Clause) -> bool {
    let is_fit = |&word: &Word| {
        word.is_side() || matches!(word, Night | Player(_) | To | Of | From | Is | Was | Not | It)
    };
    let is_aside = clause.words == [To, Night] && clause.link == Comma;
    (clause.words.iter().all(is_fit) && !is_aside)
        || matches!(
            clause.words,
            [Night, Other | Pick, Was | Is, Player(_)] | [Night, Other | Pick]
        )
}

/// Whether the clause is about votes, deaths, potions or opinions, rather than a check.
fn tells_of_other_business(clause: &Clause) -> bool {
    clause.words.iter().any(|word| {
        matches!(word, Voted | Eliminated | Protected | Poisoned | Vote | Says)
            || (*word == Think && !clause.has(Nature))
            || matches!(word, Suspect | Trust | Shady | Lying | Yesterday | Claim)
    })
}
