//! What a tournament does next: replay a table, pair a round, or end.

use super::{EntrantIndex, Progress, Standing};
use std::cmp::Reverse;

#[derive(Debug, PartialEq)]
pub enum Step {
    Schedule(Vec<Fixture>),
    /// Waits for the games that are scheduled.
    Wait,
    Finish,
}

/// A game that is to be played. Its numbers count from 0.
#[derive(Debug, PartialEq)]
pub struct Fixture {
    pub round: usize,
    pub number: usize,
    pub replay: usize,
    pub players: Vec<EntrantIndex>,
}

impl Progress {
    pub fn next_step(&self) -> Step {
        let (format, next) = (self.format, self.rounds.len());
        let current = self.rounds.last().map_or(&[][..], Vec::as_slice);
        let faulted = current.iter().enumerate().filter(|(_, table)| table.needs_replay());
        let replays = Vec::from_iter(faulted.map(|(number, table)| Fixture {
            round: next - 1,
            number,
            replay: table.games.len(),
            players: table.players.clone(),
        }));
        if !replays.is_empty() {
            return Step::Schedule(replays);
        }
        if current.iter().any(|table| table.result().is_none()) {
            return Step::Wait;
        }
        let tables = if next < format.swiss_rounds {
            swiss(self.standings(), format.table_size)
        } else if next < format.swiss_rounds + format.finals_games {
            snake(&self.standings()[..format.finalists(self.entrants)], format.table_size)
        } else {
            Vec::new()
        };
        if tables.is_empty() {
            return Step::Finish;
        }
        let fixture = |(number, players)| Fixture { round: next, number, replay: 0, players };
        Step::Schedule(tables.into_iter().enumerate().map(fixture).collect())
    }
}

/// Pairs a Swiss round. Tables fill in order of rank, which before the first round is the order
/// drawn at the start. Byes go to the lowest ranked of those who have had fewest.
fn swiss(mut standings: Vec<Standing>, table_size: usize) -> Vec<Vec<EntrantIndex>> {
    let byes = standings.len() % table_size;
    standings.sort_by_key(|standing| (standing.byes, Reverse(standing.rank)));
    let playing = &mut standings[byes..];
    playing.sort_by_key(|standing| standing.rank);
    playing.chunks(table_size).map(|table| table.iter().map(|it| it.entrant).collect()).collect()
}

/// Seats the finalists by rank: one at each table from the first to the last, then back again.
fn snake(finalists: &[Standing], table_size: usize) -> Vec<Vec<EntrantIndex>> {
    let count = finalists.len() / table_size;
    let mut tables = vec![Vec::new(); count];
    for (finalist, table) in finalists.iter().zip((0..count).chain((0..count).rev()).cycle()) {
        tables[table].push(finalist.entrant);
    }
    tables
}
