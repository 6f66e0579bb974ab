//! Finds where the speaker tells of a night check that they have made, and of whom.

use super::check_words::{Strength, strength};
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
    /// Whether it may tell of something else: `I dwelt on Hugo`. Only a verdict that is worded
    /// like a result can go with it.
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
    /// Yields the checks that are not vague, in the order in which they are mentioned.
    pub fn sure(&self) -> impl DoubleEndedIterator<Item = &Check> {
        self.made.iter().filter(|check| !check.is_vague)
    }

    /// Returns everybody who is surely said to have been checked.
    pub fn targets(&self) -> Seats {
        self.sure().fold(Seats::NONE, |all, check| all.or(check.targets))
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
                let stated = is_said_to_be_own(clause, before, cue, after);
                let is_own = stated.unwrap_or(!is_of_another && !clause.is_recap);
                // `I trust the result`, `the check on Hugo`.
                let is_disowned = !is_own
                    || clause.has(Trust)
                    || (stated.is_none() && strength != Strength::Plain);
                is_of_another |= !self.has_claimed && cue == Vision && is_disowned;
                if is_own && is_unreal(before, cue, after) {
                    self.note_denial(clause, cue, after);
                } else if is_own && is_told(clause) {
                    let targets = targets(clauses, at, before, cue, after).without(speaker);
                    mentions.push(Mention { at, targets, strength, is_personal: stated.is_some() });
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
            self.is_withheld |=
                cue == Vision && clause.players().is_empty() && clause.next_link != Colon;
        }
    }
}

/// Whether the check is the speaker's. It is `None` if the clause does not say whose it is.
fn is_said_to_be_own(clause: &Clause, before: &[Word], cue: Word, after: &[Word]) -> Option<bool> {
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

/// Whether a check with no owner may, after this clause, be somebody else's.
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
            && matches!(
                after,
                [Will | Would, ..] | [I, Will | Would, ..] | [To, Player(_), Will | Would, ..]
            ))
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
        | [Player(seats), Was, Voted | Eliminated, ..]
        | [Player(seats), Has, Is, Eliminated, ..]
        | [Night | Yesterday, Player(seats), Was, Voted | Eliminated, ..]
        | [.., We | Player(_), Eliminated, Player(seats)]
        | [.., We | Player(_), Eliminated, Player(seats), Yesterday]
        | [.., We, Voted, Player(seats), Other] => seats,
        _ => Seats::NONE,
    }
}
