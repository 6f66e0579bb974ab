//! A skill's interval as a bar. It is SVG because the pages allow no style attributes.

use crate::rating::{STARTING_ELO, Skill};
use askama::Template;

/// The length of the axis, in the units of the template's `viewBox`.
const WIDTH: f64 = 160.0;
/// The axis reaches at least this many points to each side of the mean.
const MIN_REACH: f64 = 100.0;

#[derive(Template)]
#[template(path = "site/interval.html")]
pub struct Bar {
    pub skill: Skill,
    reach: f64,
}

impl Bar {
    /// Its axis is centred on the mean skill and spans `all`, so that their bars can be compared.
    pub fn among(skill: Skill, all: impl IntoIterator<Item = Skill>) -> Self {
        let ends = all.into_iter().flat_map(|skill| [skill.low, skill.high]);
        Self { skill, reach: ends.map(|end| (end - STARTING_ELO).abs()).fold(MIN_REACH, f64::max) }
    }

    fn x(&self, points: f64) -> String {
        format!("{:.1}", WIDTH / 2.0 * (1.0 + (points - STARTING_ELO) / self.reach))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_furthest_end_reaches_the_edge_and_the_mean_stays_in_the_middle() {
        let skill = Skill { estimate: 1200.0, low: 1000.0, high: 1400.0 };
        let bar = Bar::among(skill, [skill]).to_string();
        assert!(bar.contains(r#"x1="80.0" x2="160.0""#) && bar.contains(r#"cx="120.0""#), "{bar}");
    }
}
