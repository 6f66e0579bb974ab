//! The two forms in which a line of a transcript is published: the API's and the export's. The
//! verifier builds both again from a game's record, to compare them with what was published.

use crate::game::{ABSTAIN, Audience, Event, Line, Role, Seat, Speech};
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
    #[serde(flatten)]
    remarks: ExportedRemarks,
}

/// What a speech does. Both fields are null for anything but a speech, a whisper or the pack's talk.
#[derive(Default, Serialize, ToSchema)]
pub struct ExportedRemarks {
    remarks: Option<Vec<ExportedRemark>>,
    /// A trained model heard the remarks in the words, and may have erred. If it is false they are
    /// what a built-in bot meant.
    machine_heard: Option<bool>,
}

#[derive(Serialize, ToSchema)]
struct ExportedRemark {
    #[schema(example = "accuses")]
    kind: &'static str,
    /// Whom a statement about the record is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    about: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    role: Option<&'static str>,
    /// It was heard with enough confidence to be called a lie, should it be false.
    sure: bool,
}

impl ExportedRemarks {
    pub fn of<'a>(speech: Option<&Speech>, name: impl Fn(Seat) -> &'a str) -> Self {
        let Some((speech, heard)) = speech.and_then(|it| Some((it, it.heard()?))) else {
            return Self::default();
        };
        let remarks = heard.iter().map(|heard| {
            let (kind, (about, target, role)) = (heard.remark.kind(), heard.remark.parts());
            let [about, target] = [about, target].map(|seat| Some(name(seat?).to_owned()));
            ExportedRemark { kind, about, target, role: role.map(Role::word), sure: heard.is_sure }
        });
        Self { remarks: Some(remarks.collect()), machine_heard: Some(!speech.is_meant()) }
    }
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
            remarks: ExportedRemarks::of(line.event.speech().map(|it| it.1), |seat| {
                line.name(seat)
            }),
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
