//! The mean of many rollouts, with its sampling error.

use crate::rating::Z95;
use serde::{Deserialize, Serialize};

/// A chance, or a difference between two chances.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    pub mean: f64,
    /// Half the width of its 95% interval.
    pub margin: f64,
}

impl Estimate {
    /// Estimates a chance from rollouts that each give 0 or 1.
    pub fn of_chance(results: impl IntoIterator<Item = i8>) -> Self {
        Self::of(results, &[0, 0, 1, 1])
    }

    /// Estimates a difference from pairs of rollouts that each give -1, 0 or 1.
    pub fn of_difference(results: impl IntoIterator<Item = i8>) -> Self {
        Self::of(results, &[-1, 1])
    }

    /// The margin is worked out as if `padding` had been seen too, as in Agresti's intervals. A few
    /// rollouts that happen to agree then do not pass for certainty.
    fn of(results: impl IntoIterator<Item = i8>, padding: &[i8]) -> Self {
        let add = |[count, sum, squares]: [f64; 3], result: i8| {
            [count + 1.0, sum + f64::from(result), squares + f64::from(result * result)]
        };
        let seen = results.into_iter().fold([0.0; 3], add);
        let [count, sum, squares] = padding.iter().copied().fold(seen, add);
        let variance = squares / count - (sum / count).powi(2);
        Self { mean: seen[1] / seen[0].max(1.0), margin: Z95 * (variance / count).sqrt() }
    }

    /// Whether its interval leaves out zero.
    pub fn is_clear(self) -> bool {
        self.mean.abs() > self.margin
    }
}
