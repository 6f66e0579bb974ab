//! Whose fault a failed call is, and the trial call that each model gets before a run.

use super::field::{Field, Player, PlayerKind};
use super::record::Record;
use crate::house::model::{Failure, trial_prompt};
use futures_util::future::join_all;
use std::time::Duration;
use tokio::time::Instant;

#[derive(Clone, Copy, PartialEq)]
pub enum Blame {
    /// The model wrote nothing usable, or its provider refused this one prompt.
    Player,
    /// The endpoint failed, and may work again.
    Outage,
    /// The key, the credit, the model's name or the URL is wrong, and no call will work.
    Setup,
}

impl Blame {
    pub fn of(failure: Failure) -> Self {
        match failure {
            Failure::Status { status: 300..=399 | 401 | 402 | 404 | 405, .. } => Self::Setup,
            Failure::Status { status: 408 | 409 | 425 | 429 | 500.., .. } => Self::Outage,
            Failure::Status { .. } | Failure::TooLarge => Self::Player,
            _ if failure.is_bad_reply() => Self::Player,
            _ => Self::Outage,
        }
    }
}

/// Asks each model for one move, and returns the bill. It fails if a model cannot be used, or if
/// there is a budget and no model's cost can be counted against it.
pub async fn try_models(field: &Field, time: Duration, has_budget: bool) -> Result<Record, String> {
    let by = Instant::now() + time;
    let trials = field.players.iter().enumerate().filter_map(|(index, player)| {
        let PlayerKind::Model { endpoint, .. } = &player.kind else { return None };
        let prompt = trial_prompt(&endpoint.options.prompter, field.rules)?;
        Some(async move { (index, player, endpoint.ask(&prompt, by).await) })
    });
    let (mut record, mut has_counted_cost) = (Record::default(), false);
    for (index, Player { name, kind }, completion) in join_all(trials).await {
        let complaint = completion.complaint().unwrap_or_default();
        let is_outage = match completion.reply {
            Ok(_) => false,
            Err(failure) if is_fatal_at_first(failure) => {
                return Err(format!(
                    "{name} cannot play; check its key, model and URL: {complaint}"
                ));
            }
            Err(failure) => {
                eprintln!("warning: the trial call to {name} failed: {complaint}");
                Blame::of(failure) == Blame::Outage
            }
        };
        let is_counted = kind.cost_of_call(completion.usage).is_some()
            || (is_outage && kind.cost(0, 0, None).is_some());
        if has_budget && !is_counted {
            eprintln!("warning: --budget cannot count {name}, whose price or tokens are not known");
        }
        has_counted_cost |= is_counted;
        let tally = record.tallies.entry(index).or_default();
        tally.add_usage(completion.usage);
        tally.outages += u32::from(is_outage);
    }
    if has_budget && !has_counted_cost {
        return Err("--budget has nothing to count; give a model a price, or leave it out".into());
    }
    Ok(record)
}

/// Whether the failure of a first call means that the endpoint is not the one that was meant.
fn is_fatal_at_first(failure: Failure) -> bool {
    match failure {
        Failure::Unreachable | Failure::Malformed => true,
        Failure::Status { .. } => Blame::of(failure) != Blame::Outage,
        _ => false,
    }
}
