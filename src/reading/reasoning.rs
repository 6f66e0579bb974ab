//! Parts the reasoning that a model marks as such from what it means others to read.
//! `markers.toml` has the markers of each family of models.

use aho_corasick::{AhoCorasick, MatchKind};
use serde::Deserialize;
use std::sync::LazyLock;

/// A tag has at most this many bytes after its name.
const LONGEST_ATTRIBUTES: usize = 100;

#[derive(Deserialize)]
struct Markers {
    tags: Vec<String>,
    pairs: Vec<[String; 2]>,
    phrases: Vec<[String; 2]>,
    wrappers: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Marker {
    /// The start of a tag, up to the end of its name.
    Tag {
        opens: bool,
    },
    Token {
        opens: bool,
    },
    Phrase {
        opens: bool,
    },
    Wrapper,
}

static MARKERS: LazyLock<(AhoCorasick, Vec<Marker>)> = LazyLock::new(|| {
    let Markers { tags, pairs, phrases, wrappers } =
        toml::from_str(include_str!("markers.toml")).expect("a test reads the markers");
    let mut all = Vec::from_iter(wrappers.into_iter().map(|text| (text, Marker::Wrapper)));
    for (side, opens, starts) in [(0, true, ["<", "< "]), (1, false, ["</", "</ "])] {
        let tag = |name| starts.map(|start| (format!("{start}{name}"), Marker::Tag { opens }));
        all.extend(tags.iter().flat_map(tag));
        all.extend(pairs.iter().map(|pair| (pair[side].clone(), Marker::Token { opens })));
        all.extend(phrases.iter().map(|pair| (pair[side].clone(), Marker::Phrase { opens })));
    }
    let (texts, markers): (Vec<_>, _) = all.into_iter().unzip();
    let mut finder = AhoCorasick::builder();
    finder.ascii_case_insensitive(true).match_kind(MatchKind::LeftmostLongest);
    (finder.build(texts).expect("short patterns are within the automaton's limits"), markers)
});

/// Returns what is not reasoning, and the reasoning if `raw` marks any, even an empty one.
///
/// Either marker may be missing, since some chat templates open the block themselves and a reply can
/// be cut off: all that comes before a lone closing one, or after an unclosed one, is reasoning.
pub fn split(raw: &str) -> (String, Option<String>) {
    let (finder, markers) = &*MARKERS;
    let found = Vec::from_iter(finder.find_iter(raw).map(|it| (it.range(), markers[it.pattern()])));
    let has_phrase = |opens| found.iter().any(|(_, marker)| *marker == Marker::Phrase { opens });
    let has_phrases = has_phrase(true) && has_phrase(false);
    let (mut public, mut reasoning) = (Vec::new(), Vec::new());
    let (mut depth, mut copied, mut is_marked) = (0_usize, 0, false);
    for (span, marker) in found.iter().cloned() {
        let (opens, end) = match marker {
            _ if span.start < copied => continue,
            Marker::Tag { opens } => match rest_of_tag(&raw[span.end..]) {
                Some(length) => (Some(opens), span.end + length),
                None => continue,
            },
            Marker::Phrase { .. } if !has_phrases => continue,
            Marker::Token { opens } | Marker::Phrase { opens } => (Some(opens), span.end),
            Marker::Wrapper => (None, span.end),
        };
        if depth == 0 { &mut public } else { &mut reasoning }.push(&raw[copied..span.start]);
        match opens {
            // Only tags nest. A token that is repeated goes on with its block.
            Some(true) if depth == 0 || matches!(marker, Marker::Tag { .. }) => depth += 1,
            Some(false) if depth == 0 => reasoning.append(&mut public),
            Some(false) => depth -= 1,
            _ => {}
        }
        (copied, is_marked) = (end, is_marked || opens.is_some());
    }
    if depth == 0 { &mut public } else { &mut reasoning }.push(&raw[copied..]);
    let join = |parts: Vec<&str>| {
        Vec::from_iter(parts.into_iter().map(str::trim).filter(|part| !part.is_empty())).join("\n")
    };
    (join(public), is_marked.then(|| join(reasoning)))
}

/// How many bytes after a tag's name belong to the tag, if it is one.
fn rest_of_tag(text: &str) -> Option<usize> {
    let end = text.bytes().take(LONGEST_ATTRIBUTES).position(|byte| matches!(byte, b'>' | b'<'))?;
    let rest = &text[..end];
    let is_tag = rest.trim().is_empty()
        || rest.starts_with(['_', ':'])
        || (rest.starts_with(char::is_whitespace) && rest.contains('='));
    (is_tag && text[end..].starts_with('>')).then_some(end + 1)
}
