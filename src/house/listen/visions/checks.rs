//! Finds where the speaker tells of a night check that they have made, and of whom.

use crate::game::{Role, Seat, Seats};
use crate::house::listen::clauses::{Clause, Mood};
use crate::house::listen::word_class::{Word, Word::*};

/// A mention of one of the speaker's own past checks.
#[derive(Clone, Copy)]
pub struct Check {
    /// The index of its clause.
    pub at: usize,
    /// Who was checked. It is empty if the mention does not say: `my vision was plain`.
    pub targets: Seats,
    /// Whether it may tell of something else: `I called on Hugo in the night`. Only a verdict that
    /// is worded as a result can go with it.
    pub is_vague: bool,
}

/// What a speech says of the speaker's checks.
#[derive(Default)]
pub struct Checks {
    pub made: Vec<Check>,
    /// Whether the speaker claims to be the seer.
    pub has_claimed: bool,
    /// Whether the speaker claims to be the seer, or plainly tells of a check.
    pub is_seer: bool,
    /// The players who are said not to have been checked, or not yet.
    pub unchecked: Seats,
    /// The players who are said to have died, and so to have shown their sides to everybody.
    pub dead: Seats,
    /// Whether the speaker denies having a result, or puts off giving it.
    pub is_withheld: bool,
}

/// How surely some words mean a night check.
#[derive(Clone, Copy, PartialEq)]
enum Strength {
    /// They hint at one if a seer says them: `I spoke Hugo's name`.
    Faint,
    /// They mean one if a seer says them: `I looked at Hugo`, `night one: Hugo`.
    Fair,
    /// They mean one whoever says them: `I checked Hugo`, `my vision`.
    Plain,
}

/// Words that may tell of one of the speaker's checks.
struct Mention {
    at: usize,
    targets: Seats,
    strength: Strength,
    /// Whether they say `I` or `my`.
    is_personal: bool,
}

pub fn find(clauses: &[Clause], speaker: Seat, has_claimed: bool) -> Checks {
    let mut checks = Checks { has_claimed, ..Checks::default() };
    let mentions = checks.read_mentions(clauses, speaker);
    checks.is_seer = has_claimed || mentions.iter().any(|it| it.strength == Strength::Plain);
    // From anybody else, words that may mean a check need a second sign that they do.
    let is_personal = mentions.iter().any(|it| it.is_personal);
    let fair_in = || mentions.iter().filter(|it| it.strength == Strength::Fair).map(|it| it.at);
    let is_repeated = fair_in().min() != fair_in().max();
    let is_guessing = clauses.iter().any(|clause| clause.has(Hunch) && !clause.has(Not));
    for &Mention { at, targets, strength, .. } in &mentions {
        if checks.is_seer
            || (is_personal && !is_guessing && (is_repeated || is_of_night(clauses, at)))
        {
            let is_vague = !checks.is_seer || strength == Strength::Faint;
            checks.made.push(Check { at, targets, is_vague });
        }
    }
    checks
}

impl Checks {
    /// Returns everybody who is surely said to have been checked.
    pub fn targets(&self) -> Seats {
        let sure = self.made.iter().filter(|check| !check.is_vague);
        sure.fold(Seats::NONE, |all, check| all.or(check.targets))
    }

    /// Returns the mentions of the speaker's past checks, and notes the denied ones and the dead.
    fn read_mentions(&mut self, clauses: &[Clause], speaker: Seat) -> Vec<Mention> {
        let mut mentions: Vec<Mention> = Vec::new();
        // A check with no owner, such as `Checked Hugo`, is the speaker's until another's comes up.
        let mut is_of_another = false;
        for (at, clause) in clauses.iter().enumerate() {
            self.dead = self.dead.or(said_to_be_dead(clause));
            // `I looked at Cora and then at Hugo.`
            if let ([To, Player(targets)] | [Player(targets), To], And) =
                (clause.words, clause.link)
                && let Some(last) = mentions.last().filter(|last| last.at + 1 == at)
            {
                mentions.push(Mention { at, targets: *targets, ..*last });
            }
            for (before, cue, after) in clause.cues() {
                let Some(strength) = strength(clause, before, cue, after) else { continue };
                let owner = is_own(clause, before, cue, after);
                let is_own = owner.unwrap_or(!is_of_another && !clause.is_recap);
                is_of_another |=
                    !self.has_claimed && cue == Vision && (!is_own || strength != Strength::Plain);
                if is_own && is_unreal(before, cue, after) {
                    self.note_denial(clause, cue, after);
                } else if is_own && is_told(clause) {
                    let targets = targets(clauses, at, before, cue, after).without(speaker);
                    mentions.push(Mention { at, targets, strength, is_personal: owner.is_some() });
                }
            }
            is_of_another |= !self.has_claimed && brings_up_another_seer(clause);
        }
        mentions
    }

