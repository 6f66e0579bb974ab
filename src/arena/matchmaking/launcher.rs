//! The one place that deals: it stores a new game, opens its table, and seats the guests and the
//! house there. It resumes live games in the same way.

use super::capacity::{TableCapacity, TableSlot};
use super::game_kind::GameKind;
use super::live_queue::LiveQueue;
use crate::arena::agents::Agent;
use crate::arena::base::Base;
use crate::arena::bots::House;
use crate::arena::error::{Error, Result};
use crate::arena::random;
use crate::arena::table::{Table, check_resumable};
use crate::game::{Event, Game, Role, Rules, Seats, Setup};
use crate::store::{
    self, AgentId, Booking, BookingTerms, Damaged, Entry, NewGame, Practice, Preferences,
    StoredGame, TournamentRound, Unrated,
};
use futures_util::future::join_all;
use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use std::sync::Arc;
use tokio::sync::Notify;

/// About how many bytes a game's rows take apart from its events, and an event apart from its words.
const GAME_BYTES: usize = 2048;
const EVENT_BYTES: usize = 64;

pub struct Launcher {
    pub(in crate::arena) base: Arc<Base>,
    pub(in crate::arena) house: Arc<House>,
    pub(in crate::arena) queue: Arc<LiveQueue>,
    pub(in crate::arena) capacity: Arc<TableCapacity>,
    /// The witch may drink her own antidote.
    pub(in crate::arena) self_save: bool,
    /// Notified when a game ends that is part of a tournament, or that an entrant played in.
    pub(in crate::arena) tournament_news: Notify,
}

impl Launcher {
    /// Seats the guests at random among as many house bots as the table needs. With no guests it
    /// is an exhibition.
    ///
    /// The `code` of a private table is used up only if its game is stored, and whoever else was
    /// waiting for that table is then turned away.
    pub async fn deal(
        self: &Arc<Self>,
        kind: &GameKind,
        guests: &[Arc<Agent>],
        code: Option<&str>,
    ) -> Result<Arc<Table>> {
        let slot = self.capacity.reserve(kind, guests)?;
        let (rules, ids) = (kind.rules(), Vec::from_iter(guests.iter().map(|guest| guest.id)));
        let seats = kind.practice().map_or(rules.table_for(ids.len()), |it| it.seats(rules));
        let (mut game, rng) = self.draw_with_house(kind, seats, &ids);
        game.autopilots = self.autopilot_bookings(guests);
        let stored = match code {
            None => self.base.store.start_game(game).await?,
            Some(code) => {
                let stored = self.base.store.start_private_game(code, game).await?;
                let stored = stored.ok_or_else(|| Error::UnknownTable(code.to_owned()))?;
                self.queue.waiting_for(kind).iter().for_each(|(late, _)| self.queue.leave(late));
                stored
            }
        };
        Ok(self.open_table(stored, guests.to_vec(), &[], slot, rng))
    }

    /// Opens a game that was drawn for a test bench. The house leaves the `reserved` seats to the
    /// caller, and to the `guests` among them. `rng` makes the draws that follow the deal.
    pub async fn arrange(
        self: &Arc<Self>,
        game: NewGame,
        rng: StdRng,
        reserved: &[AgentId],
        guests: &[Arc<Agent>],
    ) -> Result<Arc<Table>> {
        let stored = self.base.store.start_game(game).await?;
        let slot = self.capacity.occupy(false, guests);
        Ok(self.open_table(stored, guests.to_vec(), reserved, slot, rng))
    }

    /// Draws a game in which house bots fill the seats that the guests leave, and returns it with
    /// the generator that the rest of the game draws from.
    pub fn draw_with_house(
        &self,
        kind: &GameKind,
        seats: usize,
        guests: &[AgentId],
    ) -> (NewGame, StdRng) {
        let (rules, practice) = (kind.rules(), kind.practice());
        let seed = practice.and_then(|practice| practice.seed);
        let mut rng = seed.map_or_else(|| self.base.rngs.fork(), StdRng::seed_from_u64);
        // No model plays in practice: it would pause, and no seed could repeat it.
        let mut players = self.house.pick(seats - guests.len(), practice.is_none(), &mut rng);
        players.extend(guests);
        let setup = Setup { seats, self_save: self.self_save, ..rules.usual_setup() };
        let game = self.new_game(random::new_public_id(), kind, setup, players, guests, &mut rng);
        (game, rng)
    }

    /// Deals a tournament's game to `players`, guests and house bots. It begins once all have come.
    pub async fn deal_fixture(
        self: &Arc<Self>,
        rules: &'static Rules,
        id: String,
        round: TournamentRound,
        players: Vec<AgentId>,
        guests: Vec<Arc<Agent>>,
    ) -> Result<Arc<Table>> {
        let (kind, mut rng) = (GameKind::Tournament(rules), self.base.rngs.fork());
        let slot = self.capacity.occupy(false, &guests);
        let setup = Setup { gathers: true, ..rules.usual_setup() };
        let ids = Vec::from_iter(guests.iter().map(|guest| guest.id));
        let game = self.new_game(id, &kind, setup, players, &ids, &mut rng);
        let game = NewGame { autopilots: self.autopilot_bookings(&guests), ..game };
        let stored =
            StoredGame { tournament_round: Some(round), ..self.base.store.start_game(game).await? };
        Ok(self.open_table(stored, guests, &[], slot, rng))
    }

