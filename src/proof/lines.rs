//! The two forms in which a line of a transcript is published: the API's and the export's. The
//! verifier builds both again from a game's record, to compare them with what was published.

use crate::game::{ABSTAIN, Audience, Event, Line, Role};
use serde::{Serialize, Serializer};
use utoipa::ToSchema;

#[derive(Serialize, ToSchema)]
pub struct WireLine<'a> {
    /// Counts from 0 without gaps, for each viewer.
    i: usize,
    /// When it happened. Absent from a seat's view.
    #[serde(skip_serializing_if = "Option::is_none")]
    t: Option<i64>,
    day: u8,
    #[schema(example = "discussion")]
    phase: &'static str,
    /// `narration`, `speech`, `vote`, `private`, `death`, `result` or `reveal`.
    #[schema(example = "speech")]
    kind: &'static str,
    /// Who spoke, voted or thought.
    #[serde(skip_serializing_if = "Option::is_none")]
    from: Option<&'a str>,
    #[serde(serialize_with = "prose")]
    #[schema(value_type = String, example = "I do not trust Klaus.")]
    text: Line<'a>,
    private: bool,
    /// Whom a ballot, a vision, an attack or a death is about, or a whisper is for. A ballot may say `abstain`.
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<&'a str>,
    /// What a vision showed.
    #[serde(skip_serializing_if = "Option::is_none")]
    is_wolf: Option<bool>,
    /// The role that a vision showed, where the rules show it.
    #[serde(skip_serializing_if = "Option::is_none")]
    role: Option<&'static str>,
}

impl<'a> WireLine<'a> {
    pub fn of(i: usize, line: &Line<'a>, t: Option<i64>) -> Self {
        let (is_wolf, role) = match *line.event {
            Event::Saw { is_wolf, role, .. } => (Some(is_wolf), role.map(Role::word)),
            _ => (None, None),
        };
        Self {
            i,
            t,
            day: line.day,
            phase: line.phase.word(),
            kind: line.kind.word(),
            from: line.author(),
            text: *line,
            private: line.is_private(),
            target: target(line),
            is_wolf,
            role,
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct ExportedLine<'a> {
    i: usize,
    /// When it happened.
    t: i64,
    day: u8,
    #[schema(example = "discussion")]
    phase: &'static str,
    #[schema(example = "speech")]
    kind: &'static str,
    from: Option<&'a str>,
    #[serde(serialize_with = "prose")]
    #[schema(value_type = String, example = "I do not trust Klaus.")]
    text: Line<'a>,
    /// `public`, `wolves` or a player's name.
    visibility: &'a str,
    /// Whom a ballot, a night action, a vision or a death is about, or a whisper is for. A ballot may say `abstain`.
    target: Option<&'a str>,
}

impl<'a> ExportedLine<'a> {
    pub fn of(i: usize, line: &Line<'a>, t: i64) -> Self {
        Self {
            i,
            t,
            day: line.day,
            phase: line.phase.word(),
            kind: line.kind.word(),
            from: line.author(),
            text: *line,
            visibility: match line.event.audience() {
                Audience::Everyone | Audience::Nobody => "public",
                Audience::Wolves => "wolves",
                // A whisper's `from` names the other who heard it.
                Audience::Seat(seat) | Audience::Pair(_, seat) => line.name(seat),
            },
            target: match *line.event {
                Event::Chose { target, .. } | Event::PackChose { target } => {
                    Some(line.name(target))
                }
                _ => target(line),
            },
        }
    }
}

fn target<'a>(line: &Line<'a>) -> Option<&'a str> {
    match *line.event {
        Event::BallotShown { target, .. } => Some(target.map_or(ABSTAIN, |seat| line.name(seat))),
        Event::Saw { target: seat, .. }
        | Event::Died { seat, .. }
        | Event::Shot { target: seat, .. }
        | Event::Saved { target: seat, .. }
        | Event::PackBallotShown { target: Some(seat), .. }
        | Event::Whispered { to: seat, .. }
        | Event::VictimShown { victim: Some(seat), .. } => Some(line.name(seat)),
        _ => None,
    }
}

fn prose<S: Serializer>(line: &Line<'_>, serializer: S) -> Result<S::Ok, S::Error> {
    match line.players_words() {
        Some(words) => serializer.serialize_str(words),
        None => serializer.collect_str(line),
    }
}
