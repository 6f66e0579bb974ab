//! What a series of games says of a bot, and whether two bots really differ.

use super::fate::Fate;
use crate::arena::SeatHandle;
use crate::game::{Move, Role, Side};
use crate::lab::stderr::Failures;
use crate::rating::{Share, Z95};
use serde_json::{Value, json};
use std::fmt::{self, Display, Formatter};

/// How many standard errors a difference must span to be found four times in five.
const Z_TO_DETECT: f64 = 2.8;
/// With fewer pairs, the normal approximation finds differences that are not there.
const LEAST_PAIRS: usize = 20;
/// A difference that would take more games than this to show is too small to chase.
const MOST_GAMES_ADVISED: u64 = 10_000;
const GAMES_TO_READ: usize = 5;

pub struct Played {
    /// The name of its transcript.
    id: String,
    /// The seed with which a practice game has the same deal.
    seed: Option<u64>,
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

    pub fn at(seat: &SeatHandle, id: String, seed: Option<u64>) -> Option<Self> {
        let answers = seat.answers();
        seat.look(|table_view| {
            let (view, role) = (&table_view.view, table_view.view.me.as_ref()?.role);
            let ballots = answers.iter().filter(|answer| {
                matches!(answer.played, Move::Vote(_)) && role.side() == Side::Village
            });
            let is_wolf =
                |seat| table_view.result(seat).is_some_and(|result| result.role.is_in_pack());
            let votes = ballots.map(|ballot| ballot.played.target().is_some_and(is_wolf)).collect();
            let timeouts = answers.iter().map(|answer| u32::from(answer.missed)).sum();
            Some(Self {
                id,
                seed,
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
    /// Its seat at each finished table, in the same order.
    pub seats: Vec<SeatHandle>,
    /// What its moves in each game were worth against the reasoner's, if that was estimated.
    pub worths: Option<Vec<f64>>,
    pub refused: u64,
    pub failures: Failures,
}

impl FromIterator<Self> for Series {
    fn from_iter<T: IntoIterator<Item = Self>>(shares: T) -> Self {
        shares.into_iter().fold(Self::default(), |mut all, share| {
            all.games.extend(share.games);
            all.seats.extend(share.seats);
            all.failures.merge(share.failures);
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

    fn with_fates(&self) -> impl Iterator<Item = (&Played, Fate)> {
        self.games.iter().zip(self.seats.iter().map(Fate::at))
    }

    /// The share of its games in `role` whose fate has this description.
    fn fates(&self, role: Role, description: &str) -> Share {
        let games = self.games.iter().zip(&self.seats).filter(|(game, _)| game.role == role);
        games.map(|(_, seat)| Fate::at(seat).describe() == description).collect()
    }

    fn votes(&self) -> Share {
        let sum = |part: fn(&Played) -> u32| self.games.iter().map(part).sum();
        Share { count: sum(|game| game.votes.count), of: sum(|game| game.votes.of) }
    }

    fn timeouts(&self) -> u32 {
        self.games.iter().map(|game| game.timeouts).sum()
    }

    fn json(&self) -> Value {
        let share = |share: Share| crate::rating::Rate { share, squares: share.of.into() }.json();
        let by_role: Value =
            self.roles().map(|role| (role.word(), share(self.wins(Some(role))))).collect();
        let games = self.with_fates().map(|(game, fate)| {
            json!({
                "id": game.id, "seed": game.seed, "role": game.role.word(), "won": game.won,
                "fate": fate.word(), "day_out": fate.day(),
                "votes": game.votes.of, "votes_for_wolves": game.votes.count, "timeouts": game.timeouts,
            })
        });
        json!({
            "wins": share(self.wins(None)), "wins_by_role": by_role, "vote_accuracy": share(self.votes()),
            "timeouts": self.timeouts(), "refused": self.refused, "stderr_failures": self.failures.lines,
            "games": games.collect::<Value>(),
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
        Self::of(&gaps, bot.games.len())
    }

    /// Takes the gap on each deal that has one, out of `games`.
    fn of(gaps: &[f64], games: usize) -> Self {
        let count = gaps.len().max(1) as f64;
        let mean = gaps.iter().sum::<f64>() / count;
        let deviation = (gaps.iter().map(|gap| (gap - mean).powi(2)).sum::<f64>()
            / (count - 1.0).max(1.0))
        .sqrt();
        Self { mean, deviation, pairs: gaps.len(), games }
    }

    fn margin(&self) -> f64 {
        Z95 * self.deviation / (self.pairs.max(1) as f64).sqrt()
    }

    fn in_points(&self) -> String {
        format!("{:+.1} ± {:.1} points", 100.0 * self.mean, 100.0 * self.margin())
    }

    fn is_real(&self) -> bool {
        self.pairs >= LEAST_PAIRS && self.mean.abs() > self.margin()
    }

    fn is_doubtful(&self) -> bool {
        !self.is_real() && self.mean.abs().max(self.deviation) > 1e-9
    }

    /// About how many more games would show a difference of this size, if it is there and they are
    /// not too many.
    fn more_games(&self) -> Option<u64> {
        let pairs = (Z_TO_DETECT * self.deviation / self.mean).powi(2).max(LEAST_PAIRS as f64);
        let games = ((pairs / self.pairs as f64 - 1.0) * self.games as f64).ceil() as u64;
        (self.is_doubtful() && games <= MOST_GAMES_ADVISED).then_some(games)
    }
}

impl Display for Difference {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.in_points())?;
        match self.more_games() {
            Some(games) => write!(f, "it could be chance; about {games} more games would tell"),
            None if self.is_real() => write!(
                f,
                "real, and the {} is better",
                if self.mean > 0.0 { "bot" } else { "other" }
            ),
            None if self.is_doubtful() => f.write_str("too small to tell from chance"),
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

    /// How much more often the bot wins than the reasoner: with luck taken out, and raw.
    fn luck_adjusted(&self) -> Option<[Difference; 2]> {
        let adjusted = Difference::of(self.bot.worths.as_ref()?, self.bot.games.len());
        Some([adjusted, Difference::between(&self.bot, &self.reasoner, Played::win)])
    }

    /// How much more often the bot wins than the other bot, with luck taken out.
    fn luck_adjusted_versus(&self) -> Option<Difference> {
        let pairs = self.bot.worths.as_ref()?.iter().zip(self.other.as_ref()?.worths.as_ref()?);
        let gaps = Vec::from_iter(pairs.map(|(ours, theirs)| ours - theirs));
        Some(Difference::of(&gaps, gaps.len()))
    }

    fn differences(&self) -> Vec<(&'static str, Difference)> {
        let Some(other) = &self.other else { return Vec::new() };
        vec![
            ("wins", Difference::between(&self.bot, other, Played::win)),
            ("vote_accuracy", Difference::between(&self.bot, other, |game| game.votes)),
        ]
    }

    /// The deals that the bot lost and the reasoner won, those that it left soonest first. A death
    /// in the first night comes last, since it had no say in that.
    fn games_to_read(&self) -> Vec<(&Played, Fate)> {
        let deals = self.bot.with_fates().zip(&self.reasoner.games);
        let lost = deals.filter(|((ours, _), theirs)| !ours.won && theirs.won);
        let mut games = Vec::from_iter(lost.map(|(ours, _)| ours));
        games.sort_by_key(|(_, fate)| (fate.is_first_victim(), fate.day().unwrap_or(u8::MAX)));
        games.truncate(GAMES_TO_READ);
        games
    }

    /// A warning for each bot whose stderr is full of failures, and one if the rollouts added more
    /// noise than the luck that they took out.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let failures = self.columns().filter_map(|(label, series)| {
            series.failures.warning(&format!("the {label}"), series.games.len())
        });
        let is_noisy = self.luck_adjusted().is_some_and(|[adjusted, raw]| {
            raw.pairs >= LEAST_PAIRS && adjusted.margin() > raw.margin()
        });
        let advice =
            "warning: the luck-adjusted margin is wider than the raw one; raise --rollouts";
        failures.chain(is_noisy.then(|| advice.to_owned()))
    }

    pub fn json(&self) -> Value {
        let mut report: Value =
            self.columns().map(|(label, series)| (label, series.json())).collect();
        report["bot"]["games_to_read"] =
            self.games_to_read().iter().map(|(game, _)| game.id.as_str()).collect();
        report["luck_adjusted"] = json!(self.luck_adjusted().map(|[adjusted, raw]| {
            json!({"difference": adjusted.mean, "margin": adjusted.margin(), "raw_difference": raw.mean, "raw_margin": raw.margin()})
        }));
        let adjusted = self.luck_adjusted_versus().map(|gap| ("luck_adjusted", gap));
        for (measure, gap) in self.differences().into_iter().chain(adjusted) {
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
            writeln!(f, "{}", format!("{title:<18}{cells}").trim_end())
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
        for role in self.bot.roles() {
            row(&format!("fate as {}", role.word()), &|_, _| String::new())?;
            for fate in Fate::DESCRIPTIONS {
                if self.columns().any(|(_, series)| series.fates(role, fate).count > 0) {
                    row(&format!("  {fate}"), &|_, series| rate(series.fates(role, fate)))?;
                }
            }
        }
        writeln!(f, "Intervals are 95%.")?;
        if let Some([adjusted, raw]) =
            self.luck_adjusted().map(|gaps| gaps.map(|it| it.in_points()))
        {
            writeln!(f, "Wins against the reasoner's: {adjusted} with luck taken out, {raw} raw.")?;
        }
        for (place, (game, fate)) in self.games_to_read().into_iter().enumerate() {
            if place == 0 {
                writeln!(f, "Lost where the reasoner won (--transcripts DIR saves them to read):")?;
            }
            let day = fate.day().map(|day| format!(" on day {day}")).unwrap_or_default();
            let (role, fate) = (game.role.word(), fate.word().replace('_', " "));
            writeln!(f, "  {}: {role}, {fate}{day}", game.id)?;
        }
        self.differences().iter().try_for_each(|(measure, gap)| {
            match self.luck_adjusted_versus().filter(|_| *measure == "wins") {
                Some(adjusted) => {
                    let raw = gap.in_points();
                    writeln!(
                        f,
                        "Difference in wins: {adjusted}. Luck is taken out; raw, it is {raw}."
                    )
                }
                None => writeln!(f, "Difference in {}: {gap}.", measure.replace('_', " ")),
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(ours: &str, theirs: &str) -> String {
        let series = |wins: &str| {
            let game = |win| Played {
                id: String::new(),
                seed: None,
                role: Role::Villager,
                won: win == 'W',
                votes: Share::default(),
                timeouts: 0,
            };
            Series { games: wins.chars().map(game).collect(), ..Series::default() }
        };
        Difference::between(&series(ours), &series(theirs), Played::win).to_string()
    }

    #[test]
    fn the_difference_in_votes_is_that_of_the_printed_rates() {
        let series = |votes: [(u32, u32); 3]| {
            let game = |(count, of)| Played {
                id: String::new(),
                seed: None,
                role: Role::Seer,
                won: true,
                votes: Share { count, of },
                timeouts: 0,
            };
            Series { games: votes.map(game).into(), ..Series::default() }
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
        assert_eq!(verdict("WL", "LW"), "+0.0 ± 196.0 points: too small to tell from chance");
        let (ours, theirs) = ("WL".repeat(200) + "W", "LW".repeat(200) + "L");
        assert!(verdict(&ours, &theirs).ends_with("points: too small to tell from chance"));
        assert!(verdict("WW", "LL").contains("about 18 more"));
    }
}
