//! Turns typed text into the words of the vocabulary, seats' names and punctuation.

use super::vocabulary::{Break, CHINESE_NUMBERS, ENGLISH_NUMBERS, PHRASES, SEAT_PREFIXES, Word};
use crate::game::{Game, Names, Seat, Seats};
use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

/// No phrase of the vocabulary has more pieces.
const LONGEST_PHRASE: usize = 5;
/// Markdown and quotation marks, which may wrap an answer and mean nothing.
const DECORATION: &str = "*_`'\"@#[]{}<>\\«»「」『』【】《》•\u{fe0f}";
const EMOJI: RangeInclusive<char> = '\u{1f300}'..='\u{1faff}';

static VOCABULARY: LazyLock<HashMap<Vec<&str>, Word>> = LazyLock::new(|| {
    let phrases = PHRASES.iter().flat_map(|&(word, all)| all.split('|').map(move |it| (it, word)));
    phrases.map(|(phrase, word)| (without_spaces(phrase), word)).collect()
});

/// The meaning of one word of the vocabulary, in any case.
pub fn meaning_of(word: &str) -> Option<Word> {
    VOCABULARY.get([word.to_lowercase().as_str()].as_slice()).copied()
}

/// Reads what the player at `seat` typed. Whatever is not known becomes [`Word::Other`].
pub fn words(typed: &str, game: &Game, seat: Seat) -> Vec<Word> {
    let text = String::from_iter(typed.chars().map(plain_form));
    let pieces = pieces(&text);
    let texts = Vec::from_iter(pieces.iter().map(|piece| piece.text));
    let (mut words, mut at) = (Vec::new(), 0);
    let (mut quotation_marks, mut in_quotation) = (0, false);
    while at < pieces.len() {
        if texts[at] == "\"" {
            // One word in quotes is a name or a label, and an answer may be quoted whole.
            let is_one_word = texts.get(at + 2) == Some(&"\"");
            quotation_marks += 1;
            in_quotation = quotation_marks % 2 == 1 && !words.is_empty() && !is_one_word;
        }
        let (word, length) = named(&pieces[at..], game)
            .or_else(|| numbered(&pieces[at..], &texts[at..], game))
            .or_else(|| phrase(&texts[at..]))
            .map_or_else(|| punctuation(&pieces[at..]), |(word, length)| (Some(word), length));
        words.extend(word.map(|word| match word {
            Word::Verb(_) | Word::Abstain | Word::Antidote if in_quotation => Word::Other,
            Word::Oneself => Word::Seat(seat),
            word => word,
        }));
        at += length;
    }
    words
}

/// Lowers the case, and replaces full-width and curly forms with their ASCII ones.
fn plain_form(c: char) -> char {
    match c {
        '！'..='～' => char::from_u32(c as u32 - '！' as u32 + '!' as u32).unwrap_or(c),
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        c => c,
    }
    .to_ascii_lowercase()
}

/// A run of letters, a run of digits, or any other character.
#[derive(Clone, Copy)]
struct Piece<'a> {
    text: &'a str,
    follows_space: bool,
}

impl Piece<'_> {
    fn is_number(self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_digit())
    }

    fn is_alphanumeric(self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_alphanumeric())
    }

    /// Whether it is a word or a number that touches the piece before it.
    fn is_attached(self) -> bool {
        !self.follows_space && self.is_alphanumeric()
    }
}

fn pieces(text: &str) -> Vec<Piece<'_>> {
    let (mut pieces, mut rest) = (Vec::new(), text);
    loop {
        let trimmed = rest.trim_start_matches(|c: char| c.is_whitespace() && c != '\n');
        let Some(first) = trimmed.chars().next() else { return pieces };
        let bytes = trimmed.as_bytes();
        let is_letter = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_alphabetic);
        let length = match first {
            '0'..='9' => bytes.iter().take_while(|byte| byte.is_ascii_digit()).count(),
            // An apostrophe between letters stays in its word, so `Cora's` is not Cora.
            'a'..='z' => (0..bytes.len())
                .take_while(|&at| is_letter(at) || (bytes[at] == b'\'' && is_letter(at + 1)))
                .count(),
            _ => first.len_utf8(),
        };
        pieces.push(Piece { text: &trimmed[..length], follows_space: trimmed.len() < rest.len() });
        rest = &trimmed[length..];
    }
}

fn without_spaces(phrase: &str) -> Vec<&str> {
    pieces(phrase).into_iter().map(|piece| piece.text).collect()
}

