use crate::reading::{Sent, Unreadable};
use proptest::prelude::*;

#[test]
fn a_speech_is_parted_from_its_reasoning_in_any_form() {
    for raw in [
        "<think>I lie.</think>Hello.",
        "<Thought>\nI lie.\n</Thought>\n\nHello.",
        "Hello. <reasoning effort=\"high\">I lie.</ reasoning >",
        "I lie.\n</thinking>\nHello.",
        "Hello.<think>I lie.",
        "<think><reflection>I lie.</reflection></think>Hello.",
        "<think></think>I lie.</think>Hello.",
        "<think>I lie.</think>\n<answer>Hello.</answer>",
        "<think>I lie.</think><response>Hello.</response><|im_end|>",
        "<mm:think>I lie.</mm:think>Hello.",
        "I lie.</ifm|think_fast>Hello.",
        "[THINK]I lie.[/THINK]Hello.",
        "◁think▷I lie.◁/think▷Hello.",
        "<|channel>thought\nI lie.<channel|>Hello.",
        "<|channel>\nI lie.\n<channel|>\nHello.",
        "<|channel|>analysis<|message|>I lie.<|end|><|start|>assistant<|channel|>final<|message|>Hello.<|return|>",
        "I lie.<|END_THINKING|><|START_RESPONSE|>Hello.<|END_RESPONSE|>",
        "<|think|>I lie.<|end|><|begin|>assistant<|content|>Hello.",
        "<|open|>think<|sep|>I lie.<|close|>think<|sep|><|open|>response<|sep|>Hello.",
        "<|content_thinking|>I lie.<|end_message|><|message_model|><|content_text|>Hello.",
        "<|inner_prefix|>I lie.<|inner_suffix|>Hello.",
        "I lie.\n[BEGIN FINAL RESPONSE]\nHello.\n[END FINAL RESPONSE]",
        "Here is my thought process: I lie. Here is my response: Hello.",
        r#"{"thought": "I lie.", "speech": "Hello."}"#,
        "```json\n{\"Reasoning\": \"I lie.\", \"say\": \"Hello.\", \"vote\": 3}\n```",
        r#"Sure! {'inner_thoughts': 'I lie.', 'say': 'Hello.',}"#,
        r#"<think>I lie.</think>{"type": "speak", "text": "Hello."}"#,
        "Thinking: I lie.\nSpeech: Hello.",
        "**Thought:** I lie.\n\n**Say**: Hello.",
        "Say: Hello.\nPlan: I lie.",
        "思考：I lie.\n发言：Hello.",
    ] {
        let sent = Sent { words: "Hello.".into(), thought: Some("I lie.".into()) };
        assert_eq!(Sent::speech(raw), Ok(sent), "{raw}");
    }
    let sent = Sent::speech("<|channel>thought\n<channel|>Good morning.");
    assert_eq!(sent, Ok(Sent { words: "Good morning.".into(), thought: None }));
}

#[test]
fn a_speech_that_is_all_reasoning_is_refused() {
    for raw in [r#"{"thought": "I lie."}"#, "<think>I lie.", "<|channel>thought\nI am a wolf"] {
        assert_eq!(Sent::speech(raw), Err(Unreadable::OnlyReasoning), "{raw}");
    }
}

#[test]
fn talk_that_only_looks_like_that_is_said_whole() {
    for raw in [
        "I think 2 < 3 > 1",
        "<b>Cora</b>",
        "<thinker>",
        "<think about it>",
        "[analysis] 狼",
        "Reason: he lied.\nVote: Hugo",
        "Say: what?",
        "You accuse me. Here is my response: no.",
        "Thinking... Hugo, perhaps.",
        r#"{"vote": "Hugo"}"#,
        r#"Hugo sent {"text": "hi"} to us"#,
        "Plan: we vote Hugo.",
        "狼: {",
    ] {
        assert_eq!(Sent::speech(raw), Ok(Sent { words: raw.into(), thought: None }));
    }
}

proptest! {
    #![proptest_config(crate::test_support::proptest_config())]

    #[test]
    fn no_text_panics_or_publishes_an_opened_block(raw in "(<|>|/|think|◁|▷|\\[|\\]|狼| ){0,16}") {
        let sent = Sent::speech(&format!("{raw} <think>secret")).unwrap_or_default();
        prop_assert!(!sent.words.contains("secret"));
    }
}
