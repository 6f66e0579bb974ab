//! Keeps the remarks that the network is sure enough of.

use super::network::Chances;
use crate::game::{Act, Heard, Remark, Role, Seat, Statement};
use std::collections::BTreeMap;

/// The roles in the order of the network's outputs.
const ROLES: [Role; 8] = {
    use Role::*;
    [Werewolf, Seer, Doctor, Witch, Hunter, Medium, Possessed, Villager]
};
/// From this chance on, a remark may be called a lie.
const SURE: f32 = 0.95;

/// The chance from which a remark is heard. Where hearing one wrongly costs `n` times as much as
/// missing it, that is `n / (n + 1)`.
fn threshold(remark: Remark) -> f32 {
    let cost = match remark {
        // An invented check or power can hang its speaker, who can repeat a missed one.
        Remark::Reports { .. } | Remark::Poisoned(_) => 4.0,
        Remark::Claims(Role::Villager) => 1.0,
        Remark::Claims(_) | Remark::Saved(_) => 2.0,
        // A misheard statement costs nothing unless it is also sure.
        Remark::Votes(_) | Remark::Kills(_) | Remark::Asks(_) | Remark::Recalls(_) => 1.0,
        // A missed opinion is an argument wasted, and a wrong one hardly moves the table.
        Remark::Accuses(_) | Remark::Defends(_) => 0.75,
    };
    cost / (cost + 1.0)
}

/// What each of the network's outputs for a mention stands for.
fn about_one(seat: Seat) -> impl Iterator<Item = Remark> {
    use Remark::*;
    let [wolf, clear] = [true, false].map(|is_wolf| Reports { target: seat, is_wolf });
    let marks = [Accuses(seat), Defends(seat), Votes(seat), wolf, clear];
    let acts = (ROLES.map(Act::Claimed).into_iter().chain(ROLES.map(Act::DiedAs)))
        .chain([Act::DiedInnocent, Act::KeptSilent]);
    (marks.into_iter().chain([Asks(seat), Saved(seat), Poisoned(seat), Kills(seat)]))
        .chain(acts.map(move |act| Recalls(Statement { about: seat, act })))
}

fn about_two(about: Seat, object: Seat) -> [Remark; 4] {
    [Act::Voted, Act::Spared, Act::Accused, Act::Defended]
        .map(|act| Remark::Recalls(Statement { about, act: act(object) }))
}

/// The remarks of a speech by kind, the surest of each kind first. No two contradict each other.
pub fn of(chances: &Chances) -> Vec<Heard> {
    let Some(&speaker) = chances.mentioned.first() else { return Vec::new() };
    let seats = || chances.mentioned.iter().copied();
    let pairs = seats().flat_map(|one| seats().flat_map(move |other| about_two(one, other)));
    let scored = (ROLES.map(Remark::Claims).into_iter().zip(&chances.claims))
        .chain(seats().flat_map(about_one).zip(&chances.mentions))
        .chain(pairs.zip(&chances.pairs));
    let mut best = BTreeMap::<Remark, f32>::new();
    for (remark, &chance) in
        scored.filter(|it| *it.1 >= threshold(it.0) && makes_sense(it.0, speaker))
    {
        best.entry(remark).and_modify(|it| *it = it.max(chance)).or_insert(chance);
    }
    let reports = best.iter().filter(|it| matches!(it.0, Remark::Reports { .. })).map(|it| *it.1);
    let surest_report = reports.reduce(f32::max);
    // Only a seer or a medium has checks to report.
    if let Some(chance) =
        surest_report.filter(|_| !best.keys().any(|it| matches!(it, Remark::Claims(_))))
    {
        best.insert(Remark::Claims(Role::Seer), chance);
    }
    let mut by_chance = Vec::from_iter(best);
    by_chance.sort_by(|one, other| {
        is_report(other.0).cmp(&is_report(one.0)).then(other.1.total_cmp(&one.1))
    });
    let mut heard = Vec::<Heard>::new();
    for (remark, chance) in by_chance {
        if !heard.iter().any(|kept| excludes(kept.remark, remark)) {
            heard.push(Heard { remark, is_sure: chance >= SURE });
        }
    }
    if !heard.iter().any(|it| matches!(it.remark, Remark::Claims(role) if role.checks())) {
        heard.retain(|it| !is_report(it.remark));
    }
    heard.sort_by_key(|it| rank(it.remark));
    heard
}

fn is_report(remark: Remark) -> bool {
    matches!(remark, Remark::Reports { .. })
}

fn rank(remark: Remark) -> u8 {
    match remark {
        Remark::Claims(_) => 0,
        Remark::Reports { .. } | Remark::Saved(_) | Remark::Poisoned(_) => 1,
        Remark::Accuses(_) | Remark::Defends(_) | Remark::Asks(_) => 2,
        Remark::Votes(_) | Remark::Kills(_) => 3,
        Remark::Recalls(_) => 4,
    }
}

/// Of themselves, players can only tell of a save or of what they did to another.
fn makes_sense(remark: Remark, speaker: Seat) -> bool {
    match remark {
        Remark::Claims(_) | Remark::Saved(_) => true,
        Remark::Recalls(Statement { about, act }) => about != act.object().unwrap_or(speaker),
        _ => remark.target() != Some(speaker),
    }
}

/// Whether a remark that has been kept leaves no room for a less certain one. A report also stands
/// for the opinion that it implies.
fn excludes(kept: Remark, other: Remark) -> bool {
    use Remark::*;
    match (kept, other) {
        (Claims(_), Claims(_)) => true,
        (Recalls(one), Recalls(two)) if one.about == two.about => match (one.act, two.act) {
            (Act::Voted(a), Act::Spared(b)) | (Act::Spared(a), Act::Voted(b)) => a == b,
            (Act::DiedAs(_) | Act::DiedInnocent, Act::DiedAs(_) | Act::DiedInnocent) => true,
            _ => false,
        },
        _ if kept.target() != other.target() => false,
        (Reports { .. }, Reports { .. } | Accuses(_) | Defends(_)) => true,
        (Reports { is_wolf: false, .. } | Defends(_), Accuses(_) | Votes(_)) => true,
        (Accuses(_) | Votes(_), Defends(_)) => true,
        _ => false,
    }
}
