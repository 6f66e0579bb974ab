//! Parts the reasoning that a model writes between tags from what it means others to read.

use std::borrow::Cow;
use std::ops::Range;

/// The names of the tags that hold reasoning, as in `<think>`.
const TAG_NAMES: [&str; 12] = [
    "think",
    "thinking",
    "thought",
    "thoughts",
    "reason",
    "reasoning",
    "reflection",
    "analysis",
    "scratchpad",
    "inner_monologue",
    "seed:think",
    "思考",
];
/// The markers of particular models, each with whether it opens the reasoning or closes it.
const MARKERS: [(&str, bool); 9] = [
    ("[think]", true),
    ("[/think]", false),
    ("◁think▷", true),
    ("◁/think▷", false),
    ("<|begin_of_thought|>", true),
    ("<|end_of_thought|>", false),
    ("<|channel|>analysis<|message|>", true),
    ("<|start|>assistant<|channel|>final<|message|>", false),
    ("<|channel|>final<|message|>", false),
];
/// A tag is at most this many bytes long, with its attributes.
const LONGEST_TAG: usize = 100;

#[derive(Debug, PartialEq)]
pub struct Split<'a> {
    pub public: Cow<'a, str>,
    /// It is `None` if the text has no tag, and may be empty if it has.
    pub reasoning: Option<String>,
}

/// Splits `raw` at its reasoning tags. Either tag may be missing, since some chat templates open
/// the block themselves and a reply can be cut off: all that comes before a lone closing tag, or
/// after an unclosed one, is reasoning.
pub fn split_reasoning(raw: &str) -> Split<'_> {
    let (mut public, mut reasoning) = (Vec::new(), Vec::new());
    let (mut depth, mut copied) = (0_usize, 0);
    for (span, opens) in tags(raw) {
        if span.start < copied {
            continue;
        }
        if depth == 0 { &mut public } else { &mut reasoning }.push(&raw[copied..span.start]);
        if !opens && depth == 0 {
            reasoning.append(&mut public);
        }
        depth = if opens { depth + 1 } else { depth.saturating_sub(1) };
        copied = span.end;
    }
    if copied == 0 {
        return Split { public: raw.into(), reasoning: None };
    }
    if depth == 0 { &mut public } else { &mut reasoning }.push(&raw[copied..]);
    let join = |parts: Vec<&str>| {
        Vec::from_iter(parts.into_iter().map(str::trim).filter(|part| !part.is_empty())).join("\n")
    };
    Split { public: join(public).into(), reasoning: Some(join(reasoning)) }
}

/// Finds each tag, with whether it opens a block.
fn tags(raw: &str) -> impl Iterator<Item = (Range<usize>, bool)> {
    raw.match_indices(['<', '[', '◁']).filter_map(|(at, _)| {
        let rest = &raw[at..];
        let starts_with = |marker: &str| {
            rest.get(..marker.len()).is_some_and(|it| it.eq_ignore_ascii_case(marker))
        };
        let marker = MARKERS.into_iter().find(|(marker, _)| starts_with(marker));
        let (length, opens) = marker.map(|(it, opens)| (it.len(), opens)).or_else(|| tag(rest))?;
        Some((at..at + length, opens))
    })
}

/// Reads the tag at the start of `text`, and returns its length and whether it opens a block.
fn tag(text: &str) -> Option<(usize, bool)> {
    let end = text.bytes().take(LONGEST_TAG).position(|byte| byte == b'>')?;
    let inside = text[..end].strip_prefix('<')?.trim();
    let (inside, opens) = inside.strip_prefix('/').map_or((inside, true), |rest| (rest, false));
    let (name, attributes) =
        inside.trim_start().split_once(char::is_whitespace).unwrap_or((inside.trim(), ""));
    let is_known = TAG_NAMES.iter().any(|known| known.eq_ignore_ascii_case(name));
    (is_known && (attributes.is_empty() || attributes.contains('='))).then_some((end + 1, opens))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn reasoning_is_parted_from_speech_whatever_its_tag() {
        for raw in [
            "<think>I lie.</think>Hello.",
            "<Thought>\nI lie.\n</Thought>\n\nHello.",
            "Hello. <reasoning effort=\"high\">I lie.</ reasoning >",
            "I lie.\n</thinking>\nHello.",
            "Hello.<think>I lie.",
            "<think><reflection>I lie.</reflection></think>Hello.",
            "<think></think>I lie.</think>Hello.",
            "[THINK]I lie.[/THINK]Hello.",
            "◁think▷I lie.◁/think▷Hello.",
            "<|channel|>analysis<|message|>I lie.<|start|>assistant<|channel|>final<|message|>Hello.",
        ] {
            let split = Split { public: "Hello.".into(), reasoning: Some("I lie.".into()) };
            assert_eq!(split_reasoning(raw), split, "{raw}");
        }
    }

    #[test]
    fn other_brackets_are_speech() {
        for raw in
            ["I think 2 < 3 > 1", "<b>Cora</b>", "<thinker>", "<think about it>", "[analysis] 狼"]
        {
            assert_eq!(split_reasoning(raw), Split { public: raw.into(), reasoning: None });
        }
    }

    proptest! {
        #![proptest_config(crate::test_support::proptest_config())]

        #[test]
        fn no_text_panics_or_publishes_an_opened_block(raw in "(<|>|/|think|◁|▷|\\[|\\]|狼| ){0,16}") {
            let text = format!("{raw} <think>secret");
            prop_assert!(!split_reasoning(&text).public.contains("secret"));
        }
    }
}
