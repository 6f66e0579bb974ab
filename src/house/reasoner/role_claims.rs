//! When to claim a role, truly or not, and which visions and potions to report with it.

use super::beliefs::{best, protector_among};
use super::situation::Situation;
use crate::game::{Power, Role, Seat, Seats, Talk};

/// The boldness that a wolf needs to claim seer before anyone else has.
const BOLDNESS_TO_CLAIM: f32 = 0.88;
/// The boldness that a wolf needs to claim seer after another player has.
const BOLDNESS_TO_COUNTERCLAIM: f32 = 0.72;
/// The boldness that a wolf needs to claim seer after a seer has reported it as a wolf.
const BOLDNESS_WHEN_FOUND: f32 = 0.15;
/// The boldness that a wolf needs to claim seer first where each player speaks once a day. It is
/// lower because the wolf will have no later turn in which to counterclaim.
const BOLDNESS_TO_CLAIM_FIRST: f32 = 0.4;
/// The boldness that a wolf gains when one more wrong vote would win it the game.
const LAST_CHANCE_BOLDNESS: f32 = 0.55;
/// The boldness that a wolf needs to claim doctor or witch when it is about to be voted out.
const BOLDNESS_TO_CLAIM_PROTECTOR: f32 = 0.35;
/// The boldness that a seer needs to reveal itself with only one innocent to report.
const BOLDNESS_TO_REVEAL_EARLY: f32 = 0.85;

pub struct Claim {
    pub role: Role,
    /// Visions that the table has not heard yet.
    pub reports: Vec<(Seat, bool)>,
    /// Potions that the table has not been told of yet.
    pub potions: Vec<(Power, Seat)>,
}

/// Returns what to claim in this speech: a role, or new visions or potions for the role that it has
/// claimed already. It is `None` if there is nothing new to say.
pub fn claim(situation: &Situation<'_>) -> Option<Claim> {
    let own = situation.record.of(situation.me);
    let role =
        own.claim.filter(|&role| role != Role::Villager).or_else(|| match situation.role {
            Role::Seer => seer_should_reveal(situation).then_some(Role::Seer),
            Role::Doctor => {
                (faces_elimination(situation) || is_impersonated(situation)).then_some(Role::Doctor)
            }
            // The witch always claims. That clears her and the player she saved, and the wolves
            // cannot stop her poison by killing her.
            Role::Witch => Some(Role::Witch),
            Role::Werewolf => bluff(situation),
            Role::Hunter | Role::Medium | Role::Possessed | Role::Villager => None,
        })?;
    let reports = match role {
        Role::Seer if situation.is_wolf() => invented_visions(situation),
        Role::Seer => situation
            .secrets
            .visions
            .iter()
            .filter(|vision| !own.reports.contains(vision))
            .copied()
            .collect(),
        _ => Vec::new(),
    };
    let mut potions = match role {
        // A wolf knows as well as the witch who was saved.
        Role::Witch if situation.is_wolf() => {
            situation.secrets.saved.iter().take(1).map(|seat| (Power::Save, seat)).collect()
        }
        Role::Witch => situation.secrets.potions.clone(),
        _ => Vec::new(),
    };
    potions.retain(|potion| own.potions.iter().all(|told| told.0 != potion.0));
    let is_news = own.claim != Some(role) || !reports.is_empty() || !potions.is_empty();
    is_news.then_some(Claim { role, reports, potions })
}

/// Whether this seat leads the pledged votes, and either has no later turn to speak or has three or
/// more votes pledged against it.
fn faces_elimination(situation: &Situation<'_>) -> bool {
    let is_urgent =
        situation.is_final_speech() || situation.record.backers(situation.me).len() >= 3;
    is_urgent && situation.front_runner() == Some(situation.me)
}

fn is_impersonated(situation: &Situation<'_>) -> bool {
    !situation.record.claimants(situation.role).among(situation.others).is_empty()
}

fn seer_should_reveal(situation: &Situation<'_>) -> bool {
    let living =
        || situation.secrets.visions.iter().filter(|(seat, _)| situation.others.contains(*seat));
    let is_final_speech = situation.is_final_speech();
    let is_bold = situation.record.of(situation.me).today.turns == 0
        && situation.boldness > BOLDNESS_TO_REVEAL_EARLY;
    living().any(|&(seat, is_wolf)| {
        is_wolf || (is_final_speech && situation.front_runner() == Some(seat))
    }) || living().count() >= if is_bold { 1 } else { 2 }
        || is_impersonated(situation)
        || faces_elimination(situation)
        || situation.is_last_chance()
        || situation.is_dead()
}

