//! What a speech is meant to do. It is settled before any word is chosen, and the words add nothing
//! that moves a reasoner, so a rollout can leave them out.

use super::arguments::{self, Fact};
use super::beliefs::best;
use super::role_claims::{self, Claim};
use super::situation::Situation;
use crate::game::{Power, Role, Seat, Seats};
use crate::house::listen::Remark;
use rand::{Rng, RngExt};

/// Below this chance of being a wolf, a player is worth vouching for.
const TRUSTED: f32 = 0.12;
/// How often a reasoner of usual wordiness vouches for a player, and asks one a question.
const VOUCHING_RATE: f32 = 0.5;
const ASKING_RATE: f32 = 0.5;

pub struct Intent {
    pub claim: Option<Claim>,
    /// The player whose claim to the same role it calls a lie.
    pub rival: Option<Seat>,
    /// The player whom it vouches for.
    pub friend: Option<Seat>,
    /// The player whom it wants voted out.
    pub suspect: Option<Seat>,
    /// Whether the speech reports a vision of the suspect, which needs no other argument.
    pub has_found_suspect: bool,
    /// A reason against the suspect that others can check, and that nobody has given today.
    pub reason: Option<Fact>,
    /// The player to whom it puts a question.
    pub asked: Option<Seat>,
}

impl Intent {
    pub fn choose(situation: &Situation<'_>, rng: &mut impl Rng) -> Self {
        let (record, claim) = (situation.record, role_claims::claim(situation));
        let reported = |as_wolf| {
            let reports = claim.iter().flat_map(|claim| &claim.reports);
            Seats::from_iter(reports.filter(|report| report.1 == as_wolf).map(|report| report.0))
        };
        let found = reported(true).among(situation.others).iter().next();
        // A dead wolf gains no trust by accusing its partner, so it never does.
        let spared = reported(false).or(situation.partners.filter(|_| situation.is_dead()));
        let suspect = found.or_else(|| situation.suspect_except(spared));
        let new_role = claim.as_ref().map(|claim| claim.role);
        let new_role = new_role.filter(|&role| record.of(situation.me).claim != Some(role));
        let rivals = new_role.map_or(Seats::NONE, |role| record.claimants(role));
        let mut wants = |rate: f32| rng.random::<f32>() < rate * situation.persona.wordiness;
        let has_room = claim.is_none() && !situation.is_dead();
        let (vouches, asks) = (wants(VOUCHING_RATE) && has_room, wants(ASKING_RATE) && has_room);
        Self {
            rival: rivals.among(situation.others).except(spared).iter().next(),
            friend: vouches.then(|| friend(situation, suspect)).flatten(),
            suspect,
            has_found_suspect: found.is_some(),
            reason: suspect.filter(|_| has_room).and_then(|seat| new_reason(situation, seat)),
            asked: suspect.filter(|_| asks).and_then(|seat| whom_to_ask(situation, seat, rng)),
            claim,
        }
    }

    /// Lists what a listener is to hear in the speech.
    pub fn remarks(&self) -> Vec<Remark> {
        let mut remarks = Vec::new();
        if let Some(claim) = &self.claim {
            remarks.push(Remark::Claims(claim.role));
            let reports = claim.reports.iter();
            remarks.extend(reports.map(|&(target, is_wolf)| Remark::Reports { target, is_wolf }));
            remarks.extend(claim.potions.iter().map(|&(power, target)| match power {
                Power::Save => Remark::Saved(target),
                _ => Remark::Poisoned(target),
            }));
        }
        remarks.extend(self.rival.map(Remark::Accuses));
        remarks.extend(self.friend.map(Remark::Defends));
        remarks.extend(self.reason.and_then(|fact| fact.statement).map(Remark::Recalls));
        remarks.extend(self.asked.map(Remark::Asks));
        remarks.extend(self.suspect.map(Remark::Votes));
        remarks
    }
}

/// Returns the trusted player who most needs a good word, if the record gives a reason for one.
fn friend(situation: &Situation<'_>, suspect: Option<Seat>) -> Option<Seat> {
    let (record, odds) = (situation.record, &situation.public_odds);
    let unsaid = situation.others.except(record.of(situation.me).today.defended);
    let trusted = unsaid.filter(|seat| {
        Some(seat) != suspect
            && odds.wolf(seat) < TRUSTED
            && !arguments::in_favour(situation, seat).is_empty()
    });
    best(trusted, |seat| record.backers(seat).len() as f32 + odds.of(seat, Role::Seer))
}

fn new_reason(situation: &Situation<'_>, suspect: Seat) -> Option<Fact> {
    let is_new = |fact: &Fact| fact.statement.is_some_and(|it| !situation.record.was_cited(it));
    arguments::checkable(situation, suspect).into_iter().find(is_new)
}

/// Picks a player who has a turn left in which to answer, and whom nobody has asked today.
fn whom_to_ask(situation: &Situation<'_>, suspect: Seat, rng: &mut impl Rng) -> Option<Seat> {
    let today = |seat| situation.record.of(seat).today;
    let able = situation
        .others
        .filter(|seat| today(seat).turns < situation.turns_a_day() && !today(seat).was_asked);
    if able.contains(suspect) {
        return Some(suspect);
    }
    able.filter(|seat| today(seat).plan.is_none()).draw(rng)
}
