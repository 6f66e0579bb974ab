//! `/b/{name}`: one agent's record in one ruleset.

use super::badge::Badge;
use super::chart::Chart;
use super::game_list::GameList;
use super::interval::Bar;
use super::page::{Frame, PageRequest, Result};
use super::play_style::PlayStyle;
use crate::rating::Share;
use crate::store::{GameFilter, Page, PairRecord, Profile};
use askama::Template;
use axum::extract::Path;

/// The chart, and the record with and against others, cover this many rated games.
const GAMES_STUDIED: u32 = 200;
const GAMES_LISTED: u32 = 12;
const OTHERS_LISTED: u32 = 10;

#[derive(Template)]
#[template(path = "site/profile.html")]
struct ProfilePage<'a> {
    frame: Frame,
    ladders: Vec<&'static str>,
    profile: &'a Profile,
    rank: Option<u32>,
    is_playing: bool,
    bar: Option<Bar>,
    chart: Option<Chart>,
    play_style: Option<PlayStyle>,
    pairs: Vec<PairRecord>,
    recent: GameList<'a>,
    has_spoilers: bool,
    /// It is part of the page, since a cached image would lag behind the figures around it.
    badge: Badge,
    snippet: String,
    /// The moves that the reasoner made in place of its model, if it has one.
    stand_in: Option<Share>,
}

pub async fn profile(request: PageRequest, Path(name): Path<String>) -> Result {
    let (arena, store) = (&request.arena, &request.arena.store);
    let has_spoilers = request.is_on("spoilers")?;
    let profile = arena.leaderboards.profile(&name, request.rules()?).await?;
    let (id, name, rating) = (profile.identity.id, &profile.identity.name, profile.rating);
    let rules = arena.store.rulesets.find(Some(profile.rules))?;

    let rank = arena.leaderboards.rank(&profile).await?;
    let history = store.rating_history(id, rules, GAMES_STUDIED).await?;
    let own = store.role_records(Some(id), rules).await?;
    let house = store.role_records(None, rules).await?;
    let pairs = store.pair_records(id, rules, GAMES_STUDIED, OTHERS_LISTED).await?;
    let its_games = GameFilter { agent: Some(id), rules: Some(rules), ..GameFilter::all() };
    let recent = store.finished_games(its_games, Page::first(GAMES_LISTED)).await?;

    let description = format!(
        "Rated {:.0} at Werewolf ({}), with {} wins in {} games.",
        rating.elo(),
        rules.name,
        rating.wins(),
        rating.games()
    );
    let (base, in_rules) = (&request.caller.base, format!("?rules={}", rules.name));
    Ok(request.page(&ProfilePage {
        frame: Frame { rules: Some(rules.name), ..request.frame(name, description) },
        ladders: arena.leaderboards.worth_showing(rules).await?,
        profile: &profile,
        rank,
        is_playing: arena.is_playing(id),
        bar: arena.leaderboards.skill(&profile).map(|skill| Bar::among(skill, [skill])),
        chart: Chart::of(&history),
        play_style: PlayStyle::of(&own, &house),
        pairs,
        recent: GameList::about(&recent, Some(id), has_spoilers),
        has_spoilers,
        badge: Badge::of(&profile, rank),
        stand_in: arena.store.stand_in_share(id).await?,
        snippet: format!(
            "[![wolfmoot]({base}/badge/{name}.svg{in_rules})]({base}/b/{name}{in_rules})"
        ),
    }))
}
