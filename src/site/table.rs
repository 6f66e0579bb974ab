//! A game on a page, live or in a replay: the diagram of its table beside its transcript.

use super::ending::Ending;
use super::transcript::{exit_in, transcript, unmasked_transcript};
use crate::arena::TableView;
use crate::game::{Line, Phase, Role, Seats, View};
use crate::store::TournamentRound;
use askama::Template;
use std::time::Duration;

#[derive(Template)]
#[template(path = "site/diagram.html")]
pub struct TableDiagram<'a> {
    phase: Phase,
    day: u8,
    seconds_left: Option<u64>,
    seats: Vec<DiagramSeat<'a>>,
}

struct DiagramSeat<'a> {
    name: &'a str,
    role: &'static str,
    is_dead: bool,
    is_due: bool,
}

impl<'a> TableDiagram<'a> {
    pub fn empty() -> Self {
        Self { phase: Phase::Night, day: 1, seconds_left: None, seats: Vec::new() }
    }

    /// The table as the public saw it after `lines`.
    pub fn after(view: &View<'a>, lines: &[Line<'a>], due: Seats) -> Self {
        let seats = view.players.iter().map(|player| {
            let mut news = lines.iter().rev().filter_map(exit_in);
            let death = news.find(|&(seat, _)| seat == player.seat).map(|(_, role)| role);
            let (name, role) = (player.name, death.flatten().map_or("", Role::word));
            DiagramSeat { name, role, is_dead: death.is_some(), is_due: due.contains(player.seat) }
        });
        let (phase, day) = lines.last().map_or((Phase::Night, 1), |line| (line.phase, line.day));
        Self { phase, day, seconds_left: None, seats: seats.collect() }
    }

    /// Shows every role that the viewer knows now, whatever was public after the lines.
    pub fn unmasked(mut self, view: &View<'a>) -> Self {
        for (seat, player) in self.seats.iter_mut().zip(&view.players) {
            seat.role = player.role.map_or("", Role::word);
        }
        self
    }

    pub fn live(table_view @ TableView { view, .. }: &TableView<'a>) -> Self {
        let seconds_left = time_left(table_view).map(|left| left.as_secs());
        Self { seconds_left, ..Self::after(view, &view.lines, view.pending) }
    }
}

/// How long the table may still have to wait, as far as the public knows.
pub fn time_left(table_view: &TableView<'_>) -> Option<Duration> {
    table_view.view.pending.iter().filter_map(|seat| Some(table_view.deadline(seat)?.1)).max()
}

/// A finished game, with all its secrets for a reader who asks.
#[derive(Template)]
#[template(path = "site/replay_table.html")]
pub struct ReplayTable<'a> {
    pub view: &'a View<'a>,
    pub ending: Ending<'a>,
}

/// A live game, which its script keeps up to date.
#[derive(Template)]
#[template(path = "site/live_table.html")]
pub struct LiveTable<'a> {
    pub table_view: &'a TableView<'a>,
    pub tournament_round: Option<&'a TournamentRound>,
    /// Whether it is a part of the home page.
    pub is_preview: bool,
}
