//! A match: models, programs and built-in policies play each other, and are ranked.
//!
//! A player is judged on its own play alone. Nobody moves in its place, and a game that an outage
//! spoils is played again.

mod calls;
mod closing;
mod conduct;
mod field;
mod figure;
mod folder;
mod format;
mod history;
mod html;
mod meter;
mod model_seat;
mod record;
mod report;
mod run;
mod schedule;
mod table;
mod text;

pub use field::Field;
pub use report::Report;

use super::runner::{INTERRUPTED, Runner};
use crate::arena::Timing;
use crate::house::model::SPEECHES_A_DAY;
use folder::Folder;
use format::Format;
use history::History;
use meter::Meter;
use record::Record;
use report::Ending;
use run::Run;
use schedule::Schedule;
use std::path::PathBuf;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;
use table::Venue;

pub struct Match {
    pub field: Field,
    pub folder: PathBuf,
    /// The most games in all, those of earlier runs included. Players who join catch up on the
    /// deals so far even if that takes more.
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
        let (folder, mut interrupted) = (Folder { path: self.folder.clone() }, pin!(interrupted));
        let history = self.history(&folder)?;
        let trial = match self.may_play_on(&history) {
            false => None,
            true => tokio::select! {
                trial = calls::try_models(&history.field, self.patience, self.budget.is_some()) => Some(trial?),
                () = &mut interrupted => return Err(INTERRUPTED.to_owned()),
            },
        };
        let venue = Arc::new(self.open_venue(folder, history.field).await?);
        // It is read again, since no other run can change it now.
        let history = self.history(&venue.folder)?;
        if history.field.fingerprint(self.seed) != venue.field.fingerprint(self.seed) {
            return Err(format!("another run has just changed {}", self.folder.display()));
        }
        let format = history.format.clone();
        let mut run = Run::resume(venue.clone(), history, trial).await?;
        let schedule = self.schedule(format, &run.records);
        let ending = tokio::select! {
            ending = run.play(schedule, self.jobs) => ending,
            () = interrupted => Ok(Ending::Failed(INTERRUPTED.to_owned())),
        };
        run.stop_games().await;
        venue.meter.clear();
        // After an error the files may be half written, and are left for the next run to mend.
        let ending = ending?;
        run.close_open_games().await?;

        let report = Report::new(&venue.field, self.seed, &run.records, ending);
        for (player, failures) in venue.field.players.iter().zip(venue.runner.end_programs().await)
        {
            let name = &player.name;
            if let Some(warning) = failures.warning(name, report.games_of(name)) {
                eprintln!("{warning}");
            }
        }
        venue.folder.write_report(&html::report(&report))?;
        drop(run);
        if let Some(venue) = Arc::into_inner(venue) {
            venue.runner.stop().await;
        }
        match report.failure() {
            Some(failure) if report.games.is_empty() => Err(failure.to_owned()),
            _ => Ok(report),
        }
    }

    fn history(&self, folder: &Folder) -> Result<History, String> {
        let history = History::of(&self.field, self.seed, folder.read()?)
            .map_err(|problem| format!("{} {problem}", self.folder.display()))?;
        let least = history.format.round_size();
        if self.games < least && history.records.iter().all(|record| record.result.is_none()) {
            return Err(format!(
                "one round of this match is {least} games; give --games {least} or more"
            ));
        }
        Ok(history)
    }

    /// Whether the schedule and the budget both have something left.
    fn may_play_on(&self, History { field, format, records, .. }: &History) -> bool {
        let spent: f64 = records.iter().map(|record| record.cost(field)).sum();
        self.schedule(format.clone(), records).games_left() > 0
            && self.budget.is_none_or(|budget| spent < budget)
    }

    fn schedule(&self, format: Format, records: &[Record]) -> Schedule {
        let finished = records.iter().filter_map(Record::scored).collect();
        Schedule::new(format, self.games, self.field.stops_early, finished)
    }

    async fn open_venue(&self, folder: Folder, field: Field) -> Result<Venue, String> {
        // One deadline covers a whole day of open talk: every speech, a whisper and a ballot.
        let turns =
            if field.rules.has_open_floor() { field.seats * (SPEECHES_A_DAY + 1) } else { 1 };
        let (speak_time, act_time) = (Some(self.patience * turns as u32), Some(self.patience));
        let timing = Timing { speak_time, act_time, arrival_time: None };
        folder.claim()?;
        let players = field.players.clone();
        let runner = Runner::start(folder.database(), field.rules, players, timing, self.patience);
        Ok(Venue { runner: runner.await?, field, folder, meter: Meter::new(self.budget) })
    }
}
