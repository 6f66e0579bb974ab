//! How likely each thing that players do is in each world. Only the ratios matter.
//!
//! No speech is ever proof: guests bluff from any role, and the listener can mishear.

use super::beliefs::World;
use crate::game::{Role, Seat, Seats};

pub fn claim(world: &World, speaker: Seat, claimed: Role) -> f64 {
    match (claimed, world.role(speaker)) {
        (claimed, actual) if claimed == actual => 1.0,
        (Role::Villager, Role::Werewolf) => 1.0,
        (Role::Villager, _) => 0.6,
        (Role::Werewolf, _) => 0.3,
        (_, Role::Werewolf) => 0.2,
        _ => 0.015,
    }
}

/// A wolf that a seer has found claims the role far more readily than one that is still hidden.
pub fn claim_when_found(world: &World, speaker: Seat) -> f64 {
    if world.is_wolf(speaker) { 2.5 } else { 1.0 }
}

/// A real seer or witch seldom lets a false claim stand.
pub fn let_a_claim_stand(world: &World, speaker: Seat, claimed: Role) -> f64 {
    if world.role(speaker) == claimed { 0.2 } else { 1.0 }
}

pub fn report(world: &World, speaker: Seat, target: Seat, is_wolf: bool) -> f64 {
    match (world.role(speaker), is_wolf, world.is_wolf(target)) {
        (Role::Seer, said, truth) if said == truth => 1.0,
        (Role::Seer, ..) => 0.01,
        (Role::Werewolf, true, false) => 0.9,
        (Role::Werewolf, true, true) => 0.2,
        (Role::Werewolf, false, _) => 0.6,
        _ => 0.5,
    }
}

/// A seer has one vision a night.
pub fn too_many_reports(world: &World, speaker: Seat) -> f64 {
    if world.role(speaker) == Role::Seer { 0.2 } else { 1.0 }
}

pub fn accusation(world: &World, speaker: Seat, target: Seat) -> f64 {
    if world.is_wolf(speaker) && world.is_wolf(target) { 0.85 } else { 1.0 }
}

pub fn defence(world: &World, speaker: Seat, target: Seat) -> f64 {
    if world.is_wolf(speaker) && world.is_wolf(target) { 1.25 } else { 1.0 }
}

pub fn ballot(world: &World, voter: Seat, target: Seat) -> f64 {
    match (world.is_wolf(voter), world.is_wolf(target)) {
        (true, true) => 0.65,
        (false, true) => 1.05,
        _ => 1.0,
    }
}

/// A ballot that went against the voter's word, or away from a target that most had agreed on.
pub fn stray_ballot(world: &World, voter: Seat) -> f64 {
    if world.is_wolf(voter) { 1.8 } else { 1.0 }
}

/// Wolves like to be rid of those who are on to them.
pub fn killed_after_accusing(world: &World, accused: Seat) -> f64 {
    if world.is_wolf(accused) { 1.15 } else { 1.0 }
}

/// A real witch knows whom the wolves attacked, and they seldom attack their own.
pub fn save(world: &World, speaker: Seat, saved: Seat) -> f64 {
    if world.role(speaker) == Role::Witch && world.is_wolf(saved) { 0.1 } else { 1.0 }
}

/// A potion that the dawns so far do not bear out.
pub fn impossible_potion(world: &World, speaker: Seat) -> f64 {
    if world.role(speaker) == Role::Witch { 0.1 } else { 1.0 }
}

/// Who died in a night that `alive` began, where no role is shown. `guard` can prevent a death.
pub fn dawn(world: &World, alive: Seats, victims: Seats, guard: Role) -> f64 {
    let has_guard = || alive.iter().any(|seat| world.role(seat) == guard);
    match (victims.len(), world.wolves_among(victims)) {
        (0, _) if has_guard() => 1.0,
        (0, _) => 0.05,
        (1, 0) => 1.0,
        // Where there is a witch, the wolves may kill their own as a bluff.
        (1, _) if guard == Role::Witch => 0.1,
        (1, _) => 0.01,
        // The second death is by poison, which is aimed at a wolf.
        _ if !has_guard() => 0.001,
        (_, 0) => 1.0,
        (_, 1) => 1.3,
        _ => 0.02,
    }
}
