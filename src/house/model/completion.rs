//! Reads what an endpoint sent back for one call: the move or the failure, and what it cost.

use super::failure::Failure;
use crate::game::Question;
use crate::reading::Sent;
use encoding_rs::UTF_8;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::time::Duration;

/// Where providers put the words that explain an error, the most specific first.
const EXPLANATIONS: [&str; 7] = [
    "/error/metadata/raw",
    "/error/message",
    "/choices/0/error/message",
    "/0/error/message",
    "/error",
    "/message",
    "/detail",
];

/// The result of one call.
pub struct Completion {
    pub reply: Result<Sent, Failure>,
    /// What the model wrote, before any of it was read as a move.
    pub content: String,
    /// It is `None` if the endpoint did not say.
    pub usage: Option<Usage>,
    /// The endpoint's own words about an error. They are for the log, and are never published.
    pub explanation: Option<String>,
    pub took: Duration,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    pub input_tokens: u32,
    /// Tokens spent on thinking are included.
    pub output_tokens: u32,
    /// The call's price in dollars, from an endpoint that states it.
    pub cost: Option<f64>,
}

impl From<Failure> for Completion {
    fn from(failure: Failure) -> Self {
        Self {
            reply: Err(failure),
            content: String::new(),
            usage: None,
            explanation: None,
            took: Duration::ZERO,
        }
    }
}

impl Completion {
    /// Reads the body of a successful response, which may still hold an error.
    pub(super) fn read(body: &[u8], question: Question) -> Self {
        let Ok(body) = serde_json::from_str::<Value>(&UTF_8.decode(body).0) else {
            return Failure::Malformed.into();
        };
        let choice = &body["choices"][0];
        let content = content(&choice["message"]["content"]);
        let error = [&body["error"], &choice["error"]].into_iter().find(|error| !error.is_null());
        let was_cut = choice["finish_reason"] == "length";
        let reply = match error {
            Some(error) => Err(reported(error)),
            // What came before the error is half a speech.
            None if choice["finish_reason"] == "error" => Err(Failure::Reported),
            None if choice.is_null() => Err(Failure::Malformed),
            None => Sent::reply(&content, question, was_cut).ok_or(if was_cut {
                Failure::OutOfTokens
            } else {
                Failure::NoMove
            }),
        };
        let explanation = reply.is_err().then(|| explanation(&body)).flatten();
        Self { reply, content, usage: usage(&body["usage"]), explanation, took: Duration::ZERO }
    }

    /// Reads the body of a response with an error status. One that is not JSON explains itself.
    pub(super) fn of_error(status: u16, retry_after: Option<Duration>, body: &[u8]) -> Self {
        let body = UTF_8.decode(body).0;
        let stated = serde_json::from_str(&body).ok().as_ref().and_then(explanation);
        let explanation = Some(stated.unwrap_or_else(|| body.into_owned()));
        Self { explanation, ..Failure::Status { status, retry_after }.into() }
    }

    /// Returns it if the model answers for it, and otherwise the endpoint's failure.
    pub fn answered(self) -> Result<Self, Failure> {
        match self.reply {
            Err(failure) if !failure.is_bad_reply() => Err(failure),
            _ => Ok(self),
        }
    }

    /// Says in one line why the call gave no move, with the endpoint's own words if it had any.
    pub fn complaint(&self) -> Option<String> {
        let failure = self.reply.as_ref().err()?;
        Some(match (failure, &self.explanation) {
            (Failure::OutOfTokens, _) => {
                format!("{failure}; raise max_tokens, or set reasoning_effort in its request table")
            }
            (_, Some(explanation)) => format!("{failure}: {explanation}"),
            (_, None) => failure.to_string(),
        })
    }
}

/// The text of a message, which is a string or a list of parts. Parts that hold thinking are left
/// out.
fn content(content: &Value) -> String {
    match content {
        Value::String(text) => text.clone(),
        Value::Array(parts) => parts.iter().filter_map(text_of_part).collect(),
        _ => String::new(),
    }
}

fn text_of_part(part: &Value) -> Option<&str> {
    let is_text = matches!(part["type"].as_str(), None | Some("text" | "output_text"));
    part.as_str().or(part["text"].as_str().filter(|_| is_text))
}

