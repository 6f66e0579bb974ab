//! Reads the TOML file that names a match's players.

use super::endpoint_fields::{EndpointFields, MAX_TOKENS};
use super::rules_named_or_in;
use super::toml_file::{Count, Mistake, number, read_toml};
use crate::game::{Rules, TOWN};
use crate::house::PERSONAS;
use crate::lab::matches::Field;
use crate::lab::{Player, PlayerKind, Price};
use serde::Deserialize;
use std::ops::RangeInclusive;
use std::path::Path;
use toml::{Spanned, Value};

const PLAYERS: RangeInclusive<usize> = 2..=32;
const NAME_LIMIT: usize = 40;
/// A match can wait for a model that thinks, so it allows more than a live table does.
const MATCH_MAX_TOKENS: Count = Count { default: 4000, ..MAX_TOKENS };
/// In dollars a million tokens.
const PRICES: RangeInclusive<f64> = 0.0..=1_000_000.0;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Contents {
    rules: Option<Spanned<String>>,
    seats: Option<Spanned<usize>>,
    #[serde(default)]
    mixed: bool,
    stop_early: Option<bool>,
    #[serde(default)]
    player: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[player]] table")]
struct Entry {
    name: Spanned<String>,
    command: Option<Spanned<String>>,
    policy: Option<Spanned<String>>,
    model: Option<Spanned<String>>,
    base_url: Option<Spanned<String>>,
    key_env: Option<Spanned<String>>,
    max_tokens: Option<Spanned<Value>>,
    price: Option<Spanned<Value>>,
    request: Option<Spanned<toml::Table>>,
    instructions: Option<String>,
    prompt: Option<Spanned<String>>,
}

pub fn read_match_file(path: &Path) -> Result<Field, String> {
    read_toml(path, "match", "player", |contents: Contents| {
        let folder = path.parent().unwrap_or(path);
        let rules = contents.rules.as_ref().map_or(Ok(*TOWN), |name| {
            rules_named_or_in(name.get_ref(), folder).map_err(|error| Mistake::at(name, error))
        })?;
        let seats = contents.seats.as_ref().map_or(Ok(rules.usual_seats), |seats| {
            rules.size_or_usual(Some(*seats.get_ref())).map_err(|error| Mistake::at(seats, error))
        })?;
        if !PLAYERS.contains(&contents.player.len()) {
            let (least, most) = PLAYERS.into_inner();
            return Err(Mistake::overall(format!(
                "a match needs {least} to {most} [[player]] tables"
            )));
        }
        let mut players = Vec::new();
        for entry in contents.player {
            players.push(Player {
                name: name(&entry.name, &players)?,
                kind: entry.kind(folder, rules)?,
            });
        }
        let stops_early = contents.stop_early.unwrap_or(true);
        Ok(Field { rules, seats, is_mixed: contents.mixed, stops_early, players })
    })
}

impl Entry {
    fn kind(self, folder: &Path, rules: &'static Rules) -> Result<PlayerKind, Mistake> {
        let Self {
            name, base_url, key_env, max_tokens, price, request, instructions, prompt, ..
        } = self;
        let has_model_fields = base_url.is_some()
            || key_env.is_some()
            || max_tokens.is_some()
            || price.is_some()
            || request.is_some()
            || instructions.is_some()
            || prompt.is_some();
        match (self.model, self.command, self.policy) {
            (Some(model), None, None) => {
                let base_url =
                    base_url.ok_or_else(|| Mistake::at(&model, "a model needs a base_url"))?;
                let max_tokens = MATCH_MAX_TOKENS.read(max_tokens)?;
                let fields = EndpointFields {
                    base_url,
                    model,
                    key_env,
                    max_tokens,
                    request,
                    instructions,
                    prompt,
                };
                let price = price.as_ref().map(read_price).transpose()?;
                Ok(PlayerKind::Model { endpoint: fields.check(folder, &[rules])?.into(), price })
            }
            (None, Some(_), None) | (None, None, Some(_)) if has_model_fields => Err(Mistake::at(
                &name,
                "base_url, key_env, max_tokens, price, request, instructions and prompt are only for \
                 a player with a model",
            )),
            (None, Some(command), None) => match command.get_ref().trim() {
                "" => Err(Mistake::at(&command, "command is empty")),
                line => Ok(PlayerKind::in_shell(line)),
            },
            (None, None, Some(policy)) => match policy.get_ref().trim() {
                "reasoner" => Ok(PlayerKind::Reasoner),
                "random" => Ok(PlayerKind::Random),
                _ => Err(Mistake::at(&policy, "policy must be \"reasoner\" or \"random\"")),
            },
            _ => {
                Err(Mistake::at(&name, "give each player exactly one of model, command and policy"))
            }
        }
    }
}

fn name(given: &Spanned<String>, earlier: &[Player]) -> Result<String, Mistake> {
    let name = given.get_ref().trim();
    let is_well_formed = name.len() <= NAME_LIMIT
        && name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c));
    let problem = if !is_well_formed {
        format!(
            "a name is 1 to {NAME_LIMIT} letters, digits, dots, dashes or underscores, and starts \
             with a letter or digit"
        )
    } else if PERSONAS.iter().any(|persona| persona.name.eq_ignore_ascii_case(name)) {
        format!("{name} is a built-in bot; choose another name")
    } else if earlier.iter().any(|player| player.name.eq_ignore_ascii_case(name)) {
        format!("{name} is in the file twice; give each player a name of its own")
    } else {
        return Ok(name.to_owned());
    };
    Err(Mistake::at(given, problem))
}

fn read_price(given: &Spanned<Value>) -> Result<Price, Mistake> {
    let price = given.get_ref().as_table().and_then(|table| {
        let dollars = |field| number(table.get(field)?).filter(|price| PRICES.contains(price));
        let has_cached = table.contains_key("cached");
        let (input, output) = (dollars("input")?, dollars("output")?);
        let cached = if has_cached { dollars("cached")? } else { input };
        (table.len() == 2 + usize::from(has_cached)).then_some(Price { input, cached, output })
    });
    price.ok_or_else(|| {
        Mistake::at(
            given,
            "write price = { input = 0.15, output = 0.60 }, in dollars a million tokens; it may \
             also have cached, for input from a cache",
        )
    })
}
