//! What a player's calls have cost. A cost that an endpoint states outranks the player's price.

use crate::house::model::Usage;
use serde::{Deserialize, Serialize};

/// In dollars a million tokens.
#[derive(Clone, Copy)]
pub struct Price {
    pub input: f64,
    /// For input that was read from a cache.
    pub cached: f64,
    pub output: f64,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Bill {
    pub input_tokens: u64,
    pub output_tokens: u64,
    /// The calls whose tokens or cost we had to estimate.
    pub estimated_calls: u32,
    /// The dollars of the calls that came with a cost.
    stated_cost: Option<f64>,
    /// The input, cached and output tokens of the other calls, which are priced when they are read.
    /// The first release did not write this.
    unpriced: Option<[u64; 3]>,
}

impl Bill {
    pub fn of(usages: impl IntoIterator<Item = Usage>) -> Self {
        let mut bill = Self::default();
        for Usage { input_tokens, cached_tokens, output_tokens, cost, is_estimated } in usages {
            let tokens = [input_tokens, cached_tokens, output_tokens].map(u64::from);
            bill.add(&Self {
                input_tokens: tokens[0],
                output_tokens: tokens[2],
                estimated_calls: is_estimated.into(),
                stated_cost: cost,
                unpriced: Some(if cost.is_some() { [0; 3] } else { tokens }),
            });
        }
        bill
    }

    pub fn add(&mut self, other: &Self) {
        let (own, others) = (self.unpriced(), other.unpriced());
        self.unpriced = Some(std::array::from_fn(|kind| own[kind] + others[kind]));
        self.input_tokens += other.input_tokens;
        self.output_tokens += other.output_tokens;
        self.estimated_calls += other.estimated_calls;
        self.stated_cost = sum(self.stated_cost, other.stated_cost);
    }

    /// In dollars. It is `None` if there is no price and no cost was stated.
    pub fn cost(&self, price: Option<Price>) -> Option<f64> {
        let [input, cached, output] = self.unpriced().map(|tokens| tokens as f64 / 1e6);
        let priced =
            price.map(|it| (input - cached) * it.input + cached * it.cached + output * it.output);
        sum(self.stated_cost, priced)
    }

    fn unpriced(&self) -> [u64; 3] {
        let is_stated = self.stated_cost.is_some_and(|cost| cost > 0.0);
        self.unpriced.unwrap_or(if is_stated {
            [0; 3]
        } else {
            [self.input_tokens, 0, self.output_tokens]
        })
    }
}

fn sum(one: Option<f64>, other: Option<f64>) -> Option<f64> {
    one.into_iter().chain(other).reduce(|one, other| one + other)
}
