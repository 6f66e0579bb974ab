//! What the tests of a fit need to see inside it.

use super::{ADVANTAGE, ELO, Fit};

impl Fit<'_> {
    /// The wolves' advantage in Elo points, and the steepest slope that is left at the mode.
    pub fn advantage_and_slope(&self) -> (f64, f64) {
        let slopes = self.derivatives.gradient.iter().map(|slope| slope.abs());
        (ELO * self.mode[ADVANTAGE], slopes.fold(0.0, f64::max))
    }
}
