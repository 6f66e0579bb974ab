//! A rate that was counted, with its uncertainty.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::fmt::{self, Display, Formatter};
use std::iter::Sum;
use std::ops::Add;

/// The normal quantile for a 95% interval.
pub const Z95: f64 = 1.96;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Share {
    pub count: u32,
    pub of: u32,
}

/// A share over games whose tries go together, as the ballots of one game do. Its interval counts
/// each game once, however many tries it had.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rate {
    pub share: Share,
    /// The sum of the squares of each game's tries.
    pub squares: u64,
}

impl Share {
    pub fn rate(self) -> f64 {
        f64::from(self.count) / f64::from(self.of.max(1))
    }
}

impl Rate {
    /// Wilson's 95% interval, which holds up for small counts and rates near 0 or 1.
    pub fn interval(self) -> [f64; 2] {
        // Kish's effective size, which is the number of games if all have as many tries.
        let size = f64::from(self.share.of).powi(2) / self.squares.max(1) as f64;
        let (rate, z2) = (self.share.rate(), Z95 * Z95);
        let centre = (rate * size + z2 / 2.0) / (size + z2);
        let spread = Z95 * (size * rate * (1.0 - rate) + z2 / 4.0).sqrt() / (size + z2);
        [(centre - spread).max(0.0), (centre + spread).min(1.0)]
    }

    pub fn json(self) -> Value {
        let Share { count, of } = self.share;
        json!({"count": count, "of": of, "rate": self.share.rate(), "interval": self.interval()})
    }
}

/// Takes each game's share.
impl FromIterator<Share> for Rate {
    fn from_iter<T: IntoIterator<Item = Share>>(games: T) -> Self {
        games.into_iter().fold(Self::default(), |sum, game| Self {
            share: sum.share + game,
            squares: sum.squares + u64::from(game.of).pow(2),
        })
    }
}

impl From<bool> for Share {
    fn from(hit: bool) -> Self {
        Self { count: hit.into(), of: 1 }
    }
}

impl FromIterator<bool> for Share {
    fn from_iter<T: IntoIterator<Item = bool>>(trials: T) -> Self {
        trials.into_iter().map(Self::from).sum()
    }
}

impl Add for Share {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { count: self.count + other.count, of: self.of + other.of }
    }
}

impl Sum for Share {
    fn sum<T: Iterator<Item = Self>>(shares: T) -> Self {
        shares.fold(Self::default(), Add::add)
    }
}

impl Display for Share {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Rate { share: *self, squares: self.of.into() }.fmt(f)
    }
}

impl Display for Rate {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let [low, high] = self.interval().map(|bound| 100.0 * bound);
        write!(f, "{:5.1}% ({low:.1} to {high:.1})", 100.0 * self.share.rate())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_is_wilsons() {
        assert_eq!(Share { count: 81, of: 263 }.to_string(), " 30.8% (25.5 to 36.6)");
        assert_eq!(Share { count: 0, of: 20 }.to_string(), "  0.0% (0.0 to 16.1)");
    }

    #[test]
    fn six_seats_in_a_game_say_no_more_than_one() {
        let games = (0..20).map(|game| Share { count: if game < 5 { 6 } else { 0 }, of: 6 });
        assert_eq!(Rate::from_iter(games).to_string(), Share { count: 5, of: 20 }.to_string());
        assert_eq!(Rate::default().interval(), [0.0, 1.0]);
    }
}
