//! Finds the labels that part a text, such as `Thought:`, `## Final response` and `【发言】`.
//! `labels.toml` has their words.

use foldhash::fast::RandomState;
use serde::Deserialize;
use std::collections::HashMap;
use std::sync::LazyLock;

const MOST_WORDS: usize = 4;
/// In bytes.
const LONGEST_WORD: usize = 16;
const DECORATION: [char; 8] = ['"', '\'', '*', '_', '#', ' ', '\t', '\r'];

/// What a word says of the text under its label. Of a label's words, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
pub enum Label {
    /// Nothing by itself.
    Filler,
    /// Makes a label sound like a part of a speech: `My thoughts:`.
    Hedge,
    /// It is neither speech nor thought: `Vote:`.
    Field,
    /// It is the speech, where a thought stands beside it.
    Reply,
    Speech,
    /// It is a thought, where a speech stands beside it.
    Reason,
    /// It is a thought, unless it is hedged.
    Thought,
    Secret,
}

pub static WORDS: LazyLock<HashMap<String, Label, RandomState>> = LazyLock::new(|| {
    let lists: HashMap<Label, String> =
        toml::from_str(include_str!("labels.toml")).expect("a test reads the labels");
    let words = lists.iter().flat_map(|(&label, list)| list.split('|').map(move |it| (it, label)));
    words.map(|(word, label)| (word.to_owned(), label)).collect()
});

impl Label {
    fn of_word(word: &str) -> Option<Self> {
        let mut buffer = [0; LONGEST_WORD];
        let lower = buffer.get_mut(..word.len()).filter(|it| !it.is_empty())?;
        lower.copy_from_slice(word.as_bytes());
        lower.make_ascii_lowercase();
        WORDS.get(str::from_utf8(lower).ok()?).copied()
    }

    /// What the words of `name` say, and whether they are hedged. Only a thought's name may have
    /// words that are not known.
    pub fn of(name: &str) -> (Self, bool) {
        if let Some(label) = Self::of_word(name) {
            return (label, false);
        }
        let (mut greatest, mut is_known, mut is_hedged) = (Self::Filler, true, false);
        for label in name.split([' ', '_', '-']).map(Self::of_word) {
            greatest = greatest.max(label.unwrap_or(Self::Filler));
            is_known &= label.is_some();
            is_hedged |= label == Some(Self::Hedge);
        }
        (if is_known || greatest >= Self::Reason { greatest } else { Self::Filler }, is_hedged)
    }
}

pub struct Heading<'a> {
    pub start: usize,
    pub name: &'a str,
    pub is_inline: bool,
}

/// The label that ends `text`, before a `mark` such as a colon. `starts_line` says whether `text`
/// does, and `in_thought` whether it is under the label of a thought.
pub fn heading<'a>(
    text: &'a str,
    mark: &str,
    starts_line: bool,
    in_thought: bool,
) -> Option<Heading<'a>> {
    let text = text.trim_end_matches(DECORATION);
    let in_word = |c: char| c.is_ascii_alphabetic() || ('一'..='鿿').contains(&c);
    let words = std::iter::successors(Some(text), |before| {
        let word = before.trim_end_matches([' ', '_', '-']);
        let rest = word.trim_end_matches(in_word);
        Label::of_word(&word[rest.len()..]).map(|_| rest)
    });
    let before = words.skip(1).take(MOST_WORDS).last()?;
    let (name, before) = (&text[before.len()..], before.trim_end_matches([' ', '*', '_']));
    let outside = before.strip_suffix(['[', '【', '(', '（']);
    let before = outside.unwrap_or(before);
    let is_inline = !starts_line || before.contains(char::is_alphabetic);
    let (label, is_hedged) = Label::of(name);
    let is_closed = match mark {
        ":" | "：" => outside.is_none(),
        "\n" => outside.is_none() && !is_inline && label > Label::Field,
        _ => outside.is_some() && label > Label::Field,
    };
    let stands_out = match label {
        Label::Filler | Label::Hedge => false,
        _ if !is_inline => true,
        _ if name.starts_with(char::is_lowercase) => false,
        Label::Field => false,
        Label::Reply | Label::Speech => in_thought,
        Label::Reason | Label::Thought => !is_hedged,
        Label::Secret => true,
    };
    let start = if is_inline { before.trim_end_matches([' ', '*']).len() } else { 0 };
    (is_closed && stands_out).then_some(Heading { start, name, is_inline })
}
