//! A rate that was counted, with its uncertainty.

use std::fmt::{self, Display, Formatter};
use std::iter::Sum;

/// The normal quantile for a 95% interval.
pub const Z95: f64 = 1.96;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Share {
    pub count: u32,
    pub of: u32,
}

impl Share {
    pub fn rate(self) -> f64 {
        f64::from(self.count) / f64::from(self.of.max(1))
    }

    /// Wilson's 95% interval, which holds up for small counts and rates near 0 or 1.
    pub fn interval(self) -> [f64; 2] {
        let (n, z2) = (f64::from(self.of), Z95 * Z95);
        let centre = (f64::from(self.count) + z2 / 2.0) / (n + z2);
        let spread = Z95 * (n * self.rate() * (1.0 - self.rate()) + z2 / 4.0).sqrt() / (n + z2);
        [(centre - spread).max(0.0), (centre + spread).min(1.0)]
    }
}

impl FromIterator<bool> for Share {
    fn from_iter<T: IntoIterator<Item = bool>>(trials: T) -> Self {
        trials.into_iter().fold(Self::default(), |share, hit| Self {
            count: share.count + u32::from(hit),
            of: share.of + 1,
        })
    }
}

impl Sum for Share {
    fn sum<T: Iterator<Item = Self>>(shares: T) -> Self {
        shares.fold(Self::default(), |sum, share| Self {
            count: sum.count + share.count,
            of: sum.of + share.of,
        })
    }
}

impl Display for Share {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let [low, high] = self.interval().map(|bound| 100.0 * bound);
        write!(f, "{:5.1}% ({low:.1} to {high:.1})", 100.0 * self.rate())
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
}
