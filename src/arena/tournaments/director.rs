//! The task that plays tournaments out. Each time it wakes it reads what is stored and does what
//! is missing, so a restart is no special case.

use super::Tournaments;
use crate::arena::agents::{Agent, TournamentEntry};
use crate::arena::error::{Error, Result};
use crate::arena::matchmaking::GameKind;
use crate::arena::random;
use crate::store::{self, Damaged, Millis, Tournament, TournamentRecord, TournamentStage, Unrated};
use crate::text;
use crate::tournament::{FixtureStatus, Step};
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

impl Tournaments {
    /// Restores every agent's entry. Call it before anyone can queue, or an entrant could be
    /// seated elsewhere.
    pub(in crate::arena) async fn resume(&self) -> store::Result<()> {
        for tournament in self.base.store.unfinished_tournaments().await? {
            self.take_up(&tournament.id).await?;
        }
        Ok(())
    }

    /// Sleeps until a game ends that a tournament waits for, or has gone on too long.
    pub(in crate::arena) async fn run(self: Arc<Self>) {
        loop {
            let news = self.launcher.tournament_news.notified();
            match self.direct_all().await {
                Some(next_look) => {
                    let wait = (next_look - self.base.clock.now()).max(1).unsigned_abs();
                    let _ = timeout(Duration::from_millis(wait), news).await;
                }
                None => news.await,
            }
        }
    }

    pub async fn find(&self, id: &str) -> Result<TournamentRecord> {
        let known_as = id.trim().to_ascii_lowercase();
        match Box::pin(self.base.store.tournament(&known_as)).await {
            Err(error) if error.is_bad_row() => {
                Err(Error::SetAside { what: Damaged::Tournament(known_as), why: error.to_string() })
            }
            record => record?.ok_or_else(|| Error::UnknownTournament(text::excerpt(id))),
        }
    }

    /// Reads a tournament and brings its entries up to date. One that is damaged is set aside until
    /// it can be read again, as it may be once a damaged game of it is voided.
    async fn take_up(&self, id: &str) -> store::Result<Option<TournamentRecord>> {
        let read = async {
            let Some(record) = self.base.store.tournament(id).await? else { return Ok(None) };
            self.update_entries(&record).await?;
            self.base.store.set_aside.remove(&Damaged::Tournament(id.to_owned()));
            Ok(Some(record))
        };
        let (what, record) = (Damaged::Tournament(id.to_owned()), Box::pin(read).await);
        Ok(self.base.store.set_aside.unless_damaged(what, record)?.flatten())
    }

    /// Returns when to look again.
    async fn direct_all(&self) -> Option<Millis> {
        let soon = || Some(self.base.clock.now() + RETRY);
        let Ok(tournaments) = self.base.store.unfinished_tournaments().await else { return soon() };
        let mut looks = Vec::new();
        for tournament in tournaments.iter().filter(|it| it.stage != TournamentStage::Registration)
        {
            let _changing = self.changing.lock().await;
            looks.extend(self.direct(&tournament.id).await.unwrap_or_else(|_| soon()));
        }
        looks.into_iter().min()
    }

    /// The caller holds `changing`.
    pub(super) async fn direct(&self, id: &str) -> Result<Option<Millis>> {
        loop {
            let record = self.take_up(id).await?.ok_or(Error::Unavailable)?;
            let key = record.tournament.key;
            if record.tournament.stage != TournamentStage::InProgress {
                return self.wind_up(id).await.map(|()| None);
            }
            match record.progress.next_step() {
                Step::Schedule(fixtures) => {
                    let named =
                        fixtures.into_iter().map(|fixture| (fixture, random::new_public_id()));
                    self.base.store.add_fixtures(key, named.collect()).await?;
                }
                Step::Wait => return self.tend_tables(&record).await,
                Step::Finish => {
                    self.base.store.end_tournament(id, TournamentStage::Completed).await?
                }
            }
        }
    }

