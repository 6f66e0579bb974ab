//! The trial call that each model gets before a run.

use super::field::Field;
use super::record::Record;
use crate::house::model::{Blame, Failure, trial_prompt};
use crate::lab::bill::Bill;
use crate::lab::player::{Player, PlayerKind};
use futures_util::future::join_all;
use std::time::Duration;
use tokio::time::Instant;

/// Asks each model for one move, and returns the bill. It fails if a model cannot be used, or if
/// there is a budget and a model's cost cannot be counted against it.
pub async fn try_models(field: &Field, time: Duration, has_budget: bool) -> Result<Record, String> {
    let by = Instant::now() + time;
    let trials = field.players.iter().enumerate().filter_map(|(index, player)| {
        let PlayerKind::Model { endpoint, .. } = &player.kind else { return None };
        let prompt = trial_prompt(&endpoint.options.prompter, field.rules)?;
        Some(async move { (index, player, endpoint.ask(&prompt, by).await) })
    });
    let mut record = Record::default();
    for (index, Player { name, kind }, completion) in join_all(trials).await {
        let (failure, complaint) = (completion.failure(), completion.complaint());
        let tally = record.tallies.entry(index).or_default();
        tally.bill = Bill::of(completion.usage);
        tally.outages = failure.is_some_and(|it| it.blame() == Blame::Outage).into();
        match complaint {
            Some(complaint) if failure.is_some_and(is_fatal_at_first) => {
                return Err(format!(
                    "{name} cannot play; check its key, model and URL: {complaint}"
                ));
            }
            Some(complaint) => eprintln!("warning: the trial call to {name} failed: {complaint}"),
            None => {}
        }
        if has_budget && kind.cost(&tally.bill).is_none() {
            return Err(format!(
                "--budget cannot count {name}, whose endpoint stated no cost; give it a price, \
                 such as price = {{ input = 0, output = 0 }} if it is free"
            ));
        }
    }
    if has_budget && record.tallies.is_empty() {
        return Err("--budget has nothing to count, since no model plays; leave it out".into());
    }
    Ok(record)
}

/// Whether the failure of a first call means that the endpoint is not the one that was meant.
fn is_fatal_at_first(failure: Failure) -> bool {
    matches!(failure, Failure::Unreachable | Failure::Malformed)
        || matches!(failure.blame(), Blame::Refusal | Blame::Setup)
}
