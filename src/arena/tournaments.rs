//! Organising a tournament and entering one. `director` plays it out.
//!
//! Whatever changes a tournament holds the lock on `Tournaments::held`, so what it read stays true.

use super::agent::Place;
use super::venue::Venue;
use super::{Agent, Arena, Error, Result, names, rules_named};
use crate::game::{Rules, SEVEN, TOWN};
use crate::store::{Tournament, TournamentKey, TournamentRecord, TournamentStage};
use crate::text;
use crate::tournament::Format;
use rand::seq::SliceRandom;
use std::collections::HashMap;
use std::fmt::{self, Display, Formatter};
use std::ops::RangeInclusive;
use std::sync::Arc;
use tokio::sync::{Mutex, Notify};

const MAX_ENTRANTS: usize = 256;
const MAX_UNFINISHED: usize = 16;
const NAME_LIMIT: usize = 60;
const SWISS_ROUNDS: RangeInclusive<usize> = 1..=10;
const FINALS_GAMES: RangeInclusive<usize> = 0..=10;
const USUAL_SWISS_ROUNDS: usize = 4;
const USUAL_FINALS_GAMES: usize = 4;
const USUAL_FINALS_TABLES: usize = 2;

/// The agents who are still in each unfinished tournament, by its id. This keeps them in memory.
pub(super) type Held = HashMap<String, Vec<Arc<Agent>>>;

#[derive(Default)]
pub struct Tournaments {
    pub(super) held: Mutex<Held>,
    /// Wakes the director.
    pub(super) changed: Notify,
}

/// What an organiser asks for. Whatever is left out is as usual.
pub struct Plan {
    pub name: String,
    pub rules: Option<String>,
    pub swiss_rounds: Option<usize>,
    pub top_cut: Option<usize>,
    pub finals_games: Option<usize>,
}

/// The tournament that an agent is in. It displays as a sentence to that agent.
#[derive(Debug)]
pub struct Entered {
    key: TournamentKey,
    pub id: String,
    name: String,
    pub(super) rules: &'static Rules,
    /// From then on the agent is seated nowhere else.
    pub has_begun: bool,
}

impl Entered {
    fn of(tournament: &Tournament) -> Arc<Self> {
        Arc::new(Self {
            key: tournament.key,
            id: tournament.id.clone(),
            name: text::defuse(&tournament.name).into_owned(),
            rules: tournament.rules,
            has_begun: tournament.stage != TournamentStage::Registration,
        })
    }

    fn refusal(&self, advice: &str) -> Error {
        Error::InTournament(format!("{self} {advice}"))
    }
}

impl Display for Entered {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let state = if self.has_begun { "is under way" } else { "has yet to start" };
        write!(f, "You are in the tournament \"{}\", which {state}.", self.name)
    }
}

impl Agent {
    /// From its entry until it withdraws, misses the cut, or the tournament ends.
    pub fn tournament(&self) -> Option<Arc<Entered>> {
        self.status().tournament.clone()
    }

    pub(super) fn check_not_competing(&self) -> Result<()> {
        self.tournament().filter(|entered| entered.has_begun).map_or(Ok(()), |entered| {
            Err(entered.refusal("Other tables must wait until your part in it is over."))
        })
    }
}

impl Plan {
    fn format(&self, rules: &Rules) -> Result<Format> {
        let within = |what, count: usize, range: RangeInclusive<usize>| {
            let (least, most) = (range.start(), range.end());
            let refusal = || Error::BadTerms(format!("A tournament has {least} to {most} {what}."));
            range.contains(&count).then_some(count).ok_or_else(refusal)
        };
        let table_size = rules.usual_seats;
        let swiss_rounds = self.swiss_rounds.unwrap_or(USUAL_SWISS_ROUNDS);
        let top_cut = self.top_cut.unwrap_or(USUAL_FINALS_TABLES * table_size);
        let finals_games = self.finals_games.unwrap_or(USUAL_FINALS_GAMES);
        Ok(Format {
            table_size,
            swiss_rounds: within("Swiss rounds", swiss_rounds, SWISS_ROUNDS)?,
            top_cut: within("places in its cut", top_cut, table_size..=MAX_ENTRANTS)?,
            finals_games: within("games in its finals", finals_games, FINALS_GAMES)?,
        })
    }
}

