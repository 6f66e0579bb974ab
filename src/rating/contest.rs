//! The statistics of a match: each player's skill, and when their order may be called settled.
//!
//! The wolves' log-odds are their mean skill, less the village's, plus an advantage. A match may be
//! wrong about a difference one time in twenty. A tenth of that chance is spent on looking after
//! every round, and the rest on the last look, so stopping early keeps the promise.

use super::conjugate::{add, dot};
use super::{STARTING_ELO, Skill};
use std::collections::BTreeMap;
use std::f64::consts::{FRAC_1_SQRT_2, LN_10};

/// Elo points for one unit of log-odds.
const ELO: f64 = 400.0 / LN_10;
/// The standard deviation of a player's skill, and of the wolves' advantage, before any game.
const PRIOR: f64 = 500.0 / ELO;
/// The chance of a false difference that all the early looks share.
const EARLY_ERROR: f64 = 0.005;
const FINAL_ERROR: f64 = 0.045;
/// The size of difference that the early looks are quickest to find.
const EXPECTED_GAP: f64 = 150.0 / ELO;
const MAX_NEWTON_STEPS: usize = 100;
/// No step moves a parameter further, so that a lopsided result cannot make the fit overshoot.
const LONGEST_STEP: f64 = 1.0;
const SETTLED_STEP: f64 = 1e-6;

/// The player in each seat of the two sides.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Lineup {
    pub wolves: Vec<usize>,
    pub village: Vec<usize>,
}

/// The results so far of players who are numbered from 0.
pub struct Contest {
    players: usize,
    /// The games of each lineup, and the wolves' score in them.
    results: BTreeMap<Lineup, (f64, f64)>,
}

/// A fit to a contest's results. The parameters are the players' skills and then the advantage.
pub struct Standings {
    outcomes: Vec<Outcomes>,
    estimates: Vec<f64>,
    covariance: Vec<Vec<f64>>,
}

/// The games of one lineup.
#[derive(Clone)]
struct Outcomes {
    /// How much each parameter adds to the wolves' log-odds.
    weights: Vec<f64>,
    games: f64,
    score: f64,
}

impl Lineup {
    fn weights(&self, players: usize) -> Vec<f64> {
        let mut weights = vec![0.0; players + 1];
        weights[players] = 1.0;
        for (side, sign) in [(&self.wolves, 1.0), (&self.village, -1.0)] {
            side.iter().for_each(|&player| weights[player] += sign / side.len() as f64);
        }
        weights
    }
}

impl Contest {
    pub fn new(players: usize) -> Self {
        Self { players, results: BTreeMap::new() }
    }

    /// Adds a game. The wolves score 1 for a win, 0 for a loss and a half for a draw.
    pub fn add(&mut self, mut lineup: Lineup, wolves_score: f64) {
        lineup.wolves.sort_unstable();
        lineup.village.sort_unstable();
        let (games, score) = self.results.entry(lineup).or_default();
        *games += 1.0;
        *score += wolves_score;
    }

    pub fn fit(&self) -> Standings {
        let outcomes = self.results.iter().map(|(lineup, &(games, score))| Outcomes {
            weights: lineup.weights(self.players),
            games,
            score,
        });
        Standings::fit(outcomes.collect(), self.players + 1)
    }
}

impl Standings {
    /// Finds the mode of the posterior of `size` parameters by Newton's method.
    fn fit(outcomes: Vec<Outcomes>, size: usize) -> Self {
        let (mut estimates, mut covariance) = (vec![0.0; size], Vec::new());
        for _ in 0..MAX_NEWTON_STEPS {
            let mut slope = Vec::from_iter(estimates.iter().map(|x| -x / PRIOR.powi(2)));
            let mut information = diagonal(size, PRIOR.powi(-2));
            for Outcomes { weights, games, score } in &outcomes {
                let chance = 1.0 / (1.0 + (-dot(weights, &estimates)).exp());
                add(&mut slope, score - games * chance, weights);
                for (row, weight) in information.iter_mut().zip(weights).filter(|it| *it.1 != 0.0) {
                    add(row, weight * games * chance * (1.0 - chance), weights);
                }
            }
            covariance = inverse(information);
            let step = Vec::from_iter(covariance.iter().map(|row| dot(row, &slope)));
            let length = step.iter().fold(0.0, |longest: f64, x| longest.max(x.abs()));
            add(&mut estimates, LONGEST_STEP / length.max(LONGEST_STEP), &step);
            if length < SETTLED_STEP {
                break;
            }
        }
        Self { outcomes, estimates, covariance }
    }

