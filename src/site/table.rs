//! The two halves of every page that shows a game: the diagram and the transcript.

use super::ballots::Ballots;
use crate::arena::TableView;
use crate::game::{Event, Line, LineKind, Phase, Role, Seat, Seats, View, Vote};
use crate::store::{SeatResult, TournamentRound};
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
            let role = death.flatten().map_or("", Role::word);
            DiagramSeat {
                name: player.name,
                role,
                is_dead: death.is_some(),
                is_due: due.contains(player.seat),
            }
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

    pub fn live(table_view: &TableView<'a>) -> Self {
        let seconds_left = time_left(table_view).map(|left| left.as_secs());
        Self {
            seconds_left,
            ..Self::after(&table_view.view, &table_view.view.lines, table_view.view.pending)
        }
    }
}

/// The dead player of whom the line tells, with its role if the line shows that.
fn exit_in(line: &Line<'_>) -> Option<(Seat, Option<Role>)> {
    match *line.event {
        Event::Died { seat, role, .. } => Some((seat, role)),
        Event::Shot { hunter, .. } => Some((hunter, Some(Role::Hunter))),
        _ => None,
    }
}

/// How long the table may still have to wait, as far as the public knows.
pub fn time_left(table_view: &TableView<'_>) -> Option<Duration> {
    table_view.view.pending.iter().filter_map(|seat| Some(table_view.deadline(seat)?.1)).max()
}

#[derive(Template)]
#[template(path = "site/line.html")]
pub struct TranscriptLine<'a> {
    line: Line<'a>,
    anchor: String,
    /// Who really spoke, for a reader who asks for spoilers.
    speaker: Option<(Role, &'a str)>,
    /// Drawn above the line that gives a vote's result.
    ballots: Option<Ballots<'a>>,
}

impl TranscriptLine<'_> {
    fn opens_chapter(&self) -> bool {
        matches!(self.line.event, Event::NightFell { .. } | Event::NobodyDied | Event::VoteOpened)
    }

    fn death(&self) -> Option<(&str, Option<Role>)> {
        exit_in(&self.line).map(|(seat, role)| (self.line.name(seat), role))
    }
}

pub fn transcript<'a>(lines: &[Line<'a>], results: &'a [SeatResult]) -> Vec<TranscriptLine<'a>> {
    transcript_with(lines, |seat| {
        results.get(seat.index()).map(|result| (result.role, result.agent.name.as_str()))
    })
}

/// Public and private lines are numbered apart, so a link made while a game is live still
/// points at the same line of its replay.
pub fn transcript_with<'a>(
    lines: &[Line<'a>],
    unmask: impl Fn(Seat) -> Option<(Role, &'a str)>,
) -> Vec<TranscriptLine<'a>> {
    let (mut public, mut private) = (0, 0);
    let votes = Vote::all_in(lines);
    // A vote is drawn above its result, or below its ballots if those are shown later.
    let is_drawn_at = |vote: &Vote, index| {
        vote.is_counted
            && index == vote.last_line + usize::from(lines[vote.last_line].kind == LineKind::Vote)
    };
    let rendered = lines.iter().enumerate().map(|(index, &line)| {
        let (prefix, count) =
            if line.is_private() { ('s', &mut private) } else { ('l', &mut public) };
        *count += 1;
        let speaker = match line.event {
            Event::Spoke { seat, .. } => unmask(*seat),
            _ => None,
        };
        TranscriptLine {
            line,
            anchor: format!("{prefix}{count}"),
            speaker,
            ballots: votes
                .iter()
                .find(|vote| is_drawn_at(vote, index))
                .and_then(|vote| Ballots::of(vote, &line)),
        }
    });
    rendered.collect()
}

/// A live game, which its script keeps up to date.
#[derive(Template)]
#[template(path = "site/live_table.html")]
pub struct LiveTable<'a> {
    id: &'a str,
    rules: &'static str,
    tournament_round: Option<&'a TournamentRound>,
    wolves: usize,
    is_preview: bool,
    diagram: TableDiagram<'a>,
    lines: Vec<TranscriptLine<'a>>,
}

impl<'a> LiveTable<'a> {
    pub fn of(table_view: &TableView<'a>, tournament_round: Option<&'a TournamentRound>) -> Self {
        let lines = transcript(&table_view.view.lines, &[]);
        Self {
            id: table_view.id(),
            wolves: table_view.view.wolves(),
            rules: table_view.view.rules.name,
            tournament_round,
            is_preview: false,
            diagram: TableDiagram::live(table_view),
            lines,
        }
    }

    /// The table as a part of the home page.
    pub fn preview(table_view: &TableView<'a>) -> Self {
        Self { is_preview: true, ..Self::of(table_view, None) }
    }
}
