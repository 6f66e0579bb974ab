//! Turns a text into seats, words of the vocabulary and punctuation. This is the one place that
//! knows how a seat may be written.

use super::pieces::{Pieces, is_digit, is_letter};
use super::vocabulary::{Break, Word, phrase};
use crate::game::Seat;
use std::ops::Range;

/// What may stand before a seat's number, beside the start of the table's own names.
const TITLES: [&str; 6] = ["player", "seat", "number", "no", "p", "#"];
const ENGLISH_NUMBERS: &str = "zero one two three four five six seven eight nine ten eleven twelve";
const CHINESE_NUMBERS: &str = "零 一 二 三 四 五 六 七 八 九 十 十一 十二";
/// A number before one of these is a count, even after a verb.
const COUNTED: &str = "% times of more people players wolves wolf vote votes potion potions \
                       票 个 次 人 天 晚 轮 狼 瓶";

pub struct Token {
    pub span: Range<usize>,
    pub word: Word,
}

/// Reads `text` at a table of these `names`. Whatever is not known becomes [`Word::Other`].
pub fn tokens(text: &str, names: &[impl AsRef<str>]) -> Vec<Token> {
    let (pieces, names) = (Pieces::of(text), Vec::from_iter(names.iter().map(AsRef::as_ref)));
    let (texts, title) = (pieces.texts(), shared_title(&names));
    let scanner = Scanner { text, texts, spans: &pieces.spans, names, title };
    let (mut tokens, mut at, mut follows_verb) = (Vec::new(), 0, false);
    while at < pieces.spans.len() {
        let seat = scanner.name(at).or_else(|| scanner.number(at, follows_verb));
        let (word, length) = seat.unwrap_or_else(|| scanner.word(at));
        tokens
            .push(Token { span: pieces.spans[at].start..pieces.spans[at + length - 1].end, word });
        follows_verb = matches!(word, Word::Verb(_) | Word::Concerning | Word::Praise)
            || (follows_verb && matches!(word, Word::For | Word::Toward | Word::Decoration));
        at += length;
    }
    tokens
}

/// What comes before the number in every name, such as `No.`, if the seats are numbered.
fn shared_title<'a>(names: &[&'a str]) -> Option<&'a str> {
    let title = names.first()?.trim_end_matches(is_digit);
    let is_numbered =
        |name: &&str| name.len() > title.len() && name.trim_end_matches(is_digit) == title;
    names.iter().all(is_numbered).then_some(title)
}

fn position(list: &str, piece: &str) -> Option<usize> {
    list.split_ascii_whitespace().position(|item| item == piece)
}

/// Each method that reads returns the word at a piece, and how many pieces it takes.
struct Scanner<'a> {
    text: &'a str,
    texts: Vec<&'a str>,
    spans: &'a [Range<usize>],
    names: Vec<&'a str>,
    title: Option<&'a str>,
}

