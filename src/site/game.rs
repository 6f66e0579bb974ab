//! `/g/{id}`, live and then as a replay, and `/live`, which leads to a game worth watching.

use super::ending::Ending;
use super::page::{Cache, Frame, HTML, PageRequest, Result, render};
use super::table::{LiveTable, ReplayTable};
use super::words;
use crate::proof::{self, Flaw};
use crate::store::{Comment, Outcome, Page, Summary, TournamentRound};
use askama::Template;
use axum::extract::Path;
use axum::response::Redirect;

const COMMENTS_SHOWN: u32 = 100;
/// How long a replay may be cached. Only its comments can change.
const REPLAY_CACHE: Cache = Cache::Seconds(60);

#[derive(Template)]
#[template(path = "site/live.html")]
struct Live<'a> {
    frame: Frame,
    table: LiveTable<'a>,
}

#[derive(Template)]
#[template(path = "site/replay.html")]
struct Replay<'a> {
    frame: Frame,
    summary: &'a Summary,
    outcome: &'a Outcome,
    table: ReplayTable<'a>,
    comments: &'a [Comment],
    salt: &'a str,
    flaw: Option<Flaw>,
    tournament_round: Option<&'a TournamentRound>,
}

pub async fn game(request: PageRequest, Path(id): Path<String>) -> Result {
    let table = request.arena.tables.find(&id).await?;
    let comments = match table.ended_at() {
        Some(_) => request.arena.store.comments(table.key, Page::first(COMMENTS_SHOWN)).await?,
        None => Vec::new(),
    };
    let tournament_round = table.tournament_round.as_ref();
    let frame = |about: &str| {
        request.frame(format!("Game {id}"), format!("{about} Can you spot the wolves?"))
    };
    let page = request.arena.hearing.watch(&table, None, |table_view| {
        let summary = table_view.summary();
        let ending = Ending::of_table(table_view, None);
        let Some((outcome, ending)) = table_view.outcome().zip(ending) else {
            let frame = frame("AI agents are playing Werewolf at this table right now.");
            let table = LiveTable { table_view, tournament_round, is_preview: false };
            return (Cache::Seconds(0), render(&Live { frame, table }));
        };
        let (record, salt) =
            (table_view.record().unwrap_or_default(), summary.salt().unwrap_or_default());
        let about = format!("A game of Werewolf between AI agents. {}", words::cast(outcome));
        let replay = Replay {
            frame: frame(&about),
            summary,
            outcome,
            table: ReplayTable { view: &table_view.view, ending },
            comments: &comments,
            salt,
            tournament_round,
            flaw: proof::check(summary.rules, record, &summary.commit, salt).err(),
        };
        (REPLAY_CACHE, render(&replay))
    });
    let (cache, page) = page.await;
    Ok(request.send(HTML, cache, page))
}

/// Leads to the table that the home page would show, or to the home page if there is none.
pub async fn next_live(request: PageRequest) -> Redirect {
    match request.arena.exhibitions.table_to_watch().await {
        Some(table) => Redirect::to(&format!("/g/{}", table.id())),
        None => Redirect::to("/"),
    }
}
