//! Whom to kill, check, protect, save and poison.

use super::beliefs::{Knowledge, best};
use super::decision::Decision;
use super::situation::Situation;
use crate::game::{Ask, Move, PackRule, Power, Role, Seat, Seats};

/// How often the pack goes for a known seer although the doctor may be there.
const RISK_THE_DOCTOR: f32 = 0.1;
/// How much higher a wolf must score its own victim to go against its partner's. It is more than
/// a hunch can add, and less than a revealed seer is worth.
const OVERRULE_MARGIN: f32 = 1.5;
/// Above this chance of being a wolf, a player is worth the poison although a miss costs a vote.
const POISON_THRESHOLD: f32 = 0.6;

/// Chooses the target of a kill, a check or a protection. It is `None` if there is no target.
pub fn act(situation: &Situation<'_>, power: Power, targets: Seats) -> Option<Decision> {
    let target = match power {
        Power::Kill => victim(situation),
        Power::Shoot => best(targets, |seat| situation.private_odds.wolf(seat)),
        Power::Peek => best(targets, |seat| {
            let odds = situation.private_odds.wolf(seat);
            let is_new = !situation.secrets.visions.iter().any(|&(seen, _)| seen == seat);
            f32::from(is_new) + odds * (1.0 - odds) + 0.01 * situation.hunch(seat)
        }),
        _ => best(targets, |seat| {
            let claim = situation.record.of(seat).claim;
            let is_known_seer =
                f32::from(claim == Some(Role::Seer)) * situation.private_odds.of(seat, Role::Seer);
            let is_exposed = f32::from(seat == situation.me && claim == Some(Role::Doctor));
            2.0 * is_known_seer
                + 0.8 * is_exposed
                + 0.3 * (1.0 - situation.private_odds.wolf(seat))
                + 0.2 * situation.hunch(seat)
        }),
    }?;
    let role =
        if power == Power::Peek { Role::Werewolf } else { likeliest_power(situation, target) };
    let (name, secrets) = (situation.view.name(target), &situation.secrets);
    let why = match situation.private_odds.of(target, role) {
        _ if target == situation.me => "I am no use to anyone dead.".to_owned(),
        _ if secrets.plan.kill == Some(target) => format!("The pack has settled on {name}."),
        _ if situation.view.day == 1 => {
            format!("With nothing to go on, {name} is as good a guess as any.")
        }
        odds if odds > 0.1 || power == Power::Peek => estimate(situation, target, role),
        _ => format!("Nobody will vote {name} out, so that is where the wolves must strike."),
    };
    Some(Decision { play: Move::Use(power, target), thought: Some(why) })
}

/// Chooses the witch's move. She uses the antidote at the first chance, and the poison once hitting
/// an innocent is unlikely or would cost the village no vote.
pub fn potion(situation: &Situation<'_>, ask: Ask) -> Decision {
    let decision = |play, why| Decision { play, thought: Some(why) };
    if let Some(victim) = ask.victim {
        let why = "The antidote keeps a vote alive, and tells me of one innocent.";
        return decision(Move::Use(Power::Save, victim), why.to_owned());
    }
    // With an odd number alive, tonight's kill leaves an even number, and one more death does not
    // reduce the votes that the village has left.
    let is_free = situation.view.alive().len() % 2 == 1;
    let suspect =
        best(ask.targets, |seat| situation.private_odds.wolf(seat) + 0.01 * situation.hunch(seat));
    match suspect.filter(|&seat| is_free || situation.private_odds.wolf(seat) > POISON_THRESHOLD) {
        Some(seat) => {
            decision(Move::Use(Power::Poison, seat), estimate(situation, seat, Role::Werewolf))
        }
        None if ask.targets.is_empty() => Decision { play: Move::Pass, thought: None },
        None => decision(Move::Pass, "I am not sure enough to use the poison.".to_owned()),
    }
}

fn estimate(situation: &Situation<'_>, seat: Seat, role: Role) -> String {
    let percent = 100.0 * situation.private_odds.of(seat, role);
    format!("I put {} at {percent:.0}% to be {}.", situation.view.name(seat), role.with_article())
}

pub fn likeliest_power(situation: &Situation<'_>, seat: Seat) -> Role {
    let is_witch =
        situation.private_odds.of(seat, Role::Witch) > situation.private_odds.of(seat, Role::Seer);
    if is_witch { Role::Witch } else { Role::Seer }
}

/// Returns whom this wolf names for the kill. That is the pack's planned victim, unless it has a
/// far better one and the rules would let its choice prevail.
fn victim(situation: &Situation<'_>) -> Option<Seat> {
    let preferred_victim = preferred_victim(situation)?;
    let Some(planned) = planned_victim(situation) else { return Some(preferred_victim) };
    let would_count = situation.partners.is_empty()
        || match situation.view.rules.pack {
            PackRule::LowestTarget => preferred_victim < planned,
            PackRule::Opener => situation.secrets.opener == Some(situation.me),
            PackRule::Plurality | PackRule::ClearPlurality | PackRule::FirstWolf => true,
        };
    Some(if would_count { preferred_victim } else { planned })
}

pub fn planned_victim(situation: &Situation<'_>) -> Option<Seat> {
    situation
        .secrets
        .plan
        .kill
        .filter(|&seat| situation.others.except(situation.partners).contains(seat))
}

/// Returns whom this wolf would like the pack to kill: the planned victim, unless another scores
/// far higher.
pub fn preferred_victim(situation: &Situation<'_>) -> Option<Seat> {
    let score = victim_score(situation);
    let own = best(situation.others.except(situation.partners), &score)?;
    let planned =
        planned_victim(situation).filter(|&seat| score(own) < score(seat) + OVERRULE_MARGIN);
    planned.or(Some(own))
}

/// Returns the best victim other than `spared`.
pub fn best_victim(situation: &Situation<'_>, spared: Option<Seat>) -> Option<Seat> {
    best(
        situation.others.except(situation.partners).except(Seats::from_iter(spared)),
        victim_score(situation),
    )
}

/// Returns a function that scores how much the pack gains by attacking a seat.
fn victim_score(situation: &Situation<'_>) -> impl Fn(Seat) -> f32 {
    let (record, pack) = (situation.record, situation.partners.with(situation.me));
    let public = record.beliefs.odds(Knowledge::default()).unwrap_or_default();
    let doctor_lives = situation.private_odds.among(situation.others, Role::Doctor) > 0.5;
    // The doctor often protects the obvious victim, so the choice is more random while the doctor
    // lives.
    let hunch_weight = if doctor_lives { 0.6 } else { 0.1 };
    move |seat| {
        let claim = record.of(seat).claim;
        let hunch = situation.hunch(seat);
        let is_guarded = doctor_lives
            && claim == Some(Role::Seer)
            && (situation.secrets.saved.contains(seat) || hunch > RISK_THE_DOCTOR);
        // Killing a rival would show whose claim was true.
        let is_rival = claim.is_some_and(|role| {
            role != Role::Villager && !record.claimants(role).among(pack).is_empty()
        });
        let suspects_the_pack = !record.of(seat).today.accused.among(pack).is_empty();
        let odds = |role| situation.private_odds.of(seat, role);
        let value = 3.0 * odds(Role::Seer) + odds(Role::Doctor) + 2.0 * odds(Role::Witch)
            - public.wolf(seat);
        if is_guarded || is_rival {
            -1.0
        } else {
            value + 0.1 * f32::from(suspects_the_pack) + hunch_weight * hunch
        }
    }
}
