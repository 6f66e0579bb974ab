//! Reads what an endpoint sent back for one call: the move or the failure, and what it cost.

use super::failure::Failure;
use super::prompt::Prompt;
use super::usage::Usage;
use crate::reading::Sent;
use encoding_rs::UTF_8;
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

/// The values of `finish_reason` by which providers say that the model ended its reply itself.
const OWN_ENDS: [&str; 10] = [
    "",
    "stop",
    "eos",
    "eos_token",
    "end_turn",
    "stop_sequence",
    "complete",
    "completed",
    "tool_calls",
    "function_call",
];
/// The size of a context is a multiple of this many tokens.
const CONTEXT_STEP: u64 = 1024;

/// The result of one call.
pub struct Completion {
    pub reply: Result<Sent, Failure>,
    /// What the model wrote, before any of it was read as a move.
    pub content: String,
    /// The thinking that its provider gave apart from that.
    pub reasoning: String,
    /// It is `None` if the model was not run.
    pub usage: Option<Usage>,
    /// The endpoint's own words about an error. They are for the log, and are never published.
    pub explanation: Option<String>,
    pub took: Duration,
}

impl From<Failure> for Completion {
    fn from(failure: Failure) -> Self {
        let (content, reasoning, usage, explanation, took) = Default::default();
        Self { reply: Err(failure), content, reasoning, usage, explanation, took }
    }
}

impl Completion {
    /// Reads the body of a successful response, which may still hold an error. `limit` is the most
    /// tokens that the reply was allowed.
    pub(super) fn read(body: &[u8], prompt: &Prompt, limit: u32) -> Self {
        let Ok(body) = serde_json::from_str::<Value>(&UTF_8.decode(body).0) else {
            return Failure::Malformed.into();
        };
        let choice = &body["choices"][0];
        let (content, reasoning) = texts(&choice["message"]);
        let usage = Usage::read(&body["usage"], prompt.bytes(), content.len() + reasoning.len());
        let error = [&body["error"], &choice["error"]].into_iter().find(|error| !error.is_null());
        let ending = choice["finish_reason"].as_str().unwrap_or_default().to_lowercase();
        let reply = match (error, ending.as_str()) {
            (Some(error), _) => Err(reported(error)),
            _ if choice.is_null() => Err(Failure::Malformed),
            (_, ending) if OWN_ENDS.contains(&ending) => {
                Sent::reply(&content, prompt.question).ok_or(Failure::NoMove)
            }
            (_, "length") if fills_context(usage, limit) => Err(Failure::Outgrown),
            (_, "model_length" | "model_context_window_exceeded") => Err(Failure::Outgrown),
            (_, "length" | "max_tokens") => Err(Failure::OutOfTokens),
            (_, "error") => Err(Failure::Reported),
            _ => Err(Failure::Interrupted),
        };
        let ending = (reply == Err(Failure::Interrupted)).then_some(ending);
        let explanation = reply.is_err().then(|| explanation(&body).or(ending)).flatten();
        let has_run = !(choice.is_null() && body["usage"].is_null());
        let usage = has_run.then_some(usage);
        Self { reply, content, reasoning, usage, explanation, ..Failure::NoMove.into() }
    }

    /// Reads the body of a response with an error status. One that is not JSON explains itself.
    pub(super) fn of_error(status: u16, retry_after: Option<Duration>, body: &[u8]) -> Self {
        let body = UTF_8.decode(body).0;
        let stated = serde_json::from_str(&body).ok().as_ref().and_then(explanation);
        let explanation = Some(stated.unwrap_or_else(|| body.into_owned()));
        Self { explanation, ..Failure::Status { status, retry_after }.into() }
    }

