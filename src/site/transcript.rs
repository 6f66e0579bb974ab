//! The lines of a game as a page shows them.

use super::ballots::Ballots;
use super::lies::LieMark;
use super::stance::{Stance, Stances};
use super::words::anchors;
use crate::game::{Event, Line, LineKind, Role, Seat, View, Vote};
use askama::Template;

#[derive(Template)]
#[template(path = "site/line.html")]
pub struct TranscriptLine<'a> {
    line: Line<'a>,
    anchor: String,
    /// Where its speaker stands afterwards.
    stance: Stance,
    /// Drawn above the line that gives a vote's result.
    ballots: Option<Ballots<'a>>,
    /// Who really spoke, for a reader who asks for spoilers.
    speaker: Option<(Role, &'a str)>,
    lie: Option<LieMark<'a>>,
}

impl TranscriptLine<'_> {
    fn opens_chapter(&self) -> bool {
        matches!(self.line.event, Event::NightFell { .. } | Event::NobodyDied | Event::VoteOpened)
    }

    fn death(&self) -> Option<(&str, Option<Role>)> {
        exit_in(&self.line).map(|(seat, role)| (self.line.name(seat), role))
    }
}

/// The dead player of whom the line tells, with its role if the line shows that.
pub fn exit_in(line: &Line<'_>) -> Option<(Seat, Option<Role>)> {
    match *line.event {
        Event::Died { seat, role, .. } => Some((seat, role)),
        Event::Shot { hunter, .. } => Some((hunter, Some(Role::Hunter))),
        _ => None,
    }
}

/// Some of the lines of `view`, with no spoilers.
pub fn transcript<'a>(view: &View<'a>, lines: &[Line<'a>]) -> Vec<TranscriptLine<'a>> {
    let (votes, mut stances) = (Vote::all_in(lines), Stances::default());
    // A vote is drawn above its result, or below its ballots if those are shown later.
    let is_drawn_at = |vote: &Vote, index| {
        vote.is_counted
            && index == vote.last_line + usize::from(lines[vote.last_line].kind == LineKind::Vote)
    };
    let shown = lines.iter().zip(anchors(lines)).enumerate().map(|(index, (&line, anchor))| {
        let vote = votes.iter().find(|vote| is_drawn_at(vote, index));
        let ballots = vote.and_then(|vote| Ballots::of(vote, &line));
        let stance = stances.read(view, &line).unwrap_or_default();
        TranscriptLine { line, anchor, stance, ballots, speaker: None, lie: None }
    });
    shown.collect()
}

/// All of a finished game, with its lies and who spoke. `players` are in seat order.
pub fn unmasked_transcript<'a>(view: &View<'a>, players: &[&'a str]) -> Vec<TranscriptLine<'a>> {
    let (mut lines, mut lies) =
        (transcript(view, &view.lines), LieMark::all_in(view).into_iter().peekable());
    for shown in &mut lines {
        shown.lie = lies.next_if(|lie| lie.anchor == shown.anchor);
        if let Event::Spoke { seat, .. } = *shown.line.event {
            shown.speaker = view.players[seat.index()].role.zip(players.get(seat.index()).copied());
        }
    }
    lines
}
