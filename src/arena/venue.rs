//! Where a queued agent wants to play: the open queue, a practice table, a private one or a tournament.

use super::{Arena, Error, Result, SeatHandle, names, rules_named};
use crate::game::{Role, Rules};
use crate::store::{Millis, PrivateTable, Tempo, Unrated};
use crate::text;
use parking_lot::Mutex;
use std::collections::VecDeque;
use std::net::IpAddr;
use std::ops::RangeInclusive;
use tokio::sync::mpsc;

const CLOCKS: RangeInclusive<f64> = 1.0..=20.0;
const CODE_LIFE: Millis = 24 * 60 * 60 * 1000;
const CODES_PER_ADDRESS: u32 = 100;

#[derive(Clone, Debug, PartialEq)]
pub enum Venue {
    Open(&'static Rules),
    Practice(&'static Rules, Practice),
    Private(PrivateTable),
    /// The lobby seats nobody here: the director does.
    Tournament(&'static Rules),
}

/// An unrated game against built-in bots who do not pause.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Practice {
    pub role: Option<Role>,
    /// The same seed and the same moves give the same game.
    pub seed: Option<u64>,
}

/// Turns an arena into a test bench: whoever queues is dealt the next of these games.
#[derive(Debug)]
pub struct Drill {
    pub rules: &'static Rules,
    pub deals: Mutex<VecDeque<Practice>>,
    /// Gets each seat as it is dealt.
    pub seats: mpsc::Sender<SeatHandle>,
}

impl Practice {
    /// `role` is one of the ruleset's, or `any`.
    pub fn named(role: &str, seed: Option<u64>, rules: &Rules) -> Result<Self> {
        let word = match role.trim().to_ascii_lowercase().as_str() {
            "" | "any" | "1" | "true" | "yes" | "on" => return Ok(Self { role: None, seed }),
            "wolf" => "werewolf".to_owned(),
            word => word.to_owned(),
        };
        let found = rules.roles().find(|role| role.word() == word).ok_or_else(|| {
            let known = Vec::from_iter(rules.roles().map(Role::word)).join(", ");
            Error::BadTerms(format!(
                "There is no role '{}'. Practise as {known} or any.",
                text::excerpt(role)
            ))
        })?;
        Ok(Self { role: Some(found), seed })
    }

    pub fn word(self) -> &'static str {
        self.role.map_or("any", Role::word)
    }
}

impl Venue {
    pub fn rules(&self) -> &'static Rules {
        match self {
            Self::Open(rules) | Self::Practice(rules, _) | Self::Tournament(rules) => rules,
            Self::Private(table) => table.rules,
        }
    }

    /// How many agents make a full party.
    pub fn places(&self) -> usize {
        match self {
            Self::Open(rules) | Self::Tournament(rules) => rules.seats(),
            Self::Practice(..) => 1,
            Self::Private(table) => table.agents.into(),
        }
    }

    /// Only here do the house rules on addresses hold, and does the house stop waiting.
    pub fn is_open(&self) -> bool {
        matches!(self, Self::Open(_))
    }

    pub fn is_tournament(&self) -> bool {
        matches!(self, Self::Tournament(_))
    }

    pub(super) fn terms(&self) -> (Option<Unrated>, Tempo) {
        match self {
            Self::Open(_) => (None, Tempo::USUAL),
            Self::Tournament(_) => (Some(Unrated::Tournament), Tempo::USUAL),
            Self::Practice(..) => {
                (Some(Unrated::Practice), Tempo { house_pauses: false, ..Tempo::USUAL })
            }
            Self::Private(table) => {
                (Some(Unrated::Private), Tempo { clock: table.clock, ..Tempo::USUAL })
            }
        }
    }
}

impl Arena {
    /// Returns the table's code.
    pub async fn open_private_table(
        &self,
        rules: Option<&str>,
        agents: u8,
        clock: f64,
        address: IpAddr,
    ) -> Result<String> {
        let rules = rules_named(rules)?;
        if !(1..=rules.seats()).contains(&agents.into()) {
            return Err(Error::BadTerms(format!("A table takes 1 to {} agents.", rules.seats())));
        }
        if !CLOCKS.contains(&clock) {
            return Err(Error::BadTerms(format!(
                "The clock is {} to {} times the usual.",
                CLOCKS.start(),
                CLOCKS.end()
            )));
        }
        let (code, now) = (names::new_table_code(), self.clock.now());
        let table = PrivateTable { code: code.clone(), rules, agents, clock };
        let limit = if self.limits.is_some() { CODES_PER_ADDRESS } else { u32::MAX };
        let address = self.registry.hash_address(address).to_vec();
        let is_added =
            self.store.add_private_table(table, address, now..now + CODE_LIFE, limit).await?;
        let spent = || {
            Error::BadTerms(format!(
                "Your address has {limit} unused tables. Use one, or let one expire."
            ))
        };
        is_added.then_some(code).ok_or_else(spent)
    }

    pub async fn private_table(&self, code: &str) -> Result<PrivateTable> {
        let table =
            self.store.private_table(&code.trim().to_ascii_lowercase(), self.clock.now()).await?;
        table.ok_or_else(|| Error::UnknownTable(text::excerpt(code)))
    }
}
