//! Hears a check whose target and result lie apart, or in an unusual order, as they do in a long
//! speech: `Hugo is a wolf. How do I know? I checked him.`
//!
//! It runs after [`super::visions`], over the whole speech. It first finds where the speaker tells
//! of a check of their own, and then the nearest plain verdict that can be its result.

use super::clauses::{Clause, Mood, is_negated, subject};
use super::remarks::{Heard, Remark};
use super::word_class::{Word, Word::*};
use crate::game::{Role, Seat, Seats};

/// How many sentences may lie between a check and a result, where one of them names nobody.
const REACH: usize = 2;

/// A clause that says which side somebody is on.
#[derive(Clone, Copy)]
struct Verdict {
    /// The index of its clause, and of its sentence.
    at: usize,
    sentence: usize,
    about: Option<Seat>,
    is_wolf: bool,
    /// Whether it is put as a belief: `I know`, `I think`. That is a result only for a player who is
    /// said to have been checked.
    is_belief: bool,
}

pub fn hear(clauses: &[Clause], heard: &mut Heard) {
    let is_seer = heard.has(Remark::Claims(Role::Seer)) || has_seers_heading(clauses);
    // Whatever follows a heading such as `Cora's results:` is somebody else's.
    let is_recap =
        |it: &Clause| matches!(it.words, [Owner(_), .., Vision | Claim]) && it.next_link == Colon;
    let clauses = &clauses[..clauses.iter().position(is_recap).unwrap_or(clauses.len())];
    let checks = clauses.iter().enumerate().filter(|(_, clause)| tells_of_check(clause, is_seer));
    for (at, check) in checks {
        let (target, reported) = (only_player(check.words, heard.speaker), heard.reported());
        if target.map_or(!reported.is_empty(), |seat| reported.contains(seat)) {
            continue;
        }
        let verdicts = (0..clauses.len()).filter_map(|at| verdict(clauses, at, heard.speaker));
        let results = verdicts.filter_map(|verdict| {
            let is_near = verdict.sentence.abs_diff(check.sentence) <= REACH;
            let between = clauses.get(at + 1..=verdict.at).unwrap_or_default();
            let seat = match (target, verdict.about) {
                (Some(target), Some(about)) => (target == about).then_some(target),
                _ if verdict.is_belief => None,
                (None, Some(about)) => is_near.then_some(about),
                _ if !is_near || verdict.at < at => None,
                (Some(target), None) => {
                    let names_another = |it: &Clause| {
                        !players(it.words).without(target).without(heard.speaker).is_empty()
                    };
                    (!between.iter().any(names_another)).then_some(target)
                }
                (None, None) => only_one(clauses[verdict.at].topic.without(heard.speaker)),
            };
            Some((seat.filter(|&seat| !reported.contains(seat))?, verdict))
        });
        // A result usually follows its check, so one that comes first must be nearer to win.
        let distance = |verdict: &Verdict| verdict.at.abs_diff(at) + usize::from(verdict.at < at);
        if let Some((target, Verdict { is_wolf, .. })) = results.min_by_key(|it| distance(&it.1)) {
            heard.add(Remark::Claims(Role::Seer));
            heard.add(Remark::Reports { target, is_wolf });
        }
    }
    if is_seer && heard.reported().is_empty() {
        hear_sole_verdict(clauses, heard);
    }
}

/// Takes a seer's one flat verdict for a result, although no check is mentioned. It does not if the
/// speech denies having a result, or if the verdict may be about a rival seer.
fn hear_sole_verdict(clauses: &[Clause], heard: &mut Heard) {
    let casts_doubt = |it: &Clause| {
        let is_of_checks = it.has(Vision) || it.has(Checked) || it.has(RoleName(Role::Seer));
        (is_of_checks && it.has(Not)) || it.has(Lying) || it.has(Voted) || it.has(Eliminated)
    };
    let verdicts = (0..clauses.len()).filter_map(|at| verdict(clauses, at, heard.speaker));
    let named = Vec::from_iter(verdicts.filter(|it| it.about.is_some() && !it.is_belief));
    if let [Verdict { about: Some(target), is_wolf, at, .. }] = named[..]
        && clauses[at].link != So
        && !clauses.iter().any(casts_doubt)
    {
        heard.add(Remark::Claims(Role::Seer));
        heard.add(Remark::Reports { target, is_wolf });
    }
}

/// Whether the speech opens like a seer's notes: `Seer:`, `Seer report.` It does not if it goes on
/// to address the seer.
fn has_seers_heading(clauses: &[Clause]) -> bool {
    let [first, second, ..] = clauses else { return false };
    if first.next_link == Colon && matches!(first.words, [RoleName(Role::Seer), Other]) {
        return true;
    }
    matches!(first.words, [RoleName(Role::Seer)] | [RoleName(Role::Seer), Vision | Claim | Says])
        && first.mood == Mood::Asserted
        && (first.next_link != Comma || matches!(second.words, [Night | Checked, ..]))
        && !clauses.iter().any(|it| it.words.iter().any(|word| word.seats() == Some(Seats::NONE)))
}

