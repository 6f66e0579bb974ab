//! The fields that describe a model, which the house file and the match file share.

use super::toml_file::{Count, Mistake, read_source};
use crate::game::Rules;
use crate::house::model::{BaseUrl, Endpoint, Key, Prompter, RequestOptions, rehearse};
use crate::text;
use serde_json::{Map, Value, json};
use std::path::Path;
use toml::Spanned;

const MODEL_LIMIT: usize = 200;
const OWN_FIELDS: [&str; 5] = ["key_env", "base_url", "price", "prompt", "instructions"];
pub const MAX_TOKENS: Count = Count { field: "max_tokens", default: 1000, allowed: 1..=32_768 };

pub struct EndpointFields {
    pub base_url: Spanned<String>,
    pub model: Spanned<String>,
    pub key_env: Option<Spanned<String>>,
    pub max_tokens: u32,
    pub request: Option<Spanned<toml::Table>>,
    pub instructions: Option<String>,
    pub prompt: Option<Spanned<String>>,
}

impl EndpointFields {
    /// A template is found from `folder`, and tried under each of `rulesets`.
    pub fn check(self, folder: &Path, rulesets: &[&'static Rules]) -> Result<Endpoint, Mistake> {
        let base = BaseUrl::parse(self.base_url.get_ref())
            .map_err(|problem| Mistake::at(&self.base_url, format!("base_url {problem}")))?;
        let model = text::one_line(self.model.get_ref(), MODEL_LIMIT);
        if model.text.is_empty() || model.was_cut {
            let message = format!("model must be 1 to {MODEL_LIMIT} characters");
            return Err(Mistake::at(&self.model, message));
        }
        let key = self.key_env.as_ref().map(key).transpose()?;
        let extra = self.request.as_ref().map(request).transpose()?.unwrap_or_default();
        let mut prompter = self.prompt.map_or(Ok(Prompter::default()), |file| {
            read_template(&folder.join(file.get_ref()), rulesets)
                .map_err(|it| Mistake::at(&file, it))
        })?;
        prompter.instructions = self.instructions.unwrap_or_default().replace("\r\n", "\n");
        let options =
            RequestOptions { model: model.text, prompter, max_tokens: self.max_tokens, extra };
        let no_roots = "https needs CA certificates; install them, or set SSL_CERT_FILE";
        Endpoint::new(base, key, options).ok_or_else(|| Mistake::at(&self.base_url, no_roots))
    }
}

pub fn read_template(path: &Path, rulesets: &[&'static Rules]) -> Result<Prompter, String> {
    let placed = |mistake| format!("{}, {mistake}", path.display());
    let prompter = Prompter::with_template(&read_source(path, "prompt")?).map_err(placed)?;
    for rules in rulesets {
        rehearse(&prompter, rules)
            .map_err(|it| format!("{} (in a game of {})", placed(it), rules.name))?;
    }
    Ok(prompter)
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

fn request(given: &Spanned<toml::Table>) -> Result<Map<String, Value>, Mistake> {
    let table = given.get_ref();
    if let Some(field) = RequestOptions::RESERVED.into_iter().find(|&it| table.contains_key(it)) {
        return Err(Mistake::at(given, format!("request cannot set {field}")));
    }
    // A field that is written below the table's heading lands in it, and would be sent.
    if let Some(field) = OWN_FIELDS.iter().find(|&&it| table.contains_key(it)) {
        return Err(Mistake::at(given, format!("{field} belongs above the request table")));
    }
    if !table.values().all(fits_json) {
        return Err(Mistake::at(given, "request cannot hold a date, inf or nan, which JSON lacks"));
    }
    Ok(table.iter().map(|(name, value)| (name.clone(), json!(value))).collect())
}

fn fits_json(value: &toml::Value) -> bool {
    match value {
        toml::Value::Float(number) => number.is_finite(),
        toml::Value::Array(items) => items.iter().all(fits_json),
        toml::Value::Table(table) => table.values().all(fits_json),
        other => !other.is_datetime(),
    }
}
