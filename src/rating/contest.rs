//! The statistics of a match: each player's skill, and when their order may be called settled.
//!
//! A match may be wrong about a difference one time in twenty. A tenth of that chance is spent on
//! looking after every round, and the rest on the last look, so stopping early keeps the promise.

use super::Skill;
use super::logistic::{ELO, Model, Place};
use std::collections::BTreeMap;
use std::f64::consts::SQRT_2;

/// The standard deviation of a player's skill, and of the wolves' advantage, before any game.
const PRIOR: f64 = 500.0;
/// Everyone plays both sides alike, so leans are held at nothing. If they were free, a difference in
/// them would pass for one in skill.
const NO_LEAN: f64 = 0.1;
/// The chance of a false difference that all the early looks share.
const EARLY_ERROR: f64 = 0.005;
const FINAL_ERROR: f64 = 0.045;
/// The size of difference that the early looks are quickest to find.
const EXPECTED_GAP: f64 = 150.0 / ELO;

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
    results: BTreeMap<Lineup, (u32, f32)>,
}

/// How two players differ.
struct Gap {
    /// The first one's lead, in log-odds.
    lead: f64,
    /// The square of the number of standard errors between them, measured by how much worse the fit
    /// is if they are equal. The usual ratio understates it when one of them never loses.
    deviance: f64,
}

impl Lineup {
    /// How much of a player's skill goes into the wolves' log-odds.
    fn weight(&self, player: usize) -> f64 {
        let share = |side: &[usize]| {
            side.iter().filter(|&&it| it == player).count() as f64 / side.len().max(1) as f64
        };
        share(&self.wolves) - share(&self.village)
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
        *games += 1;
        *score += wolves_score as f32;
    }

    /// The skill of each of the `ranked` players, on the Elo scale where their mean is 1000. An
    /// interval is a little wider than the usual 95% one, to allow for stopping early.
    pub fn skills(&self, ranked: &[usize]) -> Vec<Skill> {
        let (model, places) = self.model(None);
        let fit = model.fit();
        let less_mean = ranked.iter().map(|&it| (places[it], -1.0 / ranked.len() as f64));
        let skills = ranked.iter().map(|&player| {
            let (lead, deviation) = fit.contrast(less_mean.clone().chain([(places[player], 1.0)]));
            Skill::from_log_odds(lead, normal_quantile(FINAL_ERROR) * deviation)
        });
        skills.collect()
    }

    /// Whether `one` is shown to be better than `other`, once the match is over. The chance of
    /// error is shared among all the pairs.
    ///
    /// Wins come whole, so half of what one game can move is first taken off the evidence. Without
    /// that correction for continuity, 4 to 0 would pass, which equals do one time in eight.
    pub fn is_better(&self, one: usize, other: usize) -> bool {
        let Gap { lead, deviance } = self.gap(one, other);
        let steps = self.results.keys().map(|it| (it.weight(one) - it.weight(other)).abs() / 2.0);
        let (step, errors) = (steps.fold(0.0, f64::max), deviance.sqrt());
        let corrected = errors - step / 2.0 * lead / errors;
        lead > 0.0 && corrected > normal_quantile(FINAL_ERROR / self.pairs())
    }

    /// Whether each player from `first` on differs from all before it, by a test that may be
    /// repeated without limit.
    ///
    /// The test is Robbins's: the likelihood ratio, averaged over a normal spread of differences,
    /// reaches `1 / error` with at most that chance if there is no difference, however long we look.
    pub fn is_settled_from(&self, first: usize) -> bool {
        let differs = |one: usize, other: usize| {
            let Gap { lead, deviance } = self.gap(one, other);
            let spread = deviance * (EXPECTED_GAP / lead).powi(2);
            let evidence = deviance * spread / (1.0 + spread) - spread.ln_1p();
            evidence / 2.0 >= (self.pairs() / EARLY_ERROR).ln()
        };
        (first..self.players).all(|one| (0..one).all(|other| differs(one, other)))
    }

    fn pairs(&self) -> f64 {
        (self.players * (self.players - 1) / 2) as f64
    }

    fn gap(&self, one: usize, other: usize) -> Gap {
        let ((apart, places), (equal, _)) = (self.model(None), self.model(Some([one, other])));
        let fit = apart.fit();
        Gap {
            lead: fit.overall(places[one]) - fit.overall(places[other]),
            deviance: (2.0 * (fit.height - equal.fit().height)).max(0.0),
        }
    }

    /// The model of the results, and each player's place in it. Two players that are `equal` have
    /// one place, on which both their priors bear.
    fn model(&self, equal: Option<[usize; 2]>) -> (Model, Vec<Place>) {
        let mut model = Model::new(PRIOR);
        let mut places =
            Vec::from_iter((0..self.players).map(|_| model.add_player(PRIOR, NO_LEAN)));
        if let Some(pair) = equal {
            let both = model.add_player(PRIOR / SQRT_2, NO_LEAN);
            pair.into_iter().for_each(|player| places[player] = both);
        }
        for (Lineup { wolves, village }, &(games, score)) in &self.results {
            let sides = [wolves, village].map(|side| side.iter().map(|&it| places[it]).collect());
            model.add_games(sides, games, score);
        }
        (model, places)
    }
}

/// How many standard deviations a normal value exceeds, on either side, with chance `error`. This
/// is formula 26.2.23 of Abramowitz and Stegun, which is good to 0.0005.
fn normal_quantile(error: f64) -> f64 {
    let t = (-2.0 * (error / 2.0).ln()).sqrt();
    t - (2.515517 + t * (0.802853 + t * 0.010328))
        / (1.0 + t * (1.432788 + t * (0.189269 + t * 0.001308)))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two players, whose wolves win these many of `deals` games each.
    fn duel(deals: u32, wolf_wins: [u32; 2]) -> Contest {
        let mut contest = Contest::new(2);
        for (player, wins) in wolf_wins.into_iter().enumerate() {
            let lineup = Lineup { wolves: vec![player], village: vec![1 - player] };
            (0..deals).for_each(|deal| contest.add(lineup.clone(), f64::from(deal < wins)));
        }
        contest
    }

    fn binomial(tries: u32, hits: u32, chance: f64) -> f64 {
        let ways: f64 = (0..hits).map(|it| f64::from(tries - it) / f64::from(it + 1)).product();
        ways * chance.powi(hits as i32) * (1.0 - chance).powi((tries - hits) as i32)
    }

    #[test]
    fn four_to_nothing_is_no_verdict_and_six_to_nothing_is() {
        assert!(!duel(2, [2, 0]).is_better(0, 1));
        assert!(duel(3, [3, 0]).is_better(0, 1) && !duel(3, [3, 0]).is_better(1, 0));
    }

    /// Adds up every result of every match, so the chances are exact.
    #[test]
    fn equals_are_told_apart_no_more_often_than_promised_at_any_size() {
        for deals in 1..=20 {
            let results = (0..=deals).flat_map(|one| (0..one).map(move |other| [one, other]));
            let verdicts = Vec::from_iter(results.filter(|&it| duel(deals, it).is_better(0, 1)));
            for wolves_win in [0.1, 0.2, 0.3, 0.4, 0.5] {
                let chance = |wins| binomial(deals, wins, wolves_win);
                let error: f64 =
                    verdicts.iter().map(|it| 2.0 * chance(it[0]) * chance(it[1])).sum();
                assert!(error <= FINAL_ERROR, "{error} in {deals} deals at {wolves_win}");
            }
        }
    }
}
