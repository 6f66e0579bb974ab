//! Every table: starting one, resuming one, finding one and clearing it away.

use super::dealer::Dealer;
use super::venue::Venue;
use super::{Agent, Arena, Error, Result, Table, names};
use crate::game::{Event, Game, Role, Seats, Setup};
use crate::store::{self, AgentId, Entry, NewGame, Page, StoredGame, Unrated};
use crate::text;
use dashmap::DashMap;
use parking_lot::Mutex;
use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Finished tables kept in memory for the players who are about to ask how it ended.
const FINISHED_KEPT: usize = 64;

#[derive(Default)]
pub struct Tables {
    live: DashMap<String, Arc<Table>>,
    finished: Mutex<VecDeque<Arc<Table>>>,
    /// How often past results have been rewritten. A table that opened before then is not kept.
    revision: AtomicU64,
}

impl Tables {
    /// Call it after rewriting past results, so that they are read again.
    pub fn forget_finished(&self) {
        let mut finished = self.finished.lock();
        self.revision.fetch_add(1, Relaxed);
        finished.clear();
    }
}

impl Arena {
    /// Any game, live or finished.
    pub async fn table(&self, id: &str) -> Result<Arc<Table>> {
        let live = self.tables.live.get(id).map(|table| table.clone());
        let finished =
            || self.tables.finished.lock().iter().find(|table| table.id() == id).cloned();
        if let Some(table) = live.or_else(finished) {
            return Ok(table);
        }
        let stored = Box::pin(self.store.game(id)).await?;
        Ok(Table::of(stored.ok_or_else(|| Error::UnknownGame(text::excerpt(id)))?).0)
    }

    /// The newest live tables.
    pub fn live_tables(&self, page: Page) -> Vec<Arc<Table>> {
        let mut tables: Vec<_> = self.tables.live.iter().map(|table| table.clone()).collect();
        tables.sort_unstable_by_key(|table| std::cmp::Reverse(table.key()));
        let live = tables.into_iter().filter(|table| table.ended_at().is_none());
        live.skip(page.offset as usize).take(page.limit as usize).collect()
    }

    pub fn live_count(&self) -> usize {
        self.tables.live.len()
    }

    pub fn is_playing(&self, agent: AgentId) -> bool {
        self.house.is_playing(agent)
            || self.registry.held(agent).is_some_and(|agent| agent.seat().is_some())
    }

    /// Seats the guests at random among as many house bots as the table needs. With no guests
    /// it is an exhibition. Returns the game's id.
    pub(super) async fn start_game(
        self: &Arc<Self>,
        venue: &Venue,
        guests: &[Arc<Agent>],
    ) -> Result<String> {
        if let Venue::Private(table) = venue
            && !self.store.claim_private_table(&table.code).await?
        {
            return Err(Error::UnknownTable(table.code.clone()));
        }
        let (rules, (unrated, tempo)) = (venue.rules(), venue.terms());
        let unrated = unrated.or(guests.is_empty().then_some(Unrated::Exhibition));
        let practice =
            if let Venue::Practice(_, practice) = venue { Some(*practice) } else { None };
        let mut rng = practice
            .and_then(|practice| practice.seed)
            .map_or_else(|| self.fork_rng(), StdRng::seed_from_u64);
        // No model plays in practice: it would pause, and no seed could repeat it.
        let setup = Setup {
            seats: rules.usual_seats.max(guests.len()),
            self_save: self.settings.self_save,
            ..rules.usual_setup()
        };
        let mut agents =
            self.house.pick(setup.seats - guests.len(), practice.is_none(), self.clock, &mut rng);
        agents.extend(guests.iter().map(|guest| guest.id));
        agents.shuffle(&mut rng);
        let opening = Entry { at: self.clock.now(), events: Game::deal(rules, setup, &mut rng) };
        if let Some((wanted, guest)) =
            practice.and_then(|practice| practice.role).zip(guests.first())
        {
            give_role(&mut agents, guest.id, wanted, &opening.events, &mut rng);
        }
        let (id, autopilots) = (names::new_game_id(), self.autopilot_bookings(guests));
        let stored = self
            .store
            .start_game(NewGame {
                tempo,
                id: id.clone(),
                rules,
                agents,
                has_guests: !guests.is_empty(),
                unrated,
                autopilots,
                opening,
            })
            .await?;
        self.open_table(stored, guests.to_vec(), venue.is_open(), rng);
        Ok(id)
    }

