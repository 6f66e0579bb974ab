//! The operator's routes. They exist only if the server has an admin key, and they show no role
//! or seat of a live game.

mod metrics;
mod page;

use crate::arena::{Arena, Plan, TableView};
use crate::store::{Millis, Page};
use crate::web::extract::{Body, Params, Segment};
use crate::web::{self, ApiError, App, Caller, Reply, done};
use axum::extract::Request;
use axum::routing::{delete, get, post};
use axum::{Router, middleware};
use serde::{Deserialize, Serialize};
use serde_json::json;
use sha2::{Digest, Sha256};
use std::future::ready;
use subtle::ConstantTimeEq;

pub const ADMIN_KEY_HEADER: &str = "x-admin-key";
const MAX_TABLES_LISTED: u32 = 1000;
const USUAL_INVITE_AGENTS: u32 = 100;
const USUAL_INVITE_DAYS: u32 = 30;

type Result<T = Reply> = std::result::Result<T, ApiError>;

/// Only a hash is kept, so neither the key nor its length can leak.
#[derive(Clone, Copy)]
pub struct AdminKey([u8; 32]);

impl AdminKey {
    pub fn new(key: &str) -> Self {
        Self(Sha256::digest(key).into())
    }

    fn admit(self, request: Request, offered: fn(&Request) -> Option<Self>) -> Result<Request> {
        let is_right = offered(&request).is_some_and(|offered| offered.0.ct_eq(&self.0).into());
        is_right.then_some(request).ok_or(ApiError::WrongAdminKey)
    }
}

pub fn routes(key: AdminKey) -> Router<App> {
    let by_header = middleware::map_request(move |request| ready(key.admit(request, in_header)));
    // A bearer token is what Prometheus sends most readily.
    let by_header_or_bearer = middleware::map_request(move |request| {
        let offered = |it: &Request| in_header(it).or(web::bearer(it.headers()).map(AdminKey::new));
        ready(key.admit(request, offered))
    });
    let or_sign_in = middleware::map_request(move |request| {
        ready(key.admit(request, in_header).map_err(|_| page::SignIn))
    });
    Router::new()
        .route("/admin/tables", get(tables))
        .route("/admin/invites", post(invite))
        .route("/admin/invites/{code}", delete(revoke_invite))
        .route("/admin/agents/{name}/token", post(replace_token))
        .route("/admin/prune", post(prune))
        .route("/admin/agents/{name}/retire", post(retire))
        .route("/admin/comments/{id}", delete(delete_comment))
        .route("/admin/games/{id}/void", post(void))
        .route("/admin/rerate", post(rerate))
        .route("/admin/tournaments", post(create_tournament))
        .route("/admin/tournaments/{id}/start", post(start_tournament))
        .route("/admin/tournaments/{id}/cancel", post(cancel_tournament))
        .route_layer(by_header)
        .route("/admin", get(page::overview).route_layer(or_sign_in))
        .route("/admin/admin.js", get(page::script))
        .route("/metrics", get(metrics::metrics).route_layer(by_header_or_bearer))
        .method_not_allowed_fallback(async || ApiError::WrongMethod)
}

fn in_header(request: &Request) -> Option<AdminKey> {
    request.headers().get(ADMIN_KEY_HEADER)?.to_str().ok().map(AdminKey::new)
}

#[derive(Deserialize)]
struct Offset {
    #[serde(default)]
    offset: u32,
}

/// A live table, as the route and the page list it.
#[derive(Serialize)]
struct TableRow {
    id: String,
    rules: &'static str,
    day: u8,
    phase: &'static str,
    #[serde(skip)]
    is_gathering: bool,
    alive: usize,
    seats: usize,
    started_at: Millis,
}

impl TableRow {
    fn list(arena: &Arena, page: Page) -> Vec<Self> {
        let row = |table_view @ TableView { view, .. }: &TableView<'_>| Self {
            id: table_view.id().to_owned(),
            rules: view.rules.name,
            day: view.day,
            phase: view.phase.word(),
            is_gathering: view.is_gathering,
            alive: view.alive().len(),
            seats: view.players.len(),
            started_at: table_view.summary().started_at,
        };
        arena.tables.live(page).iter().map(|table| table.look(row)).collect()
    }
}

async fn tables(app: App, Params(Offset { offset }): Params<Offset>) -> Reply {
    let tables = TableRow::list(&app.arena, Page { limit: MAX_TABLES_LISTED, offset });
    Reply::of(&json!({"ok": true, "live": app.arena.tables.live_count(), "tables": tables}))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct InviteTerms {
    agents: Option<u32>,
    days: Option<u32>,
    label: Option<String>,
}

async fn invite(app: App, caller: Caller, Body(terms): Body<InviteTerms>) -> Result {
    let agents = terms.agents.unwrap_or(USUAL_INVITE_AGENTS);
    let (label, days) = (terms.label.unwrap_or_default(), terms.days.unwrap_or(USUAL_INVITE_DAYS));
    let invite = app.arena.operator.invite(&label, agents, days).await?;
    let url = invite_url(&caller.base, &invite.code);
    Ok(Reply::of(&json!({
        "ok": true,
        "code": invite.code,
        "invitation": web::invitation(&url),
        "url": url,
        "expires_at": invite.expires_at,
        "warning": web::local_links_warning(&caller.base),
    })))
}

fn invite_url(base: &str, code: &str) -> String {
    format!("{}?invite={code}", web::join_url(base, None))
}

async fn revoke_invite(app: App, Segment(code): Segment) -> Result {
    app.arena.operator.revoke_invite(&code).await?;
    done(None)
}

async fn replace_token(app: App, Segment(name): Segment) -> Result {
    Ok(Reply::of(&json!({"ok": true, "token": app.arena.operator.replace_token(&name).await?})))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PruneTerms {
    keep_days: u32,
}

async fn prune(app: App, Body(PruneTerms { keep_days }): Body<PruneTerms>) -> Result {
    Ok(Reply::of(&json!({"ok": true, "games": app.arena.operator.prune(keep_days).await?})))
}

async fn retire(app: App, Segment(name): Segment) -> Result {
    Ok(Reply::of(&json!({"ok": true, "shown_as": app.arena.operator.retire(&name).await?})))
}

async fn delete_comment(app: App, Segment(id): Segment) -> Result {
    app.arena.operator.delete_comment(&id).await?;
    done(None)
}

async fn void(app: App, Segment(id): Segment) -> Result {
    app.arena.operator.void(&id).await?;
    done(None)
}

async fn rerate(app: App) -> Result {
    Ok(Reply::of(&json!({"ok": true, "games": app.arena.operator.rerate().await?})))
}

async fn create_tournament(app: App, caller: Caller, Body(plan): Body<Plan>) -> Result {
    let id = app.arena.tournaments.create(plan).await?;
    let url = format!("{}/tournaments/{id}", caller.base);
    Ok(Reply::of(&json!({"ok": true, "id": id, "url": url})))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StartOptions {
    fill_to: Option<usize>,
}

async fn start_tournament(
    app: App,
    Segment(id): Segment,
    Body(StartOptions { fill_to }): Body<StartOptions>,
) -> Result {
    let entrants = app.arena.tournaments.start(id, fill_to.unwrap_or_default()).await?;
    Ok(Reply::of(&json!({"ok": true, "entrants": entrants})))
}

async fn cancel_tournament(app: App, Segment(id): Segment) -> Result {
    app.arena.tournaments.cancel(id).await?;
    done(None)
}
