//! Hears the speaker name their own role. Only a few fixed forms count.

use super::clauses::{Clause, Mood};
use super::remarks::{Heard, Remark};
use super::word_class::{Word, Word::*};
use crate::game::{Role, Seat, Seats};

pub fn hear(clause: &Clause, heard: &mut Heard) {
    for (before, cue, after) in clause.cues() {
        match cue {
            RoleName(role) if is_claim(clause, before, role, after) => {
                heard.add(Remark::Claims(role))
            }
            RoleName(Role::Seer) if implies_seer(clause, before, after) => {
                heard.add(Remark::Claims(Role::Seer))
            }
            Sight if has_the_sight(clause, before, after) => heard.add(Remark::Claims(Role::Seer)),
            // `Bruno here, a villager.`
            RoleName(role @ Role::Villager) if is_introduction(clause, heard) => {
                heard.add(Remark::Claims(role))
            }
            Checked if matches!(after, [Player(_), ..]) && tells_of_night(clause, before) => {
                heard.add(Remark::Claims(Role::Seer));
            }
            HasSight if matches!(before, [.., I]) => heard.add(Remark::Claims(Role::Seer)),
            Protected | Poisoned if heard.has_witch => potion(clause, before, cue, after, heard),
            Protected if tells_of_night(clause, before) => {
                heard.add(Remark::Claims(Role::Doctor));
            }
            _ => {}
        }
    }
}

/// Returns whether the speaker says that they are the seer, or `None` if they do not say either
/// way. To claim another role is to say no.
pub fn is_seer(clauses: &[Clause], speaker: Seat) -> Option<bool> {
    let mut heard = Heard::new(speaker, false);
    let mut denies = false;
    for clause in clauses.iter().filter(|clause| clause.mood == Mood::Asserted) {
        hear(clause, &mut heard);
        denies |= clause.words.ends_with(&[I, Is, Not, RoleName(Role::Seer)])
            || (clause.words.ends_with(&[Disclaimer]) && !clause.has(Not));
    }
    (denies || !heard.remarks.is_empty()).then(|| heard.has(Remark::Claims(Role::Seer)))
}

fn is_claim(clause: &Clause, before: &[Word], role: Role, after: &[Word]) -> bool {
    // `Seer claim:` opens a speech.
    let is_heading = before.is_empty()
        && matches!(after, [Claim | Vision] | [Claim, Here])
        && clause.sentence == 0;
    if is_heading && role == Role::Seer {
        return clause.next_link == Colon || after.contains(&Here) || clause.next_is_own;
    }
    // `I am the wolf target` and `I am claiming the seer is dead` claim nothing.
    let runs_on = (matches!(after, [Is | Are | Was | Will | Would | Claim | Pick | Vision, ..])
        && !matches!(after, [Is, Me, ..] | [Is, My]))
        || (role == Role::Werewolf && !after.is_empty());
    // `You should know that I am the seer.`
    let before: &[Word] = match before {
        [.., Will, Think | Know, It, I, Is] | [.., Will, Think | Know, I, Is] => &[I, Is],
        // `The reason that I push Hugo is that I am the seer.`
        [.., Is, It, I, Is]
            if !before.iter().any(|word| matches!(word, Claim | Says | Owner(_))) =>
        {
            &[I, Is]
        }
        // `You are looking at the seer`, `not only am I the seer`, `as the village's seer`.
        [Player(Seats::NONE), Are, Seems, To] if role == Role::Seer => &[I, Is],
        [Is, I] if clause.mood == Mood::Asserted => &[I, Is],
        [As, Someone | Owner(Seats::NONE)] => &[As],
        _ => before,
    };
    if runs_on || before.iter().any(|word| matches!(word, Not | Would | Maybe | Player(_))) {
        return false;
    }
    let shares_i = clause.shared_subject == Some(I);
    match (before, after) {
        // Repeating an accusation is not a claim: `So now I am the wolf.`
        ([I, Is], _) if role == Role::Werewolf => clause.link != So,
        (_, _) if role == Role::Werewolf => false,
        ([lead @ .., I, Is] | [lead @ .., I, Has, Is], _) => !lead.contains(&Trust),
        ([.., I, Claim] | [.., I, Is | Will, Claim] | [.., I, Is | Will, Claim, As], _) => true,
        ([.., I, Claim, As] | [.., I, Says, I, Was], _) => true,
        ([.., My, Other | Claim, Is] | [My, Other, Says | Seems], []) => true,
        ([Claim] | [Claim, As], []) => clause.shared_subject.is_none() || shares_i,
        ([Is], []) if shares_i => true,
        ([], [Is, Me | My] | [Is, Me, Not, Player(_)] | [Here, To | Night, ..]) => {
            role != Role::Villager
        }
        ([Owner(seats)] | [It, Is, Owner(seats)], [Here]) => seats.is_empty(),
        // `I drew the seer card`, `my gift as seer`, `being the seer, I…`, `I, the seer, …`.
        ([.., I, Has] | [.., My, Other | Vision, As], _) => role == Role::Seer,
        ([Is], _) if clause.link == FullStop => clause.next_is_own,
        ([], []) if role == Role::Seer && clause.link == Comma => clause.follows_bare_i,
        ([Owner(seats)], [Saw | Checked, ..]) => role == Role::Seer && seats.is_empty(),
        // `I am this village's seer`, `I am your friendly local seer`.
        (
            [.., I, Is, Someone | Owner(_)] | [.., I, Is, It | We | Owner(_), Other | Someone],
            [] | [Here | To | Of, ..],
        ) => {
            role != Role::Villager
                && before.iter().all(|word| word.seats().is_none_or(Seats::is_empty))
        }
        // `This is the seer speaking.`
        ([It, Is] | [We], [Here]) => true,
        // `My seer ability showed…`
        ([My], [Other | Vision, Shows | Says | CameBack, ..]) => role == Role::Seer,
        ([I, Are], []) => role == Role::Villager,
        ([], [Here]) | ([As], [I | My | Me, ..]) => true,
        // `As a villager, I…` but not `As the seer, Cora…`, nor `as the seer said`.
        ([As], [] | [To, ..]) => clause.next_is_own || (shares_i && clause.link == Comma),
        _ => false,
    }
}

