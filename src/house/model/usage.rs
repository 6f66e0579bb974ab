//! What a call used and cost: as its endpoint states it, or else as it can be estimated.

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// About how much English makes a token.
const BYTES_A_TOKEN: usize = 4;
/// About how many tokens of input cost as much as one of output.
const OUTPUT_WEIGHT: f64 = 4.0;
/// Where providers state a call's cost, and how many of that unit make a dollar: OpenRouter,
/// Perplexity, DeepInfra and xAI.
const COSTS: [(&str, f64); 4] = [
    ("/cost", 1.0),
    ("/cost/total_cost", 1.0),
    ("/estimated_cost", 1.0),
    ("/cost_in_usd_ticks", 1e10),
];
/// Two prompts that differ by this many bytes are not read as the same number of tokens.
const CLEAR_GROWTH: usize = 500;
/// Nor does one hold this many times the bytes of another in no more tokens.
const CLEAR_THINNING: f64 = 1.6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Usage {
    pub input_tokens: u32,
    /// Those of the input that were read from a cache.
    pub cached_tokens: u32,
    /// Tokens spent on thinking are included.
    pub output_tokens: u32,
    /// In dollars, from an endpoint that states what its calls cost.
    pub cost: Option<f64>,
    /// Some of this is our own estimate.
    pub is_estimated: bool,
}

impl Usage {
    /// Reads a response's `usage`. A count that it lacks is estimated from the bytes that were
    /// `sent` or `written`. So is a count of 0, which is how gateways say that they do not know.
    pub(super) fn read(usage: &Value, sent: usize, written: usize) -> Self {
        let count = |places: &[&str]| {
            places.iter().find_map(|place| number(usage, place).filter(|&count| count >= 1.0))
        };
        let input = count(&["/prompt_tokens", "/input_tokens"]).map(|count| count as u32);
        let cached = count(&["/prompt_tokens_details/cached_tokens", "/prompt_cache_hit_tokens"]);
        // Some endpoints count thinking in the total alone.
        let rest = input.zip(count(&["/total_tokens"])).map(|(input, all)| all - f64::from(input));
        let outputs = count(&["/completion_tokens", "/output_tokens"]).into_iter().chain(rest);
        let output = outputs.map(|count| count as u32).max().filter(|&count| count > 0);
        Self {
            input_tokens: input.unwrap_or(tokens_in(sent)),
            cached_tokens: (cached.unwrap_or(0.0) as u32).min(input.unwrap_or(0)),
            output_tokens: output.unwrap_or(tokens_in(written)),
            cost: stated_cost(usage),
            is_estimated: input.is_none() || (output.is_none() && written > 0),
        }
    }

    fn weight(self) -> f64 {
        f64::from(self.input_tokens) + OUTPUT_WEIGHT * f64::from(self.output_tokens)
    }
}

fn tokens_in(bytes: usize) -> u32 {
    bytes.div_ceil(BYTES_A_TOKEN).try_into().unwrap_or(u32::MAX)
}

fn number(usage: &Value, place: &str) -> Option<f64> {
    let value = usage.pointer(place)?;
    let number = value.as_f64().or_else(|| value.as_str()?.parse().ok());
    number.filter(|number| number.is_finite() && *number >= 0.0)
}

fn stated_cost(usage: &Value) -> Option<f64> {
    let charged = COSTS.iter().find_map(|(place, units)| Some(number(usage, place)? / units));
    let upstream = number(usage, "/cost_details/upstream_inference_cost");
    // With the user's own key, OpenRouter's `cost` is only its fee, and the provider bills the rest.
    // Otherwise the provider's cost is a part of it.
    match (usage["is_byok"].as_bool(), upstream) {
        (Some(true), _) => Some(charged.unwrap_or(0.0) + upstream?),
        (None, Some(upstream)) if charged.is_none_or(|charged| charged < upstream / 2.0) => {
            Some(charged.unwrap_or(0.0) + upstream)
        }
        _ => charged,
    }
}

/// What an endpoint's earlier calls have shown.
#[derive(Default)]
pub(super) struct Gauge {
    /// The latest call whose cost was stated.
    priced: Option<Usage>,
    longest_output: Option<u32>,
    /// The most tokens that it has read of a prompt, and that prompt's bytes.
    most_read: (u32, usize),
    pub has_seen_cut: bool,
}

