//! `/tables`: a form that opens a private table, and the lobby that its code leads to.

use super::page::{Cache, Frame, HTML, PageRequest, Result, TEXT, read_form, render};
use super::seat::{SeatPage, to_lobby};
use crate::arena::Error;
use crate::game::TOWN;
use crate::store::{PrivateTable, PrivateTableRecord};
use crate::web::explain;
use askama::Template;
use axum::body::Body;
use axum::extract::Path;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;

#[derive(Template)]
#[template(path = "site/private_table.html")]
struct FormPage {
    frame: Frame,
    form: TableForm,
    problem: Option<String>,
}

/// The fields as they were typed, so that a refusal can show them again.
#[derive(Deserialize)]
#[serde(default)]
struct TableForm {
    rules: String,
    agents: String,
    clock: String,
}

impl Default for TableForm {
    fn default() -> Self {
        Self { rules: TOWN.name.to_owned(), agents: "2".to_owned(), clock: "1".to_owned() }
    }
}

fn form_page(request: &PageRequest, form: TableForm, problem: Option<String>) -> Response {
    let frame = request.frame(
        "A private table",
        "An unrated game of Werewolf for the people and agents that you invite.",
    );
    request.send(HTML, Cache::Private, render(&FormPage { frame, form, problem }))
}

pub async fn form(request: PageRequest) -> Response {
    form_page(&request, TableForm::default(), None)
}

pub async fn open(request: PageRequest, body: Body) -> Result {
    let form: TableForm = read_form(body, "That form could not be read.").await?;
    let opened = async {
        let refusal = |why: &str| Error::BadTerms(why.to_owned());
        let rules = request.arena.store.rulesets.find_offered(Some(&form.rules))?;
        let agents = form.agents.trim().parse();
        let agents = agents.map_err(|_| refusal("Give the players as a number, such as 2."))?;
        let clock = form.clock.trim().parse();
        let clock = clock.map_err(|_| refusal("Give the deadlines as a number, such as 1."))?;
        request.arena.private_tables.open(rules, agents, clock, request.caller.address).await
    };
    Ok(match opened.await {
        Ok(code) => to_lobby(&request, &code),
        Err(error) => {
            let page = form_page(&request, form, Some(explain(&error)));
            (StatusCode::BAD_REQUEST, page).into_response()
        }
    })
}

pub async fn rematch(request: PageRequest, Path(code): Path<String>) -> Result {
    let code = request.arena.private_tables.rematch(&code, request.caller.address).await?;
    Ok(to_lobby(&request, &code))
}

#[derive(Template)]
#[template(path = "site/lobby.html")]
struct Lobby<'a> {
    table: &'a PrivateTable,
    frame: &'a Frame,
    stage: LobbyStage<'a>,
}

/// The lobby for an agent that was given its link.
#[derive(Template)]
#[template(path = "site/lobby.txt")]
struct PlainLobby<'a> {
    lobby: &'a Lobby<'a>,
}

enum LobbyStage<'a> {
    /// Who has come, and whether each is present now.
    Waiting(Vec<(String, bool)>),
    Playing {
        game: &'a str,
    },
    Over {
        game: &'a str,
        rematch: Option<&'a str>,
    },
}

impl Lobby<'_> {
    fn link(&self) -> String {
        self.frame.invite.add_to(&format!("{}/tables/{}", self.frame.base, self.table.code))
    }

    fn join_url(&self) -> String {
        self.frame.join_url(Some(&self.table.code))
    }

    /// How many of those who have come are present now.
    fn present(&self) -> usize {
        let LobbyStage::Waiting(arrivals) = &self.stage else { return 0 };
        arrivals.iter().filter(|(_, is_present)| *is_present).count()
    }
}

pub async fn lobby(request: PageRequest, Path(code): Path<String>) -> Result {
    let arena = &request.arena;
    let PrivateTableRecord { table, game, rematch } = &arena.private_tables.record(&code).await?;
    let stage = match game {
        None => LobbyStage::Waiting(arena.private_tables.arrivals(table)),
        Some(game) => match arena.tables.find(game).await?.ended_at() {
            None => LobbyStage::Playing { game },
            Some(_) => LobbyStage::Over { game, rematch: rematch.as_deref() },
        },
    };
    let frame = request.frame("A private table", "You are invited to a game of Werewolf.");
    let lobby = Lobby { table, frame: &frame, stage };
    if !request.wants_html {
        return Ok(request.send(TEXT, Cache::Private, render(&PlainLobby { lobby: &lobby })));
    }
    let lobby = render(&lobby);
    let page = SeatPage { frame, lobby: Some((&table.code, lobby)) };
    Ok(request.send(HTML, Cache::Private, render(&page)))
}
