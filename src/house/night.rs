//! Whom to kill, check, protect, save and poison.

use super::Decision;
use super::beliefs::best;
use super::mind::Mind;
use crate::game::{Ask, Move, PackRule, Power, Role, Seat, Seats};
use rand::{Rng, RngExt};

/// How often the pack goes for a known seer although the doctor may be there.
const GAMBLE: f32 = 0.3;
/// How much better a wolf's own victim must be for it to go against its partner: more than any
/// hunch, and less than a seer who has come out.
const WORTH_A_QUARREL: f32 = 1.5;
/// Above this chance of being a wolf, a player is worth the poison although a miss costs a vote.
const SURE_ENOUGH: f32 = 0.6;

pub fn act(mind: &Mind<'_>, power: Power, targets: Seats, rng: &mut impl Rng) -> Option<Decision> {
    let target = match power {
        Power::Kill => victim(mind),
        Power::Peek => best(targets, |seat| {
            let odds = mind.known.wolf(seat);
            let is_new = !mind.memory.secrets.visions.iter().any(|&(seen, _)| seen == seat);
            f32::from(is_new) + odds * (1.0 - odds) + 0.01 * rng.random::<f32>()
        }),
        _ => best(targets, |seat| {
            let claim = mind.memory.of(seat).claim;
            let is_known_seer =
                f32::from(claim == Some(Role::Seer)) * mind.known.of(seat, Role::Seer);
            let is_exposed = f32::from(seat == mind.me && claim == Some(Role::Doctor));
            2.0 * is_known_seer
                + 0.8 * is_exposed
                + 0.3 * (1.0 - mind.known.wolf(seat))
                + 0.2 * rng.random::<f32>()
        }),
    }?;
    let role = if power == Power::Peek { Role::Werewolf } else { likeliest_power(mind, target) };
    let (name, secrets) = (mind.view.name(target), &mind.memory.secrets);
    let why = match mind.known.of(target, role) {
        _ if target == mind.me => "I am no use to anyone dead.".to_owned(),
        _ if secrets.plan.kill == Some(target) => format!("The pack has settled on {name}."),
        _ if mind.view.day == 1 => {
            format!("With nothing to go on, {name} is as good a guess as any.")
        }
        odds if odds > 0.1 || power == Power::Peek => estimate(mind, target, role),
        _ => format!("Nobody will vote {name} out, so that is where the wolves must strike."),
    };
    Some(Decision { play: Move::Use(power, target), thought: Some(why) })
}

/// The antidote at the first chance, and the poison once a miss is cheap or unlikely.
pub fn potion(mind: &Mind<'_>, ask: Ask) -> Decision {
    let decision = |play, why| Decision { play, thought: Some(why) };
    if let Some(victim) = ask.victim {
        let why = "The antidote keeps a vote alive, and tells me of one innocent.";
        return decision(Move::Use(Power::Save, victim), why.to_owned());
    }
    // From an odd number, tonight's kill leaves an even one, and one more death costs no vote.
    let is_free = mind.view.alive().len() % 2 == 1;
    let suspect = best(ask.targets, |seat| mind.known.wolf(seat) + 0.01 * mind.whim((0, seat)));
    match suspect.filter(|&seat| is_free || mind.known.wolf(seat) > SURE_ENOUGH) {
        Some(seat) => {
            decision(Move::Use(Power::Poison, seat), estimate(mind, seat, Role::Werewolf))
        }
        None if ask.targets.is_empty() => Decision { play: Move::Pass, thought: None },
        None => decision(Move::Pass, "I am not sure enough to use the poison.".to_owned()),
    }
}

fn estimate(mind: &Mind<'_>, seat: Seat, role: Role) -> String {
    let percent = 100.0 * mind.known.of(seat, role);
    format!("I put {} at {percent:.0}% to be {}.", mind.view.name(seat), role.with_article())
}

pub fn likeliest_power(mind: &Mind<'_>, seat: Seat) -> Role {
    let is_witch = mind.known.of(seat, Role::Witch) > mind.known.of(seat, Role::Seer);
    if is_witch { Role::Witch } else { Role::Seer }
}

/// The pack's plan, unless this wolf has a far better victim and its word would count.
fn victim(mind: &Mind<'_>) -> Option<Seat> {
    let wish = wish(mind)?;
    let Some(planned) = planned_victim(mind) else { return Some(wish) };
    let would_count = mind.partners.is_empty()
        || match mind.view.rules.pack {
            PackRule::LowestTarget => wish < planned,
            PackRule::Opener => mind.memory.secrets.opener == Some(mind.me),
            PackRule::Chance | PackRule::FirstWolf => true,
        };
    Some(if would_count { wish } else { planned })
}

pub fn planned_victim(mind: &Mind<'_>) -> Option<Seat> {
    mind.memory.secrets.plan.kill.filter(|&seat| mind.others.except(mind.partners).contains(seat))
}

/// Whom it would have the pack kill: the planned victim, unless another is far better.
pub fn wish(mind: &Mind<'_>) -> Option<Seat> {
    let worth = worth(mind);
    let own = best(mind.others.except(mind.partners), &worth)?;
    let planned = planned_victim(mind).filter(|&seat| worth(own) < worth(seat) + WORTH_A_QUARREL);
    planned.or(Some(own))
}

/// The best victim, by what both wolves know, so that two reasoners choose alike.
pub fn prey(mind: &Mind<'_>, spared: Option<Seat>) -> Option<Seat> {
    best(mind.others.except(mind.partners).except(Seats::from_iter(spared)), worth(mind))
}

fn worth(mind: &Mind<'_>) -> impl Fn(Seat) -> f32 {
    let (memory, pack) = (mind.memory, mind.partners.with(mind.me));
    let public = memory.beliefs.odds(|_| true).unwrap_or_default();
    let doctor_lives = mind.known.among(mind.others, Role::Doctor) > 0.5;
    // The doctor reasons as the pack does, so the obvious victim is often a guarded one.
    let caprice = if doctor_lives { 0.6 } else { 0.1 };
    move |seat| {
        let claim = memory.of(seat).claim;
        let whim = mind.whim((usize::MAX, seat));
        let is_guarded = doctor_lives
            && claim == Some(Role::Seer)
            && (memory.secrets.saved.contains(seat) || whim > GAMBLE);
        // Killing a rival would show whose claim was true.
        let is_rival = claim.is_some_and(|role| {
            role != Role::Villager && !memory.claimants(role).among(pack).is_empty()
        });
        let is_on_to_us = !memory.of(seat).today.accused.among(pack).is_empty();
        let odds = |role| mind.known.of(seat, role);
        let worth = 3.0 * odds(Role::Seer) + odds(Role::Doctor) + 2.0 * odds(Role::Witch)
            - public.wolf(seat);
        if is_guarded || is_rival {
            -1.0
        } else {
            worth + 0.1 * f32::from(is_on_to_us) + caprice * whim
        }
    }
}
