//! The page of a seat at a table: what to do now, the standing facts, and the unread lines.

use super::links::{Links, PlayLinks};
use super::mark::{ALL_NOTES, Mark};
use super::{Page, next_game};
use crate::arena::{SeatHandle, TableView, TournamentEntry};
use crate::game::{Cause, Event, Floor, Line, Me, Phase, Player, Question, Role, View, Winner};
use crate::store::{Preferences, PrivateTableRecord, SeatResult, TournamentRound};
use crate::text;
use askama::Template;
use std::sync::Arc;

/// Fetch tools cut a page at 5,000 characters, after adding a header of their own.
pub const PAGE_LIMIT: usize = 4800;
const NOTE_PIECE: usize = 400;

/// How much of the game a fetch has read already, and so what its page should hold.
#[derive(Default)]
pub struct PageContext {
    pub lines_read: usize,
    pub notes_read: usize,
    pub notes: String,
    /// Whether autopilot plays this seat, or will play the agent's next game.
    pub is_on_autopilot: bool,
    /// The tournament that the agent is still in, and the one that this game is part of.
    pub entered: Option<Arc<TournamentEntry>>,
    pub tournament_round: Option<TournamentRound>,
    /// Why the game is not rated for this seat, if it is not.
    pub unrated: Option<String>,
    pub preferences: Preferences,
    /// Whether the seat is dead, and its agent may queue for another game at once.
    pub may_move_on: bool,
    /// The private table whose game this was, once it has ended.
    pub private_table: Option<PrivateTableRecord>,
    is_first_page: bool,
    is_limited: bool,
}

impl PageContext {
    pub fn first_page() -> Self {
        Self { is_first_page: true, is_limited: true, ..Self::default() }
    }

    pub fn after(mark: &Mark) -> Self {
        Self {
            lines_read: mark.lines_read,
            notes_read: mark.notes_read,
            is_first_page: false,
            ..Self::first_page()
        }
    }

    /// Asks for the whole transcript, which a fetch with no mark gets.
    pub fn whole(is_first_page: bool) -> Self {
        let notes_read = if is_first_page { 0 } else { ALL_NOTES };
        Self { notes_read, is_first_page, is_limited: false, ..Self::first_page() }
    }
}

#[derive(Template)]
#[template(path = "text/table.txt")]
struct TablePage<'a> {
    table_view: &'a TableView<'a>,
    view: &'a View<'a>,
    me: &'a Me<'a>,
    own: &'a Player<'a>,
    news: &'a [String],
    base: &'a str,
    play: PlayLinks,
    is_first_page: bool,
    is_from_start: bool,
    is_on_autopilot: bool,
    entered: Option<&'a TournamentEntry>,
    tournament_round: Option<&'a TournamentRound>,
    unrated: Option<&'a str>,
    preferences: &'a Preferences,
    may_move_on: bool,
    private_table: Option<&'a PrivateTableRecord>,
    lines: &'a [Line<'a>],
    notes: &'a [String],
    /// Lines and pieces of notes that did not fit.
    left_over: usize,
}

pub fn render(
    table_view: &TableView<'_>,
    context: &PageContext,
    news: &[String],
    links: &Links,
) -> Page {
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
        Page::render(&TablePage {
            table_view,
            view,
            me,
            own,
            news,
            base: &links.base,
            play: links.at(&Mark::in_game(table_view.id(), me.turn, from + lines, notes_read)),
            is_first_page: context.is_first_page,
            is_from_start: from == 0,
            is_on_autopilot: context.is_on_autopilot,
            entered: context.entered.as_deref(),
            tournament_round: context.tournament_round.as_ref(),
            unrated: context.unrated.as_deref(),
            preferences: &context.preferences,
            may_move_on: context.may_move_on,
            private_table: context.private_table.as_ref(),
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
    fn is_speech(question: Question) -> bool {
        question == Question::Speak
    }

    /// Whether the seat may go on speaking until it ends its talk.
    fn has_open_floor(&self) -> bool {
        self.me.ask.is_some_and(|ask| ask.floor == Floor::Open)
    }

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
        self.view
            .lines
            .iter()
            .filter(|line| matches!(line.event, Event::PackMet { .. } | Event::Saw { .. }))
    }

    fn living(&self) -> String {
        Vec::from_iter(self.view.alive().iter().map(|seat| self.view.name(seat))).join(", ")
    }

    fn dead(&self) -> String {
        let dead = self.view.players.iter().filter_map(|player| {
            let death = player.death?;
            let when = if self.view.lines[death.line].phase == Phase::Night
                || death.cause == Cause::Night
            {
                "night"
            } else {
                "day"
            };
            let role = player.role.map_or("role hidden", Role::word);
            Some(format!("{} ({role}, {when} {})", player.name, death.day))
        });
        Vec::from_iter(dead).join(", ")
    }

    fn next_game(&self, when: &str) -> String {
        next_game::offer(self.preferences, &self.play, when)
    }
}

/// How the game ended for the seat, and what that did to its rating. It is empty while it runs.
fn result(table_view: &TableView<'_>) -> String {
    let view = &table_view.view;
    let Some((winner, me)) = view.winner.zip(view.me.as_ref()) else { return String::new() };
    let verdict = match winner {
        _ if view.has_won(me.seat) => " You won.",
        Winner::Side(_) => " You lost.",
        Winner::Draw => "",
    };
    let rating = table_view.result(me.seat).and_then(rating_change).unwrap_or_default();
    format!("{}.{verdict}{rating}", winner.headline())
}

fn rating_change(result: &SeatResult) -> Option<String> {
    let (side, [before, after]) = (result.role.side(), result.elos?);
    let (was, is) = (before.on(side), after.on(side));
    Some(format!(
        " Your {} rating went from {was:.0} to {is:.0}; overall it is {:.0}.",
        side.word(),
        after.overall()
    ))
}

/// Tells the result of a game that the agent left after its death.
pub fn earlier_result(seat: &SeatHandle, base: &str) -> String {
    let (id, result) = (seat.table().id(), seat.look(result));
    let name = seat.look(|table_view| table_view.view.name(seat.seat()).to_owned());
    format!(
        "The table that you left has finished. {result} Transcript: {base}/g/{id}\n\
         What you did well and badly there: {base}/review/{id}/{name}"
    )
}
