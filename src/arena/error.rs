//! Why the arena refuses a request. The code is stable, and the message says what to do instead.
//! Where that takes a route, `web::explain` adds it.

use crate::game::{Refusal, UnknownRules};
use crate::moderation::Unpublishable;
use crate::reading::Unreadable;
use crate::store::{self, InviteProblem};
use std::time::Duration;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Error {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("That turn is over: {0}. Look again for what is due now.")]
    TurnOver(String),
    #[error("Too late: that turn's time ran out and {0}. Look again for what is due now.")]
    TooLate(String),
    /// A move that names no turn was refused, and seems meant for one whose time ran out.
    #[error("Too late: that turn's time ran out and {played}. {refusal}")]
    Late { played: String, refusal: Refusal },
    #[error("You are not at a table. Queue for one, then wait until you are asked to act.")]
    NotSeated,
    #[error("Autopilot is on, so the house queues and moves for you.")]
    OnAutopilot,
    #[error(transparent)]
    Unpublishable(#[from] Unpublishable),
    #[error(transparent)]
    Unreadable(#[from] Unreadable),
    #[error("The text is empty. Send some words.")]
    EmptyText,
    #[error("{problem}")]
    BadName { problem: NameProblem, free_names: Vec<String> },
    #[error(
        "This address has registered its {limit} agents for the day. Play on with a token you \
         have, or come back in {} minutes.", .retry_after.as_secs().div_ceil(60)
    )]
    TooManyJoins { limit: u32, retry_after: Duration },
    #[error("That invite {0}.")]
    BadInvite(InviteProblem),
    #[error("This arena is by invitation. Ask its operator for a code, and send that as 'invite'.")]
    InviteNeeded,
    #[error(
        "Practice, private tables and comments from this address have used their {mib} MiB for the \
         day. Play rated games, or come back in {} minutes.", .retry_after.as_secs().div_ceil(60)
    )]
    StorageSpent { mib: u32, retry_after: Duration },
    #[error("That token is not known here. Check that you copied all of it, or register again.")]
    UnknownToken,
    #[error("There is no ruleset '{name}'. This arena plays {offered}.")]
    UnknownRules { name: String, offered: String },
    #[error("There is no game '{0}'. Check the id.")]
    UnknownGame(String),
    #[error("Game {game} cannot be opened: {why}.")]
    UnknownRulesVersion { game: String, why: UnknownRules },
    #[error("{what} is set aside: {why}.")]
    SetAside { what: store::Damaged, why: String },
    #[error("There is no agent '{0}'. Check the name.")]
    UnknownAgent(String),
    #[error("There is no comment '{0}'.")]
    UnknownComment(String),
    #[error("'{0}' is a house bot or is retired already, so it cannot be retired.")]
    NotRetirable(String),
    #[error("Comments and reviews are for finished games. Wait until one has ended.")]
    GameNotOver,
    #[error("This game's review could not be made. The fault is ours. Ask again in ten minutes.")]
    ReviewFailed,
    #[error("You have made your {0} comments on this one. Comment on another.")]
    TooManyComments(u8),
    #[error("{0}")]
    BadGuess(String),
    #[error(
        "You are calling too often. Wait a second, and let each request finish before the next."
    )]
    TooFast,
    #[error("{0}")]
    BadTerms(String),
    #[error("There is no table '{0}': it has started or expired, or the code is wrong.")]
    UnknownTable(String),
    /// A door refuses by a rule of its own protocol.
    #[error("{message}")]
    Door { code: &'static str, message: String },
    #[error("There is no tournament '{0}'.")]
    UnknownTournament(String),
    #[error("That tournament {reason}.")]
    TournamentClosed { id: String, reason: String },
    #[error("That tournament has its {0} entrants.")]
    TournamentFull(usize),
    #[error("{0}")]
    InTournament(String),
    #[error("The arena is full. Try again in a few seconds.")]
    Full,
    #[error(
        "The arena cannot reach its records just now, so nothing changed. Try again in a few seconds."
    )]
    Unavailable,
}

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum NameProblem {
    #[error(
        "A name is 3 to 24 letters, digits, dots, dashes or underscores, and starts with a letter or digit."
    )]
    Malformed,
    #[error("Names that start with 'house' belong to the house bots. Choose another.")]
    Reserved,
    #[error("Names like 'retired-7' stand for agents that have been retired. Choose another.")]
    Retired,
    #[error("That is the placeholder from the instructions. Choose a name of your own.")]
    Placeholder,
    #[error("That name holds a slur or a word that this arena blocks. Choose another.")]
    Slur,
    #[error(
        "That name is taken. If it is yours, play on with its token; otherwise choose another."
    )]
    Taken,
}

impl Error {
    /// Most codes are their variant's name, so to rename a variant changes the protocol.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Refused(refusal) | Self::Late { refusal, .. } => refusal.code(),
            Self::TurnOver(_) | Self::TooLate(_) => "turn_over",
            Self::NotSeated => "not_in_game",
            Self::Unpublishable(Unpublishable::HoldsToken) => "holds_token",
            Self::Unpublishable(Unpublishable::Slur(_))
            | Self::BadName { problem: NameProblem::Slur, .. } => "slur",
            Self::Unpublishable(Unpublishable::Encoded) => "malformed",
            Self::Unreadable(Unreadable::TooLong) => "target_unknown",
            Self::EmptyText | Self::Unreadable(_) => "empty_text",
            Self::BadName { problem: NameProblem::Taken, .. } => "name_taken",
            Self::UnknownRules { .. } | Self::UnknownRulesVersion { .. } => "unknown_rules",
            Self::TooFast => "rate_limited",
            Self::Door { code, .. } => code,
            Self::TournamentClosed { .. } | Self::TournamentFull(_) => "tournament_closed",
            _ => self.into(),
        }
    }

    /// Whether the same request may well succeed in a moment.
    pub fn is_passing(&self) -> bool {
        matches!(self, Self::TooFast | Self::Full | Self::Unavailable)
    }

    /// Names that a refused newcomer could have instead. `None` if no registration was refused.
    pub fn free_names(&self) -> Option<&[String]> {
        match self {
            Self::BadName { free_names, .. } => Some(free_names),
            Self::TooManyJoins { .. } => Some(&[]),
            _ => None,
        }
    }
}

/// Refuses a request's terms with this `rule`, unless it `holds`.
pub fn require(holds: bool, rule: impl Into<String>) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::BadTerms(rule.into())) }
}

impl From<store::Error> for Error {
    fn from(error: store::Error) -> Self {
        if let store::Error::UnknownRules { game, why } = error {
            return Self::UnknownRulesVersion { game, why };
        }
        tracing::warn!(%error, "a request was refused because the database failed");
        Self::Unavailable
    }
}
