//! Whether two players really differ on the same deals. Pairing cancels the luck of the deal.

use crate::game::Role;
use crate::rating::{Share, Z95};
use serde_json::{Value, json};
use std::fmt::{self, Display, Formatter};

/// How many standard errors a difference must span to be found four times in five.
const Z_TO_DETECT: f64 = 2.8;
/// With fewer pairs, the normal approximation finds differences that are not there.
const LEAST_PAIRS: usize = 20;
/// A difference that would take more games than this to show is too small to chase.
const MOST_GAMES_ADVISED: u64 = 10_000;

/// Each deal's role, and how far one player was ahead of another on it.
pub struct Gaps(pub Vec<(Role, f64)>);

pub struct Difference {
    pub mean: f64,
    /// Half the width of its 95% interval.
    pub margin: f64,
    deviation: f64,
    pairs: usize,
}

impl Gaps {
    /// Roles are dealt in fixed numbers and not drawn, so only the spread within each is noise.
    pub fn overall(&self) -> Difference {
        let strata = Vec::from_iter(self.roles().map(|role| self.of_role(role)));
        Difference::of(&strata)
    }

    pub fn by_role(&self) -> impl Iterator<Item = (Role, Difference)> {
        self.roles().map(|role| (role, Difference::of(&[self.of_role(role)])))
    }

    fn roles(&self) -> impl Iterator<Item = Role> {
        Role::ALL.into_iter().filter(|&role| self.0.iter().any(|gap| gap.0 == role))
    }

    fn of_role(&self, role: Role) -> Vec<f64> {
        self.0.iter().filter(|gap| gap.0 == role).map(|gap| gap.1).collect()
    }

    pub fn json(&self) -> Value {
        let mut overall = self.overall().json();
        overall["by_role"] = self.by_role().map(|(role, it)| (role.word(), it.json())).collect();
        overall
    }
}

/// A score for each game whose mean is the rate over all of them, so that a game with more ballots
/// weighs more. This is the delta method for a ratio.
pub fn scores(games: Vec<Share>) -> impl Iterator<Item = f64> {
    let total = |part: fn(&Share) -> u32| f64::from(games.iter().map(part).sum::<u32>());
    let tries = total(|game| game.of).max(1.0);
    let (rate, tries_a_game) = (total(|game| game.count) / tries, tries / games.len() as f64);
    games
        .into_iter()
        .map(move |game| rate + (f64::from(game.count) - rate * f64::from(game.of)) / tries_a_game)
}

impl Difference {
    fn of(strata: &[Vec<f64>]) -> Self {
        let mean = |gaps: &[f64]| gaps.iter().sum::<f64>() / gaps.len().max(1) as f64;
        let squares = strata.iter().map(|gaps| {
            let centre = mean(gaps);
            gaps.iter().map(|gap| (gap - centre).powi(2)).sum::<f64>()
        });
        let all = strata.concat();
        let (pairs, freedom) = (all.len(), (all.len() - strata.len()) as f64);
        // One game in each role shows no spread, so the widest is assumed.
        let deviation = if freedom > 0.0 { (squares.sum::<f64>() / freedom).sqrt() } else { 1.0 };
        // Student's quantile, to the first order.
        let quantile = Z95 + (Z95.powi(3) + Z95) / (4.0 * freedom.max(1.0));
        let margin = quantile * deviation / (pairs.max(1) as f64).sqrt();
        Self { mean: mean(&all), margin, deviation, pairs }
    }

    pub fn in_points(&self) -> String {
        format!("{:+.1} ± {:.1} points", 100.0 * self.mean, 100.0 * self.margin)
    }

    pub fn has_enough_pairs(&self) -> bool {
        self.pairs >= LEAST_PAIRS
    }

    fn is_real(&self) -> bool {
        self.has_enough_pairs() && self.mean.abs() > self.margin
    }

    fn is_doubtful(&self) -> bool {
        !self.is_real() && self.mean.abs().max(self.deviation) > 1e-9
    }

    /// About how many more games would show a difference of this size, if it is there and they are
    /// not too many.
    fn more_games(&self) -> Option<u64> {
        let pairs = (Z_TO_DETECT * self.deviation / self.mean).powi(2).max(LEAST_PAIRS as f64);
        let games = (pairs - self.pairs as f64).ceil() as u64;
        (self.is_doubtful() && games <= MOST_GAMES_ADVISED).then_some(games)
    }

    pub fn json(&self) -> Value {
        json!({
            "mean": self.mean, "margin": self.margin,
            "is_real": self.is_real(), "more_games": self.more_games(),
        })
    }
}

impl Display for Difference {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.in_points())?;
        match self.more_games() {
            Some(games) => write!(f, "it could be chance; about {games} more games would tell"),
            None if self.is_real() && self.mean > 0.0 => f.write_str("real, and the bot is better"),
            None if self.is_real() => f.write_str("real, and the other is better"),
            None if self.is_doubtful() => f.write_str("too small to tell from chance"),
            None => f.write_str("no difference"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gaps(role: Role, ours: &str, theirs: &str) -> Vec<(Role, f64)> {
        let gap = |(ours, theirs)| (role, f64::from(ours == 'W') - f64::from(theirs == 'W'));
        ours.chars().zip(theirs.chars()).map(gap).collect()
    }

    fn verdict(ours: &str, theirs: &str) -> String {
        Gaps(gaps(Role::Villager, ours, theirs)).overall().to_string()
    }

    #[test]
    fn the_mean_score_is_the_printed_rate() {
        let votes = [(3, 3), (0, 1), (0, 0)].map(|(count, of)| Share { count, of });
        assert!((scores(votes.into()).sum::<f64>() / 3.0 - 0.75).abs() < 1e-12);
    }

    #[test]
    fn a_difference_between_roles_is_not_noise() {
        let both =
            Gaps([gaps(Role::Seer, "WWW", "LLL"), gaps(Role::Werewolf, "LL", "WW")].concat());
        assert_eq!(both.overall().in_points(), "+20.0 ± 0.0 points");
        assert_eq!(both.json()["by_role"]["werewolf"]["mean"], -1.0);
    }

    #[test]
    fn a_difference_is_real_doubtful_or_absent() {
        assert_eq!(
            verdict(&"WWWL".repeat(10), &"WLLL".repeat(10)),
            "+50.0 ± 16.2 points: real, and the bot is better"
        );
        assert_eq!(
            verdict(&"WWLL".repeat(5), &"LLWL".repeat(5)),
            "+25.0 ± 39.7 points: it could be chance; about 71 more games would tell"
        );
        assert_eq!(verdict("WLW", "WLW"), "+0.0 ± 0.0 points: no difference");
        assert_eq!(verdict("WL", "LW"), "+0.0 ± 433.2 points: too small to tell from chance");
        let (ours, theirs) = ("WL".repeat(200) + "W", "LW".repeat(200) + "L");
        assert!(verdict(&ours, &theirs).ends_with("points: too small to tell from chance"));
        assert!(verdict("WW", "LL").contains("about 18 more"));
    }
}
