//! A match: models, programs and built-in policies play each other, and are ranked.
//!
//! A player is judged on its own play alone. Nobody moves in its place, and a game that an outage
//! spoils is played again.

mod bill;
mod calls;
mod closing;
mod copies;
mod field;
mod folder;
mod html;
mod meter;
mod model_seat;
mod record;
mod report;
mod run;
mod schedule;
mod table;
mod text;

pub use bill::Price;
pub use field::{Field, Player, PlayerKind};
pub use report::Report;

use super::sandbox;
use crate::arena::{Arena, EvalScript, Timing, new_agent_id};
use crate::house::{self, model::SPEECHES_A_DAY};
use crate::server::Server;
use crate::store::AgentId;
use folder::Folder;
use meter::Meter;
use record::Record;
use report::Ending;
use run::Run;
use schedule::{Format, Schedule};
use std::path::PathBuf;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;
use table::Venue;
use tokio::sync::mpsc;

const INTERRUPTED: &str = "interrupted";

pub struct Match {
    pub field: Arc<Field>,
    pub folder: PathBuf,
    /// The most games in all, those of earlier runs included.
    pub games: usize,
    pub seed: u64,
    /// How many games run at once.
    pub jobs: usize,
    /// In dollars, for all runs together.
    pub budget: Option<f64>,
    /// How long a player may take over a move, and a program to queue.
    pub patience: Duration,
}

impl Match {
    /// Plays the games that the folder does not have yet, and writes the report there. A run that
    /// fails or is `interrupted` still reports, unless no game has been finished.
    pub async fn run(&self, interrupted: impl Future<Output = ()>) -> Result<Report, String> {
        let (least, mut interrupted) = (self.format().round_size(), pin!(interrupted));
        if self.games < least {
            return Err(format!(
                "one round of this match is {least} games; give --games {least} or more"
            ));
        }
        let (folder, fingerprint) = (Folder::at(&self.folder), self.field.fingerprint(self.seed));
        let earlier = folder.read(&fingerprint)?;
        let trial = match self.may_play_on(earlier.as_deref().unwrap_or_default()) {
            false => None,
            true => tokio::select! {
                trial = calls::try_models(&self.field, self.patience, self.budget.is_some()) => Some(trial?),
                () = &mut interrupted => return Err(INTERRUPTED.to_owned()),
            },
        };
        let venue = Arc::new(self.open_venue(folder).await?);
        // It is read again, since no other run can change it now.
        let earlier = venue.folder.read(&fingerprint)?;
        venue.folder.open(&fingerprint, earlier.as_deref())?;
        let mut run = Run::resume(venue.clone(), earlier.unwrap_or_default()).await?;
        run.begin(trial)?;
        let schedule = self.schedule(&run.records);
        let ending = tokio::select! {
            ending = run.play(schedule, self.jobs) => ending,
            () = interrupted => Ok(Ending::Failed(INTERRUPTED.to_owned())),
        };
        run.stop_games().await;
        venue.meter.clear();
        // After an error the files may be half written, and are left for the next run to mend.
        let ending = ending?;
        run.close_open_games().await?;

        let report = Report::new(&self.field, self.seed, run.into_records(), ending);
        for (player, failures) in venue.copies.finish().await {
            let name = &self.field.players[player].name;
            if let Some(warning) = failures.warning(name, report.games_of(name)) {
                eprintln!("{warning}");
            }
        }
        venue.folder.write_report(&html::report(&report)?)?;
        if let Some(venue) = Arc::into_inner(venue) {
            venue.server.stop().await;
            closing::void_live_games(&venue.folder.database()).await?;
        }
        match report.failure() {
            Some(failure) if report.games.is_empty() => Err(failure.to_owned()),
            _ => Ok(report),
        }
    }

    /// Whether the schedule and the budget both have something left after `records`.
    fn may_play_on(&self, records: &[Record]) -> bool {
        let spent: f64 = records.iter().map(|record| record.cost(&self.field)).sum();
        self.schedule(records).games_left() > 0 && self.budget.is_none_or(|budget| spent < budget)
    }

    fn format(&self) -> Format {
        Format { players: self.field.players.len(), is_mixed: self.field.is_mixed, seed: self.seed }
    }

    fn schedule(&self, records: &[Record]) -> Schedule {
        let finished = records.iter().filter_map(Record::scored);
        Schedule::new(self.format(), self.games, self.field.stops_early, finished)
    }

    async fn open_venue(&self, folder: Folder) -> Result<Venue, String> {
        folder.claim()?;
        closing::void_live_games(&folder.database()).await?;
        let server = self.start_server(folder.database()).await?;
        Ok(Venue {
            agents: self.enrol(&server.app.arena).await.map_err(|error| error.to_string())?,
            field: self.field.clone(),
            format: self.format(),
            patience: self.patience,
            server,
            folder,
            meter: Meter::new(self.budget),
            copies: Default::default(),
        })
    }

    async fn start_server(&self, database: PathBuf) -> Result<Server, String> {
        let rules = self.field.rules;
        // One deadline covers a whole day of open talk: every speech, a whisper and a ballot.
        let turns =
            if rules.has_open_floor() { rules.usual_seats * (SPEECHES_A_DAY + 1) } else { 1 };
        let (speak_time, act_time) = (Some(self.patience * turns as u32), Some(self.patience));
        // With no deals in its script, the arena keeps whoever queues waiting for us to seat it.
        let script = EvalScript { rules, deals: Default::default(), seats: mpsc::channel(1).0 };
        sandbox::start(database, Timing { speak_time, act_time, arrival_time: None }, script).await
    }

    /// Gives each player that is not a program an agent of its own name.
    async fn enrol(&self, arena: &Arena) -> crate::store::Result<Vec<Option<AgentId>>> {
        let mut agents = Vec::new();
        for Player { name, kind } in &self.field.players {
            let model = match kind {
                PlayerKind::Command(_) => None,
                PlayerKind::Model { .. } => Some(kind.description().to_owned()),
                PlayerKind::Reasoner | PlayerKind::Random => Some(house::MODEL.to_owned()),
            };
            let (id, bio) =
                (new_agent_id(), format!("Played in a match by {}.", kind.description()));
            agents.push(match model {
                Some(model) => {
                    let now = arena.clock.now();
                    Some(arena.store.enrol_house_bot(id, name.clone(), model, bio, now).await?)
                }
                None => None,
            });
        }
        Ok(agents)
    }
}
