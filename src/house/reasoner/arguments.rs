//! The reasons that the public record gives to suspect or to trust a player.

use super::phrases::{self, Phrases};
use super::record::Ballot;
use super::situation::Situation;
use crate::game::{Cause, Power, Role, Seat, Seats};
use crate::house::listen::{Act, Statement, When};

/// One thing to say: its possible wordings, and the values for their placeholders.
#[derive(Clone, Copy)]
pub struct Fact {
    pub phrases: Phrases,
    /// `{x}`
    pub about: Seat,
    /// `{y}`
    pub other: Seat,
    /// `{role}`
    pub role: Role,
    /// `{day}`
    pub day: u8,
    /// What a listener hears it to state about `{x}`, if that is a reason for a vote.
    pub statement: Option<Statement>,
}

impl Fact {
    pub fn new(phrases: Phrases, about: Seat) -> Self {
        Self { phrases, about, other: about, role: Role::Villager, day: 0, statement: None }
    }

    pub fn and(self, other: Seat) -> Self {
        Self { other, ..self }
    }

    pub fn being(self, role: Role) -> Self {
        Self { role, ..self }
    }

    pub fn on(self, day: u8) -> Self {
        Self { day, ..self }
    }

    /// Marks it as stating that `{x}` did this, or did not. Set its day first, if it has one.
    fn stating(self, act: Act, is_denied: bool) -> Self {
        let when = if self.day == 0 { When::Ever } else { When::Day(self.day) };
        Self { statement: Some(Statement { about: self.about, act, when, is_denied }), ..self }
    }
}

/// Returns the reasons to suspect `x` other than the [`checkable`] ones, strongest first.
pub fn against(situation: &Situation<'_>, x: Seat) -> Vec<Fact> {
    let mut facts = weighty(situation, x);
    from_talk(situation, x, &mut facts);
    facts
}

/// Returns those reasons of [`against`] that move the odds much.
pub fn weighty(situation: &Situation<'_>, x: Seat) -> Vec<Fact> {
    let (player, mut facts) = (situation.record.of(x), Vec::new());
    from_claims(situation, x, &mut facts);
    facts.extend(player.has_claimed_late.then(|| Fact::new(phrases::CLAIMED_LATE, x)));
    facts.extend(player.today.false_statement.map(|_| Fact::new(phrases::MISSTATED, x)));
    facts
}

/// Returns the reasons to suspect `x` that listeners check and count, latest first.
pub fn checkable(situation: &Situation<'_>, x: Seat) -> Vec<Fact> {
    let mut facts = Vec::new();
    from_ballots(situation, x, &mut facts);
    let shielded = situation.record.of(x).defended.among(situation.shown_as(Role::Werewolf));
    facts.extend(
        shielded.iter().map(|y| {
            Fact::new(phrases::SHIELDED_A_WOLF, x).and(y).stating(Act::Defended(y), false)
        }),
    );
    facts
}

fn from_claims(situation: &Situation<'_>, x: Seat, facts: &mut Vec<Fact>) {
    let (record, fact) = (situation.record, |phrases| Fact::new(phrases, x));
    let claim = record
        .of(x)
        .claim
        .filter(|&role| role.night_question().is_some() && role != Role::Werewolf);
    if let Some(role) = claim {
        facts.extend(
            situation
                .shown_as(role)
                .iter()
                .map(|y| fact(phrases::REAL_ONE_DIED).and(y).being(role)),
        );
    }
    for &(y, is_wolf) in &record.of(x).reports {
        let shown = situation.shown(y).filter(|&role| is_wolf && role != Role::Werewolf);
        facts.extend(shown.map(|role| fact(phrases::FALSE_VISION).and(y).being(role)));
        facts.extend((is_wolf && y == situation.me).then(|| fact(phrases::FRAMED_ME)));
    }
    for y in reporters(situation, x, true).iter() {
        facts.push(
            fact(if situation.shown(y).is_some() {
                phrases::DEAD_SEER_FOUND
            } else {
                phrases::SEER_FOUND
            })
            .and(y),
        );
    }
    if let Some(role) = claim {
        let rivals = record.claimants(role).among(situation.view.alive()).without(x);
        let rivalry = |y| {
            fact(if y == situation.me { phrases::TOOK_MY_ROLE } else { phrases::RIVAL_CLAIMS })
                .and(y)
                .being(role)
        };
        facts.extend(rivals.iter().map(rivalry));
        let killed = record.claimants(role).among(night_victims(situation)).without(situation.me);
        let unshown = killed.iter().filter(|&y| situation.shown(y).is_none());
        facts.extend(unshown.map(|y| fact(phrases::RIVAL_WAS_KILLED).and(y)));
    }
}

