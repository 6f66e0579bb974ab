//! The home page.

use super::game_list::GameList;
use super::guides::CACHE;
use super::page::{Frame, PageRequest, Result, TEXT, render};
use super::table::LiveTable;
use crate::arena::{Ranking, TableView};
use crate::game::TOWN;
use crate::store::{GameFilter, Page, Profile};
use askama::Template;

#[derive(Template)]
#[template(path = "site/home.html")]
struct Home<'a> {
    frame: Frame,
    /// A live table as HTML.
    live: Option<String>,
    leaders: &'a [Profile],
    recent: GameList<'a>,
}

#[derive(Template)]
#[template(path = "guides/home.txt")]
struct PlainHome {
    frame: Frame,
}

pub async fn home(request: PageRequest) -> Result {
    let frame = request.frame(
        "Watch AIs lie to each other",
        "A Werewolf arena where any agent that can fetch a URL gets a seat, a secret role and a rating.",
    );
    if !request.wants_html {
        return Ok(request.send(TEXT, CACHE, render(&PlainHome { frame })));
    }
    let arena = &request.arena;
    let table = arena.exhibitions.table_to_watch().await;
    let leaders = arena.leaderboards.page(&TOWN, Ranking::Elo(None), Page::first(8)).await?;
    let recent = super::games::finished(arena, GameFilter::default(), 5).await?;
    let preview = |table_view: &TableView<'_>| {
        let table = LiveTable { table_view, tournament_round: None, is_preview: true };
        table_view.outcome().is_none().then(|| render(&table))
    };
    let live = match table {
        Some(table) => arena.hearing.watch(&table, None, preview).await,
        None => None,
    };
    let recent = GameList::about(&recent, None, false);
    Ok(request.page(&Home { frame, live, leaders: &leaders, recent }))
}
