//! Finds the named parts of a text: the fields of JSON, which may be broken or cut off, and the
//! lines that have a label such as `Thought:`.

use super::pieces::is_letter;
use super::shorten::sentence_ends;
use std::ops::Range;

/// The rest of a text with more parts stays in the last of them.
const MAX_PARTS: usize = 200;
/// Fields that lie deeper than this are no part of a move.
const MAX_DEPTH: usize = 4;
const LONGEST_NAME: usize = 40;
const QUOTES: [char; 2] = ['"', '\''];

const SPEECH_NAMES: [&str; 6] = ["say", "speech", "speak", "text", "message", "发言"];
const THOUGHT_NAMES: [&str; 10] = [
    "thought",
    "thoughts",
    "thinking",
    "reasoning",
    "reason",
    "analysis",
    "plan",
    "strategy",
    "思考",
    "理由",
];
/// The labels of a line that holds a choice. Other lines of choosing are read as prose.
const CHOICE_NAMES: [&str; 13] = [
    "target", "choice", "answer", "action", "vote", "kill", "peek", "check", "protect", "shoot",
    "potion", "save", "poison",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// It has no name.
    Prose,
    /// It runs from its label to the next part.
    Line,
    Json,
}

#[derive(Debug)]
pub struct Part<'a> {
    pub form: Form,
    /// The names of the objects that it is in, outermost first.
    pub parents: Vec<&'a str>,
    pub name: &'a str,
    pub value: String,
    pub span: Range<usize>,
}

impl Part<'_> {
    pub fn is_speech(&self) -> bool {
        is_among(&SPEECH_NAMES, self.name) && !self.is_thought()
    }

    pub fn is_thought(&self) -> bool {
        let mut words =
            self.parents.iter().chain([&self.name]).flat_map(|name| name.split(['_', ' ']));
        words.any(|word| is_among(&THOUGHT_NAMES, word))
    }

    pub fn is_choice(&self) -> bool {
        is_among(&CHOICE_NAMES, self.name)
    }

    /// Whether it holds what a model writes in a field that it has no use for.
    pub fn is_blank(&self) -> bool {
        ["", "null", "your words"].contains(&self.value.trim())
    }
}

pub fn is_among(names: &[&str], name: &str) -> bool {
    names.iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// Splits `text` into its parts, in order.
pub fn parts(text: &str) -> Vec<Part<'_>> {
    let (mut parts, mut at) = (Vec::<Part<'_>>::new(), 0);
    while at < text.len() {
        let (rest, has_room) = (&text[at..], parts.len() < MAX_PARTS);
        let inside =
            rest.strip_prefix('{').map(|it| it.trim_start_matches([' ', '\t', '\r', '\n', ',']));
        if has_room && inside.and_then(label).is_some() {
            at = read_object(text, at, &mut parts);
            continue;
        }
        let is_known = |name| {
            [&SPEECH_NAMES[..], &THOUGHT_NAMES, &CHOICE_NAMES].iter().any(|it| is_among(it, name))
        };
        let (form, (name, value)) = match label(rest).filter(|it| has_room && is_known(it.0)) {
            Some(labelled) => (Form::Line, labelled),
            None => (Form::Prose, ("", rest)),
        };
        if form == Form::Line || parts.last().is_none_or(|last| last.form == Form::Json) {
            parts.push(Part {
                form,
                parents: Vec::new(),
                name,
                value: String::new(),
                span: at..at,
            });
        }
        // The next part may start after a line break, or at a brace.
        let mut ends = value.bytes().enumerate().filter_map(|(at, byte)| match byte {
            b'\n' => Some(at + 1),
            b'{' if (at > 0 || form == Form::Line) && !value[at + 1..].starts_with('{') => Some(at),
            _ => None,
        });
        let length = ends.next().unwrap_or(value.len());
        at = text.len() - value.len() + length;
        if let Some(last) = parts.last_mut() {
            last.value.push_str(&value[..length]);
            last.span.end = at;
        }
    }
    parts
}

/// Adds the fields of the object that starts at `at`, and returns where it ends.
fn read_object<'a>(text: &'a str, at: usize, parts: &mut Vec<Part<'a>>) -> usize {
    let (mut rest, mut parents) = (&text[at + 1..], vec![""]);
    while !parents.is_empty() && !rest.is_empty() && parts.len() < MAX_PARTS {
        let start = text.len() - rest.len();
        let (name, value) = label(rest).unwrap_or(("", rest));
        let value = value.trim_start();
        let holds_objects =
            value.strip_prefix('[').is_some_and(|it| it.trim_start().starts_with('{'));
        let (value, after) = match value.chars().next() {
            Some(mark @ ('{' | '[')) if mark == '{' || holds_objects => {
                parents.push(name);
                rest = &value[1..];
                continue;
            }
            Some(mark @ ('}' | ']' | ',')) if name.is_empty() => {
                parents.truncate(parents.len() - usize::from(mark != ','));
                rest = &value[1..];
                continue;
            }
            _ if name.is_empty() && value.len() < rest.len() => {
                rest = value;
                continue;
            }
            Some(quote) if QUOTES.contains(&quote) => quoted_value(&value[1..], quote),
            first => {
                let end = match first {
                    Some('[') => value.find(']').map(|at| at + 1),
                    _ => value.find(['\n', ',', '}', ']']),
                };
                let (value, after) = value.split_at(end.unwrap_or(value.len()));
                (value.to_owned(), after)
            }
        };
        rest = after;
        if parents.len() <= MAX_DEPTH {
            let (parents, span) = (parents.clone(), start..text.len() - rest.len());
            parts.push(Part { form: Form::Json, parents, name, value, span });
        }
    }
    text.len() - rest.len()
}

/// Splits `"name": rest`, `name: rest` or `**name:** rest`.
fn label(text: &str) -> Option<(&str, &str)> {
    let is_decoration = |c| matches!(c, '"' | '\'' | '*' | '#' | ' ' | '\t');
    let text = text.trim_start_matches(is_decoration);
    let mut chars = text.char_indices().take(LONGEST_NAME);
    let (end, _) = chars.find(|&(_, c)| !(c.is_alphanumeric() || matches!(c, '_' | '-' | ' ')))?;
    let value = text[end..].trim_start_matches(is_decoration).strip_prefix([':', '：'])?;
    (end > 0).then(|| (text[..end].trim_end(), value.trim_start_matches(['*', ' '])))
}

/// Splits a string from what follows it. One that is cut off keeps its whole sentences.
fn quoted_value(text: &str, quote: char) -> (String, &str) {
    let (mut units, mut chars) = (Vec::new(), text.chars());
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
                Some('n') => '\n',
                Some('r' | 't' | 'b' | 'f') | None => ' ',
                Some(escaped) => escaped,
            },
            c => c,
        };
        units.extend_from_slice(c.encode_utf16(&mut [0; 2]));
    }
    let mut value = String::from_utf16_lossy(&units);
    let whole = sentence_ends(&value).next_back();
    value.truncate(whole.unwrap_or(value.len()));
    (value, "")
}

/// Whether a quote before `rest` closes its string, rather than being one left unescaped. The comma
/// before the next field may be missing.
fn ends_value(rest: &str) -> bool {
    let rest = rest.trim_start_matches([' ', '\t']);
    let after_name = rest.strip_prefix(QUOTES).map(|it| it.trim_start_matches(is_letter));
    rest.is_empty()
        || rest.starts_with([',', '}', ']', '\r', '\n'])
        || after_name.is_some_and(|it| it.starts_with("\":") || it.starts_with("':"))
}