    /// Notes a check that has not happened: `I have not checked Hugo`, `I have no result`.
    fn note_denial(&mut self, clause: &Clause, cue: Word, after: &[Word]) {
        if matches!(cue, Checked | Vision | Saw) && !after.iter().any(|word| word.is_side()) {
            self.unchecked = self.unchecked.or(clause.players());
            self.is_withheld |= cue == Vision && clause.players().is_empty();
        }
    }
}

/// Returns how surely `cue` means a check, or `None` if it cannot.
fn strength(clause: &Clause, before: &[Word], cue: Word, after: &[Word]) -> Option<Strength> {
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
        Night if is_first_person() || after.contains(&I) => Some(Strength::Fair),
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
        [To | Of, Player(_) | Night, ..] | [To, Other | Saw | Of, Player(_), ..] => true,
        [To, Other, Of, Player(_), ..] | [It, Too] | [Too | Me] | [Other, Of, Player(_), ..] => {
            true
        }
        _ => false,
    }
}

/// Whether a verb of finding has somebody's side for its object: `I found that Hugo is…`.
fn is_of_a_side(after: &[Word]) -> bool {
    let after = after.strip_prefix(&[To, Night]).unwrap_or(after);
    matches!(after, [It | Why, Player(_), Is | Was | Are, ..] | [It] | [Me, ..] | [Other, Someone])
        || matches!(after, [side, ..] | [Not | As | We | Other, side, ..] if side.is_side() || *side == Fangs)
}

