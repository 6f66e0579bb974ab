//! What a series of games says of a bot, and whether two bots really differ.

use crate::arena::SeatHandle;
use crate::game::{Move, Role, Side};
use crate::rating::{Share, Z95};
use serde_json::{Value, json};
use std::fmt::{self, Display, Formatter};

/// How many standard errors a difference must span to be found four times in five.
const Z_TO_DETECT: f64 = 2.8;
/// With fewer pairs, the normal approximation finds differences that are not there.
const LEAST_PAIRS: usize = 20;

pub struct Played {
    role: Role,
    won: bool,
    /// Of its ballots on the village's side, those cast against a wolf.
    votes: Share,
    timeouts: u32,
}

impl Played {
    fn win(&self) -> Share {
        Share { count: self.won.into(), of: 1 }
    }

    pub fn at(seat: &SeatHandle) -> Option<Self> {
        let answers = seat.answers();
        seat.look(|table_view| {
            let (view, role) = (&table_view.view, table_view.view.me.as_ref()?.role);
            let ballots = answers.iter().filter(|answer| {
                matches!(answer.played, Move::Vote(_)) && role.side() == Side::Village
            });
            let is_wolf =
                |seat| table_view.result(seat).is_some_and(|result| result.role == Role::Werewolf);
            let votes = ballots.map(|ballot| ballot.played.target().is_some_and(is_wolf)).collect();
            let timeouts = answers.iter().map(|answer| u32::from(answer.missed)).sum();
            Some(Self {
                role,
                won: table_view.result(view.me.as_ref()?.seat)?.has_won(view.winner?),
                votes,
                timeouts,
            })
        })
    }
}

/// One contestant's games, in the order of the deals.
#[derive(Default)]
pub struct Series {
    pub games: Vec<Played>,
    pub refused: u64,
}

impl FromIterator<Self> for Series {
    fn from_iter<T: IntoIterator<Item = Self>>(shares: T) -> Self {
        shares.into_iter().fold(Self::default(), |mut all, share| {
            all.games.extend(share.games);
            Self { refused: all.refused + share.refused, ..all }
        })
    }
}

impl Series {
    fn wins(&self, role: Option<Role>) -> Share {
        self.games
            .iter()
            .filter(|game| role.is_none_or(|role| game.role == role))
            .map(|game| game.won)
            .collect()
    }

    fn roles(&self) -> impl Iterator<Item = Role> {
        Role::ALL.into_iter().filter(|&role| self.games.iter().any(|game| game.role == role))
    }

    fn votes(&self) -> Share {
        let sum = |part: fn(&Played) -> u32| self.games.iter().map(part).sum();
        Share { count: sum(|game| game.votes.count), of: sum(|game| game.votes.of) }
    }

    fn timeouts(&self) -> u32 {
        self.games.iter().map(|game| game.timeouts).sum()
    }

    fn json(&self) -> Value {
        let share = |share: Share| json!({"count": share.count, "of": share.of, "rate": share.rate(), "interval": share.interval()});
        let by_role: Value =
            self.roles().map(|role| (role.word(), share(self.wins(Some(role))))).collect();
        let games = self.games.iter().map(|game| {
            json!({"role": game.role.word(), "won": game.won, "votes": game.votes.of, "votes_for_wolves": game.votes.count, "timeouts": game.timeouts})
        });
        json!({
            "wins": share(self.wins(None)), "wins_by_role": by_role, "vote_accuracy": share(self.votes()),
            "timeouts": self.timeouts(), "refused": self.refused, "games": games.collect::<Value>(),
        })
    }
}

/// A score for each game whose mean is the rate over all of them, so that a game with more ballots
/// weighs more. This is the delta method for a ratio.
fn scores(games: &[Share]) -> impl Iterator<Item = f64> {
    let total = |part: fn(&Share) -> u32| f64::from(games.iter().map(part).sum::<u32>());
    let tries = total(|game| game.of).max(1.0);
    let (rate, tries_a_game) = (total(|game| game.count) / tries, tries / games.len() as f64);
    games
        .iter()
        .map(move |game| rate + (f64::from(game.count) - rate * f64::from(game.of)) / tries_a_game)
}

/// How one bot differs from another on the same deals. Pairing cancels the luck of the deal.
struct Difference {
    mean: f64,
    deviation: f64,
    pairs: usize,
    games: usize,
}

impl Difference {
    fn between(bot: &Series, other: &Series, measure: fn(&Played) -> Share) -> Self {
        let pairs = bot.games.iter().map(measure).zip(other.games.iter().map(measure));
        let (ours, theirs): (Vec<_>, Vec<_>) = pairs.filter(|(a, b)| a.of + b.of > 0).unzip();
        let gaps: Vec<f64> = scores(&ours).zip(scores(&theirs)).map(|(a, b)| a - b).collect();
        let count = gaps.len().max(1) as f64;
        let mean = gaps.iter().sum::<f64>() / count;
        let deviation = (gaps.iter().map(|gap| (gap - mean).powi(2)).sum::<f64>()
            / (count - 1.0).max(1.0))
        .sqrt();
        Self { mean, deviation, pairs: gaps.len(), games: bot.games.len() }
    }

