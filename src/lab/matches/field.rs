//! Who plays in a match, and under which rules.

use crate::arena::hash_secret;
use crate::game::Rules;
use crate::lab::player::{Player, PlayerKind};
use serde_json::json;

pub struct Field {
    pub rules: &'static Rules,
    pub seats: usize,
    /// Everyone shares one table, in place of one player taking each side.
    pub is_mixed: bool,
    pub stops_early: bool,
    pub players: Vec<Player>,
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
            PlayerKind::Command(words) => json!([name, words.last()]),
            PlayerKind::Reasoner | PlayerKind::Random => json!([name, null, kind.description()]),
        });
        let rules = match Rules::named(self.rules.name) {
            Some(built_in) => json!([built_in.name, built_in.version]),
            None => json!(self.rules),
        };
        let rules =
            if self.seats == self.rules.usual_seats { rules } else { json!([rules, self.seats]) };
        let all = json!([rules, self.is_mixed, seed, Vec::from_iter(players)]);
        hash_secret(&all.to_string()).map(|byte| format!("{byte:02x}")).concat()
    }
}
