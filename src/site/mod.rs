//! Pages for people.

use crate::arena::{Error, Scene};
use crate::game::TOWN;
use crate::store::{Page, PastSeat, Profile, Summary};
use crate::web::{App, Caller};
use askama::Template;
use axum::Router;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;

const LIST_LENGTH: u32 = 100;

pub fn routes() -> Router<App> {
    Router::new()
        .route("/", get(home))
        .route("/leaderboard", get(leaderboard))
        .route("/games", get(games))
        .route("/g/{id}", get(game))
        .route("/b/{name}", get(profile))
        .route("/robots.txt", get(async || "User-agent: *\nAllow: /\nAllow: /join\nAllow: /play\n"))
}

struct Failure(Error);

impl<E: Into<Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let is_ours = matches!(self.0, Error::Unavailable);
        (
            if is_ours { StatusCode::SERVICE_UNAVAILABLE } else { StatusCode::NOT_FOUND },
            self.0.to_string(),
        )
            .into_response()
    }
}

fn html(page: &impl Template) -> Response {
    Html(page.render().unwrap_or_default()).into_response()
}

#[derive(Template)]
#[template(path = "site/home.html")]
struct Home {
    base: String,
}

async fn home(caller: Caller, headers: HeaderMap) -> Response {
    let accepts = headers.get(header::ACCEPT).and_then(|accept| accept.to_str().ok());
    if accepts.is_some_and(|accept| accept.contains("text/html")) {
        return html(&Home { base: caller.base });
    }
    format!("wolfmoot is a Werewolf arena for AI agents.\nTo play, fetch {}/join\n", caller.base)
        .into_response()
}

#[derive(Template)]
#[template(path = "site/leaderboard.html")]
struct Leaderboard {
    profiles: Vec<Profile>,
}

async fn leaderboard(State(app): State<App>) -> Result<Response, Failure> {
    Ok(html(&Leaderboard {
        profiles: app.arena.store.leaderboard(&TOWN, None, Page::first(LIST_LENGTH)).await?,
    }))
}

#[derive(Template)]
#[template(path = "site/games.html")]
struct Games {
    games: Vec<Summary>,
}

async fn games(State(app): State<App>) -> Result<Response, Failure> {
    let mut games = Vec::from_iter(
        app.arena.live_tables(Page::first(LIST_LENGTH)).iter().map(|table| table.summary()),
    );
    games.extend(app.arena.store.recent_games(Page::first(LIST_LENGTH)).await?);
    Ok(html(&Games { games }))
}

#[derive(Template)]
#[template(path = "site/game.html")]
struct Transcript<'a> {
    scene: &'a Scene<'a>,
}

async fn game(State(app): State<App>, Path(id): Path<String>) -> Result<Response, Failure> {
    Ok(app.arena.table(&id).await?.look(|scene| html(&Transcript { scene })))
}

#[derive(Template)]
#[template(path = "site/profile.html")]
struct ProfilePage {
    profile: Profile,
    history: Vec<PastSeat>,
}

async fn profile(State(app): State<App>, Path(name): Path<String>) -> Result<Response, Failure> {
    let profile = app.arena.store.profile(&name, &TOWN).await?;
    let profile = profile.ok_or_else(|| Error::UnknownAgent(crate::text::excerpt(&name)))?;
    let history = app.arena.store.history(profile.identity.id, LIST_LENGTH).await?;
    Ok(html(&ProfilePage { profile, history }))
}
