//! The task that plays tournaments out. Each time it wakes it reads what is stored and does what
//! is missing, so a restart is no special case.

use super::agent::Place;
use super::operator::end_if_live;
use super::tournaments::Held;
use super::venue::Venue;
use super::{Agent, Arena, Result, Table, names};
use crate::game::{Game, Setup};
use crate::store::{self, Entry, Millis, NewGame, TournamentRecord, TournamentStage, Unrated};
use crate::tournament::{FixtureStatus, Pairing, Step};
use rand::seq::SliceRandom;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::timeout;

const MINUTE: Millis = 60 * 1000;
/// A game that lasts longer counts as a fault in the server.
const GAME_TIME: Millis = 120 * MINUTE;
/// For this long after the start, a table waits for players who are finishing other games.
const FINISHING_TIME: Millis = 10 * MINUTE;
/// How long to wait when the records cannot be reached.
const RETRY: Millis = 1000;

impl Arena {
    /// Call it before anyone can queue, so that no entrant is seated elsewhere.
    pub(super) async fn resume_tournaments(&self) -> store::Result<()> {
        let mut held = self.tournaments.held.lock().await;
        for tournament in self.store.unfinished_tournaments().await? {
            if let Some(record) = self.store.tournament(&tournament.id).await? {
                self.hold_entrants(&mut held, &record).await?;
            }
        }
        Ok(())
    }

    /// Sleeps until a game ends that a tournament waits for, or has gone on too long.
    pub(super) async fn run_director(self: Arc<Self>) {
        loop {
            let changed = self.tournaments.changed.notified();
            match self.direct_all().await {
                Some(next_look) => {
                    let wait = (next_look - self.clock.now()).max(1).unsigned_abs();
                    let _ = timeout(Duration::from_millis(wait), changed).await;
                }
                None => changed.await,
            }
        }
    }

    pub(super) fn tell_director(&self, ended: &Table, guests: &[Arc<Agent>]) {
        if ended.tournament_round().is_some()
            || guests.iter().any(|guest| guest.tournament().is_some())
        {
            self.tournaments.changed.notify_one();
        }
    }

    /// So that an organiser's order has taken effect when it is answered.
    pub(super) async fn direct_at_once(self: &Arc<Self>, held: &mut Held, id: &str) {
        // If this fails, the director tries again.
        let _ = self.direct(held, id).await;
        self.tournaments.changed.notify_one();
    }

    /// Returns when to look again.
    async fn direct_all(self: &Arc<Self>) -> Option<Millis> {
        let soon = || Some(self.clock.now() + RETRY);
        let Ok(tournaments) = self.store.unfinished_tournaments().await else { return soon() };
        let mut looks = Vec::new();
        for tournament in tournaments.iter().filter(|it| it.stage != TournamentStage::Registration)
        {
            let mut held = self.tournaments.held.lock().await;
            looks.extend(self.direct(&mut held, &tournament.id).await.unwrap_or_else(|_| soon()));
        }
        looks.into_iter().min()
    }

    async fn direct(self: &Arc<Self>, held: &mut Held, id: &str) -> Result<Option<Millis>> {
        loop {
            let record = self.tournament(id).await?;
            self.hold_entrants(held, &record).await?;
            let key = record.tournament.key;
            if record.tournament.stage != TournamentStage::InProgress {
                return self.void_live_games(&record).await.map(|()| None);
            }
            match record.progress.next_step() {
                Step::Schedule(fixtures) => {
                    let named = fixtures.into_iter().map(|fixture| (fixture, names::new_game_id()));
                    self.store.add_fixtures(key, named.collect()).await?;
                }
                Step::Wait => return self.tend_tables(&record).await,
                Step::Finish => {
                    self.store.end_tournament(key, TournamentStage::Completed).await?;
                    self.release_all(held, id);
                    return Ok(None);
                }
            }
        }
    }

    async fn void_live_games(&self, record: &TournamentRecord) -> Result<()> {
        for (_, id, _) in current_games(record).filter(|(.., fate)| **fate == FixtureStatus::Live) {
            end_if_live(&*self.table(id).await?, Unrated::Voided).await?;
        }
        Ok(())
    }

    /// Deals the games that can start, and ends those that have gone on too long.
    async fn tend_tables(self: &Arc<Self>, record: &TournamentRecord) -> Result<Option<Millis>> {
        let patience = record.tournament.started_at.unwrap_or_default() + FINISHING_TIME;
        let mut looks = Vec::new();
        for (pairing, id, fate) in current_games(record) {
            match fate {
                FixtureStatus::Undealt => {
                    // Every contender but the house is held.
                    let players = pairing.players.iter().map(|&lot| &record.entrants[lot]);
                    let guests = players.filter(|player| !player.is_house);
                    let guests = Vec::from_iter(guests.filter_map(|it| self.registry.held(it.id)));
                    if self.clock.now() < patience && guests.iter().any(|guest| is_busy(guest)) {
                        looks.push(patience);
                        continue;
                    }
                    self.deal_fixture(record, pairing, id, guests).await?;
                }
                FixtureStatus::Live => {}
                _ => continue,
            }
            let table = self.table(id).await?;
            let limit = table.look(|table_view| table_view.summary().started_at) + GAME_TIME;
            if self.clock.now() < limit {
                looks.push(limit);
            } else {
                tracing::warn!(game = id, "a tournament game ran out of time");
                end_if_live(&table, Unrated::Fault).await?;
            }
        }
        Ok(looks.into_iter().min())
    }

    async fn deal_fixture(
        self: &Arc<Self>,
        record: &TournamentRecord,
        pairing: &Pairing,
        id: &str,
        guests: Vec<Arc<Agent>>,
    ) -> Result<()> {
        let (rules, mut rng) = (record.tournament.rules, self.fork_rng());
        let mut agents = Vec::from_iter(pairing.players.iter().map(|&lot| record.entrants[lot].id));
        agents.shuffle(&mut rng);
        let setup = Setup { gathers: true, ..rules.usual_setup() };
        let (unrated, tempo) = Venue::Tournament(rules).terms();
        let game = NewGame {
            tempo,
            id: id.to_owned(),
            rules,
            agents,
            has_guests: !guests.is_empty(),
            unrated,
            autopilots: self.autopilot_bookings(&guests),
            opening: Entry { at: self.clock.now(), events: Game::deal(rules, setup, &mut rng) },
        };
        let mut stored = self.store.start_game(game).await?;
        stored.tournament_round =
            Some(record.tournament.tournament_round(record.progress.rounds.len() - 1));
        self.open_table(stored, guests, false, rng);
        Ok(())
    }
}

/// The latest game at each table of the latest round.
fn current_games(
    record: &TournamentRecord,
) -> impl Iterator<Item = (&Pairing, &str, &FixtureStatus)> {
    let tables = record.progress.rounds.last().into_iter().flatten();
    tables.filter_map(|table| table.games.last().map(|(id, fate)| (table, id.as_str(), fate)))
}

fn is_busy(agent: &Agent) -> bool {
    matches!(agent.status().place, Place::Seating | Place::Seated(_))
}
