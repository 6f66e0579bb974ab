//! How likely each thing that players do is in each world. Only the ratios matter.
//!
//! No speech is ever proof: guests bluff from any role, and the listener can mishear.

use super::beliefs::World;
use crate::game::{Role, Seat};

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

/// A real seer seldom lets a false claim stand.
pub fn let_a_seer_claim_stand(world: &World, speaker: Seat) -> f64 {
    if world.role(speaker) == Role::Seer { 0.2 } else { 1.0 }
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
