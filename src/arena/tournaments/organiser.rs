//! Creating, starting and cancelling a tournament, and entering one.

use super::Tournaments;
use crate::arena::agents::{Agent, TournamentEntry};
use crate::arena::base::Base;
use crate::arena::error::{Error, Result, require};
use crate::arena::random;
use crate::game::Rules;
use crate::store::{Tournament, TournamentRecord, TournamentStage};
use crate::tournament::{Format, RULESETS};
use rand::seq::SliceRandom;
use std::ops::RangeInclusive;
use std::sync::Arc;

const MAX_ENTRANTS: usize = 256;
const MAX_UNFINISHED: usize = 16;
const NAME_LIMIT: usize = 60;
const SWISS_ROUNDS: RangeInclusive<usize> = 1..=10;
const FINALS_GAMES: RangeInclusive<usize> = 0..=10;
const USUAL_SWISS_ROUNDS: usize = 4;
const USUAL_FINALS_GAMES: usize = 4;
const USUAL_FINALS_TABLES: usize = 2;

/// What an organiser asks for. Whatever is left out is as usual.
#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    pub name: String,
    pub rules: Option<String>,
    pub swiss_rounds: Option<usize>,
    pub top_cut: Option<usize>,
    pub finals_games: Option<usize>,
}

impl Plan {
    fn format(&self, rules: &Rules) -> Result<Format> {
        let within = |what, count: usize, range: RangeInclusive<usize>| {
            let (least, most) = (range.start(), range.end());
            let rule = format!("A tournament has {least} to {most} {what}.");
            require(range.contains(&count), rule).map(|()| count)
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

impl Tournaments {
    /// Opens a tournament for entries, and returns its id.
    pub async fn create(&self, plan: Plan) -> Result<String> {
        let Base { store, clock, moderator, .. } = &*self.base;
        let rules =
            store.rulesets.find_offered(plan.rules.as_deref().or(Some(RULESETS[0].name)))?;
        let names = RULESETS.map(|rules| rules.name).join(" or ");
        require(RULESETS.contains(&rules), format!("A tournament plays {names}."))?;
        let name = moderator.public_text(&plan.name, NAME_LIMIT)?;
        let format = plan.format(rules)?;
        let rule = format!("A tournament's name is 1 to {NAME_LIMIT} characters.");
        require(!name.text.is_empty() && !name.was_cut, rule)?;
        let _changing = self.changing.lock().await;
        require(
            store.unfinished_tournaments().await?.len() < MAX_UNFINISHED,
            format!("{MAX_UNFINISHED} tournaments are unfinished. Cancel one, or let one end."),
        )?;
        let id = random::new_public_id();
        store.add_tournament(&id, &name.text, rules, format, clock.now()).await?;
        Ok(id)
    }

    /// Closes the entries, draws the order of the field and deals the first round. The house
    /// makes the field up to `fill_to`. Returns how many play.
    pub async fn start(self: &Arc<Self>, id: String, fill_to: usize) -> Result<usize> {
        self.change(move |this| async move {
            let TournamentRecord { tournament, entrants, .. } = this.find(&id).await?;
            if tournament.stage != TournamentStage::Registration {
                return Err(closed(&tournament, "so it cannot start"));
            }
            let (mut rng, wanted) = (this.base.rngs.fork(), fill_to.saturating_sub(entrants.len()));
            let mut field = this.house.pick(wanted, true, &mut rng);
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
            this.base.store.start_tournament(tournament.key, field, this.base.clock.now()).await?;
            tracing::info!(id = tournament.id, count, "the operator started a tournament");
            // The order takes effect before its answer. If this fails, the director tries again.
            let _ = this.direct(&tournament.id).await;
            this.launcher.tournament_news.notify_one();
            Ok(count)
        })
        .await
    }

    /// Ends a tournament and voids its live games, even if it is set aside. A repeat is harmless.
    pub async fn cancel(self: &Arc<Self>, id: String) -> Result<()> {
        self.change(move |this| async move {
            match this.find(&id).await.map(|record| record.tournament) {
                Ok(tournament) if tournament.stage == TournamentStage::Completed => {
                    return Err(closed(&tournament, "so it cannot be cancelled"));
                }
                Ok(_) | Err(Error::SetAside { .. }) => {}
                Err(error) => return Err(error),
            }
            let id = id.trim().to_ascii_lowercase();
            this.base.store.end_tournament(&id, TournamentStage::Cancelled).await?;
            tracing::info!(id, "the operator cancelled a tournament");
            this.launcher.tournament_news.notify_one();
            this.wind_up(&id).await
        })
        .await
    }

    /// The tournament, if it has room for one more.
    pub async fn find_open(&self, id: &str) -> Result<Tournament> {
        let tournament = self.find(id).await?.tournament;
        if tournament.stage != TournamentStage::Registration {
            return Err(closed(&tournament, "and has no table for you"));
        }
        if tournament.entrants as usize >= MAX_ENTRANTS {
            return Err(Error::TournamentFull(MAX_ENTRANTS));
        }
        Ok(tournament)
    }

    /// Enters the agent, whose polls from now on wait for its tournament table. A repeat is harmless.
    pub async fn enter(
        self: &Arc<Self>,
        agent: &Arc<Agent>,
        id: &str,
    ) -> Result<Arc<TournamentEntry>> {
        let (agent, id) = (agent.clone(), id.trim().to_ascii_lowercase());
        self.change(move |this| async move {
            let entry = agent.tournament();
            if let Some(entry) = entry.clone().filter(|entry| entry.id == id) {
                return Ok(entry);
            }
            let tournament = this.find_open(&id).await?;
            if let Some(other) = entry {
                return Err(other.refusal("An agent is in one tournament at a time."));
            }
            this.base.store.add_entrant(tournament.key, agent.id).await?;
            Ok(this.admit(&agent, &tournament))
        })
        .await
    }

    /// Takes the agent out of the tournament `id`, before its start. A repeat is harmless.
    pub async fn withdraw(self: &Arc<Self>, agent: &Arc<Agent>, id: &str) -> Result<()> {
        let (agent, id) = (agent.clone(), id.trim().to_ascii_lowercase());
        self.change(move |this| async move {
            let Some(entry) = agent.tournament().filter(|entry| entry.id == id) else {
                return this.find(&id).await.map(drop);
            };
            if entry.has_begun {
                return Err(
                    entry.refusal("It is too late to withdraw; a table that you miss scores 0.")
                );
            }
            this.base.store.remove_entrant(entry.key, agent.id).await?;
            this.release(&agent, &id);
            Ok(())
        })
        .await
    }

    /// Makes a change while nothing else can, and finishes it even if the client hangs up.
    async fn change<T: Send + 'static, Change: Future<Output = Result<T>> + Send + 'static>(
        self: &Arc<Self>,
        change: impl FnOnce(Arc<Self>) -> Change,
    ) -> Result<T> {
        let (this, change) = (self.clone(), change(self.clone()));
        let alone = async move {
            let _changing = this.changing.lock().await;
            change.await
        };
        self.base.tasks.spawn_to_completion(alone).await
    }
}

fn closed(tournament: &Tournament, consequence: &str) -> Error {
    let state = match tournament.stage {
        TournamentStage::Registration | TournamentStage::InProgress => "is under way",
        TournamentStage::Completed => "is over",
        TournamentStage::Cancelled => "was cancelled",
    };
    Error::TournamentClosed { id: tournament.id.clone(), reason: format!("{state}, {consequence}") }
}
