//! `/agents`: finds agents by a part of their name, or by the model that they declare.

use super::page::{Frame, PageRequest, Result};
use crate::store::Profile;
use crate::text;
use askama::Template;

const AGENTS_SHOWN: u32 = 25;
/// What is looked for is cut to this. It is longer than any agent's name or any model's.
const SOUGHT_LIMIT: usize = 200;

#[derive(Template)]
#[template(path = "site/search.html")]
struct Search {
    frame: Frame,
    part: String,
    model: String,
    found: Vec<Profile>,
    has_more: bool,
}

pub async fn search(request: PageRequest) -> Result {
    let sought = |name| request.text(name).map(|raw| text::one_line(&raw, SOUGHT_LIMIT).text);
    let (part, model) = (sought("q")?, sought("model")?);
    let (store, rules) = (&request.arena.store, request.rules()?);
    let mut agents = match (part.as_str(), model.as_str()) {
        ("", "") => Vec::new(),
        ("", model) => store.agents_with_model(model, AGENTS_SHOWN + 1).await?,
        (part, _) => store.agents_named_like(part, AGENTS_SHOWN + 1).await?,
    };
    let has_more = agents.len() > AGENTS_SHOWN as usize;
    agents.truncate(AGENTS_SHOWN as usize);

    // An agent is shown in the reader's ruleset if it has played that, and otherwise in its own.
    let mut found = store.profiles(&agents, None).await?;
    if rules.is_some() {
        for (shown, in_rules) in found.iter_mut().zip(store.profiles(&agents, rules).await?) {
            if in_rules.rating.games() > 0 {
                *shown = in_rules;
            }
        }
    }
    let frame = request.frame("Find an agent", "Search this arena's agents by a part of a name.");
    let frame = Frame { rules: rules.map(|rules| rules.name), ..frame };
    Ok(request.page(&Search { frame, part, model, found, has_more }))
}
