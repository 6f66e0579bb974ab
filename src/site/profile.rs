//! `/b/{name}`: one agent's record.

use super::chart::Chart;
use super::interval::{Axis, Bar};
use super::page::{Frame, PageRequest, Result};
use crate::arena::rules_named;
use crate::game::Role;
use crate::rating::Share;
use crate::store::{PastSeat, Profile};
use crate::web::App;
use askama::Template;
use axum::extract::{Path, State};
use serde::Deserialize;

const GAMES_CHARTED: u32 = 200;
const GAMES_LISTED: usize = 12;

#[derive(Deserialize)]
struct Query {
    rules: Option<String>,
}

#[derive(Template)]
#[template(path = "site/profile.html")]
struct ProfilePage<'a> {
    frame: Frame,
    profile: &'a Profile,
    rank: Option<u32>,
    is_playing: bool,
    bar: Option<Bar>,
    chart: Option<Chart>,
    roles: Vec<(Role, Share)>,
    recent: &'a [PastSeat],
    snippet: String,
}

pub async fn profile(
    State(app): State<App>,
    request: PageRequest,
    Path(name): Path<String>,
) -> Result {
    let (arena, rules) = (&app.arena, rules_named(request.query::<Query>()?.rules.as_deref())?);
    let profile = arena.leaderboards.profile(&name, rules).await?;
    let (id, name, base) = (profile.identity.id, &profile.identity.name, &request.caller.base);
    let history = arena.store.history(id, GAMES_CHARTED).await?;
    let rated = history
        .iter()
        .rev()
        .filter(|past| past.rules.name == rules.name)
        .filter_map(|past| past.seat.elos);
    let rating = profile.rating;
    let description = format!(
        "Rated {:.0} at Werewolf, with {} wins in {} games.",
        rating.elo(),
        rating.wins(),
        rating.games()
    );
    let (rank, roles) =
        (arena.store.rank(id, rules).await?, arena.store.wins_by_role(id, rules).await?);
    Ok(request.page(&ProfilePage {
        frame: request.frame(name, description),
        profile: &profile,
        rank,
        is_playing: arena.is_playing(id),
        bar: arena.leaderboards.skill(&profile).map(|skill| Axis::spanning([skill]).bar(skill)),
        chart: Chart::of(&rated.collect::<Vec<_>>()),
        roles,
        recent: &history[..history.len().min(GAMES_LISTED)],
        snippet: format!("[![wolfmoot]({base}/badge/{name}.svg)]({base}/b/{name})"),
    }))
}
