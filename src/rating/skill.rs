//! A ladder's skills, from one fit to all of a ruleset's rated games at once.
//!
//! The built-in bots are one player with small offsets, and the scale is fixed on them.

use super::STARTING_ELO;
use super::logistic::{ELO, Model, Place};
use super::share::Z95;
use crate::game::{Side, Winner};
use std::collections::HashMap;
use std::hash::Hash;

/// Standard deviations before any game, in Elo points.
const OVERALL_PRIOR: f64 = 200.0;
const LEAN_PRIOR: f64 = 40.0;
/// A built-in bot's overall skill and lean may each differ this little from the others'.
const BUILT_IN_PRIOR: f64 = 15.0;
const ADVANTAGE_PRIOR: f64 = 400.0;

/// An agent's overall skill and its 95% interval, on the Elo scale.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Skill {
    pub estimate: f64,
    pub low: f64,
    pub high: f64,
}

impl Skill {
    /// Takes how far it is above the middle of the scale, and its margin, both in log-odds.
    pub(super) fn from_log_odds(lead: f64, margin: f64) -> Self {
        let estimate = STARTING_ELO + ELO * lead;
        Self { estimate, low: estimate - ELO * margin, high: estimate + ELO * margin }
    }
}

/// The games to fit. `A` names an agent.
pub struct Results<A> {
    /// `None` plays every seat that was not rated.
    players: HashMap<Option<A>, Place>,
    built_in: Vec<A>,
    model: Model,
}

impl<A: Copy + Eq + Hash> Results<A> {
    /// Starts with no games. `built_in` are the agents that the reasoner plays.
    pub fn anchored_on(built_in: Vec<A>) -> Self {
        Self { players: HashMap::new(), built_in, model: Model::new(ADVANTAGE_PRIOR) }
    }

    /// Adds a game. A seat with no agent was not rated: the model treats all such seats as one
    /// player, which it does not report.
    pub fn add(&mut self, game: &[(Side, Option<A>)], winner: Winner) {
        let sides = [Side::Wolves, Side::Village].map(|side| {
            let seats = game.iter().filter(|seat| seat.0 == side);
            seats.map(|&(_, agent)| self.place_of(agent)).collect()
        });
        let score = if winner == Winner::Draw { 0.5 } else { f32::from(winner.is(Side::Wolves)) };
        self.model.add_games(sides, 1, score);
    }

    /// Returns the place of a player's parameters, which it adds if they are new.
    fn place_of(&mut self, agent: Option<A>) -> Place {
        *self.players.entry(agent).or_insert_with(|| {
            match agent.is_some_and(|agent| self.built_in.contains(&agent)) {
                true => self.model.add_player(BUILT_IN_PRIOR, BUILT_IN_PRIOR),
                false => self.model.add_player(OVERALL_PRIOR, LEAN_PRIOR),
            }
        })
    }

    /// Every agent's skill, in no order. The built-in bots' mean is [`STARTING_ELO`]. If none has
    /// played, everyone's mean is.
    pub fn fit(&self) -> Vec<(A, Skill)> {
        let fit = self.model.fit();
        let agents = self.players.iter().filter_map(|(agent, &at)| Some(((*agent)?, at)));
        let mut agents: Vec<_> = agents.collect();
        // A fixed order of addition, so that the same games give the same figures.
        agents.sort_unstable_by_key(|&(_, at)| at);
        let house =
            Vec::from_iter(agents.iter().copied().filter(|it| self.built_in.contains(&it.0)));
        let anchors = if house.is_empty() { &agents } else { &house };
        let centre = anchors.iter().map(|it| fit.overall(it.1)).sum::<f64>() / anchors.len() as f64;
        let skill =
            |at| Skill::from_log_odds(fit.overall(at) - centre, Z95 * fit.own_deviation(at));
        agents.into_iter().map(|(agent, at)| (agent, skill(at))).collect()
    }
}

#[cfg(test)]
mod tests;
