//! Who plays in a match, and under which rules.

use super::bill::{Bill, Price};
use crate::arena::hash_secret;
use crate::game::Rules;
use crate::house::model::Endpoint;
use serde_json::json;

pub struct Field {
    pub rules: &'static Rules,
    /// Everyone shares one table, in place of one player taking each side.
    pub is_mixed: bool,
    pub stops_early: bool,
    pub players: Vec<Player>,
}

pub struct Player {
    pub name: String,
    pub kind: PlayerKind,
}

pub enum PlayerKind {
    Model {
        endpoint: Box<Endpoint>,
        price: Option<Price>,
    },
    /// A shell command that starts a bot.
    Command(String),
    Reasoner,
    /// Chooses blindly and says nothing.
    Random,
}

impl Field {
    /// A hash of all that decides how the games go. Prices, keys and URLs may change in the middle
    /// of a match, so they are left out.
    pub(super) fn fingerprint(&self, seed: u64) -> String {
        let players = self.players.iter().map(|Player { name, kind }| match kind {
            PlayerKind::Model { endpoint, .. } => {
                let options = &endpoint.options;
                let model = json!([name, options.model, options.max_tokens, options.extra]);
                match (options.prompter.source(), options.prompter.instructions.trim()) {
                    (None, "") => model,
                    prompt => json!([model, prompt]),
                }
            }
            PlayerKind::Command(command) => json!([name, command]),
            PlayerKind::Reasoner | PlayerKind::Random => json!([name, null, kind.description()]),
        });
        let rules = match Rules::named(self.rules.name) {
            Some(built_in) => json!([built_in.name, built_in.version]),
            None => json!(self.rules),
        };
        let all = json!([rules, self.is_mixed, seed, Vec::from_iter(players)]);
        hash_secret(&all.to_string()).map(|byte| format!("{byte:02x}")).concat()
    }
}

impl PlayerKind {
    /// What a report may say of the player. A command is not repeated, since it may hold a key.
    pub(super) fn description(&self) -> &str {
        match self {
            Self::Model { endpoint, .. } => &endpoint.options.model,
            Self::Command(_) => "a program",
            Self::Reasoner => "the built-in reasoner",
            Self::Random => "random moves",
        }
    }

    /// The dollars on the player's bill, or `None` if they are not known.
    pub(super) fn cost(&self, bill: &Bill) -> Option<f64> {
        match self {
            Self::Model { price, .. } => bill.cost(*price),
            Self::Command(_) => None,
            Self::Reasoner | Self::Random => Some(0.0),
        }
    }
}
