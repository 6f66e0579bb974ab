//! Skill with an interval: one logistic model, fitted to all of a ruleset's rated games at once.
//!
//! The wolves' log-odds are their mean skill, less the village's, plus an advantage. An agent
//! plays at `overall + lean` as a wolf and `overall - lean` in the village. The fit is the mode of
//! the posterior, by Newton's method, and nothing in it is larger than the list of seats.
//!
//! The built-in bots are one player with small offsets, and the scale is fixed on them.

use super::STARTING_ELO;
use super::conjugate::solve;
use super::share::Z95;
use crate::game::{Side, Winner};
use std::collections::HashMap;
use std::f64::consts::LN_10;
use std::hash::Hash;

/// Elo points for one unit of log-odds.
const ELO: f64 = 400.0 / LN_10;
const OVERALL_PRIOR: f64 = precision(200.0);
const LEAN_PRIOR: f64 = precision(40.0);
/// A built-in bot's overall skill and lean may each differ this little from the others'.
const BUILT_IN_PRIOR: f64 = precision(15.0);
const ADVANTAGE_PRIOR: f64 = precision(400.0);
const MAX_NEWTON_STEPS: usize = 30;
const MAX_HALVINGS: usize = 20;
/// The fit ends with a step that moves nothing further than this.
const SETTLED: f64 = 0.05 / ELO;
/// The parameters are the advantage, then each player's overall skill and lean.
const ADVANTAGE: usize = 0;

/// The precision of a Gaussian prior whose standard deviation is given in Elo points.
const fn precision(deviation: f64) -> f64 {
    (ELO / deviation) * (ELO / deviation)
}

/// An agent's overall skill and its 95% interval, on the Elo scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Skill {
    pub estimate: f64,
    pub low: f64,
    pub high: f64,
}

/// The games to fit, packed. `A` names an agent.
pub struct Results<A> {
    /// The place of each player's first parameter. `None` plays every seat that was not rated.
    players: HashMap<Option<A>, u32>,
    built_in: Vec<A>,
    /// The precision of each parameter's prior.
    priors: Vec<f64>,
    games: Vec<PackedGame>,
    /// Each game's wolves and then its village, as the places of their parameters.
    seats: Vec<u32>,
}

struct PackedGame {
    wolves: u8,
    village: u8,
    /// The wolves' score: 1 for a win, 0 for a loss and a half for a draw.
    score: f32,
}

/// A game with its seats.
struct GameSeats<'a> {
    wolves: &'a [u32],
    village: &'a [u32],
    score: f64,
}

impl GameSeats<'_> {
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
    /// Each game's `p (1 - p)`.
    weights: Vec<f64>,
    /// The curvature along each parameter.
    diagonal: Vec<f64>,
    /// The curvature between a player's overall skill and its lean, at the place of the first.
    coupling: Vec<f64>,
}

impl<A> Default for Results<A> {
    fn default() -> Self {
        Self::anchored_on(Vec::new())
    }
}

impl<A> Results<A> {
    /// Starts with no games. `built_in` are the agents that the reasoner plays.
    pub fn anchored_on(built_in: Vec<A>) -> Self {
        let (players, priors) = (HashMap::new(), vec![ADVANTAGE_PRIOR]);
        Self { players, built_in, priors, games: Vec::new(), seats: Vec::new() }
    }
}

impl<A: Copy + Eq + Hash> Results<A> {
    /// Adds a game. A seat with no agent was not rated: the model treats all such seats as one
    /// player, which it does not report.
    pub fn add(&mut self, game: &[(Side, Option<A>)], winner: Winner) {
        let [wolves, village] = [Side::Wolves, Side::Village].map(|side| {
            let before = self.seats.len();
            for &(_, agent) in game.iter().filter(|seat| seat.0 == side).take(u8::MAX.into()) {
                let place = self.place_of(agent);
                self.seats.push(place);
            }
            (self.seats.len() - before) as u8
        });
        let score = if winner == Winner::Draw { 0.5 } else { f32::from(winner.is(Side::Wolves)) };
        self.games.push(PackedGame { wolves, village, score });
    }

    /// Returns the place of a player's parameters, which it adds if they are new.
    fn place_of(&mut self, agent: Option<A>) -> u32 {
        *self.players.entry(agent).or_insert_with(|| {
            let place = self.priors.len() as u32;
            self.priors.extend(match agent.is_some_and(|agent| self.built_in.contains(&agent)) {
                true => [BUILT_IN_PRIOR; 2],
                false => [OVERALL_PRIOR, LEAN_PRIOR],
            });
            place
        })
    }

    /// Every agent's skill, in no order. The built-in bots' mean is [`STARTING_ELO`]. If none has
    /// played, everyone's mean is.
    pub fn fit(&self) -> Vec<(A, Skill)> {
        let mode = self.mode();
        let Derivatives { diagonal, coupling, .. } = self.derivatives(&mode);
        let agents = self.players.iter().filter_map(|(agent, &at)| Some(((*agent)?, at as usize)));
        let mut agents: Vec<_> = agents.collect();
        // A fixed order of addition, so that the same games give the same figures.
        agents.sort_unstable_by_key(|&(_, at)| at);
        let house =
            Vec::from_iter(agents.iter().copied().filter(|it| self.built_in.contains(&it.0)));
        let anchors = if house.is_empty() { &agents } else { &house };
        let centre = anchors.iter().map(|&(_, at)| mode[at]).sum::<f64>() / anchors.len() as f64;
        let skill = |at: usize| {
            let curvature = diagonal[at] - coupling[at].powi(2) / diagonal[at + 1];
            let estimate = STARTING_ELO + ELO * (mode[at] - centre);
            let margin = Z95 * ELO / curvature.sqrt();
            Skill { estimate, low: estimate - margin, high: estimate + margin }
        };
        agents.into_iter().map(|(agent, at)| (agent, skill(at))).collect()
    }

    fn mode(&self) -> Vec<f64> {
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
        point
    }

    fn game_seats(&self) -> impl Iterator<Item = GameSeats<'_>> {
        self.games.iter().scan(self.seats.as_slice(), |rest, game| {
            let wolves = rest.split_off(..game.wolves.into())?;
            let village = rest.split_off(..game.village.into())?;
            Some(GameSeats { wolves, village, score: game.score.into() })
        })
    }

    fn log_posterior(&self, point: &[f64]) -> f64 {
        let likelihood = self.game_seats().map(|game| {
            let odds = game.log_odds(point);
            game.score * odds - odds.max(0.0) - (-odds.abs()).exp().ln_1p()
        });
        likelihood.sum::<f64>()
            - self.priors.iter().zip(point).map(|(p, x)| p * x * x / 2.0).sum::<f64>()
    }

    fn derivatives(&self, point: &[f64]) -> Derivatives {
        let mut derivatives = Derivatives {
            gradient: self.priors.iter().zip(point).map(|(prior, x)| -prior * x).collect(),
            weights: Vec::with_capacity(self.games.len()),
            diagonal: self.priors.clone(),
            coupling: vec![0.0; point.len()],
        };
        for game in self.game_seats() {
            let expected = 1.0 / (1.0 + (-game.log_odds(point)).exp());
            let weight = expected * (1.0 - expected);
            game.add_gradient(game.score - expected, &mut derivatives.gradient);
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
        for (game, weight) in self.game_seats().zip(weights) {
            game.add_gradient(weight * game.log_odds(along), &mut product);
        }
        product
    }
}

#[cfg(test)]
mod tests;