    /// The player's skill on the Elo scale, where the mean of the players is 1000. The interval is
    /// a little wider than the usual 95% one, to allow for stopping early.
    pub fn skill(&self, player: usize) -> Skill {
        let players = self.players();
        let mut contrast = vec![-1.0 / players as f64; players];
        contrast[player] += 1.0;
        let spread = Vec::from_iter(self.covariance.iter().map(|row| dot(row, &contrast)));
        let estimate = STARTING_ELO + ELO * dot(&contrast, &self.estimates);
        let margin = ELO * normal_quantile(FINAL_ERROR) * dot(&contrast, &spread).sqrt();
        Skill { estimate, low: estimate - margin, high: estimate + margin }
    }

    /// Whether `one` is shown to be better than `other`, once the match is over. The chance of
    /// error is shared among all the pairs.
    pub fn is_better(&self, one: usize, other: usize) -> bool {
        self.estimates[one] > self.estimates[other]
            && self.deviance(one, other).sqrt() > normal_quantile(FINAL_ERROR / self.pairs())
    }

    /// Whether every pair of players differs by a test that may be repeated without limit.
    ///
    /// The test is Robbins's: the likelihood ratio, averaged over a normal spread of differences,
    /// reaches `1 / error` with at most that chance if there is no difference, however long we look.
    pub fn is_settled(&self) -> bool {
        let differs = |one: usize, other: usize| {
            let (gap, deviance) =
                (self.estimates[one] - self.estimates[other], self.deviance(one, other));
            let spread = deviance * (EXPECTED_GAP / gap).powi(2);
            let evidence = deviance * spread / (1.0 + spread) - spread.ln_1p();
            evidence / 2.0 >= (self.pairs() / EARLY_ERROR).ln()
        };
        (0..self.players()).all(|one| (0..one).all(|other| differs(one, other)))
    }

    fn players(&self) -> usize {
        self.estimates.len() - 1
    }

    fn pairs(&self) -> f64 {
        (self.players() * (self.players() - 1) / 2) as f64
    }

    /// The square of the number of standard errors between two players, measured by how much worse
    /// the fit is if they are equal. The usual ratio understates it when one of them never loses.
    fn deviance(&self, one: usize, other: usize) -> f64 {
        let mut outcomes = self.outcomes.clone();
        for Outcomes { weights, .. } in &mut outcomes {
            // One parameter stands for both, scaled so that its prior is that of their mean.
            weights[one] = (weights[one] + weights[other]) * FRAC_1_SQRT_2;
            weights[other] = 0.0;
        }
        let equal = Self::fit(outcomes, self.estimates.len());
        (2.0 * (self.log_posterior() - equal.log_posterior())).max(0.0)
    }

    fn log_posterior(&self) -> f64 {
        let likelihoods = self.outcomes.iter().map(|Outcomes { weights, games, score }| {
            let odds = dot(weights, &self.estimates);
            score * odds - games * odds.exp().ln_1p()
        });
        likelihoods.sum::<f64>() - dot(&self.estimates, &self.estimates) / PRIOR.powi(2) / 2.0
    }
}

/// How many standard deviations a normal value exceeds, on either side, with chance `error`. This
/// is formula 26.2.23 of Abramowitz and Stegun, which is good to 0.0005.
fn normal_quantile(error: f64) -> f64 {
    let t = (-2.0 * (error / 2.0).ln()).sqrt();
    t - (2.515517 + t * (0.802853 + t * 0.010328))
        / (1.0 + t * (1.432788 + t * (0.189269 + t * 0.001308)))
}

fn diagonal(size: usize, value: f64) -> Vec<Vec<f64>> {
    let row = |at| (0..size).map(|column| if column == at { value } else { 0.0 }).collect();
    (0..size).map(row).collect()
}

/// Inverts a positive definite matrix by Gauss-Jordan elimination, which for one needs no pivoting.
fn inverse(mut matrix: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    let mut inverse = diagonal(matrix.len(), 1.0);
    for pivot in 0..matrix.len() {
        let scale = matrix[pivot][pivot];
        matrix[pivot].iter_mut().chain(&mut inverse[pivot]).for_each(|x| *x /= scale);
        let (left, right) = (matrix[pivot].clone(), inverse[pivot].clone());
        for row in (0..matrix.len()).filter(|&row| row != pivot) {
            let factor = -matrix[row][pivot];
            add(&mut matrix[row], factor, &left);
            add(&mut inverse[row], factor, &right);
        }
    }
    inverse
}
