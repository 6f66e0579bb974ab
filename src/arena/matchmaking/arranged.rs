//! Games on a test bench, where the caller says who plays and when.
//!
//! The caller plays for its agents, but for the `guests` among them, who come through a door.

use super::game_kind::GameKind;
use super::matchmaker::Matchmaker;
use crate::arena::agents::Agent;
use crate::arena::error::Result;
use crate::arena::table::Table;
use crate::game::{Event, Rules};
use crate::store::{AgentId, Entry, NewGame, Practice, Tempo, Unrated};
use rand::rngs::StdRng;
use std::sync::Arc;

/// A game of a match.
pub struct Arrangement {
    pub id: String,
    pub rules: &'static Rules,
    /// The events of the deal.
    pub opening: Vec<Event>,
    /// In seat order. An agent that is not a guest may have several seats.
    pub agents: Vec<AgentId>,
    /// Makes the draws that follow the deal.
    pub rng: StdRng,
}

impl Matchmaker {
    /// Opens a table from which the house stays away.
    pub async fn arrange(&self, game: Arrangement, guests: &[Arc<Agent>]) -> Result<Arc<Table>> {
        let Arrangement { id, rules, opening, agents, rng } = game;
        let game = NewGame {
            tempo: Tempo { house_pauses: false, ..Tempo::USUAL },
            id,
            rules,
            agents: agents.clone(),
            has_guests: true,
            unrated: Some(Unrated::Match),
            autopilots: Vec::new(),
            opening: Entry { at: self.base.clock.now(), events: opening },
        };
        self.launcher.start_arranged(game, rng, &agents, guests).await
    }

    /// Deals `player` the game that it would get by queueing for `practice`, at a table of `seats`.
    pub async fn arrange_practice(
        &self,
        (rules, seats): (&'static Rules, usize),
        practice: Practice,
        player: AgentId,
        guests: &[Arc<Agent>],
    ) -> Result<Arc<Table>> {
        let kind = GameKind::Practice(rules, practice);
        let (game, rng) = self.launcher.draw_with_house(&kind, seats, &[player]);
        self.launcher.start_arranged(game, rng, &[player], guests).await
    }
}
