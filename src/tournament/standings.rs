//! Points, Buchholz and ranks, from the tables that have ended.

use super::{FixtureStatus, Lot, Pairing, Progress};
use std::cmp::Reverse;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Standing {
    pub lot: Lot,
    /// From 1.
    pub rank: usize,
    /// From the Swiss rounds alone, as is `buchholz`.
    pub points: u32,
    pub buchholz: u32,
    /// For a finalist, once the cut is made.
    pub finals_points: Option<u32>,
    /// Until the cut is made: if it were made now.
    pub in_top_cut: bool,
    /// Having come to a table that others missed is a win too.
    pub wins: u32,
    pub losses: u32,
    /// Tables that were closed, or given up after faults.
    pub draws: u32,
    pub byes: u32,
    pub no_shows: u32,
    /// Games that were played to a result.
    pub games_played: u32,
}

impl Progress {
    /// Best first.
    pub fn standings(&self) -> Vec<Standing> {
        let mut all =
            Vec::from_iter((0..self.entrants).map(|lot| Standing { lot, ..Standing::default() }));
        self.score_swiss(&mut all);
        self.score_finals(&mut all);
        all.sort_by_key(|it| (Reverse((it.finals_points, it.points, it.buchholz)), it.lot));
        let cut = if self.rounds.is_empty() { 0 } else { self.format.finalists(self.entrants) };
        for (index, standing) in all.iter_mut().enumerate() {
            (standing.rank, standing.in_top_cut) = (index + 1, index < cut);
        }
        all
    }

    fn score_swiss(&self, all: &mut [Standing]) {
        let tables = || self.swiss().iter().flatten();
        tables().for_each(|table| count(table, all));
        (0..self.swiss().len()).flat_map(|round| self.byes(round)).for_each(|it| all[it].byes += 1);
        all.iter_mut().for_each(|standing| standing.points = standing.wins + standing.byes);
        // Nobody was faced at a table that was not played out.
        for table in
            tables().filter(|table| matches!(table.result(), Some(FixtureStatus::Played { .. })))
        {
            let total: u32 = table.players.iter().map(|&lot| all[lot].points).sum();
            table.players.iter().for_each(|&lot| all[lot].buchholz += total - all[lot].points);
        }
    }

    fn score_finals(&self, all: &mut [Standing]) {
        self.finals().iter().flatten().for_each(|table| count(table, all));
        for lot in self.finalists().unwrap_or_default() {
            let finalist = &mut all[lot];
            finalist.finals_points = Some(finalist.wins + finalist.byes - finalist.points);
        }
    }
}

fn count(table: &Pairing, all: &mut [Standing]) {
    let Some(fate) = table.result() else { return };
    let scorers = table.scorers();
    for lot in &table.players {
        let standing = &mut all[*lot];
        standing.games_played += u32::from(matches!(fate, FixtureStatus::Played { .. }));
        match fate {
            _ if scorers.contains(lot) => standing.wins += 1,
            FixtureStatus::Played { .. } => standing.losses += 1,
            FixtureStatus::NoShow { .. } => standing.no_shows += 1,
            FixtureStatus::Closed | FixtureStatus::Fault => standing.draws += 1,
            FixtureStatus::Undealt | FixtureStatus::Live => {}
        }
    }
}
