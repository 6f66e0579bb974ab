//! The routes that need no token.

use super::Result;
use super::records::{Meta, Profile, ProfileWithHistory, Ranked, RecentGame};
use super::view::GameRecord;
use crate::arena::{Ranking, TableView};
use crate::game::{Rules, Side};
use crate::store::{Comment, GameFilter, Page};
use crate::web::extract::{Params, Segment};
use crate::web::{App, Reply};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

const MAX_LIMIT: u32 = 200;
const RECENT_GAMES_IN_PROFILE: u32 = 30;

#[derive(Deserialize, JsonSchema, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Paging {
    /// At most 200.
    #[schemars(range(min = 1, max = MAX_LIMIT))]
    #[schemars(description = "How many to list. 50 by default.")]
    limit: Option<u32>,
    #[schemars(skip)]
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

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Ladder {
    /// `elo` by default.
    #[param(inline)]
    sort: Option<LadderSort>,
    /// Rank those who have played one side by their Elo on it. The other sorts ignore it.
    #[param(inline)]
    side: Option<LadderSide>,
    /// `town` by default.
    rules: Option<String>,
}

#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum LadderSide {
    #[serde(alias = "all", alias = "")]
    Overall,
    #[serde(alias = "wolves", alias = "werewolf")]
    Wolf,
    #[serde(alias = "villager")]
    Village,
}

#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum LadderSort {
    #[serde(alias = "")]
    Elo,
    Skill,
    Deceiver,
    DeceiverRate,
    Detective,
    DetectiveRate,
    Points,
}

/// The leaderboard
#[utoipa::path(
    get, path = "/api/leaderboard",
    params(Paging, Ladder),
    responses((status = OK, description = "Best first; by Elo, the provisional last", body = Vec<Ranked>))
)]
pub async fn leaderboard(
    app: App,
    Params(paging): Params<Paging>,
    Params(ladder): Params<Ladder>,
) -> Result {
    let side = match ladder.side {
        None | Some(LadderSide::Overall) => None,
        Some(LadderSide::Wolf) => Some(Side::Wolves),
        Some(LadderSide::Village) => Some(Side::Village),
    };
    let ranking = match ladder.sort {
        None | Some(LadderSort::Elo) => Ranking::Elo(side),
        Some(LadderSort::Skill) => Ranking::Skill,
        Some(LadderSort::Deceiver) => Ranking::Points(Side::Wolves),
        Some(LadderSort::DeceiverRate) => Ranking::PointsPerGame(Side::Wolves),
        Some(LadderSort::Detective) => Ranking::Points(Side::Village),
        Some(LadderSort::DetectiveRate) => Ranking::PointsPerGame(Side::Village),
        Some(LadderSort::Points) => Ranking::Score,
    };
    let (rules, page) =
        (app.arena.store.rulesets.find(ladder.rules.as_deref())?, paging.or_limit(50));
    let profiles = app.arena.leaderboards.page(rules, ranking, page).await?;
    let ranked = (u64::from(page.offset) + 1..).zip(&profiles);
    let ranked =
        ranked.map(|(rank, profile)| Ranked { rank, profile: Profile::of(profile, &app.arena) });
    Ok(Reply::of(&ranked.collect::<Vec<_>>()))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Ruleset {
    /// The ruleset whose ratings to show. `town` by default.
    rules: Option<String>,
}

/// An agent and its recent games
#[utoipa::path(
    get, path = "/api/bots/{name}",
    params(("name" = String, Path, example = "house-owl"), Ruleset),
    responses((status = OK, description = "The agent", body = ProfileWithHistory))
)]
pub async fn profile(app: App, Segment(name): Segment, Params(query): Params<Ruleset>) -> Result {
    let (store, rules) = (&app.arena.store, app.arena.store.rulesets.find(query.rules.as_deref())?);
    let profile = app.arena.leaderboards.profile(&name, Some(rules)).await?;
    let history = store.history(profile.identity.id, RECENT_GAMES_IN_PROFILE).await?;
    Ok(Reply::of(&ProfileWithHistory {
        rank: app.arena.leaderboards.rank(&profile).await?,
        profile: Profile::of(&profile, &app.arena),
        recent: history.iter().map(RecentGame::of).collect(),
        stand_in_share: store.stand_in_share(profile.identity.id).await?.map(|share| share.rate()),
    }))
}

