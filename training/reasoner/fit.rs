//! The training loop. The evidence is fitted to the league's games by maximum likelihood, while the
//! choices are tuned by who wins them.

use crate::boards::{self, Board};
use crate::gradient::{self, Expectations, Temperature};
use crate::league::{self, League, Member};
use crate::manners::Manners;
use crate::measure;
use crate::optimiser::Optimiser;
use crate::table::{self, Learners, Played};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use std::sync::Arc;
use wolfmoot::training::{MAX_SEATS, Weights};

pub const BATCH: usize = 512;
/// After this many batches the house and its rival join the league, and a new rival starts.
const VERSION: usize = 400;
const SCRIPTS: usize = 64;
const RATE: f32 = 0.04;
pub const TEMPERATURE: Temperature = Temperature { votes: 0.0006, guesses: 0.01, others: 0.003 };
/// How fast the village learns at the end of the run, beside the wolves. At one pace it would catch
/// each ruse before they had perfected it, and leave a guest's wolf much to gain over the house's.
const VILLAGES_LAST_PACE: f32 = 0.05;
/// Bluffs and the answers to them chase each other in circles, so the result is the mean of the
/// weights over this last share of the run.
const AVERAGED: f32 = 0.25;
/// How many games one against a mindless side counts as. Little is left to gain in those, and it
/// would otherwise be lost in the noise of the rest.
const WEIGHT_OF_EASY_GAMES: f32 = 3.0;

/// Weights that are `resumed` learn as at the end of a run from nothing.
pub fn fit(resumed: Option<Weights>, games: usize, seed: u64) -> Weights {
    let (is_new, mut house) = (resumed.is_none(), resumed.unwrap_or_default());
    let (rng, boards, batches) = (&mut SmallRng::seed_from_u64(seed), boards::all(), games / BATCH);
    let (mut league, mut expectations, mut manners) =
        (League::default(), Expectations::default(), Manners::default());
    let (mut rival, mut optimisers) = (house.clone(), <[Optimiser; 2]>::default());
    let (mut mean, mut averaged) = (house.clone(), 0.0);
    for batch in 0..batches {
        if batch % VERSION == 0 {
            let retired = [&house, &rival].map(|it| Arc::new(it.clone()));
            league.earlier.extend(retired.into_iter().filter(|_| batch > 0 || !is_new));
            rival = league.challenger(&house, rng);
            println!("{:>9} games: {}; {manners}", batch * BATCH, measure::summary(&house));
        }
        if batch % 10 == 0 {
            league.scripts = (0..SCRIPTS).map(|_| Arc::new(league::script(&house, rng))).collect();
        }
        let left = 1.0 - batch as f32 / batches as f32;
        // It explores widely at first, and settles in the last half.
        let youth = if is_new { left } else { 0.0 };
        let heat = TEMPERATURE.times(1.0 + 5.0 * youth.powi(4));
        let learners = Learners { house: Arc::new(house.clone()), rival: Arc::new(rival.clone()) };
        let [mut of_house, mut of_rival] = <[Weights; 2]>::default();
        for _ in 0..BATCH {
            let played = play_in_league(boards::draw(&boards, rng), &learners, &league, rng);
            let weight = if played.has_mindless_side() { WEIGHT_OF_EASY_GAMES } else { 1.0 };
            let (costs, mut owed) = (manners.judge(&played), [0.0; MAX_SEATS]);
            for (seat, position, pick) in played.picks.iter().rev() {
                let side = played.roles[seat.index()].side();
                let advantage = expectations.surprise(&played, *position, side);
                // A choice pays for the seat's later ones too, or putting a thing off would look free.
                owed[seat.index()] += costs(pick);
                let worth = weight * advantage - owed[seat.index()];
                match played.members[seat.index()] {
                    Member::Rival => {
                        gradient::of_pick(&mut of_rival, &rival, pick, advantage, heat)
                    }
                    _ if !played.teaches(pick) => {}
                    _ => gradient::of_pick(&mut of_house, &house, pick, worth, heat),
                }
            }
            // The rival has studied the house alone, as a script would.
            if played.is_all_house() {
                gradient::of_evidence(&mut of_rival, &learners.rival, &played);
            }
            if !played.has_odd_side() {
                gradient::of_evidence(&mut of_house, &learners.house, &played);
            }
        }
        let pace = VILLAGES_LAST_PACE.powf((1.5 * (1.0 - youth)).min(1.0));
        optimisers[0].step(&mut house, of_house, RATE * (0.2 + left), pace);
        optimisers[1].step(&mut rival, of_rival, RATE, 1.0);
        Manners::impose(&mut house);
        if left <= AVERAGED {
            averaged += 1.0;
            let pairs = all_values(&mut mean).zip(all_values(&mut house));
            pairs.for_each(|(mean, latest)| *mean += (*latest - *mean) / averaged);
        }
    }
    mean
}

fn all_values(weights: &mut Weights) -> impl Iterator<Item = &mut f32> {
    weights.evidence.values_mut().chain(weights.aims.values_mut()).chain(weights.steps.values_mut())
}

pub fn play_in_league(
    board: Board,
    learners: &Learners,
    league: &League,
    rng: &mut SmallRng,
) -> Played {
    table::play(board, learners, rng.random(), true, |roles| {
        league.seat(&Vec::from_iter(roles.iter().map(|role| role.side())), rng)
    })
}
