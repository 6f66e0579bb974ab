//! Finds the speech in a reply that also holds reasoning: in tags, in a JSON object or under labels.

use super::reasoning::{Split, split_reasoning};
use serde_json::{Map, Value};

/// The fields and labels under which models write a speech, and their reasoning.
pub const SPEECH_FIELDS: [&str; 5] = ["say", "speech", "speak", "text", "message"];
pub const THOUGHT_FIELDS: [&str; 5] = ["thought", "thoughts", "thinking", "reasoning", "reason"];

/// Parts what a player means to say from its reasoning.
pub fn split_speech(raw: &str) -> Split<'_> {
    let tagged = split_reasoning(raw);
    let Some((speech, thought)) = in_object(&tagged.public).or_else(|| labelled(&tagged.public))
    else {
        return tagged;
    };
    let reasoning = tagged.reasoning.into_iter().chain(thought).reduce(|a, b| format!("{a}\n{b}"));
    Split { public: speech.into(), reasoning }
}

/// Reads a text that is one JSON object, fenced or not.
pub fn json_object(text: &str) -> Option<Map<String, Value>> {
    serde_json::from_str(text.trim().trim_start_matches("```json").trim_matches('`')).ok()
}

fn is_among(names: &[&str], name: &str) -> bool {
    names.iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// Returns the speech and the thought of a JSON object that has either.
fn in_object(text: &str) -> Option<(String, Option<String>)> {
    let object = json_object(text)?;
    let field = |names: &[&str]| {
        let mut named = object.iter().filter(|(name, _)| is_among(names, name));
        named.find_map(|(_, value)| value.as_str().map(str::to_owned))
    };
    match (field(&SPEECH_FIELDS), field(&THOUGHT_FIELDS)) {
        (None, None) => None,
        (speech, thought) => Some((speech.unwrap_or_default(), thought)),
    }
}

/// Reads `Thought: …` and then, on a later line, `Speech: …`. Both labels must be there, since
/// `Reason: he lied` by itself is ordinary talk.
fn labelled(text: &str) -> Option<(String, Option<String>)> {
    let rest = after_label(text, &THOUGHT_FIELDS)?;
    rest.match_indices('\n').find_map(|(at, _)| {
        let speech = after_label(&rest[at + 1..], &SPEECH_FIELDS)?;
        Some((speech.to_owned(), Some(rest[..at].trim().to_owned())))
    })
}

/// Returns what follows the label, plain or in bold, if the text starts with one of `labels`.
fn after_label<'a>(text: &'a str, labels: &[&str]) -> Option<&'a str> {
    let text = text.trim_start_matches(['*', ' ']);
    let (label, rest) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic())?);
    let rest = rest.trim_start_matches('*').strip_prefix(':')?;
    is_among(labels, label).then(|| rest.trim_start_matches(['*', ' ']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_speech_is_parted_from_its_reasoning_in_any_form() {
        for raw in [
            "<think>I lie.</think>Hello.",
            r#"{"thought": "I lie.", "speech": "Hello."}"#,
            "```json\n{\"Reasoning\": \"I lie.\", \"say\": \"Hello.\", \"vote\": 3}\n```",
            r#"<think>I lie.</think>{"type": "speak", "text": "Hello."}"#,
            "Thinking: I lie.\nSpeech: Hello.",
            "**Thought:** I lie.\n\n**Say**: Hello.",
        ] {
            let split = Split { public: "Hello.".into(), reasoning: Some("I lie.".into()) };
            assert_eq!(split_speech(raw), split, "{raw}");
        }
        assert_eq!(split_speech(r#"{"thought": "I lie."}"#).public, "");
    }

    #[test]
    fn talk_that_only_looks_like_that_is_said_whole() {
        for raw in ["Reason: he lied.\nVote: Hugo", "Say: what?", r#"{"vote": "Hugo"}"#, "狼: {"] {
            assert_eq!(split_speech(raw), Split { public: raw.into(), reasoning: None });
        }
    }
}
