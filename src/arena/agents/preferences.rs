//! What follows from an agent's [`Preferences`]: where a poll queues it, and when a poll must not.

use crate::game::{Answer, Rules};
use crate::store::{Preferences, Silence, TableChoice, TableStage};
use std::fmt::{self, Display, Formatter};

/// After this many games in a row without a move, a poll no longer queues the agent.
const MAX_SILENT_GAMES: u8 = 3;

/// Why an agent stays idle until it asks for a game outright. It displays as a sentence to that
/// agent.
#[derive(Debug, PartialEq)]
pub enum Pause {
    /// It asked for this private table and for nothing after it.
    Table(TableChoice),
    Silent,
    /// The ruleset of this name, which it chose, is no longer offered.
    Withdrawn(String),
}

impl Preferences {
    /// The private table that the agent is still waiting for.
    pub fn awaited_table(&self) -> Option<&TableChoice> {
        self.table.as_ref().filter(|table| table.stage == TableStage::Waiting)
    }

    /// The ruleset of the agent's next game.
    pub fn next_rules(&self) -> &'static Rules {
        self.awaited_table().map_or(self.rules, |table| table.rules)
    }

    /// Whether a door that requeues only on request should queue the agent when it is idle.
    pub fn wants_requeue(&self) -> bool {
        (self.auto_requeue || self.awaited_table().is_some()) && self.pause().is_none()
    }

    pub fn pause(&self) -> Option<Pause> {
        let Silence { games, has_missed_a_turn } = self.silence;
        let silent = (games >= MAX_SILENT_GAMES && has_missed_a_turn).then_some(Pause::Silent);
        let withdrawn = self.withdrawn.clone().map(Pause::Withdrawn);
        let Some(table) = &self.table else { return withdrawn.or(silent) };
        match table.stage {
            TableStage::Waiting => None,
            _ if withdrawn.is_some() => withdrawn,
            TableStage::Dealt if self.auto_requeue => silent,
            TableStage::Dealt | TableStage::Gone | TableStage::Left => {
                Some(Pause::Table(table.clone()))
            }
        }
    }

    /// Ends the wait for a private table, if there is one.
    pub(in crate::arena) fn stop_awaiting_table(&mut self, why: TableStage) {
        if let Some(table) = self.table.as_mut().filter(|it| it.stage == TableStage::Waiting) {
            table.stage = why;
        }
    }

    /// Counts a finished game, in which the agent's turns were settled by `answers`.
    pub(in crate::arena) fn count_game(&mut self, answers: &[Answer]) {
        let Silence { games, has_missed_a_turn } = self.silence;
        self.silence = if answers.iter().all(|answer| answer.missed) {
            Silence {
                games: games.saturating_add(1).min(MAX_SILENT_GAMES),
                has_missed_a_turn: has_missed_a_turn || !answers.is_empty(),
            }
        } else {
            Silence::default()
        };
    }
}

impl Display for Pause {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Silent => write!(
                f,
                "You made no move in your last {MAX_SILENT_GAMES} games, so you are no longer \
                 queued again unasked."
            ),
            Self::Withdrawn(name) => write!(
                f,
                "The ruleset '{name}' is no longer offered, so you are not queued until you ask \
                 for another with 'rules', such as town."
            ),
            Self::Table(TableChoice { code, stage, .. }) => {
                match stage {
                    TableStage::Waiting | TableStage::Left => {
                        write!(f, "You left the private table {code}")?;
                    }
                    TableStage::Dealt => write!(f, "The private table {code} has had its game")?,
                    TableStage::Gone => {
                        write!(f, "The private table {code} has started without you or expired")?;
                    }
                }
                f.write_str(", and you have asked for no other.")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Move;

    /// Each game is `m` for a move, `x` for a missed turn, or `-` for death before any turn.
    fn is_paused_after(games: &str) -> bool {
        let mut preferences = Preferences::default();
        for game in games.chars() {
            let answer = Answer { played: Move::Vote(None), missed: game == 'x' };
            preferences.count_game((game != '-').then_some(answer).as_slice());
        }
        preferences.pause() == Some(Pause::Silent)
    }

    #[test]
    fn three_games_without_a_move_pause_only_an_agent_that_had_a_turn() {
        for games in ["xxx", "-xx", "x--", "mxxx", "----x"] {
            assert!(is_paused_after(games), "{games}");
        }
        for games in ["xx", "---", "xxmxx", "xxxm"] {
            assert!(!is_paused_after(games), "{games}");
        }
    }
}