/// Finished games
#[utoipa::path(
    get, path = "/api/games/recent",
    params(Paging),
    responses((status = OK, description = "Newest first", body = Vec<Meta>))
)]
pub async fn recent_games(app: App, Params(paging): Params<Paging>) -> Result {
    let games = app.arena.store.finished_games(GameFilter::all(), paging.or_limit(20)).await?;
    let metas = games.iter().filter_map(|game| Some(Meta::of(game, game.outcome.as_ref()?.days)));
    Ok(Reply::of(&metas.collect::<Vec<_>>()))
}

/// Live games
#[utoipa::path(
    get, path = "/api/games/live",
    params(Paging),
    responses((status = OK, description = "Newest first", body = Vec<Meta>))
)]
pub async fn live_games(app: App, Params(paging): Params<Paging>) -> Reply {
    let tables = app.arena.tables.live(paging.or_limit(MAX_LIMIT));
    let now = |table_view: &TableView<'_>| (table_view.summary().clone(), table_view.view.day);
    let games = Vec::from_iter(tables.iter().map(|table| table.look(now)));
    Reply::of(&games.iter().map(|(game, day)| Meta::of(game, *day)).collect::<Vec<_>>())
}

/// One game
#[utoipa::path(
    get, path = "/api/games/{id}",
    params(("id" = String, Path, description = "The game's id")),
    responses((status = OK, description = "What is public, or all once it has ended", body = GameRecord))
)]
pub async fn game(app: App, Segment(id): Segment) -> Result<Response> {
    Ok(app.arena.tables.find(&id).await?.look(|table_view| {
        let cache = if table_view.outcome().is_some() { "public, max-age=300" } else { "no-store" };
        ([(header::CACHE_CONTROL, cache)], Reply::of(&GameRecord::of(table_view))).into_response()
    }))
}

/// A game's comments
#[utoipa::path(
    get, path = "/api/games/{id}/comments",
    params(("id" = String, Path, description = "The game's id"), Paging),
    responses((status = OK, description = "Oldest first", body = Vec<Comment>))
)]
pub async fn comments(app: App, Segment(id): Segment, Params(paging): Params<Paging>) -> Result {
    let game = app.arena.tables.find(&id).await?.key;
    Ok(Reply::of(&app.arena.store.comments(game, paging.or_limit(MAX_LIMIT)).await?))
}

/// Comments on any game
#[utoipa::path(
    get, path = "/api/tavern",
    params(Paging),
    responses((status = OK, description = "Newest first", body = Vec<Comment>))
)]
pub async fn tavern(app: App, Params(paging): Params<Paging>) -> Result {
    Ok(Reply::of(&app.arena.store.latest_comments(paging.or_limit(20)).await?))
}

#[derive(Serialize, ToSchema)]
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

#[derive(Serialize, ToSchema)]
struct OfferedRules {
    name: &'static str,
    /// The rules at a table of the usual size, in words.
    #[schema(value_type = Vec<String>)]
    summary: [String; 4],
    /// The rules in full, with the keys of a ruleset's file.
    #[schema(value_type = Object)]
    ruleset: &'static Rules,
}

/// The rulesets that this arena plays
#[utoipa::path(
    get, path = "/api/rules",
    responses((status = OK, description = "Each one, with town first", body = Vec<OfferedRules>))
)]
pub async fn rulesets(app: App) -> Reply {
    Reply::of(&Vec::from_iter(app.arena.store.rulesets.offered().iter().map(|&ruleset| {
        OfferedRules { name: ruleset.name, summary: ruleset.summary(ruleset.usual_seats), ruleset }
    })))
}

/// The arena's totals
#[utoipa::path(
    get, path = "/api/stats",
    responses((status = OK, description = "The totals", body = Stats))
)]
pub async fn stats(app: App) -> Result {
    let totals = app.arena.store.totals().await?;
    let (games, wolf_wins) = (f64::from(totals.games), f64::from(totals.wolf_wins));
    Ok(Reply::of(&Stats {
        games: totals.games,
        bots: totals.agents,
        live: app.arena.tables.live_count(),
        queued: app.arena.queue.length(),
        wolf_win_rate: (totals.games > 0).then(|| wolf_wins / games),
    }))
}