    pub(super) async fn resume_games(self: &Arc<Self>) -> store::Result<()> {
        for id in self.store.live_game_ids().await? {
            let Some(stored) = self.store.game(&id).await? else { continue };
            let mut guests = Vec::new();
            for &agent in &stored.agents {
                let row = self.store.agent(agent).await?;
                guests.extend((!row.identity.is_house).then(|| self.registry.hold(row)));
            }
            self.open_table(stored, guests, false, self.fork_rng());
        }
        Ok(())
    }

    pub(super) fn open_table(
        self: &Arc<Self>,
        stored: StoredGame,
        guests: Vec<Arc<Agent>>,
        is_from_queue: bool,
        mut rng: StdRng,
    ) {
        let (table, inbox) = Table::of(stored);
        let dealer = Dealer::new(self.clone(), table.clone(), StdRng::from_rng(&mut rng));
        self.tables.live.insert(table.id().to_owned(), table.clone());
        for (agent, seat) in table.seats() {
            match guests.iter().find(|guest| guest.id == agent) {
                Some(guest) => {
                    self.settings
                        .drill
                        .iter()
                        .for_each(|drill| _ = drill.seats.try_send(seat.clone()));
                    self.queue.seat(guest, seat);
                }
                None => self.seat_house_bot(agent, seat, StdRng::from_rng(&mut rng)),
            }
        }
        let (arena, revision) = (self.clone(), self.tables.revision.load(Relaxed));
        self.spawn(async move {
            arena.supervise(&table, dealer.run(inbox)).await;
            if is_from_queue {
                arena.requeue_the_stood_up(&table, &guests);
            }
            arena.tell_director(&table, &guests);
            arena.clear_table(table, &guests, revision);
        });
    }

    /// Those who came to a table that was never played go back to the queue.
    fn requeue_the_stood_up(&self, table: &Arc<Table>, guests: &[Arc<Agent>]) {
        let absent = table.with_game(Game::no_shows);
        let came = |guest: &&Arc<Agent>| {
            table.seat_of(guest.id).is_some_and(|seat| !absent.contains(seat.seat))
        };
        if !absent.is_empty() {
            // A full queue leaves it idle, as after any game.
            guests.iter().filter(came).for_each(|guest| _ = self.queue.join(guest, None));
        }
    }

    fn clear_table(&self, table: Arc<Table>, guests: &[Arc<Agent>], revision: u64) {
        // Looking at a guest gets it up from the finished table, and so frees the table.
        guests.iter().for_each(|guest| drop(guest.status()));
        let mut finished = self.tables.finished.lock();
        if revision == self.tables.revision.load(Relaxed) {
            finished.truncate(FINISHED_KEPT - 1);
            finished.push_front(table.clone());
        }
        drop(finished);
        self.tables.live.remove(table.id());
    }
}

/// Moves `guest` to one of the seats that were dealt `wanted`.
fn give_role(
    agents: &mut [AgentId],
    guest: AgentId,
    wanted: Role,
    deal: &[Event],
    rng: &mut StdRng,
) {
    let seats = deal.iter().filter_map(|event| match *event {
        Event::Dealt { seat, role } if role == wanted => Some(seat),
        _ => None,
    });
    if let Some((from, to)) =
        agents.iter().position(|&agent| agent == guest).zip(seats.collect::<Seats>().draw(rng))
    {
        agents.swap(from, to.index());
    }
}
