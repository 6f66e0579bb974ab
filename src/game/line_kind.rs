//! The kinds of line in a transcript, and which event makes which.

use super::{Audience, Event};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum LineKind {
    Narration,
    Speech,
    Vote,
    Private,
    Death,
    Result,
    Reveal,
}

impl LineKind {
    /// The kind of line that the event makes. It is `None` for an event that the transcript leaves
    /// out.
    pub(super) fn of(event: &Event, audience: Audience) -> Option<Self> {
        Some(match event {
            Event::Arrived { .. } | Event::Woke { .. } | Event::DayBroke | Event::Voted { .. } => {
                return None;
            }
            _ if audience != Audience::Everyone => Self::Private,
            Event::Spoke { text: Some(_), .. } => Self::Speech,
            Event::BallotShown { .. } => Self::Vote,
            Event::Died { .. } => Self::Death,
            Event::Ended { .. } => Self::Result,
            Event::RolesShown { .. } => Self::Reveal,
            _ => Self::Narration,
        })
    }

    pub fn word(self) -> &'static str {
        self.into()
    }
}