/// Reads a village name. It returns the word and how many pieces it took, as the next three do.
fn named(pieces: &[Piece<'_>], game: &Game) -> Option<(Word, usize)> {
    if game.rules().names != Names::Village || !pieces[0].is_alphanumeric() {
        return None;
    }
    let length = 1 + pieces[1..].iter().take_while(|piece| piece.is_attached()).count();
    let typed = String::from_iter(pieces[..length].iter().map(|piece| piece.text));
    let seat = Seats::first(game.names().len())
        .iter()
        .find(|&seat| game.name(seat).eq_ignore_ascii_case(&typed));
    seat.map(|seat| (Word::Seat(seat), length))
        .or_else(|| (length > 1).then_some((Word::Other, length)))
}

/// Reads a number with what belongs to it: `No.3`, `player three`, `三号`, `day 2` or a bare `3`.
fn numbered(pieces: &[Piece<'_>], texts: &[&str], game: &Game) -> Option<(Word, usize)> {
    let digits = |text: &str| text.parse::<usize>().ok();
    let among = |names: [&str; 10], text: &str| names.iter().position(|name| *name == text);
    let chinese = |text| digits(text).or_else(|| among(CHINESE_NUMBERS, text));
    let english = |text| digits(text).or_else(|| among(ENGLISH_NUMBERS, text));
    let is_prefix = |text| SEAT_PREFIXES.contains(&text);
    let is_spaced = |at: usize| pieces.get(at).is_some_and(|piece| piece.follows_space);
    let (number, length) = match *texts {
        ["no", "one", ..] | ["no", "-", "one", ..] => return None,
        ["day" | "night" | "round", n, ..] if digits(n).is_some() => return Some((Word::Aside, 2)),
        ["第", n, "天" | "晚" | "夜" | "轮", ..] if chinese(n).is_some() => {
            return Some((Word::Aside, 3));
        }
        [prefix, "." | "_" | "-" | "#", n, ..] if is_prefix(prefix) && digits(n).is_some() => {
            (digits(n)?, 3)
        }
        [prefix, n, ..] if is_prefix(prefix) && english(n).is_some() => (english(n)?, 2),
        [n, "号", ..] => (chinese(n)?, 1),
        // A sign, a fraction, a range or an item of a list is not a seat.
        ["-" | "+", _, ..] if pieces[1].is_number() && !is_spaced(1) => {
            return Some((Word::Other, 2));
        }
        [_, "." | ":" | "-", _, ..] if pieces[0].is_number() && pieces[2].is_number() => {
            return Some((Word::Other, 3));
        }
        [n, "." | ")" | "、", next, ..] if digits(n).is_some() && next != "\n" => {
            return Some((Word::Other, 1));
        }
        [n, ..] => (digits(n)?, 1),
        [] => return None,
    };
    let suffixes = [&["号", "玩", "家"][..], &["号", "位"], &["号"]];
    let suffix = suffixes.into_iter().find(|suffix| texts[length..].starts_with(suffix));
    let first = game.rules().names.first_number();
    let seat = first.and_then(|first| number.checked_sub(first)).and_then(Seat::new);
    let word = seat
        .filter(|&seat| Seats::first(game.names().len()).contains(seat))
        .map_or(Word::Other, Word::Seat);
    Some((word, length + suffix.map_or(0, <[_]>::len)))
}

fn phrase(texts: &[&str]) -> Option<(Word, usize)> {
    let known = |length| Some((*VOCABULARY.get(texts.get(..length)?)?, length));
    let contraction = || texts[0].ends_with("n't").then_some((Word::Not, 1));
    (1..=LONGEST_PHRASE).rev().find_map(known).or_else(contraction)
}

/// Reads a piece that is in no phrase. Decoration gives no word.
fn punctuation(pieces: &[Piece<'_>]) -> (Option<Word>, usize) {
    let text_at = |at: usize| pieces.get(at).map_or("", |piece| piece.text);
    let is_hyphen = !pieces[0].follows_space && pieces.get(1).is_some_and(|it| it.is_attached());
    let kind = match text_at(0) {
        "<" if text_at(1) == "/" && text_at(3) == ">" => {
            return (Some(Word::Break(Break::Line)), 4);
        }
        "-" if is_hyphen => return (Some(Word::Other), 1),
        "\n" => Break::Line,
        "." | "!" | ";" | "。" | "…" => Break::Stop,
        "?" => Break::QuestionMark,
        "," => Break::Comma,
        ":" | "=" | "→" => Break::Colon,
        "-" | "–" | "—" | "(" | "|" => Break::Dash,
        ")" => Break::ClosingBracket,
        mark if DECORATION.contains(mark) => return (None, 1),
        emoji if emoji.starts_with(|c| EMOJI.contains(&c)) => return (None, 1),
        _ => return (Some(Word::Other), 1),
    };
    (Some(Word::Break(kind)), 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_phrase_can_be_found_and_has_one_meaning() {
        for &(word, phrases) in PHRASES {
            for text in phrases.split('|') {
                let texts = without_spaces(text);
                assert_eq!(phrase(&texts), Some((word, texts.len())), "{text}");
            }
        }
    }
}
