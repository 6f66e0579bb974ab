//! Reads a move out of what a model wrote. It accepts many formats, but text that may be private
//! reasoning is never taken for speech.

use crate::game::Question;
use crate::text::{self, SPEECH_FIELDS, THOUGHT_FIELDS};
use serde_json::Value;

const TARGET_FIELDS: [&str; 7] = ["target", "vote", "kill", "peek", "check", "protect", "choice"];
const POTION_FIELDS: [&str; 5] = ["potion", "action", "use", "save", "poison"];
const QUOTES: [char; 2] = ['"', '\''];
/// What a model writes in a field that it has no use for, or puts there as a placeholder.
const BLANKS: [&str; 3] = ["", "null", "your words"];

/// A move as the model wrote it. The table cleans and checks it as it does any agent's.
#[derive(Debug, PartialEq)]
pub struct Reply {
    /// A speech, or the words that name a target.
    pub answer: String,
    pub thought: Option<String>,
}

impl Reply {
    /// Finds the move in what a model wrote. `was_cut` says that it ran into its token limit.
    pub(super) fn parse(content: &str, question: Question, was_cut: bool) -> Option<Self> {
        let content = &*text::split_reasoning(content).public;
        let fields = json_fields(content).unwrap_or_else(|| fields(content));
        // The last one counts, since a model may draft a reply before it gives it.
        let field = |names: &[&str]| {
            let mut named = fields.iter().rev().filter(|(name, _)| names.contains(&name.as_str()));
            named
                .find(|(_, value)| !BLANKS.contains(&value.as_str()))
                .map(|(_, value)| value.clone())
        };
        let is_speech = question == Question::Speak;
        let thought = field(&THOUGHT_FIELDS);
        let answer = match question {
            Question::Speak => field(&SPEECH_FIELDS),
            Question::Potion => potion(&fields, field(&TARGET_FIELDS)),
            _ => field(&TARGET_FIELDS),
        };
        let answer = match answer {
            Some(answer) => answer,
            // Prose that ran out of tokens is most likely reasoning that never got to a move.
            None if was_cut || (is_speech && thought.is_some()) || content.contains('{') => {
                return None;
            }
            None => plain_answer(content)?,
        };
        Some(Self { answer, thought })
    }
}

/// Joins a potion's verb and target into one answer. The verb may be in the target, in a field of
/// its own, or be the name of a field.
fn potion(fields: &[(String, String)], target: Option<String>) -> Option<String> {
    let is_given = |value: &str| !BLANKS.contains(&value) && value != "false";
    let mut named = fields.iter().rev();
    let verb =
        named.find(|(name, value)| POTION_FIELDS.contains(&name.as_str()) && is_given(value));
    let verb = verb.map(|(name, value)| format!("{name} {value}"));
    verb.into_iter().chain(target).reduce(|verb, target| format!("{verb} {target}"))
}

/// Reads an answer that has no fields. It is the whole text, in which the table finds the choice.
fn plain_answer(content: &str) -> Option<String> {
    let lines = content.lines().map(str::trim);
    let lines = lines.filter(|line| !line.is_empty() && !line.starts_with("```"));
    let answer = Vec::from_iter(lines).join("\n");
    let answer =
        answer.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(&answer);
    answer.contains(char::is_alphanumeric).then(|| answer.to_owned())
}

/// Returns the fields of a reply that is one well-formed JSON object, fenced or not, with those of
/// the objects inside it.
fn json_fields(content: &str) -> Option<Vec<(String, String)>> {
    let mut objects = vec![text::json_object(content)?];
    let mut fields = Vec::new();
    while let Some(object) = objects.pop() {
        for (name, value) in object {
            let name = name.to_ascii_lowercase();
            match value {
                Value::Object(inner) => objects.push(inner),
                Value::Array(_) => {}
                Value::String(text) => fields.push((name, text.trim().to_owned())),
                other => fields.push((name, other.to_string())),
            }
        }
    }
    // The last of a name counts, and an outer field outranks one inside it.
    fields.reverse();
    Some(fields)
}

/// Returns every `name: value` pair in labelled lines or in JSON, which may be broken or cut off.
fn fields(content: &str) -> Vec<(String, String)> {
    let bare_value_ends: &[char] = if content.contains('{') { &['\n', ',', '}'] } else { &['\n'] };
    let mut fields = Vec::new();
    let mut rest = content;
    while !rest.is_empty() {
        rest = rest.trim_start();
        let Some((name, value)) = label(rest) else {
            rest = rest.split_once(['{', ',', '\n']).map_or("", |(_, next)| next);
            continue;
        };
        let (value, after) = match QUOTES.into_iter().find(|&quote| value.starts_with(quote)) {
            Some(quote) => quoted_value(&value[1..], quote),
            None if value.starts_with(['{', '[']) => (String::new(), value),
            None => {
                let (value, after) = value.split_once(bare_value_ends).unwrap_or((value, ""));
                (value.to_owned(), after)
            }
        };
        fields.push((name.to_ascii_lowercase(), value.trim().to_owned()));
        rest = after;
    }
    fields
}

