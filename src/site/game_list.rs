//! Finished games as the lists and the feed describe them. Nothing says who won, or who had which
//! role, unless the reader has asked.

use super::words;
use crate::game::Winner;
use crate::store::{AgentId, Outcome, SeatResult, Summary, Unrated};
use askama::Template;

#[derive(Default, Template)]
#[template(path = "site/game_list.html")]
pub struct GameList<'a> {
    pub entries: Vec<ListedGame<'a>>,
    has_spoilers: bool,
}

pub struct ListedGame<'a> {
    pub id: &'a str,
    pub outcome: &'a Outcome,
    pub title: String,
    /// The CSS class of the title.
    colour: &'static str,
    /// The ruleset, and then what kind of game it was.
    pub tags: [&'static str; 2],
    /// The seats of the agent that the list is about.
    own: Vec<&'a SeatResult>,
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
            let own = Vec::from_iter(outcome.seats.iter().filter(|it| Some(it.agent.id) == agent));
            Some(ListedGame {
                id: &game.id,
                outcome,
                title,
                colour,
                tags: [game.rules.name, kind(outcome, &own)],
                own,
                details: why_void.map_or_else(|| cast.clone(), |why| format!("{why} {cast}")),
            })
        });
        Self { entries: entries.collect(), has_spoilers }
    }
}

fn kind(outcome: &Outcome, own: &[&SeatResult]) -> &'static str {
    match outcome.unrated {
        None if own.first().is_some_and(|seat| seat.elos.is_none()) => "not rated for this agent",
        None => "rated",
        Some(Unrated::Exhibition) => "exhibition",
        Some(Unrated::Practice) => "practice",
        Some(Unrated::Private) => "private",
        Some(Unrated::Tournament) => "tournament",
        Some(Unrated::Match) => "match",
        Some(Unrated::Voided | Unrated::Fault | Unrated::NoShow) => "void",
    }
}
