//! Checks a statement against the public record, and judges whether it is a reason for a vote.

use super::beliefs::Knowledge;
use super::record::{Ballot, Record};
use crate::game::{Cause, Event, MAX_SEATS, Role, Seat, Seats, View};
use crate::house::listen::{Act, Statement, When};

/// Below this public chance of being a wolf, a player counts as cleared.
const CLEARED: f32 = 0.1;
/// Above this chance, a player counts as caught.
const CAUGHT: f32 = 0.5;

impl Record {
    /// Returns whether a statement made on `today` is true. It is `None` if the record cannot tell.
    /// The listener misses some remarks, so a statement about talk is false only if the player
    /// never used the name or role at all.
    pub fn check(&self, view: &View<'_>, statement: Statement, today: u8) -> Option<bool> {
        let Statement { about, act, when, is_denied } = statement;
        let player = self.of(about);
        let unless_said = |word: &str| (!self.has_said(view, about, word)).then_some(false);
        let holds = match act {
            Act::Voted(target) => {
                let ballots = || self.ballots_of(statement, today);
                let matching = ballots().filter(|ballot| ballot.target == Some(target)).count();
                // `Voted` is often said of a vote that has only been announced.
                let may_mean_plan = when.day(today).is_none_or(|day| day == today)
                    && (player.today.accused.contains(target) || ballots().next().is_none());
                match matching {
                    0 if may_mean_plan => unless_said(self.seat_names.word(target))?,
                    0 => false,
                    _ if is_denied && matching < ballots().count() => return None,
                    _ => true,
                }
            }
            Act::Accused(_) | Act::Defended(_) | Act::Claimed(_) if when.day(today) == Some(0) => {
                false
            }
            // The record does not keep the day of each remark, so it cannot refute a denial.
            Act::Accused(_) | Act::Defended(_) | Act::Claimed(_)
                if is_denied && when != When::Ever =>
            {
                return None;
            }
            Act::Accused(target) | Act::Defended(target) => {
                let heard =
                    if act == Act::Accused(target) { player.accused } else { player.defended };
                let vision = (target, act == Act::Accused(target));
                match heard.contains(target) || player.reports.contains(&vision) {
                    true if is_denied => return None,
                    true => true,
                    false => unless_said(self.seat_names.word(target))?,
                }
            }
            Act::Claimed(role) => player.has_claimed(role) || unless_said(role.word())?,
            // `A villager` often means only `not a wolf`.
            Act::DiedAs(Role::Villager) if is_denied => player.shown? == Role::Villager,
            Act::DiedAs(Role::Villager) | Act::DiedInnocent => player.shown? != Role::Werewolf,
            Act::DiedAs(role) => player.shown? == role,
            Act::KeptSilent => match (player.last_spoke_on, when) {
                (None, _) if player.turns > 0 => true,
                (Some(day), When::Ever | When::Today) if day == today => false,
                (Some(_), When::Ever | When::Today) if player.today.turns > 0 => true,
                _ => return None,
            },
        };
        Some(holds != is_denied)
    }

    /// Whether a true statement by `speaker` tells against the player whom it is about.
    pub fn is_incriminating(&self, speaker: Seat, statement: Statement, today: u8) -> bool {
        let player = self.of(statement.about);
        let odds = self.beliefs.odds(Knowledge::default()).unwrap_or_default();
        let is_cleared = |seat| odds.wolf(seat) < CLEARED;
        let mut ballots = self.ballots_of(statement, today);
        match (statement.act, statement.is_denied) {
            (Act::Voted(target), false) => {
                let caught_a_wolf = |day| {
                    let wolves = self.shown_as(Role::Werewolf).without(target);
                    wolves.iter().any(|wolf| self.of(wolf).death == Some((day, Cause::Vote)))
                };
                let is_odd = |ballot: &Ballot| {
                    caught_a_wolf(ballot.day) || ballot.promised.is_some_and(|it| it != target)
                };
                odds.wolf(target) < CAUGHT
                    && (is_cleared(target)
                        || target == speaker
                        || ballots.any(|ballot| ballot.target == Some(target) && is_odd(ballot)))
            }
            (Act::Voted(target), true) => {
                odds.wolf(target) > CAUGHT || ballots.any(|ballot| ballot.promised == Some(target))
            }
            (Act::Accused(target), false) => is_cleared(target),
            (Act::Defended(target), false) => odds.wolf(target) > CAUGHT,
            (Act::Claimed(role), false) => {
                let holders = self.claimants(role).or(self.shown_as(role)).without(statement.about);
                player.claim != Some(role) || (role != Role::Villager && !holders.is_empty())
            }
            (Act::KeptSilent, false) => true,
            _ => false,
        }
    }

    /// Yields the ballots that a statement could be about: its subject's, on the day that it names.
    pub fn ballots_of(&self, statement: Statement, today: u8) -> impl Iterator<Item = &Ballot> {
        let day = statement.when.day(today);
        self.ballots.iter().filter(move |ballot| {
            ballot.voter == statement.about && day.is_none_or(|day| day == ballot.day)
        })
    }

    pub fn shown_as(&self, role: Role) -> Seats {
        Seats::first(MAX_SEATS).filter(|seat| self.of(seat).shown == Some(role))
    }

    /// Whether `word` is in any of the player's speeches that the record has read.
    fn has_said(&self, view: &View<'_>, speaker: Seat, word: &str) -> bool {
        self.lines_read(view).any(|line| match line.event {
            Event::Spoke { seat, text: Some(text), .. } if *seat == speaker => {
                self.seat_names.normalise(text).contains(word)
            }
            _ => false,
        })
    }
}
