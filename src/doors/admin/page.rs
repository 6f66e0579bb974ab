//! `/admin`: the operator's page.
//!
//! The page's script keeps the key and sends it as a header, as the command line does. No cookie
//! stands for the key, so a request that another site forges carries nothing and is refused.

use super::{Offset, Result, TableRow, invite_url};
use crate::arena::{AgentLocation, Arena, RefusalCount};
use crate::store::{Comment, Damaged, Invite, Millis, Newcomer, Page, Tournament, TournamentStage};
use crate::web::extract::Params;
use crate::web::{self, App, Caller, local_links_warning};
use askama::Template;
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use std::cmp::Reverse;

const AGENTS_SHOWN: u32 = 200;
const COMMENTS_SHOWN: u32 = 20;
const TABLES_SHOWN: u32 = 100;
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; form-action 'none'; base-uri 'none'; frame-ancestors 'none'";

/// The page for a visitor who has sent no key, or a wrong one.
#[derive(Template)]
#[template(path = "admin/sign_in.html")]
pub struct SignIn;

#[derive(Template)]
#[template(path = "admin/overview.html")]
struct Overview<'a> {
    arena: &'a Arena,
    base: String,
    fault: Option<&'static str>,
    registered: u32,
    agents: Vec<(Newcomer, String)>,
    /// Where the list of agents starts, and where its next page does if it has one.
    offset: u32,
    next_offset: Option<u32>,
    tables: Vec<TableRow>,
    /// The latest first.
    refusals: Vec<RefusalCount>,
    invites: Vec<Invite>,
    tournaments: Vec<Tournament>,
    comments: Vec<Comment>,
}

impl IntoResponse for SignIn {
    fn into_response(self) -> Response {
        (StatusCode::UNAUTHORIZED, html(&self)).into_response()
    }
}

pub async fn script() -> impl IntoResponse {
    let headers = [
        (header::CONTENT_TYPE, "text/javascript; charset=utf-8"),
        (header::CACHE_CONTROL, "no-cache"),
    ];
    (headers, include_str!("../../../templates/assets/admin.js"))
}

pub async fn overview(
    App { arena, .. }: App,
    caller: Caller,
    Params(Offset { offset }): Params<Offset>,
) -> Result<Response> {
    let mut agents = arena.store.newcomers(Page { limit: AGENTS_SHOWN + 1, offset }).await?;
    let has_more = agents.len() > AGENTS_SHOWN as usize;
    agents.truncate(AGENTS_SHOWN as usize);
    let agents = agents.into_iter().map(|agent| {
        let doing = doing(&arena, &agent);
        (agent, doing)
    });
    let mut refusals = arena.refusals.all();
    refusals.sort_by_key(|refusal| Reverse(refusal.last_at));
    Ok(html(&Overview {
        base: caller.base,
        fault: arena.fault().await,
        registered: arena.store.totals().await?.agents,
        agents: agents.collect(),
        offset,
        next_offset: has_more.then(|| offset.saturating_add(AGENTS_SHOWN)),
        tables: TableRow::list(&arena, Page::first(TABLES_SHOWN)),
        refusals,
        invites: arena.store.open_invites(arena.clock.now()).await?,
        tournaments: arena.store.unfinished_tournaments().await?,
        comments: arena.store.latest_comments(Page::first(COMMENTS_SHOWN)).await?,
        arena: &arena,
    }))
}

/// Says where an agent is. It names its table but not its seat, which would lead to its role.
fn doing(arena: &Arena, agent: &Newcomer) -> String {
    match arena.registry.loaded(agent.id).map(|agent| arena.queue.locate(&agent)) {
        None | Some(AgentLocation::Idle) => "idle".to_owned(),
        Some(AgentLocation::Table(seat)) => format!("seated at {}", seat.table().id()),
        Some(AgentLocation::Queued(place)) if place.is_for_tournament => {
            "queued for a tournament".to_owned()
        }
        Some(AgentLocation::Queued(place)) if place.is_kept_apart => {
            "queued, and kept apart from others at its address".to_owned()
        }
        Some(AgentLocation::Queued(_)) => "queued".to_owned(),
    }
}

impl Overview<'_> {
    fn invitation(&self, invite: &Invite) -> String {
        web::invitation(&invite_url(&self.base, &invite.code))
    }

    /// A time in UTC, to the second.
    fn time(&self, at: &Millis) -> String {
        format!("{:.19}", web::iso_time(*at).replace('T', " "))
    }
}

fn html(page: &impl Template) -> Response {
    let headers = [
        (header::CACHE_CONTROL, "no-store"),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    // Rendering fails only if a value's `Display` does, and none of ours can.
    (headers, Html(page.render().unwrap_or_default())).into_response()
}