    pub fn failure(&self) -> Option<Failure> {
        self.reply.as_ref().err().copied()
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

/// A message's text and its thinking. Its content is a string or a list of parts.
fn texts(message: &Value) -> (String, String) {
    let whole = std::slice::from_ref(&message["content"]);
    let parts = message["content"].as_array().map_or(whole, Vec::as_slice).iter();
    let is_text =
        |part: &&Value| matches!(part["type"].as_str(), None | Some("text" | "output_text"));
    let (said, thought): (Vec<_>, Vec<_>) = parts.partition(is_text);
    let apart =
        ["reasoning_content", "reasoning", "reasoning_details"].map(|it| text_in(&message[it]));
    let reasoning = apart.into_iter().find(|text| !text.is_empty());
    let join = |parts: Vec<&Value>| parts.into_iter().map(text_in).collect();
    (join(said), reasoning.unwrap_or_else(|| join(thought)))
}

fn text_in(part: &Value) -> String {
    match part {
        Value::String(text) => text.clone(),
        Value::Array(parts) => parts.iter().map(text_in).collect(),
        Value::Object(_) => ["text", "thinking", "summary"].map(|it| text_in(&part[it])).concat(),
        _ => String::new(),
    }
}

/// Whether a reply was cut short of its `limit`, just where it and the prompt fill a context.
fn fills_context(usage: Usage, limit: u32) -> bool {
    let total = u64::from(usage.input_tokens) + u64::from(usage.output_tokens);
    !usage.is_estimated && usage.output_tokens < limit && (total + 1) % CONTEXT_STEP <= 1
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Question, TOWN};
    use crate::house::model::{Prompter, trial_prompt};
    use proptest::prelude::*;
    use serde_json::json;

    fn answer_to(question: Question, body: &[u8]) -> Completion {
        let prompt = trial_prompt(&Prompter::default(), *TOWN).unwrap();
        Completion::read(body, &Prompt { question, ..prompt }, 1000)
    }

    fn read(body: Value) -> Completion {
        answer_to(Question::Speak, body.to_string().as_bytes())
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
            let completion = answer_to(Question::Vote, body.as_bytes());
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
    fn only_a_reply_that_the_model_ended_itself_is_played() {
        let message = json!({"content": r#"{"say": "I trust Cora."}"#});
        let ended = |reason: &str| speech(json!({"message": message, "finish_reason": reason}));
        for reason in ["stop", "eos", "END_TURN"] {
            assert_eq!(ended(reason).as_deref(), Ok("I trust Cora."));
        }
        for reason in ["content_filter", "aborted", "insufficient_system_resource", "sensitive"] {
            assert_eq!(ended(reason), Err(Failure::Interrupted));
        }
        assert_eq!(ended("length"), Err(Failure::OutOfTokens));
        assert_eq!(ended("model_length"), Err(Failure::Outgrown));
        let full = json!({"prompt_tokens": 4000, "completion_tokens": 96});
        let full = read(json!({"choices": [{"finish_reason": "length"}], "usage": full}));
        assert_eq!(full.reply, Err(Failure::Outgrown));
    }

    #[test]
    fn separate_reasoning_is_kept_however_it_is_given() {
        let chunks = json!([{"type": "text", "text": "Hide."}]);
        for message in [
            json!({"content": "Hi", "reasoning_content": "Hide."}),
            json!({"content": "Hi", "reasoning": "Hide.", "reasoning_details": chunks}),
            json!({"content": "Hi", "reasoning": null, "reasoning_details": [{"summary": "Hide."}]}),
            json!({"content": [{"type": "thinking", "thinking": chunks}, {"text": "Hi"}]}),
        ] {
            let Completion { content, reasoning, .. } =
                read(json!({"choices": [{"message": message}]}));
            assert_eq!([content, reasoning], ["Hi", "Hide."]);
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
        assert_eq!(answer_to(Question::Vote, body.as_bytes()).reply.unwrap().words, "Cora");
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
                    let reply = answer_to(question, body).reply;
                    prop_assert!(!reply.is_ok_and(|reply| reply.words.is_empty()));
                }
            }
        }
    }
}
