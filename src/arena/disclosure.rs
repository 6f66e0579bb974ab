//! The one way past a view: what the seat protocol publishes of a `seven` table. No other
//! ruleset's table can be disclosed.

use super::{Arena, Error, Result, Table, TableView};
use crate::game::{Game, Progress, SEVEN};
use crate::store::Identity;
use std::sync::Arc;

pub struct Disclosure {
    agents: Arc<[Identity]>,
    pub is_in_tournament: bool,
}

impl Disclosure {
    /// In seat order.
    pub fn agents(&self) -> &[Identity] {
        &self.agents
    }

    pub fn progress(&self, table_view: &TableView<'_>) -> Progress {
        table_view.board.game.progress_of_seven().unwrap_or_default()
    }
}

impl Table {
    pub fn plays_seven(&self) -> bool {
        *self.with_game(Game::rules) == SEVEN
    }
}

impl Arena {
    /// Any other ruleset's game is unknown here.
    pub async fn disclose_seven(&self, table: &Table) -> Result<Disclosure> {
        if !table.plays_seven() {
            return Err(Error::UnknownGame(table.id().to_owned()));
        }
        let read =
            || Box::pin(async { self.store.seated_agents(table.key()).await.map(Arc::from) });
        let agents = table.disclosed_agents.get_or_try_init(read).await?.clone();
        Ok(Disclosure { agents, is_in_tournament: table.tournament_round().is_some() })
    }
}
