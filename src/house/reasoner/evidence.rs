//! The likelihood of each thing that players do, given a possible deal. Only the ratios between
//! deals matter. `role` is the role that the deal gives the speaker, and `wolves` is its pack.
//!
//! No likelihood is zero, because guests bluff from any role and the listener can mishear.

use crate::game::{Role, Seat, Seats};

/// Weighs a claim to a role. Most false claims come from wolves.
pub fn claim(role: Role, claimed: Role) -> f64 {
    match (claimed, role) {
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
pub fn claim_when_found(wolves: Seats, speaker: Seat) -> f64 {
    if wolves.contains(speaker) { 2.5 } else { 1.0 }
}

/// Weighs a claim to be the seer by a player who first pushed somebody else, and was then accused. A
/// real seer does that when it has nothing to report, but seldom while it knows of a wolf.
pub fn late_claim(role: Role, hid_a_wolf: bool) -> f64 {
    match (role, hid_a_wolf) {
        (Role::Seer, true) => 0.15,
        (Role::Seer, false) => 0.6,
        _ => 1.0,
    }
}

/// Weighs a statement that the record refutes. Anyone can misremember, but a wolf gains by it.
pub fn false_statement(wolves: Seats, speaker: Seat) -> f64 {
    if wolves.contains(speaker) { 2.5 } else { 1.0 }
}

/// Weighs a speech that does not dispute another player's claim. A real seer or witch seldom lets a
/// false claim stand.
pub fn undisputed_claim(role: Role, claimed: Role) -> f64 {
    if role == claimed { 0.2 } else { 1.0 }
}

/// Weighs a reported vision. A real seer nearly always tells the truth.
pub fn report(role: Role, wolves: Seats, target: Seat, is_wolf: bool) -> f64 {
    match (role, is_wolf, wolves.contains(target)) {
        (Role::Seer, said, truth) if said == truth => 1.0,
        (Role::Seer, ..) => 0.01,
        (Role::Werewolf, true, false) => 0.9,
        (Role::Werewolf, true, true) => 0.2,
        (Role::Werewolf, false, _) => 0.6,
        _ => 0.5,
    }
}

/// Weighs reporting more visions than there have been nights, which a real seer seldom does.
pub fn too_many_reports(role: Role) -> f64 {
    if role == Role::Seer { 0.2 } else { 1.0 }
}

/// Weighs an accusation. A wolf is a little less likely to accuse its partner.
pub fn accusation(wolves: Seats, speaker: Seat, target: Seat) -> f64 {
    if wolves.contains(speaker) && wolves.contains(target) { 0.85 } else { 1.0 }
}

/// Weighs a defence. A wolf is a little more likely to defend its partner.
pub fn defence(wolves: Seats, speaker: Seat, target: Seat) -> f64 {
    if wolves.contains(speaker) && wolves.contains(target) { 1.25 } else { 1.0 }
}

/// Weighs a ballot. A wolf is less likely to vote for its partner.
pub fn ballot(wolves: Seats, voter: Seat, target: Seat) -> f64 {
    match (wolves.contains(voter), wolves.contains(target)) {
        (true, true) => 0.65,
        (false, true) => 1.05,
        _ => 1.0,
    }
}

/// Weighs a ballot that differs from the voter's stated plan, or from a target that most speakers
/// had agreed on.
pub fn stray_ballot(wolves: Seats, voter: Seat) -> f64 {
    if wolves.contains(voter) { 1.8 } else { 1.0 }
}

/// Weighs the night death of a player who planned to vote for `accused`. Wolves tend to kill those
/// who suspect them.
pub fn killed_after_accusing(wolves: Seats, accused: Seat) -> f64 {
    if wolves.contains(accused) { 1.15 } else { 1.0 }
}

/// Weighs a report of using the antidote. If the speaker is the witch, the saved player is probably
/// innocent, since wolves seldom attack their own.
pub fn save(role: Role, wolves: Seats, saved: Seat) -> f64 {
    if role == Role::Witch && wolves.contains(saved) { 0.1 } else { 1.0 }
}

/// Weighs a report of a potion that the night deaths so far contradict.
pub fn impossible_potion(role: Role) -> f64 {
    if role == Role::Witch { 0.1 } else { 1.0 }
}

/// Weighs a night's deaths where deaths show no role. `protector` is the role that can prevent a
/// death, and `has_protector` is whether its holder lived at the start of the night.
pub fn dawn(has_protector: bool, wolves: Seats, victims: Seats, protector: Role) -> f64 {
    match (victims.len(), wolves.among(victims).len()) {
        (0, _) if has_protector => 1.0,
        (0, _) => 0.05,
        (1, 0) => 1.0,
        // Where there is a witch, the wolves may kill their own as a bluff.
        (1, _) if protector == Role::Witch => 0.1,
        (1, _) => 0.01,
        // The second death is by poison, which is aimed at a wolf.
        _ if !has_protector => 0.001,
        (_, 0) => 1.0,
        (_, 1) => 1.3,
        _ => 0.02,
    }
}
