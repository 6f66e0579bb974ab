//! Decides which verdicts are the results of checks, and whom each is about.

use super::checks::{Check, Checks};
use super::verdict::{Footing, Subject, Verdict};
use crate::game::{Role, Seat, Seats};
use crate::house::listen::clauses::Clause;
use crate::house::listen::word_class::Word::*;

/// How many sentences after a check its result may come, if the result names nobody.
const REACH: usize = 3;

/// A verdict that is taken for the result of a check.
pub struct Vision {
    pub targets: Seats,
    pub is_wolf: bool,
    /// The index of the verdict's clause.
    pub at: usize,
    support: Support,
}

/// Why a verdict is taken for a result. The best reason comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Support {
    /// It is worded as one: `Hugo came back wolf`.
    Wording,
    /// It follows a check of that player.
    EarlierCheck,
    /// It stands beside a check that names nobody, another result, or the claim to be the seer.
    Position,
    /// That player was checked, but the verdict comes first or is not put flatly.
    SamePlayer,
}

/// Returns the visions, with no player in two of them.
pub fn pair(
    clauses: &[Clause],
    checks: &Checks,
    verdicts: &[Verdict],
    speaker: Seat,
) -> Vec<Vision> {
    let explained =
        clauses.iter().map(called_liars).fold(checks.unchecked.or(checks.dead), Seats::or);
    let mut pairing = Pairing { clauses, checks, explained, visions: Vec::new() };
    verdicts.iter().for_each(|verdict| pairing.pair_with_check(verdict));
    if checks.has_claimed && !checks.is_withheld {
        verdicts.iter().for_each(|verdict| pairing.pair_with_claim(verdict));
    }
    // A list may run either way from the entry that has been paired.
    verdicts.iter().chain(verdicts.iter().rev()).for_each(|verdict| pairing.extend_list(verdict));
    best_for_each_player(pairing.visions, Seats::only(speaker))
}

/// A speech may say two things of one player: `Cora acted the wolf, but she came back clean`.
fn best_for_each_player(mut visions: Vec<Vision>, mut taken: Seats) -> Vec<Vision> {
    visions.sort_by_key(|vision| vision.support);
    visions.retain_mut(|vision| {
        vision.targets = vision.targets.except(taken);
        taken = taken.or(vision.targets);
        !vision.targets.is_empty()
    });
    visions
}

/// Returns the players whom the clause calls liars. A seer needs no check to call them wolves.
fn called_liars(clause: &Clause) -> Seats {
    match *clause.words {
        [Player(seats), Is | Are, Not | Shady, RoleName(Role::Seer)]
        | [Player(seats), Is | Are, Lying | Shady, ..] => seats,
        _ => Seats::NONE,
    }
}

struct Pairing<'a> {
    clauses: &'a [Clause<'a>],
    checks: &'a Checks,
    /// The players of whom a flat verdict needs no check: the unchecked, the dead and false seers.
    explained: Seats,
    visions: Vec<Vision>,
}

