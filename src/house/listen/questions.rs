//! Hears whom the speaker wants an answer from.

use super::clauses::{Clause, Mood, object};
use super::remarks::{Heard, Remark};
use super::word_class::{Word, Word::*};
use crate::game::Seats;

pub fn hear(clause: &Clause, heard: &mut Heard) {
    if clause.mood == Mood::Asked {
        heard.about(clause.addressee, Remark::Asks);
    }
    for (before, cue, after) in clause.cues() {
        let asked = match cue {
            Explain => told_to_explain(clause, before),
            HearFrom if clause.mood != Mood::Supposed => invited(clause, before, after),
            _ => None,
        };
        heard.about(asked.unwrap_or_default(), Remark::Asks);
    }
}

/// Returns who is told to explain: `Hugo, explain`, `Hugo needs to explain`,
/// `I want Hugo to explain`, `can Hugo explain?`
fn told_to_explain(clause: &Clause, before: &[Word]) -> Option<Seats> {
    match *before {
        [] | [Will] => Some(clause.addressee),
        _ if clause.mood == Mood::Supposed || before.contains(&Not) => None,
        [Player(seats)]
        | [.., Player(seats), Will | To]
        | [Do | Maybe | Will | Would, Player(seats)] => Some(seats),
        [Why] => Some(clause.addressee),
        _ => None,
    }
}

/// Returns who is invited to speak: `I would like to hear from Hugo`, `a question for Hugo`.
fn invited(clause: &Clause, before: &[Word], after: &[Word]) -> Option<Seats> {
    let is_wanted = clause.is_own(before) && !before.iter().any(|word| matches!(word, Not | Did));
    let (seats, _) = object(after, |word| matches!(word, Why | From | Other | Of))?;
    is_wanted.then_some(seats)
}