    fn margin(&self) -> f64 {
        Z95 * self.deviation / (self.pairs.max(1) as f64).sqrt()
    }

    fn is_real(&self) -> bool {
        self.pairs >= LEAST_PAIRS && self.mean.abs() > self.margin()
    }

    /// About how many more games would show a difference of this size, if it is there.
    fn more_games(&self) -> Option<u64> {
        (!self.is_real() && self.mean.abs() > 1e-9).then(|| {
            let pairs = (Z_TO_DETECT * self.deviation / self.mean).powi(2).max(LEAST_PAIRS as f64);
            ((pairs / self.pairs as f64 - 1.0) * self.games as f64).ceil() as u64
        })
    }
}

impl Display for Difference {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{:+.1} ± {:.1} points: ", 100.0 * self.mean, 100.0 * self.margin())?;
        match self.more_games() {
            Some(games) => write!(f, "it could be chance; about {games} more games would tell"),
            None if self.is_real() => write!(
                f,
                "real, and the {} is better",
                if self.mean > 0.0 { "bot" } else { "other" }
            ),
            None => f.write_str("no difference"),
        }
    }
}

pub struct Report {
    pub bot: Series,
    pub other: Option<Series>,
    pub reasoner: Series,
}

impl Report {
    fn columns(&self) -> impl Iterator<Item = (&'static str, &Series)> {
        [
            ("bot", Some(&self.bot)),
            ("other", self.other.as_ref()),
            ("reasoner", Some(&self.reasoner)),
        ]
        .into_iter()
        .filter_map(|(label, series)| Some((label, series?)))
    }

    fn differences(&self) -> Vec<(&'static str, Difference)> {
        let Some(other) = &self.other else { return Vec::new() };
        vec![
            ("wins", Difference::between(&self.bot, other, Played::win)),
            ("vote_accuracy", Difference::between(&self.bot, other, |game| game.votes)),
        ]
    }

    pub fn json(&self) -> Value {
        let mut report: Value =
            self.columns().map(|(label, series)| (label, series.json())).collect();
        for (measure, gap) in self.differences() {
            report["difference"][measure] = json!({"mean": gap.mean, "margin": gap.margin(), "is_real": gap.is_real(), "more_games": gap.more_games()});
        }
        report
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut row = |title: &str, cell: &dyn Fn(&str, &Series) -> String| {
            let cells: String = self
                .columns()
                .map(|(label, series)| format!("{:<26}", cell(label, series)))
                .collect();
            writeln!(f, "{title:<18}{}", cells.trim_end())
        };
        let rate =
            |share: Share| if share.of == 0 { "    -".to_owned() } else { share.to_string() };
        row(&format!("{} games", self.bot.games.len()), &|label, _| format!(" {label}"))?;
        row("wins", &|_, series| rate(series.wins(None)))?;
        for role in self.bot.roles() {
            row(&format!("  as {}", role.word()), &|_, series| rate(series.wins(Some(role))))?;
        }
        row("vote accuracy", &|_, series| rate(series.votes()))?;
        row("timeouts", &|_, series| format!("{:5}", series.timeouts()))?;
        row("refused actions", &|_, series| format!("{:5}", series.refused))?;
        writeln!(f, "Intervals are 95%.")?;
        self.differences().iter().try_for_each(|(measure, gap)| {
            writeln!(f, "Difference in {}: {gap}.", measure.replace('_', " "))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(ours: &str, theirs: &str) -> String {
        let series = |wins: &str| {
            let game = |win| Played {
                role: Role::Villager,
                won: win == 'W',
                votes: Share::default(),
                timeouts: 0,
            };
            Series { games: wins.chars().map(game).collect(), refused: 0 }
        };
        Difference::between(&series(ours), &series(theirs), Played::win).to_string()
    }

    #[test]
    fn the_difference_in_votes_is_that_of_the_printed_rates() {
        let series = |votes: [(u32, u32); 3]| {
            let game = |(count, of)| Played {
                role: Role::Seer,
                won: true,
                votes: Share { count, of },
                timeouts: 0,
            };
            Series { games: votes.map(game).into(), refused: 0 }
        };
        let (bot, other) = (series([(3, 3), (0, 1), (0, 0)]), series([(0, 2), (1, 1), (0, 1)]));
        let difference = Difference::between(&bot, &other, |game| game.votes);
        assert!((difference.mean - (bot.votes().rate() - other.votes().rate())).abs() < 1e-12);
    }

    #[test]
    fn a_difference_is_real_doubtful_or_absent() {
        assert_eq!(
            verdict(&"WWWL".repeat(10), &"WLLL".repeat(10)),
            "+50.0 ± 15.7 points: real, and the bot is better"
        );
        assert_eq!(
            verdict(&"WWLL".repeat(5), &"LLWL".repeat(5)),
            "+25.0 ± 37.3 points: it could be chance; about 71 more games would tell"
        );
        assert_eq!(verdict("WLW", "WLW"), "+0.0 ± 0.0 points: no difference");
        assert!(verdict("WW", "LL").contains("about 18 more"));
    }
}
