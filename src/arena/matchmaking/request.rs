//! What an agent asks for when it queues.

use super::game_kind::Practice;
use crate::arena::agents::Preferences;
use crate::arena::error::{Error, Result};
use crate::game::{Rules, TOWN};
use crate::text;

/// Whatever it leaves out stays as the agent last asked.
#[derive(Clone, Default)]
pub struct QueueRequest {
    pub rules: Option<&'static Rules>,
    pub auto_requeue: Option<bool>,
    pub mode: Option<QueueMode>,
}

#[derive(Clone)]
pub enum QueueMode {
    Rated,
    Practice(Practice),
    /// A private table's code.
    Table(String),
}

impl QueueRequest {
    /// Reads a request's words. `practice` is a role, `any` or `off`.
    pub fn read(
        rules: Option<&str>,
        practice: Option<&str>,
        seed: Option<u64>,
        table: Option<&str>,
    ) -> Result<Self> {
        let named = rules_named(rules)?;
        let mode = match (practice.map(str::trim), table) {
            (None | Some("off" | "0" | "false" | "no"), Some(code)) => {
                Some(QueueMode::Table(code.to_owned()))
            }
            (Some("off" | "0" | "false" | "no"), None) => Some(QueueMode::Rated),
            (Some(role), None) => Some(QueueMode::Practice(Practice::named(role, seed, named)?)),
            (Some(_), Some(_)) => {
                return Err(Error::BadTerms(
                    "Ask for practice or for a table, not both.".to_owned(),
                ));
            }
            (None, None) => None,
        };
        Ok(Self { rules: rules.map(|_| named), auto_requeue: None, mode })
    }

    /// The agent's preferences after this request. A seed or a table's code is for one game only.
    pub(super) fn applied_to(&self, before: Preferences) -> Preferences {
        let (practises, practice_role) = match self.mode {
            Some(QueueMode::Practice(practice)) => (true, practice.role),
            Some(QueueMode::Rated) => (false, None),
            Some(QueueMode::Table(_)) | None => (before.practises, before.practice_role),
        };
        Preferences {
            rules: self.rules.unwrap_or(before.rules),
            auto_requeue: self.auto_requeue.unwrap_or(before.auto_requeue),
            practises,
            practice_role,
        }
    }
}

/// The ruleset that a request names, or else the default.
pub fn rules_named(name: Option<&str>) -> Result<&'static Rules> {
    name.map_or(Ok(&TOWN), |name| {
        Rules::named(name).ok_or_else(|| Error::UnknownRules(text::excerpt(name)))
    })
}
