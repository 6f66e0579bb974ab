//! What an agent asks for when it queues.

use crate::arena::error::{Error, Result, require};
use crate::game::{Rules, TOWN};
use crate::store::{Practice, Preferences, Rulesets, Silence, TableChoice, TableStage};
use crate::text;

/// Whatever it leaves out stays as the agent last asked. The default is what a poll asks for.
#[derive(Clone, Default)]
pub struct QueueRequest {
    pub rules: Option<&'static Rules>,
    pub auto_requeue: Option<bool>,
    pub mode: Option<QueueMode>,
    pub intent: Intent,
}

#[derive(Clone)]
pub enum QueueMode {
    Rated,
    /// `role` is as it was typed. Only the agent's ruleset can say whether it is one.
    Practice {
        role: String,
        seed: Option<u64>,
    },
    /// A private table's code.
    Table(String),
}

/// How plainly the agent has asked for a game.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Intent {
    /// It only polled, which does not end a pause.
    #[default]
    Poll,
    Queue,
    /// It wants its next game now, even if it is dead in one that goes on.
    MoveOn,
}

impl QueueRequest {
    /// Reads a request's words. `practice` is a role, `any` or `off`.
    pub fn read(
        rulesets: &Rulesets,
        rules: Option<&str>,
        practice: Option<&str>,
        seed: Option<u64>,
        table: Option<&str>,
    ) -> Result<Self> {
        let rules = rules.map(|name| rulesets.find_offered(Some(name))).transpose()?;
        let practice = practice.map(|word| word.trim().to_ascii_lowercase());
        let role = practice.clone().filter(|word| !matches!(&**word, "off" | "0" | "false" | "no"));
        require(role.is_none() || table.is_none(), "Ask for practice or for a table, not both.")?;
        let mode = match (table, role) {
            (Some(code), _) => Some(QueueMode::Table(code.trim().to_ascii_lowercase())),
            (None, Some(role)) => Some(QueueMode::Practice { role, seed }),
            (None, None) => practice.map(|_| QueueMode::Rated),
        };
        Ok(Self { rules, mode, ..Self::default() })
    }

    /// The code of the private table that it asks for.
    pub fn table_code(&self) -> Option<&str> {
        if let Some(QueueMode::Table(code)) = &self.mode { Some(code) } else { None }
    }

    /// Whether it says anything about the kind of game.
    pub fn names_a_game(&self) -> bool {
        self.rules.is_some() || self.mode.is_some()
    }

    /// The agent's preferences after this request. `table` is the one that its code leads to, and
    /// with none a code changes nothing.
    pub(super) fn applied_to(
        &self,
        before: &Preferences,
        table: Option<TableChoice>,
    ) -> Result<Preferences> {
        let rules = self.rules.unwrap_or(before.rules);
        let practice = match &self.mode {
            Some(QueueMode::Practice { role, seed }) => Some(Practice::named(role, *seed, rules)?),
            Some(QueueMode::Rated) => None,
            Some(QueueMode::Table(_)) | None => before.practice.map(|practice| Practice {
                role: practice.role.filter(|role| rules.deck.contains(role)),
                ..practice
            }),
        };
        let auto_requeue = self.auto_requeue.unwrap_or(before.auto_requeue && table.is_none());
        let still_holds = |table: &TableChoice| match table.stage {
            TableStage::Waiting => true,
            TableStage::Gone => self.intent == Intent::Poll,
            TableStage::Dealt | TableStage::Left => {
                self.intent == Intent::Poll && self.rules.is_none()
            }
        };
        let table = match self.mode {
            Some(QueueMode::Rated | QueueMode::Practice { .. }) => None,
            Some(QueueMode::Table(_)) => table.or_else(|| before.table.clone()),
            None => before.table.clone().filter(still_holds),
        };
        let silence = if self.intent == Intent::Poll { before.silence } else { Silence::default() };
        let withdrawn = before.withdrawn.clone().filter(|_| self.rules.is_none());
        let after = Preferences { rules, withdrawn, auto_requeue, practice, table, silence };
        match after.pause().filter(|_| after.withdrawn.is_some() && self.intent != Intent::Poll) {
            Some(why) => Err(Error::Door { code: "unknown_rules", message: why.to_string() }),
            None => Ok(after),
        }
    }
}

impl Rulesets {
    /// The ruleset of past games that a request names, or else the default.
    pub fn find(&self, name: Option<&str>) -> Result<&'static Rules> {
        self.find_among(self.known(), name)
    }

    /// The ruleset for a new game that a request names, or else the default.
    pub fn find_offered(&self, name: Option<&str>) -> Result<&'static Rules> {
        self.find_among(self.offered(), name)
    }

    fn find_among(&self, all: &[&'static Rules], name: Option<&str>) -> Result<&'static Rules> {
        let Some(name) = name else { return Ok(*TOWN) };
        all.iter().copied().find(|rules| rules.is_named(name)).ok_or_else(|| {
            let offered = text::listed(self.offered().iter().map(|rules| rules.name));
            Error::UnknownRules { name: text::excerpt(name), offered }
        })
    }
}