/// Whether the speaker calls themselves the seer in a roundabout way.
fn implies_seer(clause: &Clause, before: &[Word], after: &[Word]) -> bool {
    let is_plain = !before.iter().any(|word| matches!(word, Not | Maybe | Someone | Voted))
        && clause.named.is_empty();
    let opens_speech = clause.sentence == 0 && clause.link == FullStop;
    let is_judged = after.iter().any(|&word| word.is_verb() || matches!(word, Shady | Mistake));
    match (before, after) {
        // `That makes me the seer.`
        ([.., Makes, Me], []) => is_plain && !before.contains(&Would),
        // `News from your seer`, `you are about to hang your seer`, `your seer is speaking`.
        ([.., From | Vote, Owner(_)], []) => is_plain && !matches!(before, [.., Other, Vote, _]),
        ([.., From, Owner(_), Other] | [.., From, Owner(_), Other, Other], []) => is_plain,
        ([Owner(_)], [Is, Here, ..] | [Here, ..] | [Has, Vision | Other] | [Says]) => is_plain,
        // `I, the seer of this village, …`
        ([], [Of, ..]) | ([Owner(_)], []) => clause.link == Comma && clause.follows_bare_i,
        // `This is the seer`, and in last words `I was the seer`.
        ([It, Is], []) => clause.link == FullStop && clause.topic.is_empty(),
        ([I, Was], []) => true,
        // `My seer check`, `my seer's eye`.
        ([.., My], [Vision | Other | Sight, ..]) => {
            !before.iter().any(|it| matches!(it, Not | Would))
        }
        // `I used my powers as seer`, `my duty as your seer`.
        ([lead @ .., As], _) if lead.contains(&My) => {
            let is_of_another =
                |it: &Word| matches!(it, Player(_) | Someone | Pick | Vote | Trust | Not | Would);
            !lead.iter().any(is_of_another) && !matches!(after, [Says | Would | Is | Player(_), ..])
        }
        // `Claiming seer with a wolf on Hugo.`
        ([Claim], [To | Here | Night, ..]) => clause.shared_subject.is_none() && !is_judged,
        // `As your seer it is my duty…`
        ([As], [It | Here, rest @ ..]) => rest.iter().any(|word| matches!(word, I | My | Me)),
        // `Fine. Seer.`, `Full disclosure: seer.`
        ([], []) => {
            matches!(clause.link, FullStop | Colon)
                && clause.next_link == FullStop
                && clause.topic.is_empty()
        }
        // `Speaking as the seer: …`
        ([As], []) => clause.next_link == Colon && clause.shared_subject.is_none(),
        // A heading opens the speech: `Seer log:`, `Seer claim, green on Cora`.
        ([], [Vision | Claim]) => opens_speech,
        ([], [Other | Says]) => opens_speech && clause.next_link == Colon,
        _ => false,
    }
}

/// Whether the seer's power is said to be the speaker's: `I was born with the sight`,
/// `the sight is mine`.
fn has_the_sight(clause: &Clause, before: &[Word], after: &[Word]) -> bool {
    let is_doubtful =
        |word: &Word| matches!(word, Not | Would | Will | Maybe | Someone | Trust | Think | Why);
    let is_own = match (before, after) {
        (
            [.., My]
            | [.., I, Has | Is | Other]
            | [.., I, Has | Is | Was, Other, To]
            | [.., I, Has, Is | Has],
            _,
        ) => true,
        ([], [Is, My | Me, ..] | [Has, Is, My, ..] | [Shows, ..] | [Has, Shows, ..]) => {
            clause.has(My) || clause.has(Me)
        }
        _ => false,
    };
    is_own && !before.iter().any(is_doubtful)
}

/// Hears the speaker report a potion: `I saved Cora`, `…and poisoned Hugo`,
/// `my antidote went to Cora`.
fn potion(clause: &Clause, before: &[Word], cue: Word, after: &[Word], heard: &mut Heard) {
    let is_own = matches!(before, [.., I | My] | [.., I, Has])
        || (before.is_empty() && clause.shared_subject == Some(I));
    let target = match after.iter().find(|word| !matches!(word, To | Other)) {
        Some(Player(seats)) if seats.len() == 1 => seats.iter().next(),
        Some(Me) => Some(heard.speaker),
        _ => None,
    };
    if let Some(target) = target.filter(|_| is_own && !before.contains(&Not)) {
        heard.add(Remark::Claims(Role::Witch));
        heard.add(if cue == Protected { Remark::Saved(target) } else { Remark::Poisoned(target) });
    }
}

fn is_introduction(clause: &Clause, heard: &Heard) -> bool {
    clause.words.len() == 1
        && clause.link == Comma
        && clause.shared_subject == Some(Player(Seats::only(heard.speaker)))
}

/// Whether the speaker says that they did something at night, which claims the role that can:
/// `I protected Cora last night`.
fn tells_of_night(clause: &Clause, before: &[Word]) -> bool {
    matches!(before, [.., I]) && clause.has(Night) && !before.contains(&Not)
}
