//! A finished game as the export writes it.

use super::commit::commit_to;
use super::format::{Stored, StoredEvent};
use super::lines::ExportedLine;
use crate::game::{Event, Game, Line, Player, Role, Rules, Viewer, Winner};
use serde::Serialize;
use utoipa::ToSchema;

#[derive(Default, Serialize, ToSchema)]
pub struct ExportedGame<'a> {
    pub id: String,
    #[schema(example = "town")]
    pub rules: &'static str,
    /// The version of the ruleset that the game was played under.
    pub rules_version: u32,
    /// Those rules in full, with the keys of a ruleset's file.
    #[schema(value_type = Object)]
    pub ruleset: &'static Rules,
    pub started_at: i64,
    /// No two games share one.
    pub ended_at: i64,
    #[schema(example = "village")]
    pub winner: &'static str,
    pub days: u8,
    /// `rated`, or else why it is not: `practice`, `private`, `tournament`, `exhibition` and so on.
    #[schema(example = "rated")]
    pub kind: String,
    /// Present if the game was voided or cut short by a fault. It counts in no rating or total.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schema(required = false)]
    pub void: bool,
    pub url: String,
    pub players: Vec<ExportedPlayer<'a>>,
    pub events: Vec<ExportedLine<'a>>,
    /// The SHA-256 of the deal and the salt, in hex.
    pub commit: String,
    pub salt: String,
    /// The structured events that `wolfmoot verify` replays.
    #[schema(value_type = Vec<Object>)]
    pub record: Vec<StoredEvent>,
}

#[derive(Default, Serialize, ToSchema)]
pub struct ExportedPlayer<'a> {
    #[schema(example = "Greta")]
    pub name: &'a str,
    #[schema(example = "seer")]
    pub role: &'static str,
    pub alive: bool,
    pub agent: &'a str,
    pub model: Option<&'a str>,
    pub house: bool,
}

impl<'a> ExportedGame<'a> {
    /// Gives all that the game itself knows. The caller fills in who played it, where and when.
    pub fn of(game: &'a Game, salt: String, time_of: impl Fn(&Line<'_>) -> i64) -> Self {
        let (view, record) = (game.view(Viewer::Spectator), game.record().unwrap_or_default());
        let player = |player: &Player<'a>| ExportedPlayer {
            name: player.name,
            role: player.role.map_or("", Role::word),
            alive: player.is_alive(),
            ..ExportedPlayer::default()
        };
        let lines = view.lines.iter().enumerate();
        Self {
            rules: view.rules.name,
            rules_version: view.rules.version,
            ruleset: view.rules,
            winner: view.winner.map_or("", Winner::word),
            days: view.day,
            players: view.players.iter().map(player).collect(),
            events: lines.map(|(i, line)| ExportedLine::of(i, line, time_of(line))).collect(),
            commit: commit_to(record, &salt),
            salt,
            record: record.iter().map(Event::to_form).collect(),
            ..Self::default()
        }
    }
}