impl Pairing<'_> {
    /// Takes a verdict for a result if a check of that player, or of nobody by name, goes with it.
    fn pair_with_check(&mut self, verdict: &Verdict) {
        let targets = self.targets(verdict);
        let checks = self.checks.made.iter().filter(|it| !it.targets.among(targets).is_empty());
        let supports = checks.filter_map(|it| Some((self.support(it, verdict)?, it.targets)));
        match (supports.min_by_key(|&(support, _)| support), verdict.footing) {
            (Some((support, checked)), _) => {
                self.add(verdict, targets.among(checked.or(self.checks.targets())), support);
            }
            (None, Footing::Finding) if self.checks.is_seer => {
                let is_named = verdict.subject != Subject::Unstated;
                let support = if is_named { Support::Wording } else { Support::Position };
                let unseen = self.checks.unchecked.or(self.checks.dead);
                self.add(verdict, targets.except(unseen), support);
            }
            (None, _) if verdict.is_flat() && self.is_beside_open_check(verdict) => {
                self.add_by_position(verdict);
            }
            (None, _) => {}
        }
    }

    /// Returns why a verdict may be the result of a check of the same player.
    fn support(&self, check: &Check, verdict: &Verdict) -> Option<Support> {
        let follows_closely = self.follows(check, verdict, 1);
        match verdict.footing {
            // `Last night I reread Hugo. Wolf.`
            Footing::Fragment if !self.checks.is_seer => None,
            Footing::Finding | Footing::Fragment if check.is_vague => {
                let is_unexplained = check.targets.among(self.explained).is_empty();
                (follows_closely && is_unexplained).then_some(Support::Position)
            }
            _ if check.is_vague => None,
            Footing::Finding => Some(Support::Wording),
            Footing::Fact | Footing::Fragment if check.at <= verdict.at => {
                Some(Support::EarlierCheck)
            }
            Footing::Loose => follows_closely.then_some(Support::SamePlayer),
            // `I figured that Cora was a wolf, so I checked her` gives the reason for the check.
            _ if verdict.at < check.at
                && self.clauses[verdict.at].has(I)
                && self.clauses[verdict.at].has(Was) =>
            {
                None
            }
            _ => Some(Support::SamePlayer),
        }
    }

    /// Takes a seer's flat verdict for a result although no check goes with it: `I am the seer.
    /// Hugo is a wolf.` It must follow the claim closely, or be all that the seer has to tell.
    fn pair_with_claim(&mut self, verdict: &Verdict) {
        let is_near = |it: &&Clause| it.sentence + 1 >= self.sentence(verdict.at);
        let mut nearby = self.clauses[..verdict.at].iter().rev().take_while(is_near);
        let follows_claim = nearby.any(|it| it.has(RoleName(Role::Seer)) && it.named.is_empty())
            && self.visions.iter().all(|vision| vision.at > verdict.at);
        let first_check = self.checks.sure().find(|it| !it.targets.is_empty());
        let is_result = match first_check {
            Some(check) => follows_claim && verdict.at < check.at,
            None => follows_claim || self.visions.is_empty(),
        };
        if is_result && verdict.is_flat() && !self.may_be_of_the_dead(verdict) {
            self.add_by_position(verdict);
        }
    }

    /// Takes a verdict for a result if it is in a list with one: `Cora clear, Hugo wolf`.
    fn extend_list(&mut self, verdict: &Verdict) {
        let clause = &self.clauses[verdict.at];
        let is_listed_with = |vision: &Vision| {
            let gap = self.sentence(vision.at).abs_diff(clause.sentence);
            // After `I checked Cora, and she is clear`, a whole sentence about Hugo is an opinion.
            let is_entry = vision.support == Support::Position
                || verdict.footing == Footing::Fragment
                || (gap == 0 && vision.support == Support::Wording && vision.at < verdict.at);
            let is_close = gap <= 1 || (gap == 2 && verdict.footing == Footing::Fragment);
            is_close && is_entry && (gap == 0 || !self.may_be_of_the_dead(verdict))
        };
        if verdict.is_flat()
            && verdict.subject != Subject::Unstated
            && self.visions.iter().any(is_listed_with)
        {
            self.add_by_position(verdict);
        }
    }

    /// Returns whom a verdict is about. If it names nobody, a player whose result is still awaited
    /// comes before whoever was mentioned last: `I checked Hugo, as Cora asked. He is a wolf.`
    fn targets(&self, verdict: &Verdict) -> Seats {
        let awaited = self.awaited(verdict);
        match verdict.subject {
            Subject::Named(seats) => seats,
            Subject::Pronoun(seats) if !seats.among(awaited).is_empty() => seats,
            _ if awaited.len() == 1 || (awaited.len() > 1 && verdict.may_be_plural) => awaited,
            Subject::Pronoun(seats) | Subject::Announced(seats) => seats,
            Subject::Unstated => {
                let latest = self.latest_named(verdict);
                let could_be_answered =
                    |it: &Check| it.targets == latest && (it.is_vague || it.at > verdict.at);
                let is_result = verdict.footing == Footing::Finding
                    || self.is_beside_open_check(verdict)
                    || self.checks.made.iter().any(could_be_answered);
                if is_result && latest.len() == 1 { latest } else { Seats::NONE }
            }
        }
    }

    /// Returns the targets of the latest check that have no result yet, unless the speech has since
    /// turned to somebody else.
    fn awaited(&self, verdict: &Verdict) -> Seats {
        let is_earlier = |it: &&Check| it.at <= verdict.at && !it.targets.is_empty();
        let Some(check) = self.checks.sure().rfind(is_earlier) else { return Seats::NONE };
        // In `Sorry, Edith. He is a wolf`, the pronoun does not mean Edith.
        let is_third_person =
            matches!(verdict.subject, Subject::Pronoun(_)) && !self.clauses[verdict.at].has(Are);
        let turns_away = |clause: &Clause| {
            let addressee = if is_third_person { clause.addressee } else { Seats::NONE };
            let is_aside = clause.sentence == self.sentence(check.at)
                && (clause.relays
                    || !matches!(clause.words, [Player(_)] | [Player(_), Is | Was | To, ..]));
            !clause.named.except(check.targets.or(addressee)).is_empty() && !is_aside
        };
        let is_awaited = self.follows(check, verdict, REACH)
            && !self.clauses[check.at..verdict.at].iter().skip(1).any(turns_away);
        let answers = self.visions.iter().filter(|it| it.support < Support::SamePlayer);
        let answered = answers.fold(Seats::NONE, |all, it| all.or(it.targets));
        if is_awaited { check.targets.except(answered) } else { Seats::NONE }
    }

    /// Returns the players in the last sentence that names any, if that is within reach.
    fn latest_named(&self, verdict: &Verdict) -> Seats {
        let is_near = |it: &&Clause| it.sentence + REACH >= self.sentence(verdict.at);
        let earlier = self.clauses[..verdict.at].iter().rev().take_while(is_near);
        let mut naming = earlier.filter(|it| !it.named.is_empty()).peekable();
        let sentence = naming.peek().map(|it| it.sentence);
        naming
            .take_while(|it| Some(it.sentence) == sentence)
            .fold(Seats::NONE, |all, it| all.or(it.named))
    }

    /// Whether the verdict is next to a check that names nobody and has no result yet:
    /// `Hugo is a wolf. That was my vision.`
    fn is_beside_open_check(&self, verdict: &Verdict) -> bool {
        let sure = || self.checks.sure();
        let earlier =
            sure().rfind(|it| it.at <= verdict.at).filter(|it| self.follows(it, verdict, 2));
        let later = sure()
            .find(|it| it.at > verdict.at)
            .filter(|it| self.sentence(it.at) <= self.sentence(verdict.at) + 1);
        earlier.into_iter().chain(later).any(|check| {
            let sentence = self.sentence(check.at);
            let is_named =
                sure().any(|it| !it.targets.is_empty() && self.sentence(it.at) == sentence);
            let is_answered = self.visions.iter().any(|it| self.sentence(it.at) >= sentence);
            check.targets.is_empty() && (check.at == verdict.at || !(is_named || is_answered))
        })
    }

    /// Adds a result that only its position supports, unless the speech explains it in another way.
    fn add_by_position(&mut self, verdict: &Verdict) {
        self.add(verdict, self.targets(verdict).except(self.explained), Support::Position);
    }

    /// Whether the verdict may well be about a player who has died: `Hugo was a wolf`.
    fn may_be_of_the_dead(&self, verdict: &Verdict) -> bool {
        matches!(self.clauses[verdict.at].words, [Player(_) | Why, Was, RoleName(_)])
    }

    fn add(&mut self, verdict: &Verdict, targets: Seats, support: Support) {
        let is_known = |it: &Vision| it.targets == targets && it.support <= support;
        if !targets.is_empty() && !self.visions.iter().any(is_known) {
            let Verdict { is_wolf, at, .. } = *verdict;
            self.visions.push(Vision { targets, is_wolf, at, support });
        }
    }

    /// Whether the verdict comes with or after the check, by no more than this many sentences.
    fn follows(&self, check: &Check, verdict: &Verdict, sentences: usize) -> bool {
        check.at <= verdict.at && self.sentence(verdict.at) <= self.sentence(check.at) + sentences
    }

    fn sentence(&self, at: usize) -> usize {
        self.clauses[at].sentence
    }
}
