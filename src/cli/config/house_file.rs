//! Reads the TOML file of model-backed house bots.

use super::text_file::{NOT_UTF_8, ReadError, read_text};
use crate::arena::{ModelBot, USUAL_WEIGHT, names};
use crate::house::PERSONAS;
use crate::house::model::{BaseUrl, Endpoint, Key};
use crate::text;
use serde::Deserialize;
use std::ops::RangeInclusive;
use std::path::Path;
use toml::Spanned;

const MAX_FILE_BYTES: u64 = 1024 * 1024;
const MODEL_LIMIT: usize = 200;
const MESSAGE_LIMIT: usize = 300;
const MAX_WEIGHT: f64 = 1_000_000.0;
const CONCURRENCY: Count = Count { field: "concurrency", default: 4, allowed: 1..=1024 };
const DAILY_CALLS: Count =
    Count { field: "daily_calls", default: 2000, allowed: 1..=1_000_000_000 };
const MAX_TOKENS: Count = Count { field: "max_tokens", default: 1000, allowed: 1..=32_768 };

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
    weight: Option<Spanned<toml::Value>>,
    concurrency: Option<Spanned<toml::Value>>,
    daily_calls: Option<Spanned<toml::Value>>,
    max_tokens: Option<Spanned<toml::Value>>,
}

struct Mistake {
    /// In bytes from the start of the file.
    offset: usize,
    message: String,
}

impl Mistake {
    fn at<T>(value: &Spanned<T>, message: impl Into<String>) -> Self {
        Self { offset: value.span().start, message: message.into() }
    }
}

pub fn read_house_file(path: &Path) -> Result<Vec<ModelBot>, String> {
    let place = path.display();
    let (source, has_bad_bytes) = read_text(path, MAX_FILE_BYTES).map_err(|error| match error {
        ReadError::Unreadable(error) => format!("cannot read the house file {place}: {error}"),
        ReadError::TooLarge => format!("the house file {place} is over {MAX_FILE_BYTES} bytes"),
    })?;
    let bots = match source.find(char::REPLACEMENT_CHARACTER).filter(|_| has_bad_bytes) {
        Some(offset) => Err(Mistake { offset, message: NOT_UTF_8.to_owned() }),
        None => parse(&source),
    };
    bots.map_err(|Mistake { offset, message }| {
        let line = 1 + source.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        format!("{place}, line {line}: {}", text::one_line(&message, MESSAGE_LIMIT).text)
    })
}

fn parse(source: &str) -> Result<Vec<ModelBot>, Mistake> {
    // The error's own display quotes the line, which may hold a key that was pasted in.
    let contents: Contents = toml::from_str(source).map_err(|error| Mistake {
        offset: error.span().map_or(0, |span| span.start),
        message: error.message().replace("map, expected a sequence", "table; write [[bot]]"),
    })?;
    let mut bots = Vec::new();
    for entry in contents.bot {
        bots.push(entry.check(&bots)?);
    }
    Ok(bots)
}

impl Entry {
    fn check(self, earlier: &[ModelBot]) -> Result<ModelBot, Mistake> {
        let name = agent_name(&self.name, earlier)?;
        let base = BaseUrl::parse(self.base_url.get_ref())
            .map_err(|problem| Mistake::at(&self.base_url, format!("base_url {problem}")))?;
        let model = text::one_line(self.model.get_ref(), MODEL_LIMIT);
        if model.text.is_empty() || model.was_cut {
            let message = format!("model must be 1 to {MODEL_LIMIT} characters");
            return Err(Mistake::at(&self.model, message));
        }
        let key = self.key_env.as_ref().map(key).transpose()?;
        let endpoint = Endpoint::new(base, model.text, key, MAX_TOKENS.read(self.max_tokens)?);
        let no_roots = "https needs CA certificates; install them, or set SSL_CERT_FILE";
        Ok(ModelBot {
            name,
            endpoint: endpoint.ok_or_else(|| Mistake::at(&self.base_url, no_roots))?,
            weight: self.weight.as_ref().map_or(Ok(USUAL_WEIGHT), weight)?,
            concurrency: CONCURRENCY.read(self.concurrency)?,
            daily_calls: DAILY_CALLS.read(self.daily_calls)?,
        })
    }
}

fn agent_name(given: &Spanned<String>, earlier: &[ModelBot]) -> Result<String, Mistake> {
    let short = given.get_ref().trim();
    let name = if names::is_reserved(short) { short.to_owned() } else { format!("house-{short}") };
    let problem = if short.is_empty() || !names::is_well_formed(&name) {
        "a name is made of A-Z, a-z, 0-9, dots, dashes or underscores: at most 24, counting 'house-'"
            .into()
    } else if PERSONAS.iter().any(|persona| persona.name.eq_ignore_ascii_case(&name)) {
        format!("{name} is a built-in bot; choose another name")
    } else if earlier.iter().any(|bot| bot.name.eq_ignore_ascii_case(&name)) {
        format!("{name} is in the file twice; give each bot a name of its own")
    } else {
        return Ok(name);
    };
    Err(Mistake::at(given, problem))
}

fn key(variable: &Spanned<String>) -> Result<Key, Mistake> {
    let name = variable.get_ref().trim();
    std::env::var(name).ok().as_deref().and_then(Key::new).ok_or_else(|| {
        // What does not look like a variable may be the key itself, and is not repeated.
        let is_usual = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_';
        let message = if !name.is_empty() && name.chars().all(is_usual) {
            format!("the environment variable {name} is not set to a key")
        } else {
            "key_env must name an environment variable that holds the key".to_owned()
        };
        Mistake::at(variable, message)
    })
}

fn weight(given: &Spanned<toml::Value>) -> Result<f64, Mistake> {
    let value = given.get_ref();
    let number = value.as_float().or(value.as_integer().map(|whole| whole as f64));
    number.filter(|&weight| weight > 0.0 && weight <= MAX_WEIGHT).ok_or_else(|| {
        Mistake::at(given, format!("weight must be a number above 0 and at most {MAX_WEIGHT}"))
    })
}

/// An optional field that holds a whole number.
struct Count {
    field: &'static str,
    default: u32,
    allowed: RangeInclusive<u32>,
}

impl Count {
    fn read(&self, given: Option<Spanned<toml::Value>>) -> Result<u32, Mistake> {
        let Some(given) = given else { return Ok(self.default) };
        let count = given.get_ref().as_integer().and_then(|whole| u32::try_from(whole).ok());
        count.filter(|count| self.allowed.contains(count)).ok_or_else(|| {
            let (field, least, most) = (self.field, self.allowed.start(), self.allowed.end());
            Mistake::at(&given, format!("{field} must be a whole number from {least} to {most}"))
        })
    }
}
