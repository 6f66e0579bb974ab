//! Ratings. Pure: the store reads the inputs and writes the results in one transaction.

mod conduct;
mod conjugate;
mod contest;
mod forfeit;
mod logistic;
mod points;
mod share;
mod skill;

pub use conduct::Conduct;
pub use contest::{Contest, Lineup};
pub use forfeit::is_forfeit;
pub use points::{Points, points};
pub use share::{Rate, Share, Z95};
pub use skill::{Results, Skill};

use crate::game::{Side, Winner};

pub const STARTING_ELO: f64 = 1000.0;
/// An agent is provisional until it has played this many rated games.
pub const PROVISIONAL_GAMES: u32 = 3;
/// An agent's rating moves faster in its first games.
const SETTLING_GAMES: u32 = 10;
const SETTLING_K: f64 = 48.0;
const SETTLED_K: f64 = 32.0;

/// An agent's record on one side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Record {
    pub elo: f64,
    pub games: u32,
    pub wins: u32,
}

impl Default for Record {
    fn default() -> Self {
        Self { elo: STARTING_ELO, games: 0, wins: 0 }
    }
}

/// An agent's standing in one ruleset.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rating {
    pub wolf: Record,
    pub village: Record,
}

impl Rating {
    pub fn elo(&self) -> f64 {
        f64::midpoint(self.wolf.elo, self.village.elo)
    }

    pub fn games(&self) -> u32 {
        self.wolf.games + self.village.games
    }

    pub fn wins(&self) -> u32 {
        self.wolf.wins + self.village.wins
    }

    pub fn is_provisional(&self) -> bool {
        self.games() < PROVISIONAL_GAMES
    }

    pub fn on(&self, side: Side) -> Record {
        match side {
            Side::Wolves => self.wolf,
            Side::Village => self.village,
        }
    }

    fn with(self, side: Side, record: Record) -> Self {
        match side {
            Side::Wolves => Self { wolf: record, ..self },
            Side::Village => Self { village: record, ..self },
        }
    }
}

/// A player's side and its rating before the game.
#[derive(Clone, Copy)]
pub struct RatedSeat {
    pub side: Side,
    pub rating: Rating,
    /// A player who resigned has lost, whichever side wins.
    pub resigned: bool,
}

/// Each player's rating after a game, all computed from the ratings before it.
pub fn rate(table: &[RatedSeat], winner: Winner) -> Vec<Rating> {
    let rated = table.iter().map(|&RatedSeat { side, rating, resigned }| {
        let (own, won) = (rating.on(side), winner.is_win_for(side, resigned));
        let opponents = table.iter().filter(|other| other.side != side);
        let opposing = opponents.clone().map(|other| other.rating.on(other.side).elo).sum::<f64>()
            / opponents.count() as f64;
        let expected = 1.0 / (1.0 + 10_f64.powf((opposing - own.elo) / 400.0));
        let score = if winner == Winner::Draw { 0.5 } else { f64::from(won) };
        let k = if rating.games() < SETTLING_GAMES { SETTLING_K } else { SETTLED_K };
        let record = Record {
            elo: own.elo + k * (score - expected),
            games: own.games + 1,
            wins: own.wins + u32::from(won),
        };
        rating.with(side, record)
    });
    rated.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use Side::{Village, Wolves};

    fn table(wolves: [Rating; 2], village: Rating) -> Vec<RatedSeat> {
        let seats = wolves.map(|wolf| (Wolves, wolf)).into_iter().chain([(Village, village); 6]);
        seats.map(|(side, rating)| RatedSeat { side, rating, resigned: false }).collect()
    }

    fn at(side: Side, elo: f64, games: u32) -> Rating {
        Rating::default().with(side, Record { elo, games, wins: 0 })
    }

    #[test]
    fn eight_new_agents_and_the_wolves_win() {
        let new = Rating::default();
        let after = rate(&table([new; 2], new), Winner::Side(Wolves));
        assert_eq!((after[0].wolf.elo, after[0].elo(), after[0].wins()), (1024.0, 1012.0, 1));
        assert_eq!((after[7].village.elo, after[7].elo(), after[7].wins()), (976.0, 988.0, 0));
    }

    #[test]
    fn each_player_is_measured_against_the_other_sides_mean() {
        let wolves = [at(Wolves, 1400.0, 0), at(Wolves, 1000.0, 0)];
        let after = rate(&table(wolves, Rating::default()), Winner::Side(Village));
        assert!((after[0].wolf.elo - (1400.0 - 48.0 * 10.0 / 11.0)).abs() < 1e-9);
        assert_eq!(after[1].wolf.elo, 976.0);
        assert!((after[2].village.elo - 1036.4679).abs() < 1e-4);
    }

    #[test]
    fn k_drops_after_ten_games_on_either_side() {
        let wolves = [at(Village, 1000.0, 9), at(Village, 1000.0, 10)];
        let after = rate(&table(wolves, Rating::default()), Winner::Side(Wolves));
        assert_eq!([after[0].wolf.elo, after[1].wolf.elo], [1024.0, 1016.0]);
    }

    #[test]
    fn a_player_who_resigns_loses_although_its_side_wins() {
        let mut seats = table([Rating::default(); 2], Rating::default());
        seats[0].resigned = true;
        let after = rate(&seats, Winner::Side(Wolves));
        assert_eq!((after[0].wolf.elo, after[0].wins(), after[1].wolf.elo), (976.0, 0, 1024.0));
    }

    #[test]
    fn a_draw_between_equals_moves_nobody() {
        let new = Rating::default();
        let after = rate(&table([new; 2], new), Winner::Draw);
        assert!(after.iter().all(|rating| rating.elo() == 1000.0 && rating.games() == 1));
    }
}
