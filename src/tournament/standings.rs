//! Points, Buchholz and ranks, from the tables that have ended.

use super::{EntrantIndex, FixtureStatus, Pairing, Progress};
use std::cmp::Reverse;

/// `/tournaments` publishes its fields under these names.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct Standing {
    #[serde(skip)]
    pub entrant: EntrantIndex,
    /// The entrant's rank, from 1.
    pub rank: usize,
    /// Wins and byes in the Swiss rounds. `buchholz` also counts only those rounds.
    pub points: u32,
    pub buchholz: u32,
    /// A finalist's points in the finals, once those are paired.
    pub finals_points: Option<u32>,
    /// Whether the entrant is a finalist, or would be if the finals were paired now.
    pub in_top_cut: bool,
    /// Games won, and tables that the entrant came to while others did not.
    pub wins: u32,
    pub losses: u32,
    /// Tables that were closed, or given up after faults.
    pub draws: u32,
    pub byes: u32,
    pub no_shows: u32,
    /// Games that were played to a result.
    pub games_played: u32,
}

impl Standing {
    /// Whether only the order that was drawn at the start separates two entrants.
    pub fn is_level_with(&self, other: &Self) -> bool {
        self.entrant != other.entrant && self.merit() == other.merit()
    }

    /// What entrants are ranked by, in order of weight.
    fn merit(&self) -> (Option<u32>, u32, u32) {
        (self.finals_points, self.points, self.buchholz)
    }
}

impl Progress {
    /// Every entrant's standing, best first.
    pub fn standings(&self) -> Vec<Standing> {
        let mut all = Vec::from_iter(
            (0..self.entrants).map(|entrant| Standing { entrant, ..Standing::default() }),
        );
        self.score_swiss(&mut all);
        self.score_finals(&mut all);
        all.sort_by_key(|it| (Reverse(it.merit()), it.entrant));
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
        // Buchholz counts only the opponents at tables that were played to a result.
        for table in
            tables().filter(|table| matches!(table.result(), Some(FixtureStatus::Played { .. })))
        {
            let total: u32 = table.players.iter().map(|&entrant| all[entrant].points).sum();
            table
                .players
                .iter()
                .for_each(|&entrant| all[entrant].buchholz += total - all[entrant].points);
        }
    }

    fn score_finals(&self, all: &mut [Standing]) {
        self.finals().iter().flatten().for_each(|table| count(table, all));
        for entrant in self.finalists().unwrap_or_default() {
            let finalist = &mut all[entrant];
            finalist.finals_points = Some(finalist.wins + finalist.byes - finalist.points);
        }
    }
}

fn count(table: &Pairing, all: &mut [Standing]) {
    let Some(status) = table.result() else { return };
    let scorers = table.scorers();
    for entrant in &table.players {
        let standing = &mut all[*entrant];
        standing.games_played += u32::from(matches!(status, FixtureStatus::Played { .. }));
        match status {
            _ if scorers.contains(entrant) => standing.wins += 1,
            FixtureStatus::Played { .. } => standing.losses += 1,
            FixtureStatus::NoShow { .. } => standing.no_shows += 1,
            FixtureStatus::Closed | FixtureStatus::Fault => standing.draws += 1,
            FixtureStatus::Undealt | FixtureStatus::Live => {}
        }
    }
}
