//! The body of a call, in each dialect.

use super::dialect::{Dialect, NEW_LIMIT};
use super::prompt::{Prompt, Prompter};
use crate::game::Question;
use crate::moderation::THOUGHT_LIMIT;
use serde::Serialize;
use serde_json::{Map, Value, json};

const OLD_LIMIT: &str = "max_tokens";

/// What the user wants in every request to one model.
pub struct RequestOptions {
    pub model: String,
    pub prompter: Prompter,
    pub max_tokens: u32,
    /// Fields that are sent as they are. They take the place of our token limit and schema.
    pub extra: Map<String, Value>,
}

#[derive(Serialize)]
pub(super) struct Body<'a> {
    model: &'a str,
    messages: Value,
    #[serde(flatten)]
    limit: Map<String, Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    response_format: Option<ResponseFormat>,
    #[serde(flatten)]
    extra: &'a Map<String, Value>,
}

#[derive(Serialize)]
#[serde(tag = "type", content = "json_schema", rename_all = "snake_case")]
enum ResponseFormat {
    JsonSchema { name: &'static str, strict: bool, schema: Schema },
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "object", rename_all = "camelCase")]
struct Schema {
    properties: Properties,
    required: [&'static str; 2],
    additional_properties: bool,
}

/// A model writes these in order, so the thought must come before the move. A JSON map would sort
/// them.
#[derive(Serialize)]
#[serde(untagged)]
enum Properties {
    Speech { thought: Value, say: Value },
    Choice { thought: Value, target: Value },
}

impl RequestOptions {
    /// The fields that `extra` may not hold, since every call depends on them.
    pub const RESERVED: [&str; 3] = ["model", "messages", "stream"];

    pub(super) fn body<'a>(&'a self, prompt: &Prompt, dialect: Dialect) -> Body<'a> {
        let field = if dialect.has_new_limit { NEW_LIMIT } else { OLD_LIMIT };
        let limit = self.own_limit().is_none().then(|| (field.to_owned(), self.max_tokens.into()));
        Body {
            model: &self.model,
            messages: match dialect.takes_system {
                true => json!(Vec::from_iter(prompt.messages())),
                false => json!([{"role": "user", "content": prompt.text()}]),
            },
            limit: limit.into_iter().collect(),
            response_format: dialect.takes_schema.then(|| response_format(prompt)),
            extra: &self.extra,
        }
    }

    /// The most tokens that a reply may have.
    pub(super) fn limit(&self) -> u32 {
        self.own_limit()
            .and_then(|limit| limit.as_u64()?.try_into().ok())
            .unwrap_or(self.max_tokens)
    }

    fn own_limit(&self) -> Option<&Value> {
        [OLD_LIMIT, NEW_LIMIT].iter().find_map(|&field| self.extra.get(field))
    }
}

fn response_format(prompt: &Prompt) -> ResponseFormat {
    // Without a limit, a small model may never stop.
    let thought = json!({"type": "string", "maxLength": THOUGHT_LIMIT});
    let (field, properties) = if prompt.question == Question::Speak {
        let say = json!({"type": "string", "minLength": 1, "maxLength": prompt.speech_limit});
        ("say", Properties::Speech { thought, say })
    } else {
        let target = json!({"type": "string", "enum": prompt.options});
        ("target", Properties::Choice { thought, target })
    };
    let schema = Schema { properties, required: ["thought", field], additional_properties: false };
    ResponseFormat::JsonSchema { name: "move", strict: true, schema }
}
