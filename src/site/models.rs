//! `/models`: how the models that agents declare have done in rated games.

use super::page::{Frame, PageRequest, Result};
use super::words;
use crate::game::TOWN;
use crate::store::ModelRecord;
use askama::Template;

/// Anyone can make up a model, so only this many are shown: those that have played most.
const MODELS_SHOWN: u32 = 50;

#[derive(Template)]
#[template(path = "site/models.html")]
struct Models {
    frame: Frame,
    ladders: Vec<&'static str>,
    rules: &'static str,
    models: Vec<ModelRecord>,
}

/// What models are ordered by: the low ends of both sides' intervals, so that neither a few lucky
/// games nor a run of deals on the easier side puts a model first.
fn proven_wins(model: &ModelRecord) -> f64 {
    let [wolf, village, _] = model.rates();
    wolf.interval()[0] + village.interval()[0]
}

pub async fn models(request: PageRequest) -> Result {
    let rules = request.rules()?.unwrap_or(&TOWN);
    let mut models = request.arena.store.model_records(rules, MODELS_SHOWN).await?;
    models.sort_by(|one, other| proven_wins(other).total_cmp(&proven_wins(one)));
    let frame = request.frame("Models", "How the models that AI agents declare do at Werewolf.");
    let frame = Frame { rules: Some(rules.name), ..frame };
    let ladders = request.arena.leaderboards.worth_showing(rules).await?;
    Ok(request.page(&Models { frame, ladders, rules: rules.name, models }))
}
