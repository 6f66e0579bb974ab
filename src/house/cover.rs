//! When to claim a role, truly or not, and which visions and potions to report with it.

use super::beliefs::best;
use super::memory::guard;
use super::mind::Mind;
use crate::game::{Power, Role, Seat, Seats, Talk};

/// The nerve that a wolf needs to claim seer: unprovoked, against a seer who has come out, and
/// against one who has found it.
const NERVE_TO_CLAIM: f32 = 0.88;
const NERVE_TO_RIVAL: f32 = 0.72;
const NERVE_TO_COUNTER: f32 = 0.35;
/// With one speech a day, a wolf who speaks before the seer cannot wait to counterclaim.
const NERVE_TO_CLAIM_FIRST: f32 = 0.4;
/// The nerve that it gains when one more wrong vote would win the game.
const NERVE_AT_THE_LAST: f32 = 0.55;
/// The nerve that it needs to claim doctor or witch to save its neck.
const NERVE_TO_PLAY_GUARD: f32 = 0.35;
/// The nerve that a seer needs to come out with nothing but one innocent to show.
const NERVE_TO_REVEAL_EARLY: f32 = 0.8;

pub struct Claim {
    pub role: Role,
    /// Visions that the table has not heard yet.
    pub reports: Vec<(Seat, bool)>,
    /// Likewise for the witch's potions.
    pub potions: Vec<(Power, Seat)>,
}

/// What to claim in this speech: a new role, or what it has done with it since.
pub fn claim(mind: &Mind<'_>) -> Option<Claim> {
    let own = mind.memory.of(mind.me);
    let role = own.claim.filter(|&role| role != Role::Villager).or_else(|| match mind.role {
        Role::Seer => seer_should_reveal(mind).then_some(Role::Seer),
        Role::Doctor => (is_cornered(mind) || is_impersonated(mind)).then_some(Role::Doctor),
        // Her word clears two players, and the wolves cannot stop her poison by killing her.
        Role::Witch => Some(Role::Witch),
        Role::Werewolf => bluff(mind),
        Role::Villager => None,
    })?;
    let reports = match role {
        Role::Seer if mind.is_wolf() => invented_visions(mind),
        Role::Seer => mind
            .memory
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
        Role::Witch if mind.is_wolf() => {
            mind.memory.secrets.saved.iter().take(1).map(|seat| (Power::Save, seat)).collect()
        }
        Role::Witch => mind.memory.secrets.potions.clone(),
        _ => Vec::new(),
    };
    potions.retain(|potion| own.potions.iter().all(|told| told.0 != potion.0));
    let is_news = own.claim != Some(role) || !reports.is_empty() || !potions.is_empty();
    is_news.then_some(Claim { role, reports, potions })
}

/// About to be voted out, with no later turn to speak.
fn is_cornered(mind: &Mind<'_>) -> bool {
    let is_urgent = mind.is_last_word() || mind.memory.backers(mind.me).len() >= 3;
    is_urgent && mind.front_runner() == Some(mind.me)
}

fn is_impersonated(mind: &Mind<'_>) -> bool {
    !mind.memory.claimants(mind.role).among(mind.others).is_empty()
}

fn seer_should_reveal(mind: &Mind<'_>) -> bool {
    let living =
        || mind.memory.secrets.visions.iter().filter(|(seat, _)| mind.others.contains(*seat));
    let is_last_word = mind.is_last_word();
    living().any(|&(seat, is_wolf)| is_wolf || (is_last_word && mind.front_runner() == Some(seat)))
        || living().count() >= if mind.nerve > NERVE_TO_REVEAL_EARLY { 1 } else { 2 }
        || is_impersonated(mind)
        || is_cornered(mind)
        || mind.is_last_chance()
        || mind.is_dead()
}

