//! Who sits where, under the names and ids that the protocol shows. Both are unique at a table,
//! because clients use them as map keys.

use super::disclosure::Disclosure;
use crate::game::Seat;
use serde::Serialize;

#[derive(Serialize)]
pub struct Roster(Vec<Entrant>);

#[derive(Serialize)]
pub struct Entrant {
    pub position: usize,
    pub name: String,
    pub agent_id: String,
}

impl Roster {
    pub fn of(disclosure: &Disclosure) -> Self {
        let agents = &disclosure.agents;
        let hosting = if disclosure.is_in_tournament { "Official" } else { "Self-hosted" };
        let entrants = agents.iter().enumerate().map(|(position, agent)| {
            let (name, id) = (&agent.name, &agent.public_id);
            let has_twin = agents.iter().filter(|other| other.id == agent.id).count() > 1;
            let (name, agent_id) = if has_twin {
                (format!("{name} (Player{position}, {hosting})"), format!("{id}-{position}"))
            } else {
                (format!("{name} ({hosting})"), id.clone())
            };
            Entrant { position, name, agent_id }
        });
        Self(entrants.collect())
    }

    pub fn name(&self, seat: Seat) -> &str {
        self.0.get(seat.index()).map_or("", |entrant| &entrant.name)
    }

    pub fn agent_id(&self, position: usize) -> &str {
        self.0.get(position).map_or("", |entrant| &entrant.agent_id)
    }
}
