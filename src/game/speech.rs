//! A player's words, and the remarks in them. The rules never look at a remark: they only carry it
//! to whoever may hear the words.

use super::{Role, Seat};
use crate::text;
use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

/// Something that a speech does. `training/speeches/README.md` defines each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Remark {
    Claims(Role),
    /// Gives the result of the speaker's own check.
    Reports {
        target: Seat,
        is_wolf: bool,
    },
    /// The speaker protected this seat, or used the antidote on it.
    Saved(Seat),
    Poisoned(Seat),
    Accuses(Seat),
    Defends(Seat),
    /// Calls for a vote against this seat.
    Votes(Seat),
    Asks(Seat),
    /// Proposes the night's victim. It is never part of a public speech.
    Kills(Seat),
    Recalls(Statement),
}

/// Something that a speech says has happened, which the record may confirm or refute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Statement {
    pub about: Seat,
    pub act: Act,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case", prefix = "recalls_")]
pub enum Act {
    Voted(Seat),
    /// Did not vote for this player.
    Spared(Seat),
    /// Accused this player, or called for a vote against them.
    Accused(Seat),
    Defended(Seat),
    Claimed(Role),
    DiedAs(Role),
    DiedInnocent,
    KeptSilent,
}

/// A remark, and how certain it is that the speaker made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Heard {
    pub remark: Remark,
    /// Only such a remark may be called a lie.
    pub is_sure: bool,
}

/// What a player says in one turn. Clones share the remarks, which are set once.
#[derive(Clone, Debug)]
pub struct Speech(Arc<Parts>);

#[derive(Debug, Default)]
struct Parts {
    words: Box<str>,
    /// It is `None` if the words are harmless as they are.
    defused: OnceLock<Option<Box<str>>>,
    meant: OnceLock<Box<[Heard]>>,
    overheard: OnceLock<Box<[Heard]>>,
}

impl Speech {
    /// A speech whose author knows what it means, so that nobody need listen to it.
    pub fn meaning(words: impl Into<Box<str>>, remarks: &[Remark]) -> Self {
        let speech = Self::from(words);
        speech.set_meaning(remarks.iter().map(|&remark| Heard { remark, is_sure: true }).collect());
        speech
    }

    /// The words after [`text::defuse`], which is done once for all who read them.
    pub fn defused(&self) -> &str {
        let changed = self.0.defused.get_or_init(|| match text::defuse(self) {
            Cow::Owned(safe) => Some(safe.into()),
            Cow::Borrowed(_) => None,
        });
        changed.as_deref().unwrap_or(self)
    }

    /// Says what its author meant, unless that is known already.
    pub fn set_meaning(&self, remarks: Vec<Heard>) {
        self.0.meant.get_or_init(|| remarks.into());
    }

    /// Whether its remarks are its author's own, and not the listener's.
    pub fn is_meant(&self) -> bool {
        self.0.meant.get().is_some()
    }

    /// The remarks, or `None` if nobody has listened yet.
    pub fn heard(&self) -> Option<&[Heard]> {
        self.0.meant.get().or(self.0.overheard.get()).map(|remarks| &**remarks)
    }

    /// What the listener made of the words, whatever their author meant.
    pub fn overheard(&self) -> Option<&[Heard]> {
        self.0.overheard.get().map(|remarks| &**remarks)
    }

    /// Each remark that has been heard.
    pub fn remarks(&self) -> impl Iterator<Item = Remark> + Clone {
        self.heard().unwrap_or_default().iter().map(|heard| heard.remark)
    }

    /// The remarks, which `listen` gives unless they are known already.
    pub fn heard_or(&self, listen: impl FnOnce() -> Vec<Heard>) -> &[Heard] {
        self.heard().unwrap_or_else(|| self.overheard_or(listen))
    }

    /// What was [overheard](Self::overheard), which `listen` gives unless it is known already.
    pub fn overheard_or(&self, listen: impl FnOnce() -> Vec<Heard>) -> &[Heard] {
        self.0.overheard.get_or_init(|| listen().into())
    }
}

impl Deref for Speech {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0.words
    }
}

impl<T: Into<Box<str>>> From<T> for Speech {
    fn from(words: T) -> Self {
        Self(Arc::new(Parts { words: words.into(), ..Parts::default() }))
    }
}

/// Compares the words alone.
impl PartialEq for Speech {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl fmt::Display for Speech {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self)
    }
}

impl Remark {
    /// The word that games store and that exports give.
    pub fn kind(self) -> &'static str {
        match self {
            Self::Reports { is_wolf: true, .. } => "reports_wolf",
            Self::Reports { is_wolf: false, .. } => "reports_clear",
            Self::Recalls(statement) => statement.act.into(),
            _ => self.into(),
        }
    }

    /// All that it holds besides its kind: whom a statement is about, a target, and a role.
    pub fn parts(self) -> (Option<Seat>, Option<Seat>, Option<Role>) {
        match self {
            Self::Claims(role) => (None, None, Some(role)),
            Self::Recalls(Statement { about, act: Act::Claimed(role) | Act::DiedAs(role) }) => {
                (Some(about), None, Some(role))
            }
            Self::Recalls(Statement { about, act }) => (Some(about), act.object(), None),
            _ => (None, self.target(), None),
        }
    }

    /// The player at whom it is aimed. A claim and a statement have none.
    pub fn target(self) -> Option<Seat> {
        match self {
            Self::Claims(_) | Self::Recalls(_) => None,
            Self::Reports { target, .. }
            | Self::Saved(target)
            | Self::Poisoned(target)
            | Self::Accuses(target)
            | Self::Defends(target)
            | Self::Votes(target)
            | Self::Asks(target)
            | Self::Kills(target) => Some(target),
        }
    }
}

impl Act {
    /// The player to whom it was done, if any.
    pub fn object(self) -> Option<Seat> {
        match self {
            Self::Voted(it) | Self::Spared(it) | Self::Accused(it) | Self::Defended(it) => Some(it),
            _ => None,
        }
    }
}
