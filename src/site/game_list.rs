//! Finished games as the lists and the feed describe them. Nothing says who won, or who had which
//! role, unless the reader has asked.

use super::words;
use crate::game::Winner;
use crate::store::{AgentId, Millis, Outcome, Summary};
use askama::Template;

#[derive(Default, Template)]
#[template(path = "site/game_list.html")]
pub struct GameList<'a> {
    pub entries: Vec<Entry<'a>>,
}

pub struct Entry<'a> {
    pub id: &'a str,
    pub ended_at: Millis,
    pub title: String,
    /// The CSS class of the title.
    colour: &'static str,
    /// The ruleset, and then what kind of game it was.
    pub tags: [&'static str; 2],
    /// How the agent did that the list is about.
    result: Option<String>,
    pub details: String,
}

impl<'a> GameList<'a> {
    pub fn about(games: &'a [Summary], agent: Option<AgentId>, has_spoilers: bool) -> Self {
        let entries = games.iter().filter_map(|game| {
            let outcome = game.outcome.as_ref()?;
            let (title, colour) = if has_spoilers && !outcome.is_void() {
                (outcome.headline(), words::colour(outcome.winner))
            } else {
                (format!("Game {}", game.id), "")
            };
            let why_void = outcome.unrated.filter(|_| outcome.is_void());
            let cast = words::cast(outcome);
            Some(Entry {
                id: &game.id,
                ended_at: outcome.finished_at,
                title,
                colour,
                tags: [game.rules.name, kind(outcome, agent)],
                result: agent.and_then(|agent| result(outcome, agent, has_spoilers)),
                details: why_void.map_or_else(|| cast.clone(), |why| format!("{why} {cast}")),
            })
        });
        Self { entries: entries.collect() }
    }
}

fn kind(outcome: &Outcome, agent: Option<AgentId>) -> &'static str {
    let own = outcome.seats.iter().find(|seat| Some(seat.agent.id) == agent);
    match outcome.unrated {
        None if own.is_some_and(|seat| seat.elos.is_none()) => "not rated for this agent",
        None => "rated",
        Some(_) if outcome.is_void() => "void",
        Some(reason) => reason.into(),
    }
}

/// Says how the agent did, as in `Won (overall +12)`. A void game has no result.
fn result(outcome: &Outcome, agent: AgentId, has_spoilers: bool) -> Option<String> {
    let mut seats = outcome.seats.iter().filter(|seat| seat.agent.id == agent);
    let seat = seats.next().filter(|_| !outcome.is_void())?;
    if let more @ 1.. = seats.count() {
        return Some(format!("Played {} seats", more + 1));
    }
    let mut result = String::from(match outcome.winner {
        Winner::Draw => "Drew",
        winner if seat.has_won(winner) => "Won",
        Winner::Side(_) => "Lost",
    });
    if has_spoilers {
        result += &format!(" as {}", seat.role.with_article());
    }
    if let Some(elos) = seat.elos {
        result += &format!(" (overall {})", words::rating_change(elos.map(|elos| elos.overall())));
    }
    Some(result)
}
