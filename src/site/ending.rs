//! The card that closes a game's transcript, live or in a replay: who won, how, and who the wolves
//! were.

use crate::arena::TableView;
use crate::game::{self, Event, Line, Role, Seat, View};
use askama::Template;
use std::cmp::Reverse;

#[derive(Template)]
#[template(path = "site/ending.html")]
pub struct Ending<'a> {
    headline: &'static str,
    /// The CSS class of the headline.
    colour: &'static str,
    last_death: Option<Line<'a>>,
    /// Who was voted for in the last vote and how often, most votes first.
    last_vote: Vec<(&'a str, usize)>,
    /// Each wolf's name at the table, and who played it.
    pack: Vec<(&'a str, &'a str)>,
    /// Each name's role, as JSON for the scripts.
    roles: serde_json::Value,
    /// The game's id, if the card should link to its replay.
    replay: Option<&'a str>,
}

impl<'a> Ending<'a> {
    /// The ending of a table's game, or `None` while it runs.
    pub fn of_table(table_view: &TableView<'a>) -> Option<Self> {
        let outcome = table_view.outcome()?;
        let agent = |seat: Seat| Some(outcome.seats.get(seat.index())?.agent.name.as_str());
        let ending = Self::of(&table_view.view, agent);
        Some(if outcome.is_void() { ending.voided() } else { ending })
    }

    /// The ending of a finished game, in which `player` names whoever played a seat.
    pub fn of(view: &View<'a>, player: impl Fn(Seat) -> Option<&'a str>) -> Self {
        let wolves = view.players.iter().filter(|it| it.role.is_some_and(Role::is_in_pack));
        let roles = view.players.iter().map(|it| (it.name, it.role.map(Role::word)));
        let is_death = |line: &&Line<'_>| matches!(line.event, Event::Died { .. });
        Self {
            headline: view.winner.map_or("", game::Winner::headline),
            colour: view.winner.map_or("", super::words::colour),
            last_death: view.lines.iter().rfind(is_death).copied(),
            last_vote: last_vote(view),
            pack: wolves.map(|it| (it.name, player(it.seat).unwrap_or_default())).collect(),
            roles: roles.collect(),
            replay: None,
        }
    }

    pub fn with_link_to_replay(self, id: &'a str) -> Self {
        Self { replay: Some(id), ..self }
    }

    fn voided(self) -> Self {
        Self { headline: "This game is void", colour: "soft", ..self }
    }
}

fn last_vote<'a>(view: &View<'a>) -> Vec<(&'a str, usize)> {
    let last = view
        .votes()
        .iter()
        .rfind(|vote| vote.is_counted)
        .map(|vote| vote.ballots)
        .unwrap_or_default();
    let tally = view.players.iter().map(|it| (it.name, last.against(it.seat).len()));
    let mut tally: Vec<_> = tally.filter(|&(_, votes)| votes > 0).collect();
    tally.sort_by_key(|&(_, votes)| Reverse(votes));
    tally
}
