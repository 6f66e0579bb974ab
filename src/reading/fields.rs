//! Finds the named parts of a text: the fields of JSON, which may be broken or cut off, and the
//! stretches that have a label such as `Thought:`.

use super::labels::{Heading, Label, heading};
use super::pieces::is_letter;
use super::shorten::sentence_ends;
use std::ops::Range;

/// The rest of a text with more parts stays in the last of them.
const MAX_PARTS: usize = 200;
/// Fields that lie deeper than this are no part of a move.
const MAX_DEPTH: usize = 4;
const LONGEST_NAME: usize = 40;
const QUOTES: [char; 2] = ['"', '\''];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// It has no name.
    Prose,
    /// It runs from its label to the next part.
    Line,
    /// Likewise, but its label stands inside a line.
    Inline,
    Json,
}

#[derive(Debug)]
pub struct Part<'a> {
    pub form: Form,
    /// The names of the objects that it is in, outermost first.
    pub parents: Vec<&'a str>,
    pub name: &'a str,
    /// What its name says of it. All that is inside a thought is one too.
    pub label: Label,
    pub value: String,
    pub span: Range<usize>,
}

impl Part<'_> {
    pub fn is_speech(&self) -> bool {
        matches!(self.label, Label::Speech | Label::Reply)
    }

    pub fn is_thought(&self) -> bool {
        self.label >= Label::Reason
    }

    /// Whether it holds what a model writes in a field that it has no use for.
    pub fn is_blank(&self) -> bool {
        is_among("|null|your words", self.value.trim())
    }

    /// Gives a part that spans only its label the text up to `end`. Empty prose is no part.
    fn ending_at(self, text: &str, end: usize) -> Option<Self> {
        let label_end = if self.form == Form::Prose { &[][..] } else { &['*', ' ', ':', '：'] };
        let value = text[self.span.end..end].trim_start_matches(label_end).to_owned();
        (end > self.span.start).then_some(Self { value, span: self.span.start..end, ..self })
    }
}

/// Whether `name` is one of `names`, which stand between bars.
pub fn is_among(names: &str, name: &str) -> bool {
    names.as_bytes().split(|&it| it == b'|').any(|it| it.eq_ignore_ascii_case(name.as_bytes()))
}

/// Splits `text` into its parts, in order.
pub fn parts(text: &str) -> Vec<Part<'_>> {
    let open = |form, name, span| {
        let (label, value) = (Label::of(name).0, String::new());
        Part { form, parents: Vec::new(), name, label, value, span }
    };
    let (mut parts, mut part, mut from) = (Vec::new(), open(Form::Prose, "", 0..0), 0);
    for (at, mark) in text.match_indices(['{', ':', '：', '\n', ']', '】', ')', '）']) {
        let Some(before) = text.get(from..at).filter(|_| parts.len() < MAX_PARTS) else { continue };
        let (start, after) = (from, at + mark.len());
        from = after;
        if mark == "{" {
            if label(text[after..].trim_start_matches([' ', '\t', '\r', '\n', ','])).is_some() {
                parts.extend(part.ending_at(text, at));
                from = read_object(text, at, &mut parts);
                part = open(Form::Prose, "", from..from);
            }
            continue;
        }
        let starts_line =
            text[..start].ends_with('\n') || (part.form == Form::Prose && start == part.span.end);
        if let Some(found) = heading(before, mark, starts_line, part.is_thought()) {
            let Heading { start: offset, name, is_inline } = found;
            parts.extend(part.ending_at(text, start + offset));
            let form = if is_inline { Form::Inline } else { Form::Line };
            part = open(form, name, start + offset..after);
        }
    }
    parts.extend(part.ending_at(text, text.len()));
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
            let outer = parents.iter().map(|it| Label::of(it).0).find(|&it| it >= Label::Reason);
            let label = outer.unwrap_or_else(|| Label::of(name).0);
            parts.push(Part { form: Form::Json, parents, name, label, value, span });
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
    // Most strings have no escape and no stray quote.
    if let Some((plain, rest)) = text.split_once(quote)
        && !plain.contains('\\')
        && ends_value(rest)
    {
        return (plain.to_owned(), rest);
    }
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
