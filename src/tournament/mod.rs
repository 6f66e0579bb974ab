//! A tournament's rules: who plays whom, and who stands where. Pure.

mod pairing;
mod standings;
#[cfg(test)]
mod tests;

pub use pairing::{Fixture, Step};
pub use standings::Standing;

use crate::game::{Rules, SEVEN, TOWN};
use std::sync::LazyLock;

/// The rulesets that a tournament may play. The first is the usual one.
pub static RULESETS: LazyLock<[&Rules; 2]> = LazyLock::new(|| [*SEVEN, *TOWN]);
/// How often a table is played again after a fault in the server.
const MAX_REPLAYS: usize = 2;

/// An entrant's index in the random order that is drawn at the start. Clients see it, counted from
/// 1, as `lot`.
pub type EntrantIndex = usize;

#[derive(Clone, Copy, Debug)]
pub struct Format {
    pub table_size: usize,
    pub swiss_rounds: usize,
    /// The finals take no more than this many.
    pub top_cut: usize,
    pub finals_games: usize,
}

/// Everything that has happened in a tournament.
#[derive(Clone, Debug)]
pub struct Progress {
    pub format: Format,
    pub entrants: usize,
    /// The Swiss rounds and then the games of the finals, as far as they have been paired.
    pub rounds: Vec<Vec<Pairing>>,
}

/// One table of one round.
#[derive(Clone, Debug)]
pub struct Pairing {
    pub players: Vec<EntrantIndex>,
    /// Its first game and any replays, by id. Only the last counts.
    pub games: Vec<(String, FixtureStatus)>,
}

/// What has become of a game.
#[derive(Clone, Debug, PartialEq)]
pub enum FixtureStatus {
    Undealt,
    Live,
    /// The game was played to a result. A player who resigned is not among the winners.
    Played {
        winners: Vec<EntrantIndex>,
    },
    NoShow {
        absent: Vec<EntrantIndex>,
    },
    /// The operator voided the game.
    Closed,
    Fault,
}

impl Format {
    /// The name of a round. `round` counts from 0, and on through the finals.
    pub fn label(self, round: usize) -> String {
        match round.checked_sub(self.swiss_rounds) {
            None => format!("Swiss round {} of {}", round + 1, self.swiss_rounds),
            Some(game) => format!("Finals game {} of {}", game + 1, self.finals_games),
        }
    }

    /// How many of this many entrants reach the finals. They fill whole tables.
    pub fn finalists(self, entrants: usize) -> usize {
        let most = if self.finals_games == 0 { 0 } else { entrants.min(self.top_cut) };
        most - most % self.table_size
    }
}

impl Pairing {
    /// How the table ended, once nothing more will be played at it.
    pub fn result(&self) -> Option<&FixtureStatus> {
        let (_, status) = self.games.last()?;
        let is_open =
            matches!(status, FixtureStatus::Undealt | FixtureStatus::Live) || self.needs_replay();
        (!is_open).then_some(status)
    }

    /// Who gets a point from it.
    pub fn scorers(&self) -> Vec<EntrantIndex> {
        match self.result() {
            Some(FixtureStatus::Played { winners }) => winners.clone(),
            Some(FixtureStatus::NoShow { absent }) => {
                self.players.iter().copied().filter(|entrant| !absent.contains(entrant)).collect()
            }
            _ => Vec::new(),
        }
    }

    fn needs_replay(&self) -> bool {
        matches!(self.games.last(), Some((_, FixtureStatus::Fault)))
            && self.games.len() <= MAX_REPLAYS
    }
}

impl Progress {
    /// Who sits out a round for a point. The finals have no byes.
    pub fn byes(&self, round: usize) -> Vec<EntrantIndex> {
        let Some(tables) = self.swiss().get(round) else { return Vec::new() };
        let seated = players(tables);
        (0..self.entrants).filter(|entrant| !seated.contains(entrant)).collect()
    }

    /// The entrants who are still playing: everyone until the finals are paired, and then the
    /// finalists.
    pub fn contenders(&self) -> Vec<EntrantIndex> {
        self.finalists().unwrap_or_else(|| (0..self.entrants).collect())
    }

    /// The players of the first finals game, once it is paired. They stay the finalists even if a
    /// Swiss game is voided later.
    fn finalists(&self) -> Option<Vec<EntrantIndex>> {
        self.finals().first().map(|tables| players(tables))
    }

    fn swiss(&self) -> &[Vec<Pairing>] {
        &self.rounds[..self.rounds.len().min(self.format.swiss_rounds)]
    }

    fn finals(&self) -> &[Vec<Pairing>] {
        &self.rounds[self.swiss().len()..]
    }
}

fn players(tables: &[Pairing]) -> Vec<EntrantIndex> {
    tables.iter().flat_map(|table| &table.players).copied().collect()
}