fn bluff(mind: &Mind<'_>) -> Option<Role> {
    // Nobody believes a role that is first claimed after the vote.
    if mind.is_dead() {
        return None;
    }
    let is_free = |role| {
        mind.view.deal().contains(&role)
            && mind.shown_as(role).is_empty()
            && mind.memory.claimants(role).among(mind.partners).is_empty()
    };
    let seers = mind.memory.claimants(Role::Seer).among(mind.others);
    let was_found =
        |wolf| seers.iter().any(|seer| mind.memory.of(seer).reports.contains(&(wolf, true)));
    let is_found = was_found(mind.me);
    // Lying for a partner who has been found gives away both, unless this vote ends the game.
    if !is_found && mind.partners.iter().any(was_found) && !mind.is_last_chance() {
        return None;
    }
    let own = mind.memory.of(mind.me);
    // Apart from a last resort, a claim is made at the first chance, when it is most believable.
    let nerve_needed = if is_found {
        NERVE_TO_COUNTER
    } else if !seers.is_empty() && !own.let_stand.contains(&Role::Seer) {
        NERVE_TO_RIVAL
    } else if seers.is_empty() && own.today.turns == 0 {
        if mind.view.rules.talk == Talk::Circle { NERVE_TO_CLAIM_FIRST } else { NERVE_TO_CLAIM }
    } else {
        f32::INFINITY
    };
    let desperation =
        if mind.is_last_chance() && !seers.is_empty() { NERVE_AT_THE_LAST } else { 0.0 };
    if is_free(Role::Seer)
        && mind.memory.claimants(Role::Seer).len() < 2
        && mind.nerve + desperation > nerve_needed
    {
        return Some(Role::Seer);
    }
    guard(mind.view).filter(|&role| {
        is_free(role) && is_cornered(mind) && !is_found && mind.nerve > NERVE_TO_PLAY_GUARD
    })
}

/// One vision for each night not yet accounted for, which nothing public contradicts.
fn invented_visions(mind: &Mind<'_>) -> Vec<(Seat, bool)> {
    let told = &mind.memory.of(mind.me).reports;
    let is_exposed = !mind.shown_as(Role::Seer).is_empty();
    let nights = if is_exposed { 0 } else { usize::from(mind.view.day).saturating_sub(told.len()) };
    let everyone = Seats::first(mind.view.players.len()).without(mind.me);
    let mut unchecked = everyone.except(told.iter().map(|&(seat, _)| seat).collect());
    let rivals = mind.memory.claimants(Role::Seer).among(mind.others);
    let has_framed = told.iter().any(|&(seat, is_wolf)| is_wolf && mind.others.contains(seat));

    // A rival is an enemy already. Anyone else who is framed becomes a sure vote against it.
    let victims = if rivals.is_empty() && (mind.is_last_chance() || !told.is_empty()) {
        mind.others
    } else {
        rivals
    };
    // The witch would know better than to believe it of the player whom she saved.
    let has_witch = guard(mind.view) == Some(Role::Witch);
    let spared = mind.partners.or(mind.memory.secrets.saved.filter(|_| has_witch));
    let victim = best(victims.among(unchecked).except(spared), |seat| mind.professed.wolf(seat));
    let mut visions =
        Vec::from_iter(victim.filter(|_| nights > 0 && !has_framed).map(|seat| (seat, true)));
    unchecked = unchecked
        .except(victim.into_iter().collect())
        .except(rivals)
        .except(mind.shown_as(Role::Werewolf));

    // Clearing the dead costs nothing and clearing a partner helps. Each player whom it clears
    // besides is one fewer that the table could take for the other wolf.
    let is_plausible = |seat: Seat, night: usize| {
        mind.view.players[seat.index()].death.is_none_or(|death| usize::from(death.day) >= night)
    };
    while visions.len() < nights {
        let night = told.len() + visions.iter().filter(|vision| !vision.1).count() + 1;
        let cost = |seat| {
            if !mind.others.contains(seat) {
                0.0
            } else if mind.partners.contains(seat) {
                0.05
            } else {
                0.1 + mind.professed.wolf(seat)
            }
        };
        let Some(friend) = best(unchecked.filter(|seat| is_plausible(seat, night)), |seat| {
            mind.nerve * mind.whim((0, seat)) - cost(seat)
        }) else {
            break;
        };
        visions.insert(0, (friend, false));
        unchecked = unchecked.without(friend);
    }
    visions
}