/// Whether a noun such as `vision` is surely of a check: `my vision`, `I had a vision`, `Result:`.
fn is_plain_noun(clause: &Clause, before: &[Word], after: &[Word]) -> bool {
    let is_mine = matches!(before, [.., My] | [.., My, _] | [.., My, _, Night | Of]);
    let is_heading =
        after.is_empty() && clause.next_link == Colon && !matches!(before, [.., Vote | Me]);
    let is_received = before.contains(&I)
        && !after.starts_with(&[I])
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

fn tells_of_other_business(clause: &Clause) -> bool {
    clause.words.iter().any(|word| {
        matches!(word, Voted | Eliminated | Protected | Poisoned | Vote | Says)
            || (*word == Think && !clause.has(Nature))
            || matches!(word, Suspect | Trust | Shady | Lying | Yesterday | Claim)
    })
}

/// Whether the check is the speaker's. It is `None` if the clause does not say whose it is.
fn is_own(clause: &Clause, before: &[Word], cue: Word, after: &[Word]) -> Option<bool> {
    // `A check from Hugo`, `the vision that Hugo had`.
    if let (
        Vision,
        [From, Player(_), ..]
        | [It, Player(_), Has | Makes | Other, ..]
        | [We | Player(_), Has, ..],
    ) = (cue, after)
    {
        return Some(false);
    }
    let is_person = |word: &Word| {
        matches!(word, I | My | We | Someone | Player(_) | Owner(_) | RoleName(Role::Seer))
    };
    let mut people = before.iter().copied().filter(is_person);
    match (people.next(), people.next_back()) {
        (_, Some(Owner(_) | Someone)) => Some(false),
        (Some(I | My), _) | (_, Some(I | My)) => Some(true),
        // `Your seer dreamt of Cora.`
        (Some(Owner(Seats::NONE)), Some(RoleName(_))) => None,
        (Some(RoleName(_)), _) if before.len() == 1 && matches!(cue, Vision | Night) => None,
        // The player is the one who was checked: `Hugo came back wolf`, `Cora on night two`.
        (Some(Player(_)), _) if matches!(cue, CameBack | Night) => None,
        (Some(Player(_)), _)
            if matches!(before, [.., Was]) || before.iter().any(|it| it.is_side()) =>
        {
            None
        }
        (Some(_), _) => Some(false),
        (None, _) => matches!(clause.shared_subject, Some(I | My)).then_some(true),
    }
}

fn brings_up_another_seer(clause: &Clause) -> bool {
    clause.relays
        || (clause.has(RoleName(Role::Seer)) && !matches!(clause.words, [I, Would | Will, ..]))
        || clause.cues().any(|(before, cue, _)| {
            matches!(cue, Vision | Claim)
                && before.iter().any(|it| matches!(it, Owner(_) | Someone))
        })
}

/// Whether the check is denied, planned or imagined.
fn is_unreal(before: &[Word], cue: Word, after: &[Word]) -> bool {
    // In `Hugo is not a wolf by my check`, the negative belongs to the verdict.
    let start = before.iter().rposition(|&word| word == I || word.is_side());
    let is_modal = |word: &Word| matches!(word, Not | Will | Would | Maybe);
    before[start.unwrap_or(0)..].iter().any(is_modal)
        || (matches!(cue, Vision | Night)
            && after.iter().take(3).any(|it| matches!(it, Will | Would)))
        || (cue == Night && matches!(after, [I, Did | Has, Not, ..]))
}

/// Whether the clause tells of a fact. Some do although they are not asserted.
fn is_told(clause: &Clause) -> bool {
    match clause.mood {
        Mood::Asserted => true,
        // `When I checked Hugo, …`
        Mood::Supposed => clause.link == Unless && !clause.is_relayed,
        // `Who did I check? Hugo.`
        Mood::Asked => clause.has(Why) && clause.has(I) && !clause.has(Would),
    }
}

/// Whether the sentence speaks of the night, close to the clause `at`.
fn is_of_night(clauses: &[Clause], at: usize) -> bool {
    let nearby = &clauses[at.saturating_sub(2)..clauses.len().min(at + 3)];
    nearby.iter().any(|clause| clause.sentence == clauses[at].sentence && clause.has(Night))
}

/// Returns the players whom the check in the clause `at` is of.
fn targets(clauses: &[Clause], at: usize, before: &[Word], cue: Word, after: &[Word]) -> Seats {
    let clause = &clauses[at];
    let ahead = after.iter().find_map(|word| word.player());
    let behind = before.iter().rev().find_map(|word| word.player());
    let in_clause = match cue {
        Player(seats) => Some(seats),
        Nature | CameBack => behind,
        // In `they are my checks`, the pronoun means the results.
        Vision if before.contains(&Are) && clause.named.is_empty() => ahead,
        _ => ahead.or(behind),
    };
    // `Night one: Hugo`, `Who did I check? Hugo.`
    let in_next = || {
        let is_leading =
            clause.next_link == Colon || clause.mood == Mood::Asked || clause.words == [Vision];
        clauses.get(at + 1).filter(|_| is_leading)?.bare_name()
    };
    // `Hugo, whom I checked`, `I spent my check there`.
    let is_relative = before.contains(&Why) || matches!((cue, after), (Checked, [It, ..]));
    let in_last = || is_relative.then_some(clause.topic);
    // `Hugo, checked last night, …`
    let is_passive = before.is_empty() && matches!(cue, Checked | Night) && clause.link == Comma;
    let subject = || clauses[..at].last().filter(|_| is_passive)?.bare_name();
    in_clause.or_else(in_next).or_else(in_last).or_else(subject).unwrap_or_default()
}

fn said_to_be_dead(clause: &Clause) -> Seats {
    match *clause.words {
        [Player(seats), Voted | Eliminated]
        | [Player(seats), Voted, Night]
        | [Night, Player(seats), Voted]
        | [Player(seats), Was | Has, Voted | Eliminated, ..]
        | [Night | Yesterday, Player(seats), Was, Voted | Eliminated, ..]
        | [.., We | Player(_), Eliminated, Player(seats)]
        | [.., We | Player(_), Eliminated, Player(seats), Yesterday]
        | [.., We, Voted, Player(seats), Other] => seats,
        _ => Seats::NONE,
    }
}