/// The failure that an error object stands for. OpenRouter gives its HTTP status as `code`.
fn reported(error: &Value) -> Failure {
    match error["code"].as_u64() {
        Some(status @ 400..600) => Failure::Status { status: status as u16, retry_after: None },
        _ => Failure::Reported,
    }
}

fn explanation(body: &Value) -> Option<String> {
    EXPLANATIONS.iter().find_map(|place| body.pointer(place)?.as_str()).map(str::to_owned)
}

fn usage(usage: &Value) -> Option<Usage> {
    let count = |field: &str| u32::try_from(usage[field].as_u64()?).ok();
    let input_tokens = count("prompt_tokens")?;
    // Some endpoints count thinking in the total alone.
    let rest = count("total_tokens").map(|total| total.saturating_sub(input_tokens));
    Some(Usage {
        input_tokens,
        output_tokens: count("completion_tokens").max(rest)?,
        cost: usage["cost"].as_f64().filter(|&cost| cost >= 0.0),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use serde_json::json;

    fn read(body: Value) -> Completion {
        Completion::read(body.to_string().as_bytes(), Question::Speak)
    }

    fn speech(choice: Value) -> Result<String, Failure> {
        read(json!({"choices": [choice]})).reply.map(|reply| reply.words)
    }

    #[test]
    fn content_is_a_string_or_parts_or_missing() {
        let parts =
            json!([{"type": "reasoning", "text": "Hide."}, {"type": "text", "text": "Hi"}, "."]);
        assert_eq!(speech(json!({"message": {"content": parts}})).as_deref(), Ok("Hi."));
        let only_reasoning = json!({"message": {"content": null, "reasoning": "Hide."}});
        assert_eq!(speech(only_reasoning), Err(Failure::NoMove));
        for body in ["<html>", "[]", "{}"] {
            let completion = Completion::read(body.as_bytes(), Question::Vote);
            assert_eq!(completion.reply, Err(Failure::Malformed));
        }
    }

    #[test]
    fn a_model_that_only_thought_ran_out_of_tokens_and_is_still_billed() {
        for content in [json!(""), json!(null), json!("I am a wolf, so")] {
            let completion = read(json!({
                "choices": [{"message": {"content": content}, "finish_reason": "length"}],
                "usage": {"prompt_tokens": 40, "completion_tokens": 0, "total_tokens": 1040},
            }));
            assert!(completion.complaint().unwrap().contains("reasoning_effort"));
            assert_eq!(completion.reply, Err(Failure::OutOfTokens));
            assert_eq!(completion.usage.map(|usage| usage.output_tokens), Some(1000));
        }
    }

    #[test]
    fn an_error_inside_a_success_is_never_a_move() {
        let half = json!({"message": {"content": "I think that"}, "finish_reason": "error"});
        assert_eq!(speech(half), Err(Failure::Reported));
        let limited = read(json!({"error": {"code": 429, "message": "Slow down"}}));
        let complaint = limited.complaint().unwrap();
        assert_eq!(complaint, "the model answered with HTTP status 429: Slow down");
    }

    #[test]
    fn a_body_may_start_with_a_byte_order_mark() {
        let body = format!("\u{feff}{}", json!({"choices": [{"message": {"content": "Cora"}}]}));
        assert_eq!(Completion::read(body.as_bytes(), Question::Vote).reply.unwrap().words, "Cora");
    }

    proptest! {
        #![proptest_config(crate::test_support::proptest_config())]

        #[test]
        fn any_reply_is_refused_or_holds_a_move(bytes in crate::test_support::noise(&[
            r#"<think>Hm.</think>```json {"thought": "a\u00e9", 'say': "b", "vote": "Cora"}```"#,
            "**Thought:** I hide.\n**Say:** It's Cora.",
            r#"{"choices": [{"message": {"content": [{"type": "text", "text": "Cora"}]}}]}"#,
        ])) {
            let wrapped = json!({"choices": [{"message": {"content": UTF_8.decode(&bytes).0}}]});
            for body in [&bytes, wrapped.to_string().as_bytes()] {
                for question in [Question::Speak, Question::Vote] {
                    let reply = Completion::read(body, question).reply;
                    prop_assert!(!reply.is_ok_and(|reply| reply.words.is_empty()));
                }
            }
        }
    }
}
