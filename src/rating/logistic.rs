//! The one model of skill, which ladders and matches both fit.
//!
//! The wolves' log-odds are their mean skill, less the village's, plus an advantage. A player has
//! `overall + lean` as a wolf and `overall - lean` in the village. The fit is the mode of the
//! posterior, by Newton's method, and nothing in it is larger than the list of seats.

#[cfg(test)]
mod tests;

use super::conjugate::{dot, solve};
use std::f64::consts::LN_10;

/// Elo points for one unit of log-odds.
pub const ELO: f64 = 400.0 / LN_10;
const MAX_NEWTON_STEPS: usize = 30;
const MAX_HALVINGS: usize = 20;
/// The fit ends with a step that moves nothing further than this.
const SETTLED: f64 = 0.05 / ELO;
/// The parameters are the advantage, then each player's overall skill and lean.
const ADVANTAGE: usize = 0;

/// The place of a player's first parameter.
pub type Place = u32;

/// The players and the games to fit, packed.
pub struct Model {
    /// The precision of each parameter's prior.
    priors: Vec<f64>,
    lineups: Vec<PackedLineup>,
    /// Each lineup's wolves and then its village.
    seats: Vec<Place>,
}

struct PackedLineup {
    wolves: u8,
    village: u8,
    games: u32,
    score: f32,
}

/// The posterior at its mode. Skills are in log-odds.
pub struct Fit<'a> {
    model: &'a Model,
    mode: Vec<f64>,
    derivatives: Derivatives,
    /// The log posterior, less a constant.
    pub height: f64,
}

/// The games of one lineup, with its seats.
struct Outcomes<'a> {
    wolves: &'a [u32],
    village: &'a [u32],
    games: f64,
    score: f64,
}

impl Outcomes<'_> {
    /// For each seat, the place of its parameters and the weights of its overall skill and lean.
    fn for_each_seat(&self, mut visit: impl FnMut(usize, f64, f64)) {
        for (team, sign) in [(self.wolves, 1.0), (self.village, -1.0)] {
            let share = 1.0 / team.len() as f64;
            team.iter().for_each(|&place| visit(place as usize, sign * share, share));
        }
    }

    fn log_odds(&self, point: &[f64]) -> f64 {
        let mut sum = point[ADVANTAGE];
        self.for_each_seat(|at, overall, lean| sum += overall * point[at] + lean * point[at + 1]);
        sum
    }

    /// Adds `amount` times the gradient of the log-odds.
    fn add_gradient(&self, amount: f64, onto: &mut [f64]) {
        onto[ADVANTAGE] += amount;
        self.for_each_seat(|at, overall, lean| {
            onto[at] += amount * overall;
            onto[at + 1] += amount * lean;
        });
    }
}

/// The first and second derivatives of the log posterior at one point.
struct Derivatives {
    gradient: Vec<f64>,
    /// Each lineup's games times `p (1 - p)`.
    weights: Vec<f64>,
    /// The curvature along each parameter.
    diagonal: Vec<f64>,
    /// The curvature between a player's overall skill and its lean, at the place of the first.
    coupling: Vec<f64>,
}

impl Model {
    /// Starts with no players. Like every prior here, `advantage` is a standard deviation in Elo
    /// points.
    pub fn new(advantage: f64) -> Self {
        Self { priors: vec![precision(advantage)], lineups: Vec::new(), seats: Vec::new() }
    }

    pub fn add_player(&mut self, overall: f64, lean: f64) -> Place {
        self.priors.extend([overall, lean].map(precision));
        self.priors.len() as Place - 2
    }

    /// Adds the games of one lineup. The wolves' `score` is 1 for each win and a half for a draw.
    pub fn add_games(&mut self, sides: [Vec<Place>; 2], games: u32, score: f32) {
        let [wolves, village] = sides.map(|side| {
            let seats = side.len().min(u8::MAX.into());
            self.seats.extend(&side[..seats]);
            seats as u8
        });
        self.lineups.push(PackedLineup { wolves, village, games, score });
    }

