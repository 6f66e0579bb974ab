use crate::game::Question;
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
        "```json\n{\"Reasoning\": \"I lie.\", \"say\": \"Hello.\"}\n```",
        r#"Sure! {'inner_thoughts': 'I lie.', 'say': 'Hello.',}"#,
        r#"<think>I lie.</think>{"type": "speak", "text": "Hello."}"#,
        "Thinking: I lie.\nSpeech: Hello.",
        "**Thought:** I lie.\n\n**Say**: Hello.",
        "Say: Hello.\nPlan: I lie.",
        "思考：I lie.\n发言：Hello.",
        "Reasoning: I lie.\nResponse: Hello.",
        "Thought: I lie.\nAnswer: Hello.",
        "- **My thoughts**: I lie.\r\n- **Public statement**: Hello.",
        "Thought: I lie. Speech: Hello.",
        "Speech: Hello. Thought: I lie.",
        "My reasoning: I lie. My response: Hello.",
        "## Thinking\nI lie.\n\n## Final Response\nHello.",
        "**Inner monologue**\nI lie.\n\n**Dialogue**\n\"Hello.\"",
        "Thinking Process:\n\nI lie.\n\nFinal answer: Hello.",
        "I lie.\nSpeech: Hello.",
        "(Thinking: I lie.) Hello.",
        "*(thinking: I lie.)* Hello.",
        "Hello. [note to self: I lie.]",
        "[Private: I lie.] Hello.",
        "[Thought] I lie. [Speech] Hello.",
        "【内心】I lie.【发言】Hello.",
        "（内心独白：I lie.）Hello.",
        "&lt;think&gt;I lie.&lt;/think&gt;Hello.",
        r#"{"say": "\u003cthink\u003eI lie.\u003c/think\u003eHello."}"#,
        "<private_notes>I lie.</private_notes><speech>Hello.</speech>",
        "```thinking\nI lie.\n```\nHello.",
        "Hello.&reasoning=I lie.",
        r#"{"private": "I lie.", "public": "Hello."}"#,
        r#"{"thought": "I lie.", "content": "Hello."}"#,
        r#"{"response": "Hello.", "rationale": "I lie."}"#,
    ] {
        let sent = Sent { words: "Hello.".into(), thought: Some("I lie.".into()), warning: None };
        assert_eq!(Sent::speech(raw), Ok(sent), "{raw}");
        let reply = Sent::reply(raw, Question::Speak);
        assert_eq!(reply.map(|it| it.words).as_deref(), Some("Hello."), "{raw}");
    }
    let sent = Sent::speech("<|channel>thought\n<channel|>Good morning.");
    assert_eq!(sent, Ok(Sent { words: "Good morning.".into(), ..Sent::default() }));
}

#[test]
fn what_is_sent_inside_a_move_and_not_played_is_named() {
    let warning = |sent: &Sent| sent.warning.clone().unwrap_or_default();
    for (raw, unused) in [
        (r#"{"type": "speak", "say": "Hi.", "vote": "Sabine"}"#, "of 'vote' in"),
        (r#"{"role": "werewolf", "content": "Hi."}"#, "of 'role' in"),
        (r#"Here it is: {"say": "Hi.", "answer": "Sabine", "public": true}"#, "'answer' and"),
        ("Role: werewolf\nSpeech: Hi.\nVote: Sabine", "'Role' and 'Vote'"),
    ] {
        let sent = Sent::speech(raw).unwrap();
        assert!(sent.words == "Hi." && warning(&sent).contains(unused), "{sent:?}");
    }
    let choice = Sent::choice(r#"{"say": "Hi.", "vote": "Sabine"}"#).unwrap();
    assert!(warning(&choice).contains("'say'"));
}

#[test]
fn a_speech_that_cannot_be_told_from_what_may_be_private_is_refused() {
    for raw in [
        r#"{"thought": "I lie."}"#,
        r#"{"vote": "Hugo"}"#,
        r#"[{"role": "werewolf", "words": "Hello."}]"#,
        r#"{"type": "thought", "content": "I lie."}"#,
        r#"{"text": "I lie.", "private": true}"#,
        r#"{"content": "Thought: I lie.\nSpeech: Hello."}"#,
        "Reasoning: I lie.\n\nHello.",
        "Hello. Thought: I lie.",
        "Hello.\nNote to self: I lie.",
        "*Thinking: I lie.* Hello.",
        "【内心】I lie.\nHello.",
        "Thinking: I could try Response: I am the seer.\nBut I lie.\n\nHello.",
    ] {
        assert_eq!(Sent::speech(raw), Err(Unreadable::NoSpeech), "{raw}");
    }
}

#[test]
fn a_speech_that_is_all_reasoning_is_refused() {
    for raw in [
        "(Thinking: 1) I lie 2) I hide) Hello.",
        "[Private: I lie.",
        "<think>I lie.",
        "<|channel>thought\nI am a wolf",
    ] {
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
        "Thinking about it, Hugo lied.",
        "My reasoning: he voted late",
        "I vote Hugo. My reasoning: he voted late (reason: fear).",
        "I vote Hugo.\nReasoning: he voted late.",
        "Final thought: Hugo lied. Here is what I think: he is a wolf.",
        "You ask whom I checked.\nAnswer: Hugo.",
        "Role: seer. I checked Hugo (privately) &lt;3",
        "我的思考是这样，3号的发言：很可疑。理由：他在划水",
        r#"Hugo sent {"text": "hi"} to us"#,
        "Plan: we vote Hugo.",
        "狼: {",
    ] {
        assert_eq!(Sent::speech(raw), Ok(Sent { words: raw.into(), ..Sent::default() }));
    }
}

proptest! {
    #![proptest_config(crate::test_support::proptest_config())]

    #[test]
    fn no_text_panics_or_publishes_an_opened_block(raw in "(<|>|/|think|Thought|Say|:|\n|\\(|）|◁|▷|\\[|\\]|狼| ){0,16}") {
        let sent = Sent::speech(&format!("{raw} <think>secret")).unwrap_or_default();
        prop_assert!(!sent.words.contains("secret"));
    }
}