impl Arena {
    pub async fn tournament(&self, id: &str) -> Result<TournamentRecord> {
        let record = Box::pin(self.store.tournament(&id.trim().to_ascii_lowercase())).await?;
        record.ok_or_else(|| Error::UnknownTournament(text::excerpt(id)))
    }

    /// Opens it for entries, and returns its id.
    pub async fn create_tournament(&self, plan: Plan) -> Result<String> {
        let rules = plan.rules.as_deref().map_or(Ok(&SEVEN), |name| rules_named(Some(name)))?;
        if ![&SEVEN, &TOWN].contains(&rules) {
            return Err(Error::BadTerms("A tournament plays seven or town.".to_owned()));
        }
        let (name, format) = (self.public_text(&plan.name, NAME_LIMIT)?, plan.format(rules)?);
        if name.text.is_empty() || name.was_cut {
            let rule = format!("A tournament's name is 1 to {NAME_LIMIT} characters.");
            return Err(Error::BadTerms(rule));
        }
        let _held = self.tournaments.held.lock().await;
        if self.store.unfinished_tournaments().await?.len() >= MAX_UNFINISHED {
            return Err(Error::BadTerms(format!(
                "{MAX_UNFINISHED} tournaments are unfinished. Cancel one, or let one end."
            )));
        }
        let id = names::new_game_id();
        self.store.add_tournament(&id, &name.text, rules, format, self.clock.now()).await?;
        Ok(id)
    }

    /// Closes the entries, draws the lots and deals the first round. The house makes the field
    /// up to `fill_to`. Returns how many play.
    pub async fn start_tournament(self: &Arc<Self>, id: String, fill_to: usize) -> Result<usize> {
        let arena = self.clone();
        self.see_through(async move {
            let mut held = arena.tournaments.held.lock().await;
            let TournamentRecord { tournament, entrants, .. } = arena.tournament(&id).await?;
            if tournament.stage != TournamentStage::Registration {
                return Err(closed(&tournament, "so it cannot start"));
            }
            let (mut rng, wanted) = (arena.fork_rng(), fill_to.saturating_sub(entrants.len()));
            let mut field = arena.house.pick(wanted, true, arena.clock, &mut rng);
            let bots = field.len();
            field.extend(entrants.iter().map(|entrant| entrant.id));
            let (count, seats) = (field.len(), tournament.format.table_size);
            if bots < wanted {
                return Err(Error::BadTerms(format!(
                    "The house has {bots} bots to enter, so it can fill this field to {count} at most."
                )));
            }
            if !(seats..=MAX_ENTRANTS).contains(&count) {
                return Err(Error::BadTerms(format!(
                    "A field is {seats} to {MAX_ENTRANTS} entrants, and this one would be {count}. \
                     Wait for more, or say how far the house should fill it."
                )));
            }
            field.shuffle(&mut rng);
            arena.store.start_tournament(tournament.key, field, arena.clock.now()).await?;
            tracing::info!(id = tournament.id, count, "the operator started a tournament");
            arena.direct_at_once(&mut held, &tournament.id).await;
            Ok(count)
        })
        .await
    }

    /// Voids its live games. A repeat is harmless.
    pub async fn cancel_tournament(self: &Arc<Self>, id: String) -> Result<()> {
        let arena = self.clone();
        self.see_through(async move {
            let mut held = arena.tournaments.held.lock().await;
            let tournament = arena.tournament(&id).await?.tournament;
            if tournament.stage == TournamentStage::Completed {
                return Err(closed(&tournament, "so it cannot be cancelled"));
            }
            arena.store.end_tournament(tournament.key, TournamentStage::Cancelled).await?;
            tracing::info!(id = tournament.id, "the operator cancelled a tournament");
            arena.release_all(&mut held, &tournament.id);
            arena.direct_at_once(&mut held, &tournament.id).await;
            Ok(())
        })
        .await
    }

    /// The tournament, if it has room for one more.
    pub async fn open_tournament(&self, id: &str) -> Result<Tournament> {
        let tournament = self.tournament(id).await?.tournament;
        if tournament.stage != TournamentStage::Registration {
            return Err(closed(&tournament, "and has no table for you"));
        }
        if tournament.entrants as usize >= MAX_ENTRANTS {
            return Err(Error::TournamentClosed(format!(
                "That tournament has its {MAX_ENTRANTS} entrants. /tournaments lists the others."
            )));
        }
        Ok(tournament)
    }