/// Splits `"name": rest`, `name: rest` or `**name:** rest`.
fn label(text: &str) -> Option<(&str, &str)> {
    let is_decoration = |c| QUOTES.contains(&c) || c == '*' || c == ' ';
    let text = text.trim_start_matches(is_decoration);
    let (name, rest) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic() && c != '_')?);
    let value = rest.trim_start_matches(is_decoration).strip_prefix(':')?;
    Some((name, value.trim_start_matches('*').trim_start()))
}

/// Splits a string from what follows it. One that is cut off keeps its whole sentences.
fn quoted_value(text: &str, quote: char) -> (String, &str) {
    let mut units = Vec::new();
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        let rest = chars.as_str();
        let c = match c {
            _ if c == quote && ends_value(rest) => return (String::from_utf16_lossy(&units), rest),
            '\\' => match chars.next() {
                Some('u') => {
                    let digits: String = chars.by_ref().take(4).collect();
                    units.extend(u16::from_str_radix(&digits, 16).ok());
                    continue;
                }
                Some('n' | 'r' | 't' | 'b' | 'f') | None => ' ',
                Some(escaped) => escaped,
            },
            c => c,
        };
        units.extend_from_slice(c.encode_utf16(&mut [0; 2]));
    }
    let mut value = String::from_utf16_lossy(&units);
    // The dot in `No.3` does not end a sentence.
    let mut stops = value.rmatch_indices(['.', '!', '?', '。', '！', '？']);
    let stop = stops.find(|&(at, _)| !value[..at].ends_with("No"));
    value.truncate(stop.map_or(value.len(), |(at, stop)| at + stop.len()));
    (value, "")
}

/// Whether a quote before `rest` closes its string, rather than being one left unescaped.
fn ends_value(rest: &str) -> bool {
    let rest = rest.trim_start_matches(' ');
    rest.is_empty() || rest.starts_with([',', '}', '\r', '\n']) || label(rest).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use serde_json::json;

    fn speech(content: &str) -> Option<String> {
        Reply::parse(content, Question::Speak, false).map(|reply| reply.answer)
    }

    fn vote(content: &str) -> Option<String> {
        Reply::parse(content, Question::Vote, false).map(|reply| reply.answer)
    }

    #[test]
    fn a_speech_is_found_however_it_is_wrapped() {
        for content in [
            r#"{"thought": "I am a wolf, say: nothing", "say": "It's Cora."}"#,
            "Sure!\n```json\n{\n  \"Say\": \"It's Cora.\",\n}\n```\nGood luck.",
            r#"<think>Maybe {"say": "I am a wolf"}</think>{"say": "It\u0027s Cora."}"#,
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
        assert_eq!(Reply::parse("I am a wolf, so", Question::Speak, true), None);
    }

    #[test]
    fn a_target_is_found_apart_from_the_other_names() {
        for content in [
            r#"{"thought": "Hugo is clear", "target": "Cora"}"#,
            "{vote: Cora, reason: Hugo is clear}",
            r#"{"target": "Cora", "thought": "Hugo is cl"#,
            r#"{"target": "Cora", "weighed": [{"target": "Hugo"}], "then": {"vote": "Edith"}}"#,
            "<thought>Hugo is clear.</thought>\nCora\n",
        ] {
            assert_eq!(vote(content).as_deref(), Some("Cora"), "{content}");
        }
    }

    #[test]
    fn a_potion_keeps_its_verb_wherever_it_is_written() {
        for (content, answer) in [
            (r#"{"target": "poison No.3"}"#, "poison No.3"),
            (r#"{"action": "poison", "target": "No.3"}"#, "action poison No.3"),
            (r#"{"poison": "No.3", "save": false}"#, "poison No.3"),
            (r#"{"potion": "none", "target": null}"#, "potion none"),
        ] {
            assert_eq!(Reply::parse(content, Question::Potion, false).unwrap().answer, answer);
        }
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
            let reply = Reply::parse(&content, Question::Speak, false);
            prop_assert_eq!(reply, Some(Reply { answer: say, thought: Some(thought) }));
        }

        #[test]
        fn no_jumble_panics_or_makes_an_empty_speech(
            content in "(say|:|\"|'|\\{|\\}|,|\\\\|u|d83d|狼|İ|<think>|</think>|\n| |\\*){0,24}"
        ) {
            prop_assert!(speech(&content).is_none_or(|words| !words.trim().is_empty()));
        }
    }
}