/// Returns the role that a wolf should falsely claim now, if any.
fn bluff(situation: &Situation<'_>) -> Option<Role> {
    // Nobody believes a role that is first claimed after the vote.
    if situation.is_dead() {
        return None;
    }
    let is_free = |role| {
        situation.view.deal().contains(&role)
            && situation.shown_as(role).is_empty()
            && situation.record.claimants(role).among(situation.partners).is_empty()
    };
    let seers = situation.record.claimants(Role::Seer).among(situation.others);
    let was_found =
        |wolf| seers.iter().any(|seer| situation.record.of(seer).reports.contains(&(wolf, true)));
    let is_found = was_found(situation.me);
    // Lying for a partner who has been found gives away both, unless this vote ends the game.
    if !is_found && situation.partners.iter().any(was_found) && !situation.is_last_chance() {
        return None;
    }
    let own = situation.record.of(situation.me);
    // Apart from a last resort, a claim is made at the first chance, when it is most believable.
    let boldness_needed = if own.undisputed.contains(&Role::Seer)
        && (!is_found || own.today.accusers.among(seers).is_empty())
    {
        f32::INFINITY
    } else if is_found {
        BOLDNESS_WHEN_FOUND
    } else if !seers.is_empty() {
        BOLDNESS_TO_COUNTERCLAIM
    } else if own.today.turns == 0 {
        if situation.view.rules.talk == Talk::Circle {
            BOLDNESS_TO_CLAIM_FIRST
        } else {
            BOLDNESS_TO_CLAIM
        }
    } else {
        f32::INFINITY
    };
    let bonus =
        if situation.is_last_chance() && !seers.is_empty() { LAST_CHANCE_BOLDNESS } else { 0.0 };
    if is_free(Role::Seer)
        && situation.record.claimants(Role::Seer).len() < 2
        && situation.boldness + bonus > boldness_needed
    {
        return Some(Role::Seer);
    }
    protector_among(situation.view.deal()).filter(|&role| {
        is_free(role)
            && faces_elimination(situation)
            && !is_found
            && situation.boldness > BOLDNESS_TO_CLAIM_PROTECTOR
    })
}

/// Makes up a vision for each night that a false seer has not reported yet. Nothing public
/// contradicts them, so there are none once a death has shown the real seer.
fn invented_visions(situation: &Situation<'_>) -> Vec<(Seat, bool)> {
    let told = &situation.record.of(situation.me).reports;
    let is_exposed = !situation.shown_as(Role::Seer).is_empty();
    let nights =
        if is_exposed { 0 } else { usize::from(situation.view.day).saturating_sub(told.len()) };
    let everyone = Seats::first(situation.view.players.len()).without(situation.me);
    let mut unchecked = everyone.except(told.iter().map(|&(seat, _)| seat).collect());
    let rivals = situation.record.claimants(Role::Seer).among(situation.others);
    let has_framed = told.iter().any(|&(seat, is_wolf)| is_wolf && situation.others.contains(seat));

    // A rival seer is the safest player to call a wolf, since it votes against this seat anyway.
    // Anyone else would learn that this seat is lying.
    let victims = if rivals.is_empty() && (situation.is_last_chance() || !told.is_empty()) {
        situation.others
    } else {
        rivals
    };
    // The witch would not believe that the player whom she saved is a wolf.
    let has_witch = protector_among(situation.view.deal()) == Some(Role::Witch);
    let spared = situation.partners.or(situation.secrets.saved.filter(|_| has_witch));
    let victim =
        best(victims.among(unchecked).except(spared), |seat| situation.public_odds.wolf(seat));
    let mut visions =
        Vec::from_iter(victim.filter(|_| nights > 0 && !has_framed).map(|seat| (seat, true)));
    unchecked = unchecked
        .except(victim.into_iter().collect())
        .except(rivals)
        .except(situation.shown_as(Role::Werewolf));

    // Clearing a dead player or a partner costs the pack little. Clearing anyone else leaves the
    // table one fewer innocent to mistake for a wolf.
    let is_plausible = |seat: Seat, night: usize| {
        situation.view.players[seat.index()]
            .death
            .is_none_or(|death| usize::from(death.day) >= night)
    };
    while visions.len() < nights {
        let night = told.len() + visions.iter().filter(|vision| !vision.1).count() + 1;
        let cost = |seat| {
            if !situation.others.contains(seat) {
                0.0
            } else if situation.partners.contains(seat) {
                0.05
            } else {
                0.1 + situation.public_odds.wolf(seat)
            }
        };
        let Some(friend) = best(unchecked.filter(|seat| is_plausible(seat, night)), |seat| {
            situation.boldness * situation.hunch(seat) - cost(seat)
        }) else {
            break;
        };
        visions.insert(0, (friend, false));
        unchecked = unchecked.without(friend);
    }
    visions
}