    /// Frees the entrants of a tournament that has ended, and voids its live games.
    pub(super) async fn wind_up(&self, id: &str) -> Result<()> {
        let (entrants, games) = self.base.store.tournament_ties(id).await?;
        let agents = entrants.into_iter().filter_map(|entrant| self.base.registry.loaded(entrant));
        agents.for_each(|agent| self.release(&agent, id));
        for game in games {
            if !self.base.tables.void_set_aside(&game).await? {
                self.base.tables.find(&game).await?.abort(Unrated::Voided).await?;
            }
        }
        self.base.store.set_aside.remove(&Damaged::Tournament(id.to_owned()));
        Ok(())
    }

    /// Deals the games that can start, and ends those that have gone on too long.
    async fn tend_tables(&self, record: &TournamentRecord) -> Result<Option<Millis>> {
        let TournamentRecord { tournament, entrants, progress } = record;
        let patience = tournament.started_at.unwrap_or_default().saturating_add(FINISHING_TIME);
        let mut looks = Vec::new();
        for pairing in progress.rounds.last().into_iter().flatten() {
            let Some((id, status)) = pairing.games.last() else { continue };
            match status {
                FixtureStatus::Undealt => {
                    let players = pairing.players.iter().map(|&lot| &entrants[lot]);
                    // An agent that is in a tournament stays in memory.
                    let guests = players.clone().filter(|player| !player.is_house);
                    let guests =
                        Vec::from_iter(guests.filter_map(|it| self.base.registry.loaded(it.id)));
                    let is_busy = |guest| self.queue.has_table(guest);
                    if self.base.clock.now() < patience && guests.iter().any(is_busy) {
                        looks.push(patience);
                        continue;
                    }
                    let round = tournament.tournament_round(progress.rounds.len() - 1);
                    let (id, players) = (id.to_owned(), players.map(|player| player.id).collect());
                    self.launcher
                        .deal_fixture(tournament.rules, id, round, players, guests)
                        .await?;
                }
                FixtureStatus::Live => {}
                _ => continue,
            }
            let table = self.base.tables.find(id).await?;
            let limit = table.started_at().saturating_add(GAME_TIME);
            if self.base.clock.now() < limit {
                looks.push(limit);
            } else {
                tracing::warn!(game = id, "a tournament game ran out of time");
                table.abort(Unrated::Fault).await?;
            }
        }
        Ok(looks.into_iter().min())
    }

    /// Makes each entrant's entry agree with the record: those who are still in the tournament
    /// have one, and the others do not.
    async fn update_entries(&self, record: &TournamentRecord) -> store::Result<()> {
        let tournament = &record.tournament;
        let contenders = match tournament.stage {
            TournamentStage::Registration | TournamentStage::InProgress => {
                record.progress.contenders()
            }
            TournamentStage::Completed | TournamentStage::Cancelled => Vec::new(),
        };
        for (lot, entrant) in record.entrants.iter().enumerate().filter(|(_, it)| !it.is_house) {
            if contenders.contains(&lot) {
                self.admit(&self.base.registry.load(entrant.id).await?, tournament);
            } else if let Some(agent) = self.base.registry.loaded(entrant.id) {
                self.release(&agent, &tournament.id);
            }
        }
        Ok(())
    }

    /// Gives the agent its entry. If that is new, a place in the queue now waits for the tournament.
    pub(super) fn admit(
        &self,
        agent: &Arc<Agent>,
        tournament: &Tournament,
    ) -> Arc<TournamentEntry> {
        let entry = Arc::new(TournamentEntry {
            key: tournament.key,
            id: tournament.id.clone(),
            name: text::defuse(&tournament.name).into_owned(),
            rules: tournament.rules,
            has_begun: tournament.stage != TournamentStage::Registration,
        });
        if agent.tournament().as_ref() != Some(&entry) {
            agent.set_tournament(Some(entry.clone()));
            if self.queue.rules_wanted(agent).is_some() {
                // This changes a place that it has, so the queue cannot be full.
                let _ = self.queue.join(agent, Some(GameKind::Tournament(entry.rules)));
            }
        }
        entry
    }

    /// Takes away the agent's entry and its place in the queue, if it is in the tournament `id`.
    pub(super) fn release(&self, agent: &Arc<Agent>, id: &str) {
        if agent.tournament().is_some_and(|entry| entry.id == id) {
            agent.set_tournament(None);
            self.queue.leave(agent);
        }
    }
}
