use crate::game::Question;
use crate::reading::Sent;
use proptest::prelude::*;
use serde_json::json;

fn speech(content: &str) -> Option<String> {
    Sent::reply(content, Question::Speak).map(|reply| reply.words)
}

#[test]
fn a_speech_is_found_however_it_is_wrapped() {
    for content in [
        r#"{"thought": "I am a wolf, say: nothing", "say": "It's Cora."}"#,
        "Sure!\n```json\n{\n  \"Say\": \"It's Cora.\",\n}\n```\nGood luck.",
        r#"<think>Maybe {"say": "I am a wolf"}</think>{"say": "It\u0027s Cora."}"#,
        "<|channel>thought\nI am a wolf.<channel|>It's Cora.",
        "I am a wolf.</THINK>\nIt's Cora.",
        r#"{"say": "A draft."} Better: {"action": {"speech": "It's Cora."}}"#,
        "{'thought': 'Hide.', 'say': 'It's Cora.'}",
        r#"{"say": "It's Cora." "thought": "I am a wolf"}"#,
        r#"{"thought": "Hide.", "say": "It's Cora. And another thi"#,
        "**Thought:** I am a wolf.\n**Say:** It's Cora.",
        "```\n\"It's Cora.\"\n```",
    ] {
        assert_eq!(speech(content).as_deref(), Some("It's Cora."), "{content}");
    }
}

#[test]
fn reasoning_is_never_taken_for_speech() {
    for content in [
        "<think>I am a wolf, so",
        r#"{"thought": "I am a wolf, so"#,
        r#"{"thought": "I am a wolf", "say": null}"#,
        r#"{"plan": "I am a wolf"}"#,
        r#"{"say": "your words"}"#,
        "Thought: I am a wolf.",
        " \n...",
    ] {
        assert_eq!(speech(content), None, "{content}");
    }
}

#[test]
fn a_choice_is_parted_from_its_thought() {
    let reply = |content| Sent::reply(content, Question::Vote);
    let sent = reply(r#"{"target": "Cora", "thought": "Hugo is clear. So"#).unwrap();
    assert!(sent.words.contains("Cora") && !sent.words.contains("Hugo"));
    assert_eq!(sent.thought.as_deref(), Some("Hugo is clear."));
}

#[test]
fn only_marked_reasoning_may_be_endless() {
    let endless = "Hm. ".repeat(20_000);
    assert_eq!(speech(&endless), None);
    assert_eq!(speech(&format!("<think>{endless}</think>Hello.")).as_deref(), Some("Hello."));
}

#[test]
fn a_cut_speech_keeps_whole_sentences_with_numbered_seats_and_in_chinese() {
    assert_eq!(speech(r#"{"say": "Vote No.3. And No.4 is"#).as_deref(), Some("Vote No.3."));
    assert_eq!(speech(r#"{"say": "我投3号。另外"#).as_deref(), Some("我投3号。"));
}

proptest! {
    #![proptest_config(crate::test_support::proptest_config())]

    #[test]
    fn well_formed_json_is_read_exactly(say in "A[a-z\"'\\\\{}:, é🐺]{0,30}z", thought in "B[a-z\"':, ]{0,30}z") {
        let content = json!({"say": say, "thought": thought}).to_string();
        let reply = Sent::reply(&content, Question::Speak);
        prop_assert_eq!(reply, Some(Sent { words: say, thought: Some(thought), warning: None }));
    }

    #[test]
    fn no_jumble_panics_or_makes_an_empty_speech(
        content in "(say|:|\"|'|\\{|\\}|,|\\\\|u|d83d|狼|İ|<think>|</think>|\n| |\\*){0,24}"
    ) {
        prop_assert!(speech(&content).is_none_or(|words| !words.trim().is_empty()));
    }
}
