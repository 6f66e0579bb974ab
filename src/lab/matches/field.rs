//! Who plays in a match, and under which rules.

use crate::arena::hash_secret;
use crate::game::Rules;
use crate::house::model::{Endpoint, Usage};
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

/// In dollars a million tokens.
#[derive(Clone, Copy)]
pub struct Price {
    pub input: f64,
    pub output: f64,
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

    /// The dollars that these tokens cost: by the player's price, or else as its endpoint stated.
    /// It is `None` if that is not known.
    pub(super) fn cost(&self, input: u64, output: u64, stated: Option<f64>) -> Option<f64> {
        match self {
            Self::Model { price: Some(price), .. } => {
                Some((input as f64 * price.input + output as f64 * price.output) / 1e6)
            }
            Self::Model { price: None, .. } => stated,
            Self::Command(_) => None,
            Self::Reasoner | Self::Random => Some(0.0),
        }
    }

    pub(super) fn cost_of_call(&self, usage: Option<Usage>) -> Option<f64> {
        let usage = usage?;
        self.cost(usage.input_tokens.into(), usage.output_tokens.into(), usage.cost)
    }
}
