//! The fit against simulated agents whose strength is known.

use super::*;
use rand::rngs::StdRng;
use rand::seq::index::sample;
use rand::{RngExt, SeedableRng};
use std::f64::consts::TAU;

const SEEDS: u64 = 20;

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

/// Centred true strengths, and games at random tables of two wolves and six others.
fn simulate(agents: usize, games: usize, seed: u64) -> (Vec<f64>, Results<usize>) {
    let mut rng = StdRng::seed_from_u64(seed);
    let mut normal =
        || (-2.0 * (1.0 - rng.random::<f64>()).ln()).sqrt() * (TAU * rng.random::<f64>()).cos();
    let truth: Vec<f64> = (0..agents).map(|_| 150.0 * normal()).collect();
    let mut results = Results::anchored_on(Vec::new());
    for _ in 0..games {
        let seats = sample(&mut rng, agents, 8).into_vec();
        let strength = |team: &[usize]| mean(team.iter().map(|&agent| truth[agent]));
        let lead = strength(&seats[..2]) + 100.0 - strength(&seats[2..]);
        let wolves_win = rng.random_bool(1.0 / (1.0 + 10_f64.powf(-lead / 400.0)));
        results.add(&table(seats.into_iter().map(Some)), Winner::Side(side(wolves_win)));
    }
    let centre = mean(truth.iter().copied());
    (truth.iter().map(|strength| STARTING_ELO + strength - centre).collect(), results)
}

fn side(is_wolves: bool) -> Side {
    if is_wolves { Side::Wolves } else { Side::Village }
}

/// The first two are the wolves.
fn table(agents: impl IntoIterator<Item = Option<usize>>) -> Vec<(Side, Option<usize>)> {
    (0..).zip(agents).map(|(seat, agent)| (side(seat < 2), agent)).collect()
}

fn rank_correlation(pairs: &[[f64; 2]]) -> f64 {
    let rank = |of: &[f64; 2], by: usize| pairs.iter().filter(|other| other[by] < of[by]).count();
    let gaps = pairs.iter().map(|pair| rank(pair, 0).abs_diff(rank(pair, 1)).pow(2) as f64);
    1.0 - 6.0 * mean(gaps) / (pairs.len().pow(2) - 1) as f64
}

/// The rank correlation with the truth, the share of intervals that hold it, and their half-width.
fn judge(truth: &[f64], fit: &[(usize, Skill)]) -> [f64; 3] {
    let pairs = Vec::from_iter(fit.iter().map(|&(agent, skill)| [truth[agent], skill.estimate]));
    let held = fit.iter().map(|&(agent, skill)| (skill.low..=skill.high).contains(&truth[agent]));
    let margins = fit.iter().map(|(_, skill)| skill.high - skill.estimate);
    [rank_correlation(&pairs), mean(held.map(f64::from)), mean(margins)]
}

#[test]
fn two_thousand_games_rank_two_dozen_agents_and_the_intervals_hold_the_truth() {
    let [.., (correlation, coverage)] = [200, 500, 2000].map(|games| {
        let trials = (0..SEEDS).map(|seed| simulate(24, games, seed));
        let trials = Vec::from_iter(trials.map(|(truth, results)| judge(&truth, &results.fit())));
        let [correlation, coverage, margin] =
            [0, 1, 2].map(|figure| mean(trials.iter().map(|trial| trial[figure])));
        println!("{games} games: correlation {correlation:.3}, held {coverage:.3}, ±{margin:.0}");
        (correlation, coverage)
    });
    assert!(correlation >= 0.9, "{correlation}");
    assert!((0.92..=0.98).contains(&coverage), "{coverage}");
}

#[test]
fn a_large_arena_reaches_its_mode_and_learns_the_wolves_advantage() {
    let (_, results) = simulate(10_000, 100_000, 0);
    let (advantage, slope) = results.model.fit().advantage_and_slope();
    assert!(slope < 1e-3 && (90.0..110.0).contains(&advantage), "{advantage}, {slope}");
}

#[test]
fn an_unbeaten_pack_stays_finite_and_unrated_seats_get_no_skill() {
    let mut results = Results::anchored_on(Vec::new());
    assert_eq!(results.fit(), []);
    for _ in 0..1000 {
        let seats = [Some(0), None, Some(1), None, None, None, None, None];
        results.add(&table(seats), Winner::Side(Side::Wolves));
    }
    let [(0, winner), (1, loser)] = results.fit()[..] else { panic!("not the two rated agents") };
    assert!(winner.estimate > loser.estimate && winner.high < 2000.0);
    assert!((winner.estimate + loser.estimate - 2.0 * STARTING_ELO).abs() < 1e-9);
}

#[test]
fn a_draw_between_equals_moves_nobody() {
    let mut results = Results::anchored_on(Vec::new());
    results.add(&table((0..8).map(Some)), Winner::Draw);
    let estimates = results.fit().into_iter().map(|(_, skill)| skill.estimate);
    assert_eq!(Vec::from_iter(estimates), [STARTING_ELO; 8]);
}

#[test]
fn the_built_in_bots_stay_together_at_1000_however_weak_the_guests_are() {
    let (mut rng, mut results) =
        (StdRng::seed_from_u64(1), Results::anchored_on((0..12).collect()));
    for game in 0..3000 {
        // One of five guests, each 300 points below the house, sits among seven bots.
        let (mut seats, guest_seat) = (sample(&mut rng, 12, 8).into_vec(), rng.random_range(0..8));
        seats[guest_seat] = 12 + game % 5;
        let lead = if guest_seat < 2 { -300.0 / 2.0 } else { 300.0 / 6.0 };
        let wolves_win = rng.random_bool(1.0 / (1.0 + 10_f64.powf(-lead / 400.0)));
        results.add(&table(seats.into_iter().map(Some)), Winner::Side(side(wolves_win)));
    }
    let (house, guests): (Vec<_>, Vec<_>) = results.fit().into_iter().partition(|it| it.0 < 12);
    let mean_of = |fit: &[(usize, Skill)]| mean(fit.iter().map(|it| it.1.estimate));
    assert!((mean_of(&house) - STARTING_ELO).abs() < 1e-9);
    assert!(house.iter().all(|it| (it.1.estimate - STARTING_ELO).abs() < 20.0), "{house:?}");
    assert!((620.0..830.0).contains(&mean_of(&guests)), "{guests:?}");
}