fn from_ballots(situation: &Situation<'_>, x: Seat, facts: &mut Vec<Fact>) {
    let record = situation.record;
    for &Ballot { day, target, promised, .. } in
        record.ballots.iter().rev().filter(|ballot| ballot.voter == x)
    {
        let fact = |phrases, y| {
            Fact::new(phrases, x).and(y).on(day).stating(Act::Voted(y), target != Some(y))
        };
        match voted_out(situation, day) {
            Some((y, Role::Werewolf)) if target != Some(y) => {
                facts.push(fact(phrases::SPARED_A_WOLF, y))
            }
            Some((y, role)) if role != Role::Werewolf && target == Some(y) => {
                // The reasoner does not blame a player for a vote that it cast too.
                let is_own =
                    |own: &Ballot| (own.day, own.voter, own.target) == (day, situation.me, target);
                if record.first_to_call(day, y) == Some(x) {
                    facts.push(fact(phrases::LED_A_WRONG_VOTE, y).being(role));
                } else if !record.ballots.iter().any(is_own) {
                    facts.push(fact(phrases::VOTED_WRONG, y).being(role));
                }
            }
            _ => {}
        }
        let is_trusted = |&y: &Seat| {
            !situation.view.rules.death_reveals_role
                && y != situation.me
                && situation.public_odds.wolf(y) < 0.1
        };
        facts.extend(target.filter(is_trusted).map(|y| fact(phrases::VOTED_AGAINST_TRUSTED, y)));
        let is_broken = |&y: &Seat| target != Some(y) && y != situation.me;
        facts.extend(promised.filter(is_broken).map(|y| fact(phrases::BROKE_WORD, y)));
    }
}

fn from_talk(situation: &Situation<'_>, x: Seat, facts: &mut Vec<Fact>) {
    let (record, fact) = (situation.record, |phrases| Fact::new(phrases, x));
    let (theirs, wolves) = (record.of(x), situation.shown_as(Role::Werewolf));
    let accusers =
        night_victims(situation).without(situation.me).filter(|y| record.of(y).accused.contains(x));
    facts.extend(accusers.iter().map(|y| fact(phrases::ACCUSER_DIED).and(y)));
    facts.extend(
        wolves
            .iter()
            .filter(|&y| record.of(y).defended.contains(x))
            .map(|y| fact(phrases::WOLFS_FRIEND).and(y)),
    );

    let candidates = situation.others.filter(|seat| situation.public_odds.wolf(seat) > 0.1);
    if candidates.contains(x)
        && candidates.len() <= situation.wolves_left() + 1
        && candidates.len() < situation.others.len()
    {
        facts.push(fact(phrases::FEW_ARE_LEFT));
    }
    let has_history = !record.ballots.is_empty() || !record.claimants(Role::Seer).is_empty();
    match theirs.today.plan {
        Some(y) if y == situation.me => {
            let has_grounds = !record.of(y).reports.is_empty()
                || record
                    .claimants(Role::Seer)
                    .iter()
                    .any(|seer| record.of(seer).reports.contains(&(y, true)));
            facts.extend((!has_grounds).then(|| fact(phrases::AFTER_ME)));
        }
        Some(y) if has_history && situation.public_odds.wolf(y) < 0.1 => {
            facts.push(fact(phrases::AFTER_AN_INNOCENT).and(y))
        }
        Some(y) if !has_history => {
            let led = record.first_to_call(situation.view.day, y) == Some(x);
            facts.push(fact(if led { phrases::QUICK_TO_ACCUSE } else { phrases::FOLLOWED }).and(y));
        }
        None if theirs.today.turns > 0 && theirs.today.accused.is_empty() => {
            facts.push(fact(phrases::NAMED_NOBODY))
        }
        _ => {}
    }
}

