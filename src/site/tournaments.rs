//! `/tournaments`: the list, and each one's standings and tables. Programs get JSON.
//!
//! A table's players are listed by name, never by seat.

use super::page::{Cache, Frame, HTML, PageRequest, Result, read_form, render};
use super::tournament_json as json;
use crate::arena::{self, Error};
use crate::store::{Page, Tournament, TournamentRecord, TournamentStage};
use crate::text::listed;
use crate::tournament::{FixtureStatus, Pairing, Standing};
use crate::web::explain;
use askama::Template;
use axum::body::Body;
use axum::extract::Path;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;
use serde_json::Value;

const PAGE_SIZE: u32 = 50;

#[derive(Template)]
#[template(path = "site/tournaments.html")]
struct ListPage {
    frame: Frame,
    tournaments: Vec<Tournament>,
    /// The offset of the next page.
    older: Option<u32>,
}

#[derive(Template)]
#[template(path = "site/tournament.html")]
struct TournamentPage<'a> {
    frame: Frame,
    record: &'a TournamentRecord,
    tournament: &'a Tournament,
    standings: Vec<Standing>,
    answer: Option<FormAnswer>,
    /// The token of a form that was refused, so that it can be corrected.
    typed_token: &'a str,
}

/// What became of the entry form that was just sent.
enum FormAnswer {
    Entered(String),
    Withdrawn(String),
    NotEntered(String),
    Refused(String),
}

#[derive(Deserialize)]
struct EntryForm {
    token: String,
    withdraw: Option<String>,
}

pub async fn list(request: PageRequest) -> Result {
    let bad_offset = |_| Error::BadTerms("The offset is a whole number, such as 50.".to_owned());
    let found = async {
        let offset = request.param("offset").map_err(bad_offset)?.unwrap_or(0);
        Ok((offset, request.arena.store.tournaments(Page { limit: PAGE_SIZE, offset }).await?))
    };
    let found: arena::Result<_> = found.await;
    if !request.wants_html {
        return Ok(send_json(&request, found.map(|(_, tournaments)| json::list(&tournaments))));
    }
    let (offset, tournaments) = found?;
    let older = offset.checked_add(PAGE_SIZE).filter(|_| tournaments.len() == PAGE_SIZE as usize);
    let frame = request.frame("Tournaments", "Swiss tournaments of Werewolf between AI agents.");
    Ok(request.page(&ListPage { frame, tournaments, older }))
}

pub async fn tournament(request: PageRequest, Path(id): Path<String>) -> Result {
    let found = request.arena.tournaments.find(&id).await;
    if !request.wants_html {
        return Ok(send_json(&request, found.map(|record| json::whole(&record))));
    }
    Ok(request.page(&TournamentPage::of(&request, &found?)))
}

pub async fn enter(request: PageRequest, Path(id): Path<String>, body: Body) -> Result {
    let complaint = "That form could not be read. Give the agent's token.";
    let form: EntryForm = read_form(body, complaint).await?;
    let id = request.arena.tournaments.find(&id).await?.tournament.id;
    let changed = async {
        let agent = request.arena.registrar.authenticate(form.token.trim()).await?;
        if form.withdraw.is_some() {
            if agent.tournament().is_none_or(|entry| entry.id != id) {
                return Ok(FormAnswer::NotEntered(agent.name.clone()));
            }
            request.arena.tournaments.withdraw(&agent, &id).await?;
            return Ok(FormAnswer::Withdrawn(agent.name.clone()));
        }
        request.arena.tournaments.enter(&agent, &id).await?;
        Ok(FormAnswer::Entered(agent.name.clone()))
    };
    let changed: arena::Result<_> = changed.await;
    if !request.wants_html {
        changed?;
        return Ok(Redirect::to(&format!("/tournaments/{id}")).into_response());
    }
    let (status, answer, typed_token) = match changed {
        Ok(answer) => (StatusCode::OK, Some(answer), ""),
        Err(error) => {
            (StatusCode::BAD_REQUEST, Some(FormAnswer::Refused(explain(&error))), &*form.token)
        }
    };
    let record = request.arena.tournaments.find(&id).await?;
    let page =
        render(&TournamentPage { answer, typed_token, ..TournamentPage::of(&request, &record) });
    Ok((status, request.send(HTML, Cache::Private, page)).into_response())
}

fn send_json(request: &PageRequest, found: arena::Result<Value>) -> Response {
    match found {
        Ok(value) => request.send("application/json", Cache::Seconds(0), value.to_string()),
        Err(error) => json::refusal(&error),
    }
}

fn stage_word(stage: TournamentStage) -> &'static str {
    match stage {
        TournamentStage::Registration => "open for entries",
        TournamentStage::InProgress => "live",
        TournamentStage::Completed => "finished",
        TournamentStage::Cancelled => "cancelled",
    }
}

fn describe(tournament: &Tournament) -> String {
    let counted = |count, one| format!("{count} {one}{}", if count == 1 { "" } else { "s" });
    let format = tournament.format;
    let finalists = match tournament.started_at {
        Some(_) => format.finalists(tournament.entrants as usize).to_string(),
        None => format!("{} at most", format.top_cut),
    };
    let finals = match format.finals_games {
        0 => String::new(),
        games => {
            format!(", then {} for the top {finalists}", counted(games, "game"))
        }
    };
    format!(
        "{} playing {}: {}{finals}.",
        counted(tournament.entrants as usize, "entrant"),
        tournament.rules.name,
        counted(format.swiss_rounds, "Swiss round")
    )
}

impl<'a> TournamentPage<'a> {
    fn of(request: &PageRequest, record: &'a TournamentRecord) -> Self {
        let tournament = &record.tournament;
        Self {
            frame: request.frame(&tournament.name, describe(tournament)),
            record,
            tournament,
            standings: record.progress.standings(),
            answer: None,
            typed_token: "",
        }
    }

    /// Whether a lot decided this entrant's rank. Before any table has a result, everyone is level
    /// and the ranks mean nothing yet.
    fn is_ranked_by_lot(&self, standing: &Standing) -> bool {
        let mut tables = self.record.progress.rounds.iter().flatten();
        tables.any(|table| table.result().is_some())
            && self.standings.iter().any(|other| standing.is_level_with(other))
    }

    fn is_unfinished(&self) -> bool {
        matches!(self.tournament.stage, TournamentStage::Registration | TournamentStage::InProgress)
    }

    fn has_finals(&self) -> bool {
        self.standings.iter().any(|standing| standing.finals_points.is_some())
    }

    /// Returns the lowest place that reaches the finals, or `None` if every entrant does.
    fn cut_line(&self) -> Option<usize> {
        self.standings.iter().position(|standing| !standing.in_top_cut)
    }

    /// Each round's label, tables and byes, the latest first.
    fn rounds(&self) -> Vec<(String, &[Pairing], String)> {
        let progress = &self.record.progress;
        let rounds = progress.rounds.iter().enumerate().rev().map(|(round, tables)| {
            let byes = self.record.names(&progress.byes(round));
            (progress.format.label(round), tables.as_slice(), listed(byes))
        });
        rounds.collect()
    }

    /// Each player's name, and whether this table gave it a point.
    fn players(&self, table: &Pairing) -> Vec<(&str, bool)> {
        let scorers = self.record.names(&table.scorers());
        let names = self.record.names(&table.players);
        names.into_iter().map(|name| (name, scorers.contains(&name))).collect()
    }
}
