//! The page of a seat at a table: what to do now, the standing facts, and the unread lines.

use super::Page;
use super::links::{Links, PlayLinks};
use super::mark::{ALL_NOTES, Mark};
use crate::arena::{SeatHandle, TableView, TournamentEntry};
use crate::game::{Cause, Event, Floor, Line, Me, Phase, Player, Question, Seat, View};
use crate::store::{Preferences, PrivateTableRecord, TournamentRound};
use crate::text;
use askama::Template;
use std::sync::Arc;

/// Fetch tools cut a page at 5,000 characters, after adding a header of their own.
pub const PAGE_LIMIT: usize = 4800;
const NOTE_PIECE: usize = 400;

/// How much of the game a fetch has read already, and so what its page should hold.
pub struct PageContext<'a> {
    pub links: &'a Links,
    /// What came of the things that the fetch asked for.
    pub news: &'a [String],
    pub lines_read: usize,
    pub notes_read: usize,
    pub notes: String,
    /// Whether autopilot plays this seat, or will play the agent's next game.
    pub is_on_autopilot: bool,
    /// The tournament that the agent is still in, and the one that this game is part of.
    pub entered: Option<Arc<TournamentEntry>>,
    pub tournament_round: Option<&'a TournamentRound>,
    /// Why the game is not rated for this seat, if it is not.
    pub unrated: Option<String>,
    pub preferences: Preferences,
    /// Whether the seat is dead, and its agent may queue for another game at once.
    pub may_move_on: bool,
    /// The private table whose game this was, once it has ended.
    pub private_table: Option<PrivateTableRecord>,
    pub is_first_page: bool,
    /// False for a fetch with no mark, which gets the whole transcript.
    pub is_limited: bool,
}

#[derive(Template)]
#[template(path = "text/table.txt")]
struct TablePage<'a> {
    table_view: &'a TableView<'a>,
    view: &'a View<'a>,
    me: &'a Me<'a>,
    own: &'a Player<'a>,
    context: &'a PageContext<'a>,
    play: PlayLinks,
    is_from_start: bool,
    lines: &'a [Line<'a>],
    notes: &'a [String],
    /// Lines and pieces of notes that did not fit.
    left_over: usize,
}

pub fn render(table_view: &TableView<'_>, context: &PageContext<'_>) -> Page {
    let view = &table_view.view;
    let Some((me, own)) = view.me.as_ref().zip(view.own_player()) else {
        return Page(String::new());
    };
    let from = if context.lines_read <= view.lines.len() { context.lines_read } else { 0 };
    let unread = &view.lines[from..];
    let notes = note_pieces(&context.notes);
    let notes = notes.get(context.notes_read..).unwrap_or_default();
    let total = unread.len() + notes.len();

    // The game comes first, and the notes fill what room is left.
    let showing = |count: usize| {
        let (lines, pieces) = (count.min(unread.len()), count.saturating_sub(unread.len()));
        let notes_read =
            if pieces == notes.len() { ALL_NOTES } else { context.notes_read + pieces };
        let mark = Mark::in_game(table_view.id(), me.turn, from + lines, notes_read);
        Page::render(&TablePage {
            table_view,
            view,
            me,
            own,
            context,
            play: context.links.at(&mark),
            is_from_start: from == 0,
            lines: &unread[..lines],
            notes: &notes[..pieces],
            left_over: total - count,
        })
    };
    let fits = |page: &Page| page.0.chars().count() < PAGE_LIMIT;
    let whole = showing(total);
    if !context.is_limited || fits(&whole) {
        return whole;
    }
    let counts: Vec<usize> = (1..total).collect();
    showing(counts.partition_point(|&count| fits(&showing(count))).max(1).min(total))
}

/// The notes, defused, in pieces that can be spread over pages.
fn note_pieces(notes: &str) -> Vec<String> {
    let line = text::one_line(&notes.replace('\n', " | "), NOTE_PIECE * (ALL_NOTES - 1) / 2).text;
    let characters: Vec<char> = text::defuse(&line).chars().collect();
    let mut rest = &characters[..];
    let mut pieces = Vec::new();
    while !rest.is_empty() {
        let end_of_word = rest.iter().skip(NOTE_PIECE).take(NOTE_PIECE / 4).position(|&c| c == ' ');
        let (piece, tail) =
            rest.split_at(rest.len().min(NOTE_PIECE + end_of_word.map_or(0, |at| at + 1)));
        pieces.push(piece.iter().collect());
        rest = tail;
    }
    pieces
}

pub fn header(table_view: &TableView<'_>) -> String {
    let view = &table_view.view;
    let when = match view.phase {
        Phase::Night => format!("night {} - NIGHT", view.day),
        Phase::Ended => "GAME OVER".to_owned(),
        phase => format!("day {} - {}", view.day, phase.word().to_ascii_uppercase()),
    };
    format!("game {} - {when}", table_view.id())
}

pub fn seconds_left(table_view: &TableView<'_>, me: &Me<'_>) -> u64 {
    table_view.deadline(me.seat).map_or(0, |(_, left)| left.as_secs())
}

impl TablePage<'_> {
    /// Picks a player to name in the example of a whisper, if the rules allow whispers.
    fn confidant(&self) -> Option<&str> {
        self.view.rules.whispers.then_some(())?;
        self.view.alive().without(self.me.seat).iter().next().map(|seat| self.view.name(seat))
    }

    /// `&target=` does not survive an HTML parser, so night choices are printed as `pick`.
    fn parameter(question: Question) -> &'static str {
        if question == Question::Vote { "vote" } else { "pick" }
    }

    fn role_in_capitals(&self) -> String {
        let role = self.me.role;
        role.with_article().replace(role.word(), &role.word().to_ascii_uppercase())
    }

    /// What the seat knows that others do not.
    fn secrets(&self) -> impl Iterator<Item = &Line<'_>> {
        let lines = self.view.lines.iter();
        lines.filter(|line| matches!(line.event, Event::PackMet { .. } | Event::Saw { .. }))
    }

    /// Each dead player, with the day of its death and whether that came in the night.
    fn dead(&self) -> impl Iterator<Item = (&Player<'_>, u8, bool)> {
        self.view.players.iter().filter_map(|player| {
            let death = player.death?;
            let is_told_at_night = self.view.lines[death.line].phase == Phase::Night;
            Some((player, death.day, is_told_at_night || death.cause == Cause::Night))
        })
    }
}

#[derive(Template)]
#[template(path = "text/earlier_result.txt")]
struct EarlierResult<'a> {
    table_view: &'a TableView<'a>,
    seat: Seat,
    base: &'a str,
}

/// Tells the result of a game that the agent left after its death.
pub fn earlier_result(seat: &SeatHandle, base: &str) -> String {
    seat.look(|table_view| EarlierResult { table_view, seat: seat.seat(), base }.to_string())
}
