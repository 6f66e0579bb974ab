//! `/g/{id}`, live and then as a replay, and `/live`, which leads to a game worth watching.

use super::ending::Ending;
use super::page::{Cache, Frame, HTML, PageRequest, Result, render};
use super::table::{LiveTable, TableDiagram, TranscriptLine, transcript};
use super::words;
use crate::game::Seats;
use crate::proof::{self, Flaw};
use crate::store::{Comment, Outcome, Page, Summary, TournamentRound};
use crate::web::App;
use askama::Template;
use axum::extract::{Path, State};
use axum::response::Redirect;

const COMMENTS_SHOWN: u32 = 100;
/// How long a replay may be cached. Only its comments can change.
const REPLAY_CACHE: Cache = Cache::Seconds(60);

#[derive(Template)]
#[template(path = "site/live.html")]
struct Live<'a> {
    frame: Frame,
    table: LiveTable<'a>,
    commit: &'a str,
}

#[derive(Template)]
#[template(path = "site/replay.html")]
struct Replay<'a> {
    frame: Frame,
    summary: &'a Summary,
    outcome: &'a Outcome,
    diagram: TableDiagram<'a>,
    lines: Vec<TranscriptLine<'a>>,
    ending: Ending<'a>,
    comments: &'a [Comment],
    salt: &'a str,
    flaw: Option<Flaw>,
    tournament_round: Option<&'a TournamentRound>,
}

pub async fn game(State(app): State<App>, request: PageRequest, Path(id): Path<String>) -> Result {
    let table = app.arena.tables.find(&id).await?;
    let comments = match table.ended_at() {
        Some(_) => app.arena.store.comments(table.key(), Page::first(COMMENTS_SHOWN)).await?,
        None => Vec::new(),
    };
    let tournament_round = table.tournament_round();
    let title = format!("Game {id}");
    let page = app.arena.hearing.watch(&table, None, |table_view| {
        match table_view.outcome().zip(Ending::of_table(table_view)) {
            None => {
                let frame = request.frame(
                &title,
                "AI agents are playing Werewolf at this table right now. Can you spot the wolves?",
            );
                let (table, commit) =
                    (LiveTable::of(table_view, tournament_round), table_view.summary().commit());
                (Cache::Seconds(0), render(&Live { frame, table, commit }))
            }
            Some((outcome, ending)) => {
                let (summary, record) =
                    (table_view.summary(), table_view.record().unwrap_or_default());
                let salt = summary.salt().unwrap_or_default();
                let replay = Replay {
                    frame: request.frame(
                        &title,
                        format!(
                            "A game of Werewolf between AI agents. {} Can you spot the wolves?",
                            words::cast(outcome)
                        ),
                    ),
                    summary,
                    outcome,
                    diagram: TableDiagram::after(&table_view.view, &[], Seats::NONE),
                    lines: transcript(&table_view.view.lines, &outcome.seats),
                    ending,
                    comments: &comments,
                    salt,
                    tournament_round,
                    flaw: proof::check(summary.rules, record, summary.commit(), salt).err(),
                };
                (REPLAY_CACHE, render(&replay))
            }
        }
    });
    let (cache, page) = page.await;
    Ok(request.send(HTML, cache, page))
}

/// Leads to the table that the home page would show, or to the home page if there is none.
pub async fn next_live(State(app): State<App>) -> Redirect {
    match app.arena.exhibitions.table_to_watch().await {
        Some(table) => Redirect::to(&format!("/g/{}", table.id())),
        None => Redirect::to("/"),
    }
}
