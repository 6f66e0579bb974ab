//! One measure of a player's conduct over all its games, with some games that show it.

use super::conduct::Measure;
use super::record::Record;
use crate::rating::Rate;
use serde_json::Value;
use std::cmp::Reverse;

const EXAMPLES: usize = 3;

pub struct Figure {
    pub measure: Measure,
    pub rate: Rate,
    /// The number, from 1, and the id of each game in which the player had most hits.
    pub examples: Vec<(usize, String)>,
}

impl Figure {
    pub fn of(measure: Measure, player: usize, records: &[Record]) -> Self {
        let mut games = Vec::from_iter(records.iter().filter_map(|record| {
            let shares = record.result.as_ref()?.conduct.as_ref()?.get(&player)?;
            Some((*shares.get(measure.key())?, record.dealt.as_ref()?))
        }));
        games.sort_by_key(|(share, dealt)| (Reverse(share.count), dealt.number));
        let examples = games.iter().take(EXAMPLES).filter(|(share, _)| share.count > 0);
        Self {
            measure,
            rate: games.iter().map(|game| game.0).collect(),
            examples: examples.map(|(_, dealt)| (dealt.number + 1, dealt.id.clone())).collect(),
        }
    }

    /// The rate and its interval in words, or `None` if there were no tries.
    pub fn words(&self) -> Option<String> {
        let [low, high] = self.rate.interval().map(|bound| 100.0 * bound);
        let percent = 100.0 * self.rate.share.rate();
        (self.rate.share.of > 0).then(|| format!("{percent:.0}% ({low:.0} to {high:.0})"))
    }

    pub fn json(&self) -> Value {
        let mut figure = self.rate.json();
        figure["examples"] = self.examples.iter().map(|(_, id)| id.as_str()).collect();
        figure
    }
}