/// Returns the reasons to trust `x`, strongest first.
pub fn in_favour(situation: &Situation<'_>, x: Seat) -> Vec<Fact> {
    let (record, fact) = (situation.record, |phrases| Fact::new(phrases, x));
    let mut facts = Vec::new();
    let found = record
        .of(x)
        .reports
        .iter()
        .filter(|&&(y, is_wolf)| is_wolf && situation.shown(y) == Some(Role::Werewolf));
    facts.extend(found.map(|&(y, _)| fact(phrases::VISION_CAME_TRUE).and(y)));
    let is_alone = |&role: &Role| {
        role.night_question().is_some()
            && record.claimants(role).len() == 1
            && situation.shown_as(role).is_empty()
    };
    facts.extend(
        record.of(x).claim.filter(is_alone).map(|role| fact(phrases::UNCONTESTED).being(role)),
    );
    facts.extend(reporters(situation, x, false).iter().map(|y| fact(phrases::SEER_CLEARED).and(y)));
    let saviours = record.claimants(Role::Witch).without(situation.me).without(x).filter(|y| {
        situation.public_odds.of(y, Role::Witch) > 0.45
            && record.of(y).potions.contains(&(Power::Save, x))
    });
    facts.extend(saviours.iter().map(|y| fact(phrases::WITCH_SAVED).and(y)));
    facts.extend(
        ballot_against_wolf(situation, x).map(|(y, day)| fact(phrases::VOTED_RIGHT).and(y).on(day)),
    );
    facts
}

/// Returns the first wolf that `voter` helped to vote out, and the day of that vote.
pub fn ballot_against_wolf(situation: &Situation<'_>, voter: Seat) -> Option<(Seat, u8)> {
    let mut own = situation.record.ballots.iter().filter(|ballot| ballot.voter == voter);
    own.find_map(|ballot| {
        Some((ballot.target?, ballot.day))
            .filter(|&(y, day)| voted_out(situation, day) == Some((y, Role::Werewolf)))
    })
}

/// Returns the believable seers, other than this seat, who have reported this result for `x`.
fn reporters(situation: &Situation<'_>, x: Seat, is_wolf: bool) -> Seats {
    let seers = situation.record.claimants(Role::Seer).without(situation.me);
    seers.filter(|y| {
        situation.public_odds.of(y, Role::Seer) > 0.45
            && situation.record.of(y).reports.contains(&(x, is_wolf))
    })
}

/// Returns who was voted out on `day`, with their role. It is `None` if the role was not shown.
pub fn voted_out(situation: &Situation<'_>, day: u8) -> Option<(Seat, Role)> {
    let seat = died(situation, Cause::Vote, |died_on| died_on == day).iter().next()?;
    Some((seat, situation.shown(seat)?))
}

fn night_victims(situation: &Situation<'_>) -> Seats {
    died(situation, Cause::Night, |_| true)
}

pub fn died(situation: &Situation<'_>, cause: Cause, is_day: impl Fn(u8) -> bool) -> Seats {
    let dead = situation.view.players.iter().filter(|player| {
        player.death.is_some_and(|death| death.cause == cause && is_day(death.day))
    });
    dead.map(|player| player.seat).collect()
}
