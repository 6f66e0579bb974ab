//! Turns played games into the direction in which to move the weights.

use crate::table::{POSITIONS, Played};
use enum_map::{Enum, EnumArray};
use std::fmt::Debug;
use std::sync::Arc;
use wolfmoot::training::{
    Aim, Audience, Event, MAX_SEATS, Pick, Record, Role, Row, Seat, Settings, Side, Supposition,
    Table, Weights, dot,
};

/// What a unit of entropy is worth, in wins. A choice that wins this much less is drawn `e` times
/// less often, so it decides how much the reasoner mixes.
#[derive(Clone, Copy)]
pub struct Temperature {
    pub votes: f32,
    /// For a kill and a protection, which must stay hard to foresee.
    pub guesses: f32,
    pub others: f32,
}

impl Temperature {
    pub fn times(self, factor: f32) -> Self {
        let Self { votes, guesses, others } = self;
        Self { votes: factor * votes, guesses: factor * guesses, others: factor * others }
    }
}

/// The village's mean score from each position so far, which takes some luck out of a result.
#[derive(Default)]
pub struct Expectations(Vec<(f32, f32)>);

impl Expectations {
    /// How much better than expected the side did from this position.
    pub fn surprise(&mut self, played: &Played, position: usize, side: Side) -> f32 {
        let at = played.board.number * POSITIONS + position;
        self.0.resize(self.0.len().max(at + 1), (0.5, 1.0));
        let (mean, count) = &mut self.0[at];
        let surprise = played.score(Side::Village) - *mean;
        *count = (*count + 1.0).min(4000.0);
        *mean += surprise / *count;
        if side == Side::Village { surprise } else { -surprise }
    }
}

/// Adds the policy gradient of one choice, which did `advantage` better than expected.
pub fn of_pick(
    sum: &mut Weights,
    weights: &Weights,
    pick: &Pick,
    advantage: f32,
    heat: Temperature,
) {
    match *pick {
        Pick::Aim { aim, settings, ref options, chosen } => {
            let (row, mut total) = (weights.aim(aim, settings), Row::default());
            let heat = match aim {
                Aim::Vote(_) => heat.votes,
                Aim::Kill | Aim::Protect => heat.guesses,
                _ => heat.others,
            };
            let scores = Vec::from_iter(options.iter().map(|marks| dot(&row, marks)));
            for (marks, slope) in options.iter().zip(slopes(scores, chosen, advantage, heat)) {
                add_scaled(&mut total, marks, slope);
            }
            add(&mut sum.aims, aim, settings, &total, 1.0);
        }
        Pick::Step { settings, ref options, chosen } => {
            let scores = options.iter().map(|it| dot(&weights.steps.row(it.0, settings), &it.1));
            let scores = Vec::from_iter(scores.chain([0.0]));
            let slopes = slopes(scores, chosen.unwrap_or(options.len()), advantage, heat.others);
            for ((step, circumstances), slope) in options.iter().zip(slopes) {
                add(&mut sum.steps, *step, settings, circumstances, slope);
            }
        }
    }
}

/// The derivative, by each option's score, of the advantage and of the worth of the entropy.
fn slopes(
    mut scores: Vec<f32>,
    chosen: usize,
    advantage: f32,
    heat: f32,
) -> impl Iterator<Item = f32> {
    let most = scores.iter().copied().fold(f32::MIN, f32::max);
    let total = most + scores.iter().map(|it| (it - most).exp()).sum::<f32>().ln();
    scores.iter_mut().for_each(|score| *score -= total);
    let entropy: f32 = scores.iter().map(|log| -log.exp() * log).sum();
    scores.into_iter().enumerate().map(move |(at, log)| {
        let chance = log.exp();
        advantage * (f32::from(u8::from(at == chosen)) - chance) - heat * chance * (log + entropy)
    })
}

/// How far the odds at one moment fell short of the truth.
#[derive(Clone, Copy, Default)]
struct Errors {
    roles: [[f32; Role::COUNT]; MAX_SEATS],
    pairs: [[f32; MAX_SEATS]; MAX_SEATS],
}

/// Adds the gradient of the likelihood of the true deal, as judged after each round of talk and at
/// each dawn and nightfall.
pub fn of_evidence(sum: &mut Weights, weights: &Arc<Weights>, played: &Played) {
    let mut record = Record::new(played.board.rules, played.board.seats, weights.clone());
    let mut moments = Vec::new();
    let log = played.game.record().unwrap_or_default();
    for event in log.iter().filter(|event| event.audience() == Audience::Everyone) {
        record.read(event);
        let is_judged = matches!(
            event,
            Event::VoteOpened
                | Event::RoundOpened { .. }
                | Event::TalkOpened
                | Event::NightFell { .. }
        );
        if is_judged && !record.observations.is_empty() {
            moments.push((record.observations.len(), errors(&record, &played.roles)));
        }
    }
    // An observation has a part in every later moment's errors.
    let mut later = Errors::default();
    for (at, observation) in record.observations.iter().enumerate().rev() {
        while let Some((_, errors)) = moments.pop_if(|moment| moment.0 > at) {
            let sums =
                later.roles.as_flattened_mut().iter_mut().chain(later.pairs.as_flattened_mut());
            let parts = errors.roles.as_flattened().iter().chain(errors.pairs.as_flattened());
            sums.zip(parts).for_each(|(sum, part)| *sum += part);
        }
        let (parties, mut row) = (observation.parties, Row::default());
        for (supposition, seat, role) in parties.holders() {
            row[supposition] += later.roles[seat.index()][role as usize];
        }
        let pair = |target: Seat| later.pairs[parties.actor.index()][target.index()];
        row[Supposition::BothAreWolves] = parties.target.map_or(0.0, pair);
        add(&mut sum.evidence, observation.cue, observation.settings, &row, 1.0);
    }
}

fn errors(record: &Record, roles: &[Role]) -> Errors {
    let (mut pairs, mut total) = ([[0.0; MAX_SEATS]; MAX_SEATS], 0.0);
    let odds = record.beliefs.odds_by_pack(&record.known, |pack, weight| {
        total += weight;
        pack.iter().for_each(|one| {
            pack.iter().for_each(|other| pairs[one.index()][other.index()] += weight)
        });
    });
    let (odds, mut errors) = (odds.expect("the true deal is possible"), Errors::default());
    for (seat, &held) in record.seats.iter().zip(roles) {
        errors.roles[seat.index()] =
            Role::ALL.map(|role| f32::from(u8::from(role == held)) - odds.of(seat, role));
        for (other, others_role) in roles.iter().enumerate() {
            let truth = f32::from(u8::from(held.is_in_pack() && others_role.is_in_pack()));
            errors.pairs[seat.index()][other] = truth - (pairs[seat.index()][other] / total) as f32;
        }
    }
    errors
}

fn add<R: Enum + Debug, C: EnumArray<f32> + Debug>(
    table: &mut Table<R, C>,
    key: R,
    settings: Settings,
    values: &Row<C>,
    scale: f32,
) {
    let rows = table.rows_of(key).values_mut().zip(settings.into_values());
    rows.filter(|it| it.1).for_each(|(row, _)| add_scaled(row, values, scale));
}

fn add_scaled<C: EnumArray<f32>>(sum: &mut Row<C>, values: &Row<C>, scale: f32) {
    sum.values_mut().zip(values.values()).for_each(|(sum, value)| *sum += scale * value);
}