/// Whether the speaker says that they have made a check. Vaguer words count only from a seer.
fn tells_of_check(clause: &Clause, is_seer: bool) -> bool {
    let is_told = clause.mood == Mood::Asserted || (clause.link == Unless && clause.has(Checked));
    let is_unreal = |word: &Word| matches!(word, Not | Will | Would | Maybe | Voted | Eliminated);
    is_told
        && clause.cues().any(|(before, cue, after)| {
            let is_own = match subject(before) {
                Some(I | My) => !matches!(before, [.., Player(_) | Owner(_)]) || cue == Night,
                // `Your seer dreamt of Cora.`
                Some(Owner(Seats::NONE)) => is_seer,
                _ => clause.is_own(before),
            };
            let has_result = matches!(after, [Shows | CameBack | Clear | Says | Makes | Was, ..]);
            !before.iter().any(is_unreal)
                && match cue {
                    Checked if is_own && (is_seer || before.contains(&I) || clause.has(Night)) => {
                        matches!(
                            after,
                            [] | [Player(_) | Night | Unless, ..]
                                | [To | Other, Player(_) | Night, ..]
                        )
                    }
                    Vision
                        if matches!(before, [.., My] | [.., My, Night | RoleName(Role::Seer)]) =>
                    {
                        !after.iter().any(|word| matches!(word, Will | Would))
                            && (is_seer
                                || has_result
                                || matches!(
                                    after,
                                    [] | [Night, ..]
                                        | [To | Of, Player(_), ..]
                                        | [Other, To, Player(_), ..]
                                ))
                    }
                    // A heading: `Night 1 check:`, `Check result:`.
                    Vision if matches!((before, after), ([Night | Vision], [])) => {
                        clause.next_link == Colon
                    }
                    Vision => is_seer && is_own && !after.iter().any(is_unreal),
                    Saw if before.ends_with(&[I]) && clause.has(Night) => {
                        matches!(
                            after,
                            [Player(_)]
                                | [Player(_), Night | To | As | Is | Was, ..]
                                | [To | Of, Player(_), ..]
                        )
                    }
                    Saw | Chose | Shows => is_seer && is_own && !matches!(after, [Owner(_), ..]),
                    Night => is_seer && is_own && !after.iter().any(is_unreal),
                    _ => false,
                }
        })
}

fn verdict(clauses: &[Clause], at: usize, speaker: Seat) -> Option<Verdict> {
    let clause = Some(&clauses[at]).filter(|clause| clause.mood == Mood::Asserted)?;
    let is_hedge = |word: &Word| {
        matches!(word, Maybe | Seems | Would | Trust | Suspect | Makes | Conduct | Vote | Voted)
    };
    clause.cues().find_map(|(before, cue, after)| {
        let means_wolf = match cue {
            RoleName(Role::Werewolf) => true,
            RoleName(Role::Villager) | Clear => false,
            // `I checked Cora, and she is fine.`
            Honest if after.is_empty() && at > 0 && clauses[at - 1].has(Checked) => false,
            Shady | Honest if matches!(before, [.., CameBack | Shows] | [.., Vision, Was | Is]) => {
                cue == Shady
            }
            _ => return None,
        };
        // `My vision cleared Cora` and `a red check on Hugo` name their player afterwards.
        let named_after = match (before, after) {
            ([.., I | Vision], [Player(seats), ..])
            | (_, [Vision, To, Player(seats), ..])
            | ([] | [I, Has], [To, Player(seats)]) => only_one(*seats),
            _ => None,
        };
        let named_at = before.iter().rposition(|word| matches!(word, Player(_)));
        let lead = &before[named_at.unwrap_or(0)..];
        let about = named_after.or_else(|| only_player(lead, speaker));
        let is_of_another = named_at.is_some() && about.is_none()
            || lead.iter().any(|word| matches!(word, We | Someone | Owner(_) | Me | Will))
            || matches!(lead, [.., I, Is] | [.., I, Is, Not] | [.., To | Of | From]);
        let is_subject = matches!(
            after,
            [Is | Are | Was | Will | Would | Has | Do | Did | Voted | Claim | Pick, ..]
        );
        let (is_denied, is_belief) = (is_negated(lead), before.contains(&Think));
        let is_hedged = before.iter().any(is_hedge) || (is_belief && before.contains(&Was));
        let is_plain = !(is_hedged || is_of_another || is_subject);
        (is_plain && (means_wolf || !is_denied)).then_some(Verdict {
            at,
            sentence: clause.sentence,
            about,
            is_wolf: means_wolf && !is_denied,
            is_belief,
        })
    })
}

fn players(words: &[Word]) -> Seats {
    words.iter().fold(Seats::NONE, |all, word| match *word {
        Player(seats) => all.or(seats),
        _ => all,
    })
}

/// Returns the player whom `words` name, if they name just one besides the speaker.
fn only_player(words: &[Word], speaker: Seat) -> Option<Seat> {
    only_one(players(words).without(speaker))
}

fn only_one(seats: Seats) -> Option<Seat> {
    seats.iter().next().filter(|_| seats.len() == 1)
}
