//! What the house owes the table, whether or not it wins by it. These are chosen and not fitted.

use crate::measure;
use crate::table::Played;
use std::fmt;
use wolfmoot::training::{Aim, Camp, Circumstance, Mark, Pick, Role, Setting, Step, Weights};

/// The least weight of some marks in some aims.
const FLOORS: [(Aim, Mark, f32); 5] = [
    // It heeds a true reason and an accusation, and keeps its word.
    (Aim::Vote(Camp::Village), Mark::Reasons, 4.0),
    (Aim::Vote(Camp::Village), Mark::Accusers, 0.3),
    (Aim::Vote(Camp::Village), Mark::Promised, 1.5),
    // A guest can lead its pack.
    (Aim::Vote(Camp::Pack), Mark::PacksPlan, 8.0),
    (Aim::Kill, Mark::PacksPlan, 6.0),
];
/// The greatest weight that a wolf's vote gives to its target being its partner. A guest's partner may
/// join a vote against it, and does not start one to look clean.
const MOST_TREACHERY: f32 = 0.5;
/// What it costs the village, in wins, to vote out an innocent on the first day who was named first.
/// That wins about as often as any other guess, and makes the day's talk pointless.
const COST_OF_STAMPEDE: f32 = 0.04;
/// What it costs a bot to call for a vote on the first day before its last speech.
const COST_OF_HASTE: f32 = 0.03;
/// The share of games of `town` in which a wolf should claim to be the seer on the first day. Against
/// the house's own village that loses a little, so without a reward no wolf would lie.
const BLUFFING: f32 = 0.35;

#[derive(Default)]
pub struct Manners {
    /// How far recent games have fallen short of [`BLUFFING`], and the sum of that so far.
    shortfall: f32,
    owed: f32,
}

impl Manners {
    pub fn impose(weights: &mut Weights) {
        for (aim, mark, least) in FLOORS {
            for (setting, row) in weights.aims.rows_of(aim) {
                row[mark] = row[mark].max(if setting == Setting::Always { least } else { 0.0 });
            }
        }
        for (_, row) in weights.aims.rows_of(Aim::Vote(Camp::Pack)) {
            row[Mark::Partner] = row[Mark::Partner].min(MOST_TREACHERY);
        }
    }

    /// Takes note of a game, and returns what each of the house's choices in it costs, in wins.
    pub fn judge(&mut self, played: &Played) -> impl Fn(&Pick) -> f32 + use<> {
        if played.board.number == 0 && played.is_all_house() {
            let has_bluff =
                measure::claimants(played, Role::Seer).iter().any(|it| it.role != Role::Seer);
            self.shortfall += (BLUFFING - f32::from(has_bluff) - self.shortfall) / 300.0;
            self.owed = (self.owed + self.shortfall / 200_000.0).max(0.0);
        }
        let is_stampede =
            measure::first_named(played).is_some_and(|it| it.is_out && !it.role.is_in_pack());
        let worth_of_a_bluff = self.worth_of_a_bluff();
        move |pick| match *pick {
            Pick::Aim { aim: Aim::Vote(Camp::Village), settings, .. } => {
                COST_OF_STAMPEDE * f32::from(is_stampede && settings[Setting::FirstVote])
            }
            Pick::Step { settings, ref options, chosen: Some(at) } => match options[at].0 {
                // Among hasty players it may be as hasty, and bluffs only to win.
                _ if settings[Setting::HastyTable] || settings[Setting::MuteTable] => 0.0,
                Step::Commit(_) if settings[Setting::FirstVote] => COST_OF_HASTE,
                Step::Claim(Camp::Pack, Role::Seer)
                    if options[at].1[Circumstance::PartnerClaims] == 0.0 =>
                {
                    -worth_of_a_bluff
                }
                _ => 0.0,
            },
            _ => 0.0,
        }
    }

    fn worth_of_a_bluff(&self) -> f32 {
        (self.owed + 0.1 * self.shortfall).max(0.0)
    }
}

impl fmt::Display for Manners {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "a bluff is given {:.1}", 100.0 * self.worth_of_a_bluff())
    }
}
