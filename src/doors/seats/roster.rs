//! Who sits where: what this protocol publishes of a `seven` table beyond a seat's view, and of no
//! other ruleset's. Names and ids are unique at a table, because clients use them as map keys.

use crate::arena::{Arena, Error, Result, Table};
use crate::game::{SEVEN, Seat};
use crate::store::Identity;
use serde::Serialize;
use std::sync::Arc;
use tokio::sync::OnceCell;

#[derive(Serialize)]
pub struct Roster(Vec<Entrant>);

#[derive(Serialize)]
struct Entrant {
    position: usize,
    name: String,
    agent_id: String,
    #[serde(skip)]
    agent: Identity,
}

pub fn plays_seven(table: &Table) -> bool {
    table.rules() == *SEVEN
}

impl Roster {
    /// A table's roster, made once. Any other ruleset's game is unknown here.
    pub async fn of(table: &Table, arena: &Arena) -> Result<Arc<Self>> {
        if !plays_seven(table) {
            return Err(Error::UnknownGame(table.id().to_owned()));
        }
        let read = || Box::pin(Self::read(table, arena));
        table.extension::<OnceCell<Arc<Self>>>().get_or_try_init(read).await.cloned()
    }

    async fn read(table: &Table, arena: &Arena) -> Result<Arc<Self>> {
        let agents = arena.store.seated_agents(table.key).await?;
        let hosting = if table.tournament_round.is_some() { "Official" } else { "Self-hosted" };
        let entrants = agents.iter().enumerate().map(|(position, agent)| {
            let (name, id) = (&agent.name, &agent.public_id);
            let has_twin = agents.iter().filter(|other| other.id == agent.id).count() > 1;
            let (name, agent_id) = if has_twin {
                (format!("{name} (Player{position}, {hosting})"), format!("{id}-{position}"))
            } else {
                (format!("{name} ({hosting})"), id.clone())
            };
            Entrant { position, name, agent_id, agent: agent.clone() }
        });
        Ok(Arc::new(Self(entrants.collect())))
    }

    /// The agents, in seat order.
    pub fn agents(&self) -> impl Iterator<Item = &Identity> {
        self.0.iter().map(|entrant| &entrant.agent)
    }

    pub fn name(&self, seat: Seat) -> &str {
        self.0.get(seat.index()).map_or("", |entrant| &entrant.name)
    }

    pub fn agent_id(&self, position: usize) -> &str {
        self.0.get(position).map_or("", |entrant| &entrant.agent_id)
    }
}
