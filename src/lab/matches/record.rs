//! What a match keeps on disk about its calls and its games.

use super::field::Field;
use crate::house::model::Usage;
use crate::rating::Lineup;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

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
#[derive(Serialize, Deserialize)]
pub struct Call {
    pub seat: usize,
    pub turn: u16,
    /// How many lines of the transcript the prompt was built from.
    pub seen: usize,
    pub system_prompt: String,
    pub prompt: String,
    pub reply: String,
    pub usage: Option<Usage>,
    pub seconds: f64,
    /// The code of the failure, if the reply held no move that could be played.
    pub failure: Option<String>,
    /// The endpoint failed, so the call says nothing about the model.
    pub is_outage: bool,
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
}

/// What one player did and used.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Tally {
    pub moves: u32,
    pub failed_moves: u32,
    /// How long each move took.
    pub seconds: Vec<f32>,
    /// The replies that could not be played, by the code of the failure.
    pub bad_replies: BTreeMap<String, u32>,
    pub outages: u32,
    pub input_tokens: u64,
    pub output_tokens: u64,
    /// The dollars that its endpoint stated.
    pub stated_cost: Option<f64>,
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
        let costs = self.tallies.iter().filter_map(|(&player, tally)| {
            let kind = &field.players.get(player)?.kind;
            kind.cost(tally.input_tokens, tally.output_tokens, tally.stated_cost)
        });
        costs.sum()
    }
}

impl Tally {
    pub fn add_usage(&mut self, usage: Option<Usage>) {
        let Usage { input_tokens, output_tokens, cost } = usage.unwrap_or_default();
        self.input_tokens += u64::from(input_tokens);
        self.output_tokens += u64::from(output_tokens);
        self.add_cost(cost);
    }

    pub fn add(&mut self, other: &Self) {
        self.moves += other.moves;
        self.failed_moves += other.failed_moves;
        self.seconds.extend(&other.seconds);
        for (code, count) in &other.bad_replies {
            *self.bad_replies.entry(code.clone()).or_default() += count;
        }
        self.outages += other.outages;
        self.input_tokens += other.input_tokens;
        self.output_tokens += other.output_tokens;
        self.add_cost(other.stated_cost);
    }

    fn add_cost(&mut self, cost: Option<f64>) {
        self.stated_cost = self.stated_cost.into_iter().chain(cost).reduce(|sum, cost| sum + cost);
    }
}
