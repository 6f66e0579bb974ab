//! All that is kept of one player's game, so that its table need not be.

use super::fate::Fate;
use crate::arena::{SeatHandle, played_game};
use crate::game::{Move, Question, Remark, Role};
use crate::house::model::stand_in_share;
use crate::rating::{Conduct, Share};
use serde_json::{Value, json};
use tokio::task::spawn_blocking;

/// Keeps the rollouts of a deal from repeating the numbers that it was played with.
const ROLLOUT_STREAM: u64 = 0x5EED << 32;

pub struct Played {
    /// The name of its transcript.
    pub id: String,
    /// The seed with which a practice game has the same deal, if practice has this size of table.
    seed: Option<u64>,
    pub role: Role,
    pub won: bool,
    pub fate: Fate,
    pub votes: Share,
    pub timeouts: u32,
    pub refused: u32,
    /// How many of its moves the bot said were its fallback's.
    pub fallbacks: Share,
    /// The kind of each move, and what it added to the chance of winning against the reasoner's
    /// move. It is `None` if that was not estimated.
    pub worths: Option<Vec<(&'static str, f64)>>,
}

impl Played {
    /// Reads a seat's game. It is `None` unless that has ended.
    pub fn at(seat: &SeatHandle, id: String, seed: Option<u64>) -> Option<Self> {
        let timeouts = seat.answers().iter().map(|answer| u32::from(answer.missed)).sum();
        seat.table().look(|table_view| {
            let (view, me) = (&table_view.view, seat.seat());
            let Conduct { exit, votes } = Conduct::of(view, me);
            Some(Self {
                id,
                seed,
                role: table_view.result(me)?.role,
                won: view.has_won(me),
                fate: exit.map_or(Fate::Survived, |(cause, day)| Fate::Out { day, cause }),
                votes,
                timeouts,
                refused: seat.refusals(),
                fallbacks: stand_in_share(table_view.record()?, me),
                worths: None,
            })
        })
    }

    /// Estimates its worths, by the method of `docs/review.md`. Two bots get the same random numbers
    /// for the same deal, so that more of the noise cancels between them.
    pub async fn judge_moves(&mut self, seat: &SeatHandle, rollouts: u32, deal_seed: u64) {
        let (game, seat, seed) =
            (played_game(seat.table()), seat.seat(), deal_seed ^ ROLLOUT_STREAM);
        let worths = spawn_blocking(move || game?.worths_of_moves(seat, rollouts, seed)).await;
        let by_kind =
            |moves: Vec<(Move, f64)>| moves.iter().map(|it| (kind(&it.0), it.1)).collect();
        self.worths = worths.ok().flatten().map(by_kind);
    }

    /// What all its moves were worth. One that was not judged, as the reasoner's, counts as 0.
    pub fn worth(&self) -> f64 {
        self.worths.iter().flatten().map(|it| it.1).sum()
    }

    pub fn json(&self) -> Value {
        json!({
            "id": self.id, "seed": self.seed, "role": self.role.word(), "won": self.won,
            "fate": self.fate.word(), "day_out": self.fate.day(), "timeouts": self.timeouts,
            "votes": self.votes.of, "votes_for_wolves": self.votes.count,
        })
    }
}

fn kind(play: &Move) -> &'static str {
    let is_claim = |remark| matches!(remark, Remark::Claims(_) | Remark::Reports { .. });
    match play {
        Move::Speak(None) => "silence",
        Move::Speak(Some(speech)) if speech.remarks().any(is_claim) => "claim",
        Move::Vote(None) => "abstain",
        Move::Resign => "resign",
        _ => play.question().map_or("pass", Question::word),
    }
}
