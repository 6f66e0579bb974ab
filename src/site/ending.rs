//! The card that closes a game's transcript, live or in a replay: who won, how, who the wolves
//! were, and the boldest lie.

use super::lies::LieMark;
use crate::arena::TableView;
use crate::game::{self, Event, Line, Role, View};
use askama::Template;
use std::cmp::Reverse;

#[derive(Template)]
#[template(path = "site/ending.html")]
pub struct Ending<'a> {
    headline: &'static str,
    /// The CSS class of the headline.
    colour: &'static str,
    last_deaths: Vec<Line<'a>>,
    /// Who was voted for in the last vote and how often, most votes first.
    last_vote: Vec<(&'a str, usize)>,
    /// Who played each seat.
    pub players: Vec<&'a str>,
    /// Each wolf's name at the table, and who played it.
    pack: Vec<(&'a str, &'a str)>,
    /// Each name's role, as JSON for the scripts.
    roles: serde_json::Value,
    /// The lies that were told to the whole table.
    lies: Vec<LieMark<'a>>,
    /// The game's id, if the card should link to its replay.
    replay: Option<&'a str>,
}

impl<'a> Ending<'a> {
    /// The ending of a table's game, or `None` while it runs.
    pub fn of_table(table_view: &TableView<'a>, replay: Option<&'a str>) -> Option<Self> {
        let outcome = table_view.outcome()?;
        let agents = outcome.seats.iter().map(|seat| seat.agent.name.as_str());
        let mut ending = Self { replay, ..Self::of(&table_view.view, agents.collect()) };
        if outcome.is_void() {
            (ending.headline, ending.colour) = ("This game is void", "soft");
        }
        Some(ending)
    }

    /// The ending of a finished game. `players` are in seat order.
    pub fn of(view: &View<'a>, players: Vec<&'a str>) -> Self {
        let seats = view.players.iter().zip(&players);
        let wolves = seats.filter(|(it, _)| it.role.is_some_and(Role::is_in_pack));
        let roles = view.players.iter().map(|it| (it.name, it.role.map(Role::word)));
        let is_death = |line: &&Line<'_>| matches!(line.event, Event::Died { .. });
        let deaths = view.lines.iter().filter(is_death).copied();
        let last = deaths.clone().next_back().map(|it| (it.day, it.phase));
        Self {
            headline: view.winner.map_or("", game::Winner::headline),
            colour: view.winner.map_or("", super::words::colour),
            last_deaths: deaths.filter(|it| Some((it.day, it.phase)) == last).collect(),
            last_vote: last_vote(view),
            pack: wolves.map(|(it, &player)| (it.name, player)).collect(),
            players,
            roles: roles.collect(),
            lies: LieMark::all_in(view).into_iter().filter(|it| !it.line.is_private()).collect(),
            replay: None,
        }
    }

    /// Of equally bold lies, it is the first.
    fn boldest_lie(&self) -> Option<&LieMark<'a>> {
        self.lies.iter().min_by_key(|lie| Reverse(lie.boldness))
    }
}

fn last_vote<'a>(view: &View<'a>) -> Vec<(&'a str, usize)> {
    let last = view.votes().into_iter().rfind(|vote| vote.is_counted);
    let last = last.map(|vote| vote.ballots).unwrap_or_default();
    let tally = view.players.iter().map(|it| (it.name, last.against(it.seat).len()));
    let mut tally: Vec<_> = tally.filter(|&(_, votes)| votes > 0).collect();
    tally.sort_by_key(|&(_, votes)| Reverse(votes));
    tally
}
