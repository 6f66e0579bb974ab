//! The routes that need no token.

use super::extract::{Params, Segment};
use super::records::{Comment, Meta, Profile, ProfileWithHistory, Ranked, RecentGame};
use super::view::GameRecord;
use super::{Reply, Result};
use crate::arena::rules_named;
use crate::game::Side;
use crate::store::{GameFilter, Page};
use crate::web::App;
use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};

const MAX_LIMIT: u32 = 200;
const RECENT_GAMES_IN_PROFILE: u32 = 30;

#[derive(Deserialize)]
pub struct Paging {
    /// At most 200.
    limit: Option<u32>,
    offset: Option<u32>,
}

impl Paging {
    fn or_limit(&self, default: u32) -> Page {
        Page {
            limit: self.limit.unwrap_or(default).min(MAX_LIMIT),
            offset: self.offset.unwrap_or(0),
        }
    }
}

#[derive(Deserialize)]
pub struct Ladder {
    /// Rank by one side's rating.
    side: Option<LadderSide>,
    /// `town` by default.
    rules: Option<String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum LadderSide {
    #[serde(alias = "all", alias = "")]
    Overall,
    #[serde(alias = "wolves", alias = "werewolf")]
    Wolf,
    #[serde(alias = "villager")]
    Village,
}

pub async fn leaderboard(
    State(app): State<App>,
    Params(paging): Params<Paging>,
    Params(ladder): Params<Ladder>,
) -> Result {
    let side = match ladder.side {
        None | Some(LadderSide::Overall) => None,
        Some(LadderSide::Wolf) => Some(Side::Wolves),
        Some(LadderSide::Village) => Some(Side::Village),
    };
    let page = paging.or_limit(50);
    let profiles =
        app.arena.store.leaderboard(rules_named(ladder.rules.as_deref())?, side, page).await?;
    let ranked = (u64::from(page.offset) + 1..).zip(&profiles);
    let ranked =
        ranked.map(|(rank, profile)| Ranked { rank, profile: Profile::of(profile, &app.arena) });
    Ok(Reply::of(&ranked.collect::<Vec<_>>()))
}

#[derive(Deserialize)]
pub struct Ruleset {
    /// The ruleset whose ratings to show. `town` by default.
    rules: Option<String>,
}

pub async fn profile(
    State(app): State<App>,
    Segment(name): Segment,
    Params(query): Params<Ruleset>,
) -> Result {
    let (store, rules) = (&app.arena.store, rules_named(query.rules.as_deref())?);
    let profile = app.arena.profile(&name, rules).await?;
    let history = store.history(profile.identity.id, RECENT_GAMES_IN_PROFILE).await?;
    Ok(Reply::of(&ProfileWithHistory {
        rank: store.rank(profile.identity.id, rules).await?,
        profile: Profile::of(&profile, &app.arena),
        recent: history.iter().map(RecentGame::of).collect(),
    }))
}

pub async fn recent_games(State(app): State<App>, Params(paging): Params<Paging>) -> Result {
    let games = app.arena.store.finished_games(GameFilter::ALL, paging.or_limit(20)).await?;
    let metas = games.iter().filter_map(|game| Some(Meta::of(game, game.outcome.as_ref()?.days)));
    Ok(Reply::of(&metas.collect::<Vec<_>>()))
}

pub async fn live_games(State(app): State<App>, Params(paging): Params<Paging>) -> Reply {
    let tables = app.arena.live_tables(paging.or_limit(MAX_LIMIT));
    let games =
        tables.iter().map(|table| table.look(|scene| (scene.summary().clone(), scene.view.day)));
    let games: Vec<_> = games.collect();
    Reply::of(&games.iter().map(|(game, day)| Meta::of(game, *day)).collect::<Vec<_>>())
}

pub async fn game(State(app): State<App>, Segment(id): Segment) -> Result<Response> {
    Ok(app.arena.table(&id).await?.look(|scene| {
        let cache = if scene.outcome().is_some() { "public, max-age=300" } else { "no-store" };
        ([(header::CACHE_CONTROL, cache)], Reply::of(&GameRecord::of(scene))).into_response()
    }))
}

pub async fn comments(
    State(app): State<App>,
    Segment(id): Segment,
    Params(paging): Params<Paging>,
) -> Result {
    let game = app.arena.table(&id).await?.key();
    let comments = app.arena.store.comments(game, paging.or_limit(MAX_LIMIT)).await?;
    Ok(Reply::of(&Vec::from_iter(comments.into_iter().map(Comment::from))))
}

pub async fn tavern(State(app): State<App>, Params(paging): Params<Paging>) -> Result {
    let comments = app.arena.store.latest_comments(paging.or_limit(20)).await?;
    Ok(Reply::of(&Vec::from_iter(comments.into_iter().map(Comment::from))))
}

#[derive(Serialize)]
struct Stats {
    /// Finished games.
    games: u32,
    /// Registered agents, not counting the house.
    bots: u32,
    live: usize,
    queued: usize,
    /// From 0 to 1. Null before the first game.
    wolf_win_rate: Option<f64>,
}

pub async fn stats(State(app): State<App>) -> Result {
    let totals = app.arena.store.totals().await?;
    Ok(Reply::of(&Stats {
        games: totals.games,
        bots: totals.agents,
        live: app.arena.live_count(),
        queued: app.arena.queue_length(),
        wolf_win_rate: totals.wolf_win_rate(),
    }))
}
