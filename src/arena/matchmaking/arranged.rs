//! Games of a match, whose deal and seats are settled by the caller.

use super::matchmaker::Matchmaker;
use crate::arena::agents::Agent;
use crate::arena::error::Result;
use crate::arena::table::Table;
use crate::game::{Event, Rules};
use crate::store::{AgentId, Entry, NewGame, Tempo, Unrated};
use rand::rngs::StdRng;
use std::sync::Arc;

pub struct Arrangement {
    pub id: String,
    pub rules: &'static Rules,
    /// The events of the deal.
    pub opening: Vec<Event>,
    /// In seat order. An agent that is not a guest may have several seats.
    pub agents: Vec<AgentId>,
    /// Those of the agents who play through a door.
    pub guests: Vec<Arc<Agent>>,
    /// Makes the draws that follow the deal.
    pub rng: StdRng,
}

impl Matchmaker {
    /// Opens a table and seats its guests. The house stays away: the caller plays every other seat.
    pub async fn arrange(&self, arrangement: Arrangement) -> Result<Arc<Table>> {
        let Arrangement { id, rules, opening, agents, guests, rng } = arrangement;
        let game = NewGame {
            tempo: Tempo { house_pauses: false, ..Tempo::USUAL },
            id,
            rules,
            agents,
            has_guests: true,
            unrated: Some(Unrated::Match),
            autopilots: Vec::new(),
            opening: Entry { at: self.launcher.clock.now(), events: opening },
        };
        let stored = self.launcher.store.start_game(game).await?;
        let (id, leavers) = (stored.summary.id.clone(), guests.clone());
        let on_end = move |at| leavers.iter().for_each(|guest| guest.leave_table(&id, at));
        let (table, dealing) =
            self.launcher.tables.open(stored, rng, Box::new(on_end), self.tasks.stop_token());
        for guest in &guests {
            if let Some(seat) = table.seat_of(guest.id) {
                self.queue.seat(guest, seat);
            }
        }
        self.tasks.spawn_graceful(dealing);
        Ok(table)
    }
}