impl Gauge {
    /// Learns from a call whose prompt had `sent` bytes. If its cost is missing although others had
    /// one, that is estimated.
    pub fn complete(&mut self, usage: Usage, sent: usize) -> Usage {
        self.has_seen_cut |= !usage.is_estimated && self.seems_cut(usage, sent);
        self.longest_output = self.longest_output.max(Some(usage.output_tokens));
        if usage.cost.is_some() {
            self.priced = Some(usage);
            return usage;
        }
        let cost = self.cost_of(usage);
        Usage { cost, is_estimated: usage.is_estimated || cost.is_some(), ..usage }
    }

    /// Estimates a call whose reply never came: as long as the longest so far, or else its `limit`.
    pub fn unanswered(&self, sent: usize, limit: u32) -> Usage {
        let output_tokens = self.longest_output.unwrap_or(limit);
        let usage = Usage { input_tokens: tokens_in(sent), output_tokens, ..Usage::default() };
        Usage { cost: self.cost_of(usage), is_estimated: true, ..usage }
    }

    /// Whether a prompt of `sent` bytes was read as too few tokens to have been read whole. Servers
    /// cut one to their context, or to half of it, and say so only in this count.
    fn seems_cut(&mut self, usage: Usage, sent: usize) -> bool {
        let (read, (most, bytes)) = (usage.input_tokens, self.most_read);
        if read > most {
            self.most_read = (read, sent);
            return false;
        }
        let thinning = (sent as f64 / f64::from(read)) / (bytes as f64 / f64::from(most));
        (read == most && sent > bytes + CLEAR_GROWTH) || (sent > bytes && thinning > CLEAR_THINNING)
    }

    fn cost_of(&self, usage: Usage) -> Option<f64> {
        let priced = self.priced?;
        Some(priced.cost? * usage.weight() / priced.weight().max(1.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_cost_is_read_as_each_provider_states_it() {
        let own_key = |fee, is_byok, upstream| json!({"cost": fee, "is_byok": is_byok, "cost_details": {"upstream_inference_cost": upstream}});
        let cases = [
            (own_key(0.25, Some(true), Some(5.0)), Some(5.25)),
            (own_key(0.25, None, Some(5.0)), Some(5.25)),
            (own_key(0.25, Some(true), None), None),
            (own_key(5.0, Some(false), Some(5.0)), Some(5.0)),
            (own_key(5.0, None, Some(5.0)), Some(5.0)),
            (json!({"cost": {"total_cost": 0.5}}), Some(0.5)),
            (json!({"estimated_cost": "0.5"}), Some(0.5)),
            (json!({"cost_in_usd_ticks": 5_000_000_000_u64}), Some(0.5)),
            (json!({"cost": -1}), None),
        ];
        for (usage, cost) in cases {
            assert_eq!(Usage::read(&usage, 0, 0).cost, cost, "{usage}");
        }
    }

    #[test]
    fn counts_that_cannot_be_read_are_estimated() {
        let cases = [
            (json!({"prompt_tokens": 7.0, "completion_tokens": "3"}), (7, 3, false)),
            (json!({"input_tokens": 7, "output_tokens": 3, "total_tokens": 20}), (7, 13, false)),
            (json!({"prompt_tokens": 7}), (7, 10, true)),
            (json!({"prompt_tokens": 0, "completion_tokens": 0}), (100, 10, true)),
            (json!(null), (100, 10, true)),
        ];
        for (stated, expected) in cases {
            let usage = Usage::read(&stated, 400, 40);
            assert_eq!((usage.input_tokens, usage.output_tokens, usage.is_estimated), expected);
        }
    }

    #[test]
    fn a_prompt_seems_cut_when_its_tokens_stop_growing_or_halve() {
        let is_cut = |later: (usize, u32)| {
            let mut gauge = Gauge::default();
            let usage = |input_tokens| Usage { input_tokens, ..Usage::default() };
            let calls = [(1300, 340), (8000, 2048), (3000, 800), later];
            calls.map(|(sent, read)| gauge.seems_cut(usage(read), sent)).contains(&true)
        };
        assert_eq!([(9000, 2048), (8400, 1026)].map(is_cut), [true; 2]);
        assert_eq!([(9000, 2300), (8100, 2048), (9000, 1900)].map(is_cut), [false; 3]);
    }
}
