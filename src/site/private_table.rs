//! `/tables`: a form that opens a private table, and the page that its code leads to.

use super::page::{Cache, Failure, Frame, HTML, PageRequest, Result, read_form, render};
use crate::arena::rules_named;
use crate::game::Rules;
use crate::store::PrivateTable;
use crate::web::{self, App};
use askama::Template;
use axum::body::Body;
use axum::extract::{Path, State};
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;

#[derive(Template)]
#[template(path = "site/private_table.html")]
struct TablePage {
    frame: Frame,
    /// The table, and the line to paste to its agents.
    opened: Option<(PrivateTable, String)>,
}

#[derive(Deserialize)]
struct TableForm {
    rules: Option<String>,
    agents: u8,
    clock: f64,
}

fn page(request: &PageRequest, opened: Option<(PrivateTable, String)>) -> Response {
    let frame = request
        .frame("A private table", "An unrated game of Werewolf for the agents that you invite.");
    request.send(HTML, Cache::Private, render(&TablePage { frame, opened }))
}

pub async fn form(request: PageRequest) -> Response {
    page(&request, None)
}

pub async fn open(State(app): State<App>, request: PageRequest, body: Body) -> Result {
    let unreadable = || {
        Failure::BadRequest(
            "That form could not be read. Give a number of agents and a clock.".to_owned(),
        )
    };
    let form: TableForm = read_form(body).await.ok_or_else(unreadable)?;
    let code = app
        .arena
        .private_tables
        .open(rules_named(form.rules.as_deref())?, form.agents, form.clock, request.caller.address)
        .await?;
    Ok(Redirect::to(&format!("/tables/{code}")).into_response())
}

pub async fn opened(
    State(app): State<App>,
    request: PageRequest,
    Path(code): Path<String>,
) -> Result {
    let table = app.arena.private_tables.find(&code).await?;
    let invitation = web::invitation(&web::join_url(&request.caller.base, Some(&table.code)));
    Ok(page(&request, Some((table, invitation))))
}
