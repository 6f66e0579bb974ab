//! One run of a match: it starts games while it may, and records each as it ends.

use super::closing::{close, complete};
use super::format::Pairing;
use super::history::History;
use super::model_seat::Halt;
use super::record::Record;
use super::report::Ending;
use super::schedule::Schedule;
use super::table::Venue;
use crate::arena::new_public_id;
use std::collections::HashMap;
use std::sync::Arc;
use tokio::task::JoinSet;

/// A deal that is abandoned this often ends the run.
const MOST_ABANDONMENTS: u32 = 3;

pub struct Run {
    venue: Arc<Venue>,
    pub records: Vec<Record>,
    finished: usize,
    /// The dollars in the records.
    recorded_cost: f64,
    running: JoinSet<Result<Ended, String>>,
    /// How often each game has been abandoned in this run.
    abandonments: HashMap<usize, u32>,
}

/// A game that has ended and has yet to be recorded.
struct Ended {
    number: usize,
    halt: Option<Halt>,
    record: Record,
    rows: Vec<u8>,
}

impl Run {
    /// Takes up the records of earlier runs, closes the games that they left open, and starts the
    /// meter from all that and from this run's `trial` calls.
    pub async fn resume(
        venue: Arc<Venue>,
        history: History,
        trial: Option<Record>,
    ) -> Result<Self, String> {
        let History { format, records: mut earlier, has_dropped_players, .. } = history;
        complete(&venue, &mut earlier).await?;
        venue.folder.open(&format.intakes, &earlier, has_dropped_players)?;
        let (records, running, abandonments) = Default::default();
        let mut run =
            Self { venue, records, finished: 0, recorded_cost: 0.0, running, abandonments };
        earlier.into_iter().for_each(|record| run.count(record));
        run.close_open_games().await?;
        if let Some(trial) = trial.filter(|trial| !trial.tallies.is_empty()) {
            run.add(trial, &[])?;
        }
        run.venue.meter.spend(run.recorded_cost);
        Ok(run)
    }

    /// Plays until the schedule or the budget is used up. After a failure it starts no more games,
    /// but lets those in play finish, since they have been paid for.
    pub async fn play(&mut self, mut schedule: Schedule, jobs: usize) -> Result<Ending, String> {
        // A program that cannot play is found before any game is paid for.
        let everyone = Vec::from_iter(0..self.venue.field.players.len());
        let mut failure = match schedule.games_left() {
            0 => None,
            _ => self.venue.runner.gather(&everyone).await.err(),
        };
        loop {
            while failure.is_none() && self.running.len() < jobs && self.can_afford_next(&schedule)
            {
                let Some(pairing) = schedule.take_next() else { break };
                self.running.spawn(play_game(self.venue.clone(), pairing));
            }
            let planned = self.finished + self.running.len() + schedule.games_left();
            self.venue.meter.show_games(self.finished, planned);
            let Some(ended) = self.running.join_next().await else { break };
            let Ended { number, halt, record, rows } = ended.map_err(|it| it.to_string())??;
            match record.scored() {
                Some((_, result)) => schedule.finish(number, result),
                None => {
                    schedule.put_back(number);
                    failure = failure.or(self.note_abandoned(number, halt));
                }
            }
            if let Some(id) = record.dealt.as_ref().map(|dealt| dealt.id.clone()) {
                self.add(record, &rows)?;
                self.venue.folder.close_game(&id)?;
            }
        }
        Ok(match failure {
            Some(failure) => Ending::Failed(failure),
            None if schedule.is_settled => Ending::Settled,
            None if schedule.games_left() > 0 => Ending::Budget,
            None => Ending::Complete,
        })
    }

    /// Whether the budget should cover the games in play and the next set, at the mean cost so far.
    /// Until a game has shown that cost, only one set is played.
    fn can_afford_next(&self, schedule: &Schedule) -> bool {
        let Some(budget) = self.venue.meter.budget else { return true };
        if self.venue.meter.is_budget_spent() {
            return false;
        }
        let Some(set_size) = schedule.new_set() else { return true };
        if self.finished == 0 {
            return self.running.is_empty();
        }
        let games = self.finished + self.running.len() + set_size;
        self.recorded_cost / self.finished as f64 * games as f64 <= budget
    }

    /// Reports a game that was not played out, and returns the failure if it ends the run.
    fn note_abandoned(&mut self, number: usize, halt: Option<Halt>) -> Option<String> {
        let cause = match halt {
            Some(Halt::Budget) => return None,
            Some(Halt::Fatal(failure)) => return Some(failure),
            Some(Halt::Outage(cause)) => cause,
            None => "the arena ended it".to_owned(),
        };
        let (game, times) = (number + 1, self.abandonments.entry(number).or_default());
        *times += 1;
        if *times >= MOST_ABANDONMENTS {
            return Some(format!("game {game} was abandoned {times} times: {cause}"));
        }
        self.venue.meter.say(&format!("game {game} is abandoned and will be dealt again: {cause}"));
        None
    }

    /// Drops the games in play, and returns once none of them holds the venue.
    pub async fn stop_games(&mut self) {
        self.running.shutdown().await;
    }

    /// Records every game that has a file and no record. One that did not end has only its bill.
    pub async fn close_open_games(&mut self) -> Result<(), String> {
        let venue = self.venue.clone();
        for id in venue.folder.open_games()? {
            let mut dealt = self.records.iter().filter_map(|record| record.dealt.as_ref());
            if !dealt.any(|dealt| dealt.id == id) {
                let (record, rows) = close(&venue, &id, false).await?;
                self.add(record, &rows)?;
            }
            venue.folder.close_game(&id)?;
        }
        Ok(())
    }

    fn add(&mut self, mut record: Record, rows: &[u8]) -> Result<(), String> {
        self.venue.folder.add_record(&mut record, rows)?;
        self.count(record);
        Ok(())
    }

    fn count(&mut self, record: Record) {
        self.recorded_cost += record.cost(&self.venue.field);
        self.finished += usize::from(record.result.is_some());
        self.records.push(record);
    }
}

async fn play_game(venue: Arc<Venue>, pairing: Pairing) -> Result<Ended, String> {
    let id = new_public_id();
    let halt = venue.play(&pairing, &id).await.err();
    let (record, rows) = close(&venue, &id, true).await?;
    Ok(Ended { number: pairing.number, halt, record, rows })
}
