//! What this protocol publishes of a `seven` table beyond a seat's view: who sits where. No other
//! ruleset's table can be disclosed.

use crate::arena::{Arena, Error, Result, Table};
use crate::game::SEVEN;
use crate::store::Identity;
use std::sync::Arc;
use tokio::sync::OnceCell;

pub struct Disclosure {
    /// In seat order.
    pub agents: Arc<[Identity]>,
    pub is_in_tournament: bool,
}

/// A table's agents, read from the store once.
#[derive(Default)]
struct SeatedAgents(OnceCell<Arc<[Identity]>>);

pub fn plays_seven(table: &Table) -> bool {
    table.rules() == *SEVEN
}

impl Disclosure {
    /// Any other ruleset's game is unknown here.
    pub async fn of(table: &Table, arena: &Arena) -> Result<Self> {
        if !plays_seven(table) {
            return Err(Error::UnknownGame(table.id().to_owned()));
        }
        let read =
            || Box::pin(async { arena.store.seated_agents(table.key()).await.map(Arc::from) });
        let agents = table.extension::<SeatedAgents>().0.get_or_try_init(read).await?.clone();
        Ok(Self { agents, is_in_tournament: table.tournament_round().is_some() })
    }
}
