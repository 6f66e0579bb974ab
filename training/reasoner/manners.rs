//! What the house owes the table, whether or not it wins by it. These are chosen and not fitted.

use crate::measure;
use crate::table::Played;
use std::fmt;
use wolfmoot::training::{Aim, Camp, Circumstance, Mark, Pick, Role, Setting, Step, Weights};

/// The least and the greatest weight of some marks in some aims. No setting may take one
/// further towards a bound.
const BOUNDS: [(Aim, Mark, f32, f32); 12] = [
    // It heeds a true reason and an accusation, and keeps its word.
    (Aim::Vote(Camp::Village), Mark::Reasons, 14.0, f32::MAX),
    (Aim::Vote(Camp::Village), Mark::Accusers, 0.3, f32::MAX),
    (Aim::Vote(Camp::Village), Mark::Promised, 1.0, f32::MAX),
    (Aim::Vote(Camp::Village), Mark::Doubted, 1.5, f32::MAX),
    // Left free, the village makes a password of always voting for its accusers, or of never doing so.
    (Aim::Vote(Camp::Village), Mark::Enemy, -1.0, 1.0),
    // It prefers a name that can win the count, and is not carried off by a crowd.
    (Aim::Vote(Camp::Village), Mark::FrontRunner, 0.0, f32::MAX),
    (Aim::Vote(Camp::Village), Mark::WithinReach, 0.0, f32::MAX),
    (Aim::Vote(Camp::Village), Mark::Support, 0.0, 1.5),
    (Aim::Strike, Mark::Suspicion, 4.0, f32::MAX),
    // A guest can lead its pack. Its partner may join a vote against it, and does not start one.
    (Aim::Vote(Camp::Pack), Mark::PacksPlan, 8.0, f32::MAX),
    (Aim::Kill, Mark::PacksPlan, 6.0, f32::MAX),
    (Aim::Vote(Camp::Pack), Mark::Partner, f32::MIN, 0.5),
];
/// What it costs the village, in wins, to vote out an innocent on the first day who was named first.
/// That wins about as often as any other guess, and makes the day's talk pointless.
const COST_OF_STAMPEDE: f32 = 0.02;
/// What it costs a bot to call for a vote on the first day before its last speech.
const COST_OF_HASTE: f32 = 0.035;
/// What it costs a villager to pass over a certain wolf for a certain innocent, or less in proportion,
/// and to go back on its call. Either is free once the vote is safe, and reads as madness.
const COST_OF_FOLLY: f32 = 0.2;
const COST_OF_FICKLENESS: f32 = 0.008;
/// What it costs to claim a power unforced: in a last speech, which leaves the table no time to argue,
/// and on the first day with nothing to report. A guest can gain no more than this by doing so.
const COST_OF_LATENESS: f32 = 0.03;
const COST_OF_BOASTING: f32 = 0.02;
/// What it is worth for a power to dispute a false claim at once.
const WORTH_OF_DISPUTING: f32 = 0.03;
/// The share of games of `town` in which a wolf should claim to be the seer on the first day before
/// anyone else, and again the share in which one should dispute the claim. Either loses a little, so
/// without a reward few wolves would lie, and the order of two claims would tell which is true.
const BLUFFING: f32 = 0.1;

#[derive(Default)]
pub struct Manners {
    /// For a first claim, and for a later one.
    bluffs: [Reward; 2],
}

/// A reward that rises until the house does something often enough.
#[derive(Clone, Copy, Default)]
struct Reward {
    /// How far recent games have fallen short of [`BLUFFING`], and the sum of that so far.
    shortfall: f32,
    owed: f32,
}

impl Reward {
    fn note(&mut self, was_done: bool) {
        self.shortfall += (BLUFFING - f32::from(was_done) - self.shortfall) / 300.0;
        self.owed = (self.owed + self.shortfall / 60_000.0).max(0.0);
    }

    fn worth(self) -> f32 {
        (self.owed + 0.3 * self.shortfall).max(0.0)
    }
}

impl Manners {
    pub fn impose(weights: &mut Weights) {
        for (aim, mark, least, most) in BOUNDS {
            let further = |bound: f32| if bound.abs() == f32::MAX { bound } else { 0.0 };
            for (setting, row) in weights.aims.rows_of(aim) {
                row[mark] = match setting {
                    Setting::Always => row[mark].clamp(least, most),
                    _ => row[mark].clamp(further(least), further(most)),
                };
            }
        }
    }

    /// Takes note of a game, and returns what each of the house's choices in it costs, in wins.
    pub fn judge(&mut self, played: &Played) -> impl Fn(&Pick) -> f32 + use<> {
        if played.board.number == 0 && played.is_all_house() {
            let seers = measure::claimants(played, Role::Seer);
            for (at, reward) in self.bluffs.iter_mut().enumerate() {
                reward.note(seers.get(at).is_some_and(|it| it.role != Role::Seer));
            }
        }
        let is_stampede =
            measure::first_named(played).is_some_and(|it| it.is_out && !it.role.is_in_pack());
        let bluffs = self.bluffs;
        move |pick| match *pick {
            Pick::Aim { aim: Aim::Vote(Camp::Village), settings, ref options, chosen } => {
                let forgone = |mark| {
                    let most = options.iter().map(|it| it[mark]).fold(0.0, f32::max);
                    most - options[chosen][mark]
                };
                COST_OF_STAMPEDE * f32::from(is_stampede && settings[Setting::FirstVote])
                    + COST_OF_FOLLY * forgone(Mark::Suspicion) / 4.0
                    + COST_OF_FICKLENESS * forgone(Mark::Promised)
            }
            Pick::Step { settings, ref options, chosen: Some(at) } => match options[at].0 {
                // Among hasty players it may be as hasty, and bluffs only to win.
                _ if settings[Setting::HastyTable] || settings[Setting::MuteTable] => 0.0,
                Step::Commit(_) if settings[Setting::FirstVote] => COST_OF_HASTE,
                Step::Claim(camp, role) if role.is_power() => {
                    let holds = |circumstance| options[at].1[circumstance] > 0.0;
                    cost_of_claim(camp, role, settings[Setting::FirstVote], holds, bluffs)
                }
                _ => 0.0,
            },
            _ => 0.0,
        }
    }
}

fn cost_of_claim(
    camp: Camp,
    role: Role,
    is_first_day: bool,
    holds: impl Fn(Circumstance) -> bool,
    bluffs: [Reward; 2],
) -> f32 {
    use Circumstance::*;
    let is_free = ![Contested, UnderFire, Found, LastWords, OnlySpeech].into_iter().any(&holds);
    let is_boast =
        is_first_day && camp == Camp::Village && !holds(KnowsWolf) && !holds(KnowsOfSave);
    let worth = match (camp, role) {
        (Camp::Village, _) if holds(Contested) => WORTH_OF_DISPUTING,
        (Camp::Pack, Role::Seer) if is_first_day && !holds(PartnerClaims) => {
            bluffs[usize::from(holds(Contested))].worth()
        }
        _ => 0.0,
    };
    COST_OF_LATENESS * f32::from(is_free && holds(FinalSpeech))
        + COST_OF_BOASTING * f32::from(is_free && is_boast)
        - worth
}

impl fmt::Display for Manners {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [first, later] = self.bluffs.map(|it| 100.0 * it.worth());
        write!(out, "a bluff is given {first:.1}, or {later:.1} if it comes second")
    }
}
