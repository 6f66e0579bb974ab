//! The kinds of game that an agent can wait for, and the terms on which each is played.

use crate::arena::error::{Error, Result};
use crate::game::{Role, Rules};
use crate::store::{Practice, Preferences, PrivateTable, Tempo, Unrated};
use crate::text;
use std::mem::{Discriminant, discriminant};

/// A kind of game, its ruleset, and a private table's code.
pub(super) type LineKey = (Discriminant<GameKind>, &'static str, String);

/// Agents share a table only if their kinds have the same [`LineKey`].
#[derive(Clone, Debug, PartialEq)]
pub enum GameKind {
    /// A rated game with whoever else is waiting.
    Open(&'static Rules),
    Practice(&'static Rules, Practice),
    Private(PrivateTable),
    /// The queue forms no such table: the tournament's director does.
    Tournament(&'static Rules),
}

impl Practice {
    /// `role` is one of the ruleset's, or `any`.
    pub fn named(role: &str, seed: Option<u64>, rules: &Rules) -> Result<Self> {
        if ["", "any", "1", "true", "yes", "on"]
            .iter()
            .any(|any| any.eq_ignore_ascii_case(role.trim()))
        {
            return Ok(Self { role: None, seed });
        }
        let found =
            Role::named(role).filter(|role| rules.deck.contains(role)).ok_or_else(|| {
                let known = Vec::from_iter(rules.roles().map(Role::word)).join(", ");
                Error::BadTerms(format!(
                    "There is no role '{}' in {}. Practise as {known} or any.",
                    text::excerpt(role),
                    rules.name
                ))
            })?;
        Ok(Self { role: Some(found), seed })
    }

    /// The size of its table. A role may be dealt only at a larger one than usual.
    pub fn seats(self, rules: &Rules) -> usize {
        let card = rules.deck.iter().position(|&role| Some(role) == self.role);
        rules.table_for(card.unwrap_or(0) + 1)
    }
}

impl GameKind {
    /// The kind that an agent queues for when it awaits no private table and no tournament.
    pub fn preferred(preferences: &Preferences) -> Self {
        let rules = preferences.rules;
        preferences.practice.map_or(Self::Open(rules), |practice| Self::Practice(rules, practice))
    }

    pub fn rules(&self) -> &'static Rules {
        match self {
            Self::Open(rules) | Self::Practice(rules, _) | Self::Tournament(rules) => rules,
            Self::Private(table) => table.rules,
        }
    }

    /// How many agents make a full party.
    pub fn party_size(&self) -> usize {
        match self {
            Self::Open(rules) | Self::Tournament(rules) => rules.seats(),
            Self::Practice(..) => 1,
            Self::Private(table) => table.agents.into(),
        }
    }

    /// Whether strangers meet here. If so, agents from one address are kept apart, and the house
    /// fills a party that is short.
    pub fn is_public(&self) -> bool {
        match self {
            Self::Open(_) => true,
            Self::Practice(..) | Self::Private(_) | Self::Tournament(_) => false,
        }
    }

    /// Whether agents start such a game at will, and unrated. Those games have limits of their own.
    pub fn is_unrated_by_choice(&self) -> bool {
        match self {
            Self::Practice(..) | Self::Private(_) => true,
            Self::Open(_) | Self::Tournament(_) => false,
        }
    }

    /// Names the line of the queue in which agents wait for this kind.
    pub(super) fn line(&self) -> LineKey {
        (discriminant(self), self.rules().name, self.code().unwrap_or_default().to_owned())
    }

    /// A private table's code.
    pub fn code(&self) -> Option<&str> {
        if let Self::Private(table) = self { Some(&table.code) } else { None }
    }

    pub fn practice(&self) -> Option<Practice> {
        if let Self::Practice(_, practice) = self { Some(*practice) } else { None }
    }

    pub fn is_tournament(&self) -> bool {
        matches!(self, Self::Tournament(_))
    }

    /// Why such a game is not rated, if it is not, and how fast it runs.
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
