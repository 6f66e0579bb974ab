//! Games on a test bench, where the caller says who plays and when.
//!
//! The caller plays for its agents, but for the `guests` among them, who come through a door.

use super::game_kind::GameKind;
use super::matchmaker::Matchmaker;
use crate::arena::agents::Agent;
use crate::arena::error::Result;
use crate::arena::table::Table;
use crate::game::Rules;
use crate::store::{AgentId, NewGame, Practice};
use rand::rngs::StdRng;
use std::sync::Arc;

impl Matchmaker {
    /// Opens a table from which the house stays away. `rng` makes the draws that follow the deal.
    pub async fn arrange(
        &self,
        game: NewGame,
        rng: StdRng,
        guests: &[Arc<Agent>],
    ) -> Result<Arc<Table>> {
        let agents = game.agents.clone();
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
