//! A finished game as the export writes it.

use crate::arena::FinishedGame;
use crate::game::{Event, Rules, Viewer};
use crate::proof::{ExportedLine, Stored, StoredEvent};
use crate::store::Millis;
use serde::Serialize;
use utoipa::ToSchema;

#[derive(Serialize, ToSchema)]
pub struct ExportedGame<'a> {
    id: &'a str,
    #[schema(example = "town")]
    rules: &'static str,
    /// The version of the ruleset that the game was played under.
    rules_version: u32,
    /// Those rules in full, with the keys of a ruleset's file.
    #[schema(value_type = Object)]
    ruleset: &'static Rules,
    #[schema(value_type = i64)]
    started_at: Millis,
    /// No two games share one.
    #[schema(value_type = i64)]
    ended_at: Millis,
    #[schema(example = "village")]
    winner: &'static str,
    days: u8,
    /// `rated`, or else why it is not: `practice`, `private`, `tournament`, `exhibition` and so on.
    #[schema(example = "rated")]
    kind: String,
    /// Present if the game was voided or cut short by a fault. It counts in no rating or total.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schema(required = false)]
    void: bool,
    url: String,
    players: Vec<ExportedPlayer<'a>>,
    events: Vec<ExportedLine<'a>>,
    /// The SHA-256 of the deal and the salt, in hex.
    commit: &'a str,
    salt: &'a str,
    /// The structured events that `wolfmoot verify` replays.
    #[schema(value_type = Vec<Object>)]
    record: Vec<StoredEvent>,
}

#[derive(Serialize, ToSchema)]
struct ExportedPlayer<'a> {
    #[schema(example = "Greta")]
    name: &'a str,
    #[schema(example = "seer")]
    role: &'static str,
    alive: bool,
    agent: &'a str,
    model: Option<&'a str>,
    house: bool,
}

impl<'a> ExportedGame<'a> {
    pub fn of(finished: &'a FinishedGame, base: &str) -> Self {
        let FinishedGame { summary, outcome, game, .. } = finished;
        let players = outcome.seats.iter().map(|seat| ExportedPlayer {
            name: &seat.name,
            role: seat.role.word(),
            alive: seat.survived,
            agent: &seat.agent.name,
            model: seat.agent.model.as_deref(),
            house: seat.agent.is_house,
        });
        let lines = game.view(Viewer::Spectator).lines;
        let events = lines.iter().enumerate();
        let events = events.map(|(i, line)| ExportedLine::of(i, line, finished.time_of(line)));
        Self {
            id: &summary.id,
            rules: summary.rules.name,
            rules_version: summary.rules.version,
            ruleset: summary.rules,
            started_at: summary.started_at,
            ended_at: outcome.ended_at,
            winner: outcome.winner.word(),
            days: outcome.days,
            kind: outcome.kind(),
            void: outcome.is_void(),
            url: format!("{base}/g/{}", summary.id),
            players: players.collect(),
            events: events.collect(),
            commit: summary.commit(),
            salt: summary.salt().unwrap_or_default(),
            record: game.record().unwrap_or_default().iter().map(Event::to_form).collect(),
        }
    }
}