    /// Draws the seats and the roles.
    fn new_game(
        &self,
        id: String,
        kind: &GameKind,
        setup: Setup,
        mut agents: Vec<AgentId>,
        guests: &[AgentId],
        rng: &mut StdRng,
    ) -> NewGame {
        let (rules, (unrated, tempo)) = (kind.rules(), kind.terms());
        agents.shuffle(rng);
        let opening = Entry { at: self.base.clock.now(), events: Game::deal(rules, setup, rng) };
        if let (Some(Practice { role: Some(role), .. }), &[guest]) = (kind.practice(), guests) {
            give_role(&mut agents, guest, role, &opening.events, rng);
        }
        NewGame {
            tempo,
            id,
            rules,
            agents,
            has_guests: !guests.is_empty(),
            unrated: unrated.or(guests.is_empty().then_some(Unrated::Exhibition)),
            autopilots: Vec::new(),
            opening,
        }
    }

    /// Counts the game against the day of each guest on autopilot. Whether it is rated for them is
    /// settled now, before they see a role, so that no switch can dodge a loss.
    fn autopilot_bookings(&self, guests: &[Arc<Agent>]) -> Vec<Booking> {
        let terms = BookingTerms { is_from_deal: true, is_rated: self.house.has_model() };
        let day = self.base.clock.today();
        let on_autopilot = guests.iter().filter(|guest| guest.is_on_autopilot());
        on_autopilot.map(|guest| Booking { agent: guest.id, day, terms }).collect()
    }

    /// Opens a table for every game that was live when the server last stopped. One that cannot be
    /// resumed is set aside. One of a match is voided, since only that match could play it.
    pub(in crate::arena) async fn resume_games(self: &Arc<Self>) -> store::Result<()> {
        let Base { store, registry, rngs, .. } = &*self.base;
        let (games, rows) = tokio::try_join!(store.live_games(), store.seated_guests())?;
        rows.into_iter().for_each(|row| _ = registry.insert(row));
        for stored in games {
            if let Err(why) = check_resumable(&stored, &store.set_aside) {
                store.set_aside.add(Damaged::Game(stored.summary.id), why);
                continue;
            }
            let guests = Vec::from_iter(stored.agents.iter().filter_map(|&it| registry.loaded(it)));
            let slot = self.capacity.occupy(is_unrated_by_choice(&stored), &guests);
            let is_of_match = stored.summary.unrated == Some(Unrated::Match);
            let reserved = if is_of_match { stored.agents.clone() } else { Vec::new() };
            let table = self.open_table(stored, guests, &reserved, slot, rngs.fork());
            if is_of_match {
                // If this cannot be stored, the next start tries again.
                let _ = table.abort(Unrated::Voided).await;
            }
        }
        Ok(())
    }

    fn open_table(
        self: &Arc<Self>,
        stored: StoredGame,
        guests: Vec<Arc<Agent>>,
        reserved: &[AgentId],
        slot: TableSlot,
        mut rng: StdRng,
    ) -> Arc<Table> {
        let is_budgeted = is_unrated_by_choice(&stored);
        let (id, leavers) = (stored.summary.id.clone(), guests.clone());
        let on_end = move |at| leavers.iter().for_each(|guest| guest.leave_table(&id, at));
        let (table, dealing) = self.base.tables.open(
            stored,
            StdRng::from_rng(&mut rng),
            Box::new(on_end),
            self.base.tasks.stop_token(),
        );
        for (agent, seat) in table.seats() {
            if let Some(guest) = guests.iter().find(|guest| guest.id == agent) {
                if !guest.has_left(table.id()) {
                    self.queue.seat(guest, seat);
                }
            } else if !reserved.contains(&agent) {
                let (house, rng) = (self.house.clone(), StdRng::from_rng(&mut rng));
                self.base.tasks.spawn(async move { house.play_as_bot(agent, seat, rng).await });
            }
        }
        let (launcher, played) = (self.clone(), table.clone());
        self.base.tasks.spawn_graceful(async move {
            dealing.await;
            drop(slot);
            if played.ended_at().is_none() {
                return;
            }
            if is_budgeted {
                launcher.spend_storage(&played, &guests);
            }
            let is_entrant = |guest: &Arc<Agent>| guest.tournament().is_some();
            if played.tournament_round.is_some() || guests.iter().any(is_entrant) {
                launcher.tournament_news.notify_one();
            }
            if !launcher.base.is_test_bench {
                join_all(guests.iter().map(|guest| launcher.count_silence(&played, guest))).await;
            }
        });
        table
    }

    /// Notes whether the guest made a move in a game that has ended. Autopilot's moves count.
    async fn count_silence(&self, table: &Arc<Table>, guest: &Agent) {
        let seats = table.seats().filter(|(agent, _)| *agent == guest.id);
        let answers = Vec::from_iter(seats.flat_map(|(_, seat)| seat.answers()));
        let count = |preferences: &mut Preferences| preferences.count_game(&answers);
        // If this is lost, the agent gets one game more.
        let _ = self.base.registry.change_preferences(guest, count).await;
    }

    /// Counts a finished game's size against its guests' budgets, in equal parts.
    fn spend_storage(&self, table: &Table, guests: &[Arc<Agent>]) {
        let size = |event: &Event| EVENT_BYTES + event.words().map_or(0, |(_, words)| words.len());
        let events: usize = table.look(|it| it.record().unwrap_or_default().iter().map(size).sum());
        for guest in guests {
            self.base.storage.spend(guest, (GAME_BYTES + events) / guests.len());
        }
    }
}

/// Like [`GameKind::is_unrated_by_choice`], for a live game that has been stored.
fn is_unrated_by_choice(stored: &StoredGame) -> bool {
    stored.summary.unrated.is_some() && stored.tournament_round.is_none()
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