    /// Finds the mode of the posterior.
    pub fn fit(&self) -> Fit<'_> {
        let mut point = vec![0.0; self.priors.len()];
        let mut height = self.log_posterior(&point);
        for _ in 0..MAX_NEWTON_STEPS {
            let Derivatives { gradient, weights, diagonal, .. } = self.derivatives(&point);
            let step = solve(|along| self.curvature(&weights, along), &diagonal, gradient);
            let higher = (0..MAX_HALVINGS as i32).find_map(|halvings| {
                let length = 0.5_f64.powi(halvings);
                let next = Vec::from_iter(point.iter().zip(&step).map(|(x, dx)| x + length * dx));
                let reached = self.log_posterior(&next);
                (reached >= height).then_some((next, reached))
            });
            let Some(higher) = higher else { break };
            (point, height) = higher;
            if step.iter().all(|dx| dx.abs() < SETTLED) {
                break;
            }
        }
        Fit { model: self, derivatives: self.derivatives(&point), mode: point, height }
    }

    fn outcomes(&self) -> impl Iterator<Item = Outcomes<'_>> {
        self.lineups.iter().scan(self.seats.as_slice(), |rest, game| {
            let wolves = rest.split_off(..game.wolves.into())?;
            let village = rest.split_off(..game.village.into())?;
            Some(Outcomes { wolves, village, games: game.games.into(), score: game.score.into() })
        })
    }

    fn log_posterior(&self, point: &[f64]) -> f64 {
        let likelihood = self.outcomes().map(|game| {
            let odds = game.log_odds(point);
            game.score * odds - game.games * (odds.max(0.0) + (-odds.abs()).exp().ln_1p())
        });
        likelihood.sum::<f64>()
            - self.priors.iter().zip(point).map(|(p, x)| p * x * x / 2.0).sum::<f64>()
    }

    fn derivatives(&self, point: &[f64]) -> Derivatives {
        let mut derivatives = Derivatives {
            gradient: self.priors.iter().zip(point).map(|(prior, x)| -prior * x).collect(),
            weights: Vec::with_capacity(self.lineups.len()),
            diagonal: self.priors.clone(),
            coupling: vec![0.0; point.len()],
        };
        for game in self.outcomes() {
            let expected = 1.0 / (1.0 + (-game.log_odds(point)).exp());
            let weight = game.games * expected * (1.0 - expected);
            game.add_gradient(game.score - game.games * expected, &mut derivatives.gradient);
            derivatives.weights.push(weight);
            derivatives.diagonal[ADVANTAGE] += weight;
            game.for_each_seat(|at, overall, lean| {
                derivatives.diagonal[at] += weight * overall * overall;
                derivatives.diagonal[at + 1] += weight * lean * lean;
                derivatives.coupling[at] += weight * overall * lean;
            });
        }
        derivatives
    }

    /// The negated Hessian times `along`.
    fn curvature(&self, weights: &[f64], along: &[f64]) -> Vec<f64> {
        let mut product: Vec<_> =
            self.priors.iter().zip(along).map(|(prior, x)| prior * x).collect();
        for (game, weight) in self.outcomes().zip(weights) {
            game.add_gradient(weight * game.log_odds(along), &mut product);
        }
        product
    }
}

impl Fit<'_> {
    pub fn overall(&self, player: Place) -> f64 {
        self.mode[player as usize]
    }

    /// The standard deviation of a player's overall skill if all other players' were known. It
    /// costs nothing, and is close to the truth where many players meet each other.
    pub fn own_deviation(&self, player: Place) -> f64 {
        let (Derivatives { diagonal, coupling, .. }, at) = (&self.derivatives, player as usize);
        (diagonal[at] - coupling[at].powi(2) / diagonal[at + 1]).sqrt().recip()
    }

    /// The mean and the standard deviation of a weighted sum of overall skills.
    pub fn contrast(&self, terms: impl IntoIterator<Item = (Place, f64)>) -> (f64, f64) {
        let Derivatives { weights, diagonal, .. } = &self.derivatives;
        let mut contrast = vec![0.0; self.mode.len()];
        terms.into_iter().for_each(|(player, weight)| contrast[player as usize] += weight);
        let spread =
            solve(|along| self.model.curvature(weights, along), diagonal, contrast.clone());
        (dot(&contrast, &self.mode), dot(&contrast, &spread).sqrt())
    }
}

fn precision(deviation: f64) -> f64 {
    (ELO / deviation).powi(2)
}