impl Scanner<'_> {
    /// Whether this piece touches the one before it.
    fn touches(&self, at: usize) -> bool {
        at > 0 && self.spans.get(at).is_some_and(|span| span.start == self.spans[at - 1].end)
    }

    /// Whether this piece and the one before it are letters and digits of one word.
    fn is_joined(&self, at: usize) -> bool {
        let is_wordy = |at: usize| self.texts[at].starts_with(|c| is_letter(c) || is_digit(c));
        self.touches(at) && is_wordy(at) && is_wordy(at - 1)
    }

    /// Reads a name just as the table has it, in any case.
    fn name(&self, at: usize) -> Option<(Word, usize)> {
        let start = self.spans[at].start;
        self.texts[at].starts_with(char::is_alphanumeric).then_some(())?;
        self.names.iter().enumerate().find_map(|(index, name)| {
            self.text.get(start..start + name.len()).filter(|it| it.eq_ignore_ascii_case(name))?;
            let length = 1 + self.spans[at..].iter().position(|it| it.end >= start + name.len())?;
            let is_whole = self.spans[at + length - 1].end == start + name.len()
                && !(self.is_joined(at) || self.is_joined(at + length));
            is_whole.then_some((Word::Seat(Seat::new(index)?), length))
        })
    }

    /// Reads a number with what belongs to it: `No. 3`, `player three`, `三号`, `day 2` or a bare `3`.
    fn number(&self, at: usize, follows_verb: bool) -> Option<(Word, usize)> {
        let is_digits = |piece: &str| piece.starts_with(is_digit);
        let own_title = self.title?;
        let is_title = |piece| {
            TITLES.contains(&piece)
                || own_title.trim_end_matches(|c| !is_letter(c)).eq_ignore_ascii_case(piece)
        };
        let (numeral, length) = match self.texts[at..] {
            [title, "." | "_" | "-" | "#", n, ..] if is_digits(n) && is_title(title) => {
                (n.parse().ok()?, 3)
            }
            [title, n, ..] if is_digits(n) && is_title(title) => (n.parse().ok()?, 2),
            // `No one` is nobody, and neither is `my number one suspect`.
            [title @ ("player" | "seat" | "number"), n, ..] if (title, n) != ("number", "one") => {
                (position(ENGLISH_NUMBERS, n)?, 2)
            }
            ["玩", "家", n, ..] if is_digits(n) => (n.parse().ok()?, 3),
            [n, "号", ..] | [n, "、" | "和", _, "号" | "、" | "和", ..] => {
                (n.parse().ok().or_else(|| position(CHINESE_NUMBERS, n))?, 1)
            }
            [n, ..] if is_digits(n) && self.is_bare_seat(at, follows_verb) => (n.parse().ok()?, 1),
            _ => return None,
        };
        let suffix = match self.texts[at + length..] {
            ["号", "玩", "家", ..] => 3,
            ["号", "位", ..] => 2,
            ["号", ..] => 1,
            _ => 0,
        };
        let has_number = |name: &&str| name[own_title.len()..].parse() == Ok(numeral);
        let seat = self.names.iter().position(has_number).and_then(Seat::new);
        Some((seat.map_or(Word::Other, Word::Seat), length + suffix))
    }

    /// Whether digits with no title mean a seat. A count, a fraction, a part of a word or the
    /// number of an item in a list does not.
    fn is_bare_seat(&self, at: usize, follows_verb: bool) -> bool {
        let starts_line = at == 0 || self.texts[at - 1] == "\n";
        match self.texts[at + 1..] {
            _ if self.is_joined(at + 1) || (self.is_joined(at) && !follows_verb) => false,
            ["." | ":" | "-" | "/", n, ..] if n.starts_with(is_digit) && self.touches(at + 2) => {
                false
            }
            ["." | ")" | "、", next, ..] if starts_line => {
                next == "\n" || next.starts_with(is_digit)
            }
            [next, ..] if position(COUNTED, next).is_some() => false,
            [_, ..] => {
                let (next, _) = self.word(at + 1);
                follows_verb || !(next.is_plain() || next == Word::Foreign)
            }
            [] => true,
        }
    }

    fn word(&self, at: usize) -> (Word, usize) {
        let is_digits = |piece: &str| piece.starts_with(is_digit);
        let follows_digits = self.touches(at) && is_digits(self.texts[at - 1]);
        match self.texts[at..] {
            ["day" | "night" | "round" | "turn" | "step", n, ..] if is_digits(n) => {
                (Word::Aside, 2)
            }
            ["第", _, "天" | "晚" | "夜" | "轮", ..] => (Word::Aside, 3),
            // A sign, or the second half of a fraction or a range.
            [mark @ ("-" | "+" | "." | ":" | "/"), n, ..]
                if is_digits(n)
                    && self.touches(at + 1)
                    && self.texts.get(at + 2) != Some(&"号")
                    && (follows_digits || matches!(mark, "-" | "+")) =>
            {
                (Word::Other, 2)
            }
            ["-", next, ..]
                if self.touches(at) && self.touches(at + 1) && next.starts_with(is_letter) =>
            {
                (Word::Other, 1)
            }
            ["<", "/", _, ">", ..] => (Word::Break(Break::Line), 4),
            [verb, "'", "t", ..] if verb.ends_with('n') => {
                phrase(&self.texts[at..]).filter(|it| it.1 > 3).unwrap_or((Word::Not, 3))
            }
            _ => phrase(&self.texts[at..]).unwrap_or_else(|| (unknown(self.texts[at]), 1)),
        }
    }
}

fn unknown(piece: &str) -> Word {
    let is_ours = |c: char| c.is_ascii() || ('一'..='鿿').contains(&c);
    match piece.chars().find(|&c| !is_ours(c)) {
        Some(c) if c.is_alphabetic() => Word::Foreign,
        Some(c) if !c.is_numeric() => Word::Decoration,
        _ => Word::Other,
    }
}
