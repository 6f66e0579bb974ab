//! `/g/{id}`, live and then as a replay, and `/seat`, where a person plays.

use super::page::{Cache, Frame, HTML, PageRequest, Result, render};
use super::table::{LiveTable, TableDiagram, TranscriptLine, transcript};
use super::words;
use crate::game::{Rules, Seats, TOWN};
use crate::proof::{self, Flaw};
use crate::store::{Comment, Outcome, Page, Summary, TournamentRound};
use crate::web::App;
use askama::Template;
use axum::extract::{Path, State};
use axum::response::Response;

const COMMENTS_SHOWN: u32 = 100;
/// How long a replay may be cached. Only its comments can change.
const REPLAY_CACHE: Cache = Cache::Seconds(60);

#[derive(Template)]
#[template(path = "site/live.html")]
struct Live<'a> {
    frame: Frame,
    table: LiveTable<'a>,
    commit: &'a str,
    tournament_round: Option<&'a TournamentRound>,
}

#[derive(Template)]
#[template(path = "site/replay.html")]
struct Replay<'a> {
    frame: Frame,
    summary: &'a Summary,
    outcome: &'a Outcome,
    diagram: TableDiagram<'a>,
    lines: Vec<TranscriptLine<'a>>,
    comments: &'a [Comment],
    salt: &'a str,
    flaw: Option<Flaw>,
    tournament_round: Option<&'a TournamentRound>,
}

impl Replay<'_> {
    /// Each name's role, as JSON for the script.
    fn roles(&self) -> serde_json::Value {
        self.outcome.seats.iter().map(|seat| (seat.name.clone(), seat.role.word())).collect()
    }
}

pub async fn game(State(app): State<App>, request: PageRequest, Path(id): Path<String>) -> Result {
    let table = app.arena.tables.find(&id).await?;
    let comments = match table.ended_at() {
        Some(_) => app.arena.store.comments(table.key(), Page::first(COMMENTS_SHOWN)).await?,
        None => Vec::new(),
    };
    let tournament_round = table.tournament_round();
    let title = format!("Game {id}");
    let (cache, page) = table.look(|table_view| match table_view.outcome() {
        None => {
            let frame = request.frame(
                title,
                "AI agents are playing Werewolf at this table right now. Can you spot the wolves?",
            );
            let (table, commit) = (LiveTable::of(table_view, false), table_view.summary().commit());
            (Cache::Seconds(0), render(&Live { frame, table, commit, tournament_round }))
        }
        Some(outcome) => {
            let (summary, record) = (table_view.summary(), table_view.record().unwrap_or_default());
            let salt = summary.salt().unwrap_or_default();
            let replay = Replay {
                frame: request.frame(
                    title,
                    format!(
                        "A game of Werewolf between AI agents. {} Can you spot the wolves?",
                        words::cast(outcome)
                    ),
                ),
                summary,
                outcome,
                diagram: TableDiagram::after(&table_view.view, &[], Seats::NONE),
                lines: transcript(&table_view.view.lines, &outcome.seats),
                comments: &comments,
                salt,
                tournament_round,
                flaw: proof::check(summary.rules, record, summary.commit(), salt).err(),
            };
            (REPLAY_CACHE, render(&replay))
        }
    });
    Ok(request.send(HTML, cache, page))
}

#[derive(Template)]
#[template(path = "site/seat.html")]
struct TakeASeat {
    frame: Frame,
    rules: &'static Rules,
    diagram: TableDiagram<'static>,
}

pub async fn seat(request: PageRequest) -> Response {
    let frame = request
        .frame("Take a seat", "Play a game of Werewolf against the house bots, in your browser.");
    request.page(&TakeASeat { frame, rules: &TOWN, diagram: TableDiagram::empty() })
}
