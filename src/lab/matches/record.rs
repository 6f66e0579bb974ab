//! What a match keeps on disk about its calls and its games.

use super::conduct::Shares;
use super::field::Field;
use crate::house::model::Usage;
use crate::lab::bill::Bill;
use crate::rating::Lineup;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// Who sits where in a game that has been dealt.
#[derive(Serialize, Deserialize)]
pub struct Dealt {
    pub id: String,
    /// Its place in the schedule, from 0.
    pub number: usize,
    /// The player in each seat.
    pub players: Vec<usize>,
}

/// One call to a model for one seat's turn.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Call {
    pub seat: usize,
    pub turn: u16,
    /// How many lines of the transcript the prompt was built from.
    pub seen: usize,
    pub system_prompt: String,
    pub prompt: String,
    pub reply: String,
    pub reasoning: String,
    pub usage: Option<Usage>,
    pub seconds: f64,
    /// The code of the failure, if the reply held no move that could be played.
    pub failure: Option<String>,
    /// The call says nothing about the model: its endpoint failed, or was only being tried.
    pub is_outage: bool,
    /// What was found out about the endpoint.
    pub caveats: Vec<String>,
}

/// One line of the journal: a game that ended, or the trial calls at the start of a run.
#[derive(Default, Serialize, Deserialize)]
pub struct Record {
    pub dealt: Option<Dealt>,
    /// It is `None` unless a game was played out.
    pub result: Option<GameResult>,
    /// By player.
    pub tallies: BTreeMap<usize, Tally>,
    /// The length of `decisions.jsonl` with this game's rows in it.
    pub decisions_end: u64,
}

#[derive(Serialize, Deserialize)]
pub struct GameResult {
    /// The player in each wolf's seat, and in each of the others.
    pub wolves: Vec<usize>,
    pub village: Vec<usize>,
    /// 1 if the wolves won, 0 if the village did and a half for a draw.
    pub wolves_score: f64,
    pub days: u8,
    /// By player. The journal's first format did not have it.
    pub conduct: Option<BTreeMap<usize, Shares>>,
}

/// What one player did and used.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Tally {
    pub moves: u32,
    /// Those that it missed, and those that it said were its fallback's.
    pub failed_moves: u32,
    #[serde(default)]
    pub fallbacks: u32,
    /// How long each move took.
    pub seconds: Vec<f32>,
    /// The replies that could not be played, by the code of the failure.
    pub bad_replies: BTreeMap<String, u32>,
    pub outages: u32,
    /// What its endpoint does that may have put it at a disadvantage.
    #[serde(default)]
    pub caveats: BTreeSet<String>,
    #[serde(flatten)]
    pub bill: Bill,
}

impl Record {
    /// The game's number and how it went, if it was played out.
    pub fn scored(&self) -> Option<(usize, (Lineup, f64))> {
        let result = self.result.as_ref()?;
        let lineup = Lineup { wolves: result.wolves.clone(), village: result.village.clone() };
        Some((self.dealt.as_ref()?.number, (lineup, result.wolves_score)))
    }

    /// The dollars that are known to have been spent on it, at the field's prices.
    pub fn cost(&self, field: &Field) -> f64 {
        let costs = self
            .tallies
            .iter()
            .filter_map(|(&player, tally)| field.players.get(player)?.kind.cost(&tally.bill));
        costs.sum()
    }
}

impl Tally {
    pub fn add(&mut self, other: &Self) {
        self.moves += other.moves;
        self.failed_moves += other.failed_moves;
        self.fallbacks += other.fallbacks;
        self.seconds.extend(&other.seconds);
        for (code, count) in &other.bad_replies {
            *self.bad_replies.entry(code.clone()).or_default() += count;
        }
        self.outages += other.outages;
        self.caveats.extend(other.caveats.iter().cloned());
        self.bill.add(&other.bill);
    }
}
