//! Moves weights along their gradients, and writes them out.

use enum_map::{Enum, EnumArray};
use std::fmt::Debug;
use wolfmoot::training::{Aim, Camp, Setting, Step, Table, Weights};

/// Gradients that are smaller than this move a weight less than in proportion, so one that is seldom
/// used does not wander.
const QUIET: f32 = 1.0;
/// Weights that are smaller than this are left out of the file.
const NEGLIGIBLE: f32 = 0.015;

/// RMSProp, with a pull towards zero that is stronger for a setting's further weights.
#[derive(Default)]
pub struct Optimiser {
    squares: Weights,
}

impl Optimiser {
    /// The evidence and the village's talk and votes move at `pace` times the rate. Its powers keep
    /// up with the wolves.
    pub fn step(&mut self, weights: &mut Weights, mut gradient: Weights, rate: f32, pace: f32) {
        use {Aim::*, Camp::Village, Step::*};
        let Weights { evidence, aims, steps } = &mut self.squares;
        let rate_of = |is_villages| if is_villages { pace * rate } else { rate };
        let of_aim = |aim| rate_of(aim == Vote(Village));
        let of_step = |it| rate_of(matches!(it, Claim(Village, _) | Commit(Village)));
        let of_cue = |_| 0.5 * pace * rate;
        step([&mut weights.evidence, &mut gradient.evidence, evidence], of_cue, [0.03, 0.15]);
        step([&mut weights.aims, &mut gradient.aims, aims], of_aim, [0.002, 0.01]);
        step([&mut weights.steps, &mut gradient.steps, steps], of_step, [0.002, 0.01]);
    }
}

fn step<R: Enum + Debug, C: EnumArray<f32> + Debug>(
    tables: [&mut Table<R, C>; 3],
    rate: impl Fn(R) -> f32,
    [pull, further_pull]: [f32; 2],
) {
    let [weights, gradient, squares] = tables.map(Table::values_mut);
    for (at, ((weight, slope), square)) in weights.zip(gradient).zip(squares).enumerate() {
        let is_base = Setting::from_usize(at / C::LENGTH % Setting::LENGTH) == Setting::Always;
        let slope = *slope - *weight * if is_base { pull } else { further_pull };
        *square += 0.02 * (slope * slope - *square);
        let row = R::from_usize(at / C::LENGTH / Setting::LENGTH);
        *weight += rate(row) * slope / (square.sqrt() + QUIET);
    }
}

pub fn as_toml(mut weights: Weights) -> String {
    let head =
        "# The reasoner's weights, as `training/reasoner` wrote them. What is left out is zero.\n";
    let tables =
        [lines(&mut weights.aims), lines(&mut weights.steps), lines(&mut weights.evidence)];
    format!("{head}\n{}", tables.join("\n"))
}

fn lines<R: Enum + Debug, C: EnumArray<f32> + Debug>(table: &mut Table<R, C>) -> String {
    let lines = table.named_rows().filter_map(|(name, row)| {
        let kept = row.iter().filter(|it| it.1.abs() > NEGLIGIBLE);
        let kept = Vec::from_iter(kept.map(|(column, weight)| format!("{column:?} = {weight:.2}")));
        (!kept.is_empty()).then(|| format!("{name:?} = {{ {} }}\n", kept.join(", ")))
    });
    lines.collect()
}
