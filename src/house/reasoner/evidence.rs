//! The likelihood of each thing that players do, given a possible deal. Only the ratios between
//! deals matter.
//!
//! No likelihood is zero, because guests bluff from any role and the listener can mishear.

use super::beliefs::Deal;
use crate::game::{Role, Seat, Seats};

/// Weighs a claim to a role. Most false claims come from wolves.
pub fn claim(deal: &Deal, speaker: Seat, claimed: Role) -> f64 {
    match (claimed, deal.role(speaker)) {
        (claimed, actual) if claimed == actual => 1.0,
        (Role::Villager, Role::Werewolf) => 1.0,
        (Role::Villager, _) => 0.6,
        (Role::Werewolf, _) => 0.3,
        (_, Role::Werewolf) => 0.2,
        _ => 0.015,
    }
}

/// Weighs a claim to be the seer by a player who has been reported as a wolf. A wolf makes that
/// claim far more readily than one that is still hidden.
pub fn claim_when_found(deal: &Deal, speaker: Seat) -> f64 {
    if deal.is_wolf(speaker) { 2.5 } else { 1.0 }
}

/// Weighs a speech that does not dispute another player's claim. A real seer or witch seldom lets a
/// false claim stand.
pub fn undisputed_claim(deal: &Deal, speaker: Seat, claimed: Role) -> f64 {
    if deal.role(speaker) == claimed { 0.2 } else { 1.0 }
}

/// Weighs a reported vision. A real seer nearly always tells the truth.
pub fn report(deal: &Deal, speaker: Seat, target: Seat, is_wolf: bool) -> f64 {
    match (deal.role(speaker), is_wolf, deal.is_wolf(target)) {
        (Role::Seer, said, truth) if said == truth => 1.0,
        (Role::Seer, ..) => 0.01,
        (Role::Werewolf, true, false) => 0.9,
        (Role::Werewolf, true, true) => 0.2,
        (Role::Werewolf, false, _) => 0.6,
        _ => 0.5,
    }
}

/// Weighs reporting more visions than there have been nights, which a real seer seldom does.
pub fn too_many_reports(deal: &Deal, speaker: Seat) -> f64 {
    if deal.role(speaker) == Role::Seer { 0.2 } else { 1.0 }
}

/// Weighs an accusation. A wolf is a little less likely to accuse its partner.
pub fn accusation(deal: &Deal, speaker: Seat, target: Seat) -> f64 {
    if deal.is_wolf(speaker) && deal.is_wolf(target) { 0.85 } else { 1.0 }
}

/// Weighs a defence. A wolf is a little more likely to defend its partner.
pub fn defence(deal: &Deal, speaker: Seat, target: Seat) -> f64 {
    if deal.is_wolf(speaker) && deal.is_wolf(target) { 1.25 } else { 1.0 }
}

/// Weighs a ballot. A wolf is less likely to vote for its partner.
pub fn ballot(deal: &Deal, voter: Seat, target: Seat) -> f64 {
    match (deal.is_wolf(voter), deal.is_wolf(target)) {
        (true, true) => 0.65,
        (false, true) => 1.05,
        _ => 1.0,
    }
}

/// Weighs a ballot that differs from the voter's stated plan, or from a target that most speakers
/// had agreed on.
pub fn stray_ballot(deal: &Deal, voter: Seat) -> f64 {
    if deal.is_wolf(voter) { 1.8 } else { 1.0 }
}

/// Weighs the night death of a player who planned to vote for `accused`. Wolves tend to kill those
/// who suspect them.
pub fn killed_after_accusing(deal: &Deal, accused: Seat) -> f64 {
    if deal.is_wolf(accused) { 1.15 } else { 1.0 }
}

/// Weighs a report of using the antidote. If the speaker is the witch, the saved player is probably
/// innocent, since wolves seldom attack their own.
pub fn save(deal: &Deal, speaker: Seat, saved: Seat) -> f64 {
    if deal.role(speaker) == Role::Witch && deal.is_wolf(saved) { 0.1 } else { 1.0 }
}

/// Weighs a report of a potion that the night deaths so far contradict.
pub fn impossible_potion(deal: &Deal, speaker: Seat) -> f64 {
    if deal.role(speaker) == Role::Witch { 0.1 } else { 1.0 }
}

/// Weighs a night's deaths where deaths show no role. `alive` is who lived at the start of the
/// night, and `protector` is the role that can prevent a death.
pub fn dawn(deal: &Deal, alive: Seats, victims: Seats, protector: Role) -> f64 {
    let has_protector = || alive.iter().any(|seat| deal.role(seat) == protector);
    match (victims.len(), deal.wolves_among(victims)) {
        (0, _) if has_protector() => 1.0,
        (0, _) => 0.05,
        (1, 0) => 1.0,
        // Where there is a witch, the wolves may kill their own as a bluff.
        (1, _) if protector == Role::Witch => 0.1,
        (1, _) => 0.01,
        // The second death is by poison, which is aimed at a wolf.
        _ if !has_protector() => 0.001,
        (_, 0) => 1.0,
        (_, 1) => 1.3,
        _ => 0.02,
    }
}
