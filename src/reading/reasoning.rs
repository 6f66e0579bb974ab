//! Parts the reasoning that a model marks as such from what it means others to read.
//! `markers.toml` has the markers of each family of models.

use super::labels::{Label, WORDS};
use aho_corasick::{AhoCorasick, MatchKind};
use serde::Deserialize;
use std::sync::LazyLock;

/// A tag has at most this many bytes after its name.
const LONGEST_ATTRIBUTES: usize = 100;
/// The label of an aside has at most this many bytes after its first word.
const LONGEST_LABEL: usize = 20;
const BRACKETS: [[&str; 2]; 4] = [["(", ")"], ["[", "]"], ["（", "）"], ["【", "】"]];
const FENCE: &str = "```";
/// How HTML, JSON and Markdown escape `<` and `>`.
const ESCAPES: [[&str; 2]; 4] =
    [["&lt;", "&gt;"], ["&#60;", "&#62;"], ["\\u003c", "\\u003e"], ["\\<", "\\>"]];

#[derive(Deserialize)]
struct Markers {
    tags: Vec<String>,
    pairs: Vec<[String; 2]>,
    phrases: Vec<[String; 2]>,
    wrappers: Vec<String>,
}

/// In the first three, `true` opens the reasoning and `false` closes it.
#[derive(Clone, Copy, PartialEq)]
enum Marker {
    /// The start of a tag, up to the end of its name.
    Tag(bool),
    Token(bool),
    Phrase(bool),
    Wrapper,
    /// The first of these brackets, and a word such as `Thinking`.
    Aside([&'static str; 2]),
    Fence,
}

static MARKERS: LazyLock<(AhoCorasick, Vec<Marker>)> = LazyLock::new(|| {
    let Markers { tags, pairs, phrases, wrappers } =
        toml::from_str(include_str!("markers.toml")).expect("a test reads the markers");
    let mut all = Vec::from_iter(wrappers.into_iter().map(|text| (text, Marker::Wrapper)));
    for (side, opens, starts) in [(0, true, ["<", "< "]), (1, false, ["</", "</ "])] {
        let tag = |name| starts.map(|start| (format!("{start}{name}"), Marker::Tag(opens)));
        all.extend(tags.iter().flat_map(tag));
        all.extend(pairs.iter().map(|pair| (pair[side].clone(), Marker::Token(opens))));
        all.extend(phrases.iter().map(|pair| (pair[side].clone(), Marker::Phrase(opens))));
    }
    for (word, &label) in WORDS.iter().filter(|it| *it.1 >= Label::Reason) {
        all.push((format!("{FENCE}{word}"), Marker::Fence));
        // A link's next parameter, which was encoded with the speech.
        all.push((format!("&{word}="), Marker::Token(true)));
        // `(my reasoning: he voted late)` is talk.
        let leads = [("", Label::Thought), ("**", Label::Thought), ("my ", Label::Secret)];
        for (lead, _) in leads.into_iter().filter(|it| label >= it.1) {
            all.extend(BRACKETS.map(|it| (format!("{}{lead}{word}", it[0]), Marker::Aside(it))));
        }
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
pub fn split(sent: &str) -> (String, Option<String>) {
    let may_escape = sent.contains('&') || sent.contains('\\');
    let escapes = ESCAPES.into_iter().find(|[less, _]| may_escape && sent.contains(less));
    let plain = escapes.map(|[less, greater]| sent.replace(less, "<").replace(greater, ">"));
    let raw = plain.as_deref().unwrap_or(sent);
    let (finder, markers) = &*MARKERS;
    let found = Vec::from_iter(finder.find_iter(raw).map(|it| (it.range(), markers[it.pattern()])));
    let has_phrase = |opens| found.iter().any(|(_, marker)| *marker == Marker::Phrase(opens));
    let has_phrases = has_phrase(true) && has_phrase(false);
    let (mut public, mut reasoning) = (Vec::new(), Vec::new());
    let (mut depth, mut copied, mut is_marked) = (0_usize, 0, false);
    let mut brackets = Vec::new();
    for (span, marker) in found.iter().cloned() {
        let rest = &raw[span.end..];
        let (opens, end) = match marker {
            _ if span.start < copied => continue,
            Marker::Tag(opens) => match rest_of_tag(rest) {
                Some(length) => (Some(opens), span.end + length),
                None => continue,
            },
            Marker::Phrase(_) if !has_phrases => continue,
            Marker::Token(opens) | Marker::Phrase(opens) => (Some(opens), span.end),
            Marker::Wrapper => (None, span.end),
            Marker::Aside(_) | Marker::Fence if depth > 0 => continue,
            Marker::Aside(_) | Marker::Fence => {
                let parted = match marker {
                    Marker::Aside(pair) => aside(rest, pair).inspect(|_| brackets.push(pair)),
                    _ => Some(rest.rsplit_once(FENCE).unwrap_or((rest, ""))),
                };
                let Some((inside, after)) = parted else { continue };
                public.push(raw[copied..span.start].trim_end_matches('*'));
                reasoning.push(inside);
                (copied, is_marked) = (raw.len() - after.trim_start_matches('*').len(), true);
                continue;
            }
        };
        if depth == 0 { &mut public } else { &mut reasoning }.push(&raw[copied..span.start]);
        match opens {
            // Only tags nest. A token that is repeated goes on with its block.
            Some(true) if depth == 0 || matches!(marker, Marker::Tag(_)) => depth += 1,
            Some(false) if depth == 0 => reasoning.append(&mut public),
            Some(false) => depth -= 1,
            _ => {}
        }
        (copied, is_marked) = (end, is_marked || opens.is_some());
    }
    if depth == 0 { &mut public } else { &mut reasoning }.push(&raw[copied..]);
    // A bracket that is left over may be where an aside really ends.
    let count = |mark: &str| public.iter().map(|it| it.matches(mark).count()).sum::<usize>();
    if BRACKETS.iter().any(|it| brackets.contains(it) && count(it[1]) > count(it[0])) {
        reasoning.append(&mut public);
    }
    let join = |parts: Vec<&str>| {
        Vec::from_iter(parts.into_iter().map(str::trim).filter(|part| !part.is_empty())).join("\n")
    };
    let public = if copied == 0 { sent.trim().to_owned() } else { join(public) };
    (public, is_marked.then(|| join(reasoning)))
}

/// Splits what an aside holds from what follows it, if `text` starts with the end of its label.
fn aside<'a>(text: &'a str, [opener, closer]: [&str; 2]) -> Option<(&'a str, &'a str)> {
    let label = &text[..text.floor_char_boundary(LONGEST_LABEL)];
    let after_label = label.trim_start_matches(|c: char| c.is_alphabetic() || " _*".contains(c));
    let text = text[label.len() - after_label.len()..].strip_prefix([':', '：'])?;
    let mut depth = 1;
    let is_bracket = |c| opener.starts_with(c) || closer.starts_with(c);
    let end = text.match_indices(is_bracket).find(|&(_, mark)| {
        depth += if mark == opener { 1 } else { -1 };
        depth == 0
    });
    Some(end.map_or((text, ""), |(at, _)| (&text[..at], &text[at + closer.len()..])))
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
