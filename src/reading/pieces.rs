//! Cuts a text into pieces: a run of letters, a run of digits, or any other character.

use std::ops::Range;

pub struct Pieces {
    /// Each piece in its plain form, followed by a space.
    plain: String,
    /// Where each piece is in the text.
    pub spans: Vec<Range<usize>>,
}

impl Pieces {
    /// Spaces make no piece, but a line break does.
    pub fn of(text: &str) -> Self {
        let (mut plain, mut spans) = (String::with_capacity(2 * text.len()), Vec::new());
        let mut chars = text.char_indices().map(|(at, c)| (at, plain_form(c))).peekable();
        while let Some((start, first)) = chars.find(|&(_, c)| c == '\n' || !c.is_whitespace()) {
            plain.push(first);
            let run = [is_letter, is_digit, is_numeral].into_iter().find(|is_of| is_of(first));
            while let Some((_, c)) = chars.next_if(|&(_, c)| run.is_some_and(|is_of| is_of(c))) {
                plain.push(c);
            }
            plain.push(' ');
            spans.push(start..chars.peek().map_or(text.len(), |&(at, _)| at));
        }
        Self { plain, spans }
    }

    pub fn texts(&self) -> Vec<&str> {
        self.plain.split_terminator(' ').collect()
    }
}

/// A letter of a script that puts spaces between its words.
pub fn is_letter(c: char) -> bool {
    c < '\u{2000}' && c.is_alphabetic()
}

pub fn is_digit(c: char) -> bool {
    c.is_ascii_digit()
}

fn is_numeral(c: char) -> bool {
    matches!(c, '零' | '一' | '二' | '三' | '四' | '五' | '六' | '七' | '八' | '九' | '十')
}

/// Lowers the case, and writes alike the characters that mean the same.
fn plain_form(c: char) -> char {
    match c {
        '|' | '｜' => '—',
        '！'..='～' => char::from_u32(c as u32 - '！' as u32 + '!' as u32).unwrap_or(c),
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        '【' => '[',
        '】' => ']',
        '號' => '号',
        c => c,
    }
    .to_ascii_lowercase()
}
