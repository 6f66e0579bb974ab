//! Reads the model-backed house bots, from their TOML file or from `--model`.

use super::endpoint_fields::{EndpointFields, MAX_TOKENS};
use super::toml_file::{Count, Mistake, number, read_toml};
use crate::arena::{ModelBot, USUAL_WEIGHT, hash_secret, names};
use crate::game::{MAX_SEATS, Rules};
use crate::house::PERSONAS;
use serde::Deserialize;
use std::path::Path;
use toml::{Spanned, Value};

const MAX_WEIGHT: f64 = 1_000_000.0;
const SEATS: Count = Count { field: "seats", default: 1, allowed: 1..=MAX_SEATS as u32 };
const CONCURRENCY: Count = Count { field: "concurrency", default: 4, allowed: 1..=1024 };
const DAILY_CALLS: Count =
    Count { field: "daily_calls", default: 2000, allowed: 1..=1_000_000_000 };
const OPENROUTER: &str = "https://openrouter.ai/api/v1";
/// How much of a model's name fits between `house-` and a seat's number.
const SHORT_NAME_LIMIT: usize = 16;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Contents {
    #[serde(default)]
    bot: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[bot]] table")]
struct Entry {
    name: Spanned<String>,
    base_url: Spanned<String>,
    model: Spanned<String>,
    key_env: Option<Spanned<String>>,
    weight: Option<Spanned<Value>>,
    seats: Option<Spanned<Value>>,
    concurrency: Option<Spanned<Value>>,
    daily_calls: Option<Spanned<Value>>,
    max_tokens: Option<Spanned<Value>>,
    request: Option<Spanned<toml::Table>>,
    instructions: Option<String>,
    prompt: Option<Spanned<String>>,
}

pub fn read_house_file(path: &Path) -> Result<Vec<ModelBot>, String> {
    read_toml(path, "house", "bot", |contents: Contents| {
        let mut bots = Vec::new();
        for entry in contents.bot {
            bots.push(entry.check(path.parent().unwrap_or(path), &bots)?);
        }
        Ok(bots)
    })
}

/// Builds the bot that fills every empty seat with `model`. Each key goes only to the endpoint that
/// it is meant for, and a server of the operator's own may need none.
pub fn model_from_flags(model: &str, url: Option<&str>) -> Result<ModelBot, String> {
    let text = |value: &str| Spanned::new(0..0, value.to_owned());
    let count = |value: f64| Some(Spanned::new(0..0, Value::Integer(value as i64)));
    let is_set = |name: &&str| std::env::var(name).is_ok_and(|key| !key.trim().is_empty());
    let key_env = match url {
        Some(_) => Some("OPENAI_API_KEY").filter(is_set),
        None => Some("OPENROUTER_API_KEY"),
    };
    let entry = Entry {
        name: text(&format!("house-{}", short_name(model))),
        base_url: text(url.unwrap_or(OPENROUTER)),
        model: text(model),
        key_env: key_env.map(text),
        weight: count(MAX_WEIGHT),
        seats: count(MAX_SEATS as f64),
        concurrency: count(MAX_SEATS as f64),
        daily_calls: None,
        max_tokens: None,
        request: None,
        instructions: None,
        prompt: None,
    };
    let explain = |mistake: Mistake| mistake.message.replace("base_url", "--llm-url");
    entry
        .check(Path::new(""), &[])
        .map_err(|mistake| format!("cannot use --model: {}", explain(mistake)))
}

/// Makes a bot's name of a model's. One that must be cut ends in a hash, since a rating follows the
/// name and long ones often differ only at the end.
fn short_name(model: &str) -> String {
    let last = model.trim().rsplit('/').next().unwrap_or_default();
    let name = last.replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "-");
    if name.len() <= SHORT_NAME_LIMIT {
        return name;
    }
    let [first, second, ..] = hash_secret(model);
    format!("{}-{first:02x}{second:02x}", &name[..SHORT_NAME_LIMIT - 5])
}

impl Entry {
    fn check(self, folder: &Path, earlier: &[ModelBot]) -> Result<ModelBot, Mistake> {
        let Self { base_url, model, key_env, request, instructions, prompt, .. } = self;
        let max_tokens = MAX_TOKENS.read(self.max_tokens)?;
        let fields =
            EndpointFields { base_url, model, key_env, max_tokens, request, instructions, prompt };
        let short = self.name.get_ref().trim();
        let bot = ModelBot {
            name: if names::is_reserved(short) {
                short.to_owned()
            } else {
                format!("house-{short}")
            },
            endpoint: fields.check(folder, &Rules::built_in())?,
            weight: self.weight.as_ref().map_or(Ok(USUAL_WEIGHT), weight)?,
            seats: SEATS.read(self.seats)?,
            concurrency: CONCURRENCY.read(self.concurrency)?,
            daily_calls: DAILY_CALLS.read(self.daily_calls)?,
        };
        let problem = bot.agent_names().find_map(|name| name_problem(&name, earlier));
        problem.map_or(Ok(bot), |problem| Err(Mistake::at(&self.name, problem)))
    }
}

fn name_problem(name: &str, earlier: &[ModelBot]) -> Option<String> {
    if name == "house-" || !names::is_well_formed(name) {
        let rule = "a name is made of A-Z, a-z, 0-9, dots, dashes or underscores: at most 24, \
                    counting 'house-' and the '-2' of a second seat";
        Some(rule.to_owned())
    } else if PERSONAS.iter().any(|persona| persona.name.eq_ignore_ascii_case(name)) {
        Some(format!("{name} is a built-in bot; choose another name"))
    } else if earlier.iter().flat_map(ModelBot::agent_names).any(|it| it.eq_ignore_ascii_case(name))
    {
        Some(format!("{name} is in the file twice; give each bot a name of its own"))
    } else {
        None
    }
}

fn weight(given: &Spanned<Value>) -> Result<f64, Mistake> {
    number(given.get_ref()).filter(|&weight| weight > 0.0 && weight <= MAX_WEIGHT).ok_or_else(
        || Mistake::at(given, format!("weight must be a number above 0 and at most {MAX_WEIGHT}")),
    )
}
