//! `/daily`: read a real game up to its first vote, and name the wolves.

use super::page::{Cache, Failure, Frame, HTML, PageRequest, Result, read_form, render};
use super::table::TableDiagram;
use super::transcript::{TranscriptLine, transcript};
use crate::arena::{Puzzle, TableView, puzzle_lines};
use crate::game::{Role, Seats};
use askama::Template;
use axum::body::Body;
use axum::http::{HeaderMap, HeaderName, StatusCode, header};
use axum::response::{IntoResponse, Redirect};

const COOKIE: &str = "wolfmoot_visitor";
const COOKIE_SECONDS: u32 = 2 * 24 * 60 * 60;

#[derive(Template)]
#[template(path = "site/daily.html")]
struct Daily<'a> {
    frame: Frame,
    puzzle: Option<Shown<'a>>,
    problem: Option<String>,
}

/// The puzzle as its page shows it. Only `answer` holds the game's id and its roles.
struct Shown<'a> {
    day: i64,
    rules: &'static str,
    wolves: usize,
    diagram: TableDiagram<'a>,
    lines: Vec<TranscriptLine<'a>>,
    choices: Vec<(&'a str, bool)>,
    answer: Option<Answer<'a>>,
}

struct Answer<'a> {
    game_id: &'a str,
    found: usize,
    guesses: u32,
    perfect: u32,
    suspects: Vec<Suspect<'a>>,
}

struct Suspect<'a> {
    name: &'a str,
    role: Role,
    is_mine: bool,
    picks: u32,
}

fn visitor(headers: &HeaderMap) -> Option<u64> {
    let cookies =
        headers.get_all(header::COOKIE).iter().filter_map(|cookies| cookies.to_str().ok());
    cookies
        .flat_map(|cookies| cookies.split(';'))
        .find_map(|cookie| cookie.trim().strip_prefix(COOKIE)?.strip_prefix('=')?.parse().ok())
}

fn cookie(visitor: u64) -> [(HeaderName, String); 1] {
    let terms = format!("Max-Age={COOKIE_SECONDS}; Path=/daily; HttpOnly; SameSite=Lax");
    [(header::SET_COOKIE, format!("{COOKIE}={visitor}; {terms}"))]
}

/// Shows the puzzle. The cookie is set here, so that a guess which is sent twice has one visitor.
pub async fn puzzle(request: PageRequest, headers: HeaderMap) -> Result {
    let visitor = visitor(&headers).unwrap_or_else(rand::random);
    let puzzle = request.arena.puzzles.today(Some(visitor)).await?;
    Ok((cookie(visitor), page(&request, puzzle.as_ref(), &[], None)).into_response())
}

pub async fn guess(request: PageRequest, headers: HeaderMap, body: Body) -> Result {
    let complaint = "That guess could not be read. Send it from the puzzle's page.";
    let form: Vec<(String, String)> = read_form(body, complaint).await?;
    let values = |name: &'static str| {
        form.iter().filter(move |(field, _)| field == name).map(|(_, value)| value.as_str())
    };
    let day = values("day").next().and_then(|day| day.parse().ok());
    let day = day.ok_or_else(|| Failure::BadRequest(complaint.to_owned()))?;
    let names: Vec<&str> = values("wolf").collect();
    let visitor = visitor(&headers).unwrap_or_else(rand::random);
    match request.arena.puzzles.guess(day, visitor, request.caller.address, &names).await {
        Ok(()) => Ok((cookie(visitor), Redirect::to("/daily#answer")).into_response()),
        Err(error) => {
            let puzzle = request.arena.puzzles.today(Some(visitor)).await?;
            let page = page(&request, puzzle.as_ref(), &names, Some(error.to_string()));
            Ok((StatusCode::BAD_REQUEST, page).into_response())
        }
    }
}

fn page(
    request: &PageRequest,
    puzzle: Option<&Puzzle>,
    picked: &[&str],
    problem: Option<String>,
) -> axum::response::Response {
    let frame = request.frame(
        "Daily puzzle",
        "Read a real game between AI agents up to its first vote, and name the werewolves.",
    );
    let page = match puzzle {
        Some(puzzle) => puzzle.table.look(|table_view| {
            render(&Daily { frame, puzzle: Some(shown(table_view, puzzle, picked)), problem })
        }),
        None => render(&Daily { frame, puzzle: None, problem }),
    };
    request.send(HTML, Cache::Private, page)
}

fn shown<'a>(table_view: &TableView<'a>, puzzle: &Puzzle, picked: &[&str]) -> Shown<'a> {
    let (view, (lines, suspects)) = (&table_view.view, puzzle_lines(&table_view.view));
    let role = |seat| table_view.result(seat).map_or(Role::Villager, |result| result.role);
    let wolves = suspects.filter(|seat| role(seat).is_in_pack());
    let count = |wanted: &dyn Fn(Seats) -> bool| {
        puzzle.tally.iter().filter(|(picks, _)| wanted(*picks)).map(|(_, count)| count).sum()
    };
    let answer = puzzle.own_guess.map(|own| {
        let suspect = |seat| Suspect {
            name: view.name(seat),
            role: role(seat),
            is_mine: own.contains(seat),
            picks: count(&|picks| picks.contains(seat)),
        };
        Answer {
            game_id: table_view.id(),
            found: own.among(wolves).len(),
            guesses: count(&|_| true),
            perfect: count(&|picks| picks == wolves),
            suspects: suspects.iter().map(suspect).collect(),
        }
    });
    let names = suspects.iter().map(|seat| view.name(seat));
    let diagram = TableDiagram::after(view, &lines, Seats::NONE);
    Shown {
        day: puzzle.day,
        wolves: view.wolves(),
        rules: view.rules.name,
        diagram: if answer.is_some() { diagram.unmasked(view) } else { diagram },
        lines: transcript(view, &lines),
        choices: Vec::from_iter(names.map(|name| (name, picked.contains(&name)))),
        answer,
    }
}