    /// From now on the agent's polls wait for its tournament table. A repeat is harmless.
    pub async fn enter(self: &Arc<Self>, agent: &Arc<Agent>, id: &str) -> Result<Arc<Entered>> {
        let (arena, agent, id) = (self.clone(), agent.clone(), id.trim().to_ascii_lowercase());
        self.see_through(async move {
            let mut held = arena.tournaments.held.lock().await;
            let entered = agent.tournament();
            if let Some(entered) = entered.clone().filter(|entered| entered.id == id) {
                return Ok(entered);
            }
            let tournament = arena.open_tournament(&id).await?;
            if let Some(other) = entered {
                return Err(other.refusal("An agent is in one tournament at a time."));
            }
            arena.store.add_entrant(tournament.key, agent.id).await?;
            let entered = Entered::of(&tournament);
            arena.hold(&agent, &entered);
            held.entry(id).or_default().push(agent);
            Ok(entered)
        })
        .await
    }

    /// Takes the agent out of the tournament `id`, before its start. A repeat is harmless.
    pub async fn withdraw(self: &Arc<Self>, agent: &Arc<Agent>, id: &str) -> Result<()> {
        let (arena, agent, id) = (self.clone(), agent.clone(), id.trim().to_ascii_lowercase());
        self.see_through(async move {
            let mut held = arena.tournaments.held.lock().await;
            let Some(entered) = agent.tournament().filter(|entered| entered.id == id) else {
                return arena.tournament(&id).await.map(drop);
            };
            if entered.has_begun {
                return Err(
                    entered.refusal("It is too late to withdraw; a table that you miss scores 0.")
                );
            }
            arena.store.remove_entrant(entered.key, agent.id).await?;
            held.entry(id).or_default().retain(|other| other.id != agent.id);
            arena.release(&agent);
            Ok(())
        })
        .await
    }

    /// Holds the agents who are still in the tournament, and lets the others go.
    pub(super) async fn hold_entrants(
        &self,
        held: &mut Held,
        record: &TournamentRecord,
    ) -> crate::store::Result<()> {
        let tournament = &record.tournament;
        if matches!(tournament.stage, TournamentStage::Completed | TournamentStage::Cancelled) {
            self.release_all(held, &tournament.id);
            return Ok(());
        }
        let contenders = record.progress.contenders().into_iter().map(|lot| &record.entrants[lot]);
        let mut staying = Vec::new();
        for entrant in contenders.filter(|entrant| !entrant.is_house) {
            staying.push(match self.registry.held(entrant.id) {
                Some(agent) => agent,
                None => self.registry.hold(self.store.agent(entrant.id).await?),
            });
        }
        let entered = Entered::of(tournament);
        staying.iter().for_each(|agent| self.hold(agent, &entered));
        let before = held.insert(tournament.id.clone(), staying.clone()).unwrap_or_default();
        let gone = before.iter().filter(|agent| staying.iter().all(|stays| stays.id != agent.id));
        gone.for_each(|agent| self.release(agent));
        Ok(())
    }

    pub(super) fn release_all(&self, held: &mut Held, id: &str) {
        held.remove(id).iter().flatten().for_each(|agent| self.release(agent));
    }

    fn hold(&self, agent: &Arc<Agent>, entered: &Arc<Entered>) {
        let before = agent.status().tournament.replace(entered.clone());
        let is_news = before.is_none_or(|before| before.has_begun != entered.has_begun);
        if is_news && matches!(agent.status().place, Place::Queued) {
            // This moves a place that it has, so the queue cannot be full.
            let _ = self.queue.join(agent, Some(Venue::Tournament(entered.rules)));
        }
    }

    fn release(&self, agent: &Arc<Agent>) {
        agent.status().tournament = None;
        self.queue.leave(agent);
    }
}

fn closed(tournament: &Tournament, consequence: &str) -> Error {
    let state = match tournament.stage {
        TournamentStage::Registration | TournamentStage::InProgress => "is under way",
        TournamentStage::Completed => "is over",
        TournamentStage::Cancelled => "was cancelled",
    };
    Error::TournamentClosed(format!(
        "That tournament {state}, {consequence}. /tournaments/{} has the standings.",
        tournament.id
    ))
}
