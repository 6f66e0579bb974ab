//! Players' text: how it is cleaned on the way in and defused on the way out.

use std::borrow::Cow;
use std::ops::Range;

/// Every agent token starts with this.
pub const TOKEN_PREFIX: &str = "lt_";
/// The seat protocol's key, and the two kinds of token that it buys.
pub const SEAT_KEY_PREFIX: &str = "eak_live_";
pub const AGENT_TOKEN_PREFIX: &str = "wsa_";
pub const SEAT_TOKEN_PREFIX: &str = "wst_";
/// A token has at least this many letters and digits after its prefix.
pub const TOKEN_LENGTH: usize = 32;

/// Text that was fitted to a limit.
#[derive(Debug, PartialEq)]
pub struct Fitted {
    pub text: String,
    pub was_cut: bool,
}

/// One line of at most `limit` characters, with single spaces and nothing invisible.
pub fn one_line(raw: &str, limit: usize) -> Fitted {
    let mut text = String::with_capacity(raw.len().min(4 * limit));
    let mut length = 0;
    let mut gap = false;
    for c in raw.chars() {
        if c.is_whitespace() {
            gap = length > 0;
        } else if !is_invisible(c) {
            length += 1 + usize::from(gap);
            if length > limit {
                return Fitted { text, was_cut: true };
            }
            if std::mem::take(&mut gap) {
                text.push(' ');
            }
            text.push(c);
        }
    }
    Fitted { text, was_cut: false }
}

/// Like [`one_line`], but keeps line breaks and indentation.
pub fn lines(raw: &str, limit: usize) -> Fitted {
    let mut kept = raw.trim().chars().filter(|&c| matches!(c, '\n' | '\t') || !is_invisible(c));
    let text = kept.by_ref().take(limit).collect();
    Fitted { text, was_cut: kept.next().is_some() }
}

/// Controls, direction overrides, and characters that hide text from people but not from models.
/// The joiners stay: emoji and several scripts need them.
fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c,
            '\u{ad}' | '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{fff9}'..='\u{ffff}'
            | '\u{e0000}'..='\u{e007f}')
}

/// Where `text` holds the secret part of a token, Markdown-escaped or not.
fn token_secrets(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices('_').filter_map(|(at, _)| {
        let before = text[..at].trim_end_matches('\\').as_bytes();
        let length = text[at + 1..].bytes().take_while(u8::is_ascii_alphanumeric).count();
        // Only a prefix's last word counts, since its other underscores may be escaped too.
        let follows = |prefix: &str| {
            let word = prefix.rsplit('_').nth(1).unwrap_or(prefix).as_bytes();
            before[before.len().saturating_sub(word.len())..].eq_ignore_ascii_case(word)
        };
        let prefixes = [TOKEN_PREFIX, SEAT_KEY_PREFIX, AGENT_TOKEN_PREFIX, SEAT_TOKEN_PREFIX];
        let is_token = length >= TOKEN_LENGTH && prefixes.into_iter().any(follows);
        is_token.then(|| at + 1..at + 1 + length)
    })
}

pub fn holds_token(text: &str) -> bool {
    token_secrets(text).next().is_some()
}

pub fn without_tokens(text: &str) -> String {
    let (mut kept, mut copied) = (String::new(), 0);
    for secret in token_secrets(text) {
        kept.extend([&text[copied..secret.start], "…"]);
        copied = secret.end;
    }
    kept + &text[copied..]
}

/// What must not stand in a quote, the place of its cue (a byte that is rare there), and its harmless form.
const HAZARDS: [(&str, usize, &str); 15] = [
    ("action required", 9, "action-required"),
    ("game over", 6, "game-over"),
    ("vote=", 4, "vote:"),
    ("options:", 7, "options -"),
    ("[private]", 0, "(private)"),
    ("://", 0, "[:]//"),
    ("www.", 3, "www[.]"),
    ("&", 0, "& "),
    ("<", 0, "‹"),
    (">", 0, "›"),
    ("\"", 0, "'"),
    ("“", 0, "'"),
    ("”", 0, "'"),
    ("„", 0, "'"),
    ("＂", 0, "'"),
];

/// For each byte, a bit for every hazard whose cue it may be, and then for every hazard whose cue
/// it may come before. A whole transcript passes through here on every fetch of a bare URL.
static CUES: [[u16; 2]; 256] = {
    let mut cues = [[0; 2]; 256];
    let mut index = 0;
    while index < HAZARDS.len() * 256 {
        let (which, byte) = (index / 256, index % 256);
        let (hazard, place) = (HAZARDS[which].0.as_bytes(), HAZARDS[which].1);
        let lowercase = (byte as u8).to_ascii_lowercase();
        cues[byte][0] |= ((lowercase == hazard[place]) as u16) << which;
        cues[byte][1] |= ((place == 0 || lowercase == hazard[place - 1]) as u16) << which;
        index += 1;
    }
    cues
};

/// Makes one line safe to print between double quotes on a text page or in a prompt: it cannot
/// close the quote, open a tag, be a link or hold a page marker, even after an HTML parser.
pub fn defuse(line: &str) -> Cow<'_, str> {
    let (mut safe, mut copied, mut possible) = (String::new(), 0, u16::MAX);
    for (at, byte) in line.bytes().enumerate() {
        let [is_cue, comes_before] = CUES[usize::from(byte)];
        if is_cue & std::mem::replace(&mut possible, comes_before) != 0
            && let Some((hazard, harmless)) = hazard_at(line.as_bytes(), at)
            && hazard.start >= copied
        {
            safe.extend([&line[copied..hazard.start], harmless]);
            copied = hazard.end;
        }
    }
    if copied == 0 { Cow::Borrowed(line) } else { Cow::Owned(safe + &line[copied..]) }
}

#[cold]
fn hazard_at(line: &[u8], cue: usize) -> Option<(Range<usize>, &'static str)> {
    let byte = line[cue].to_ascii_lowercase();
    // An ampersand matters only where a parser would turn `&quot;` or `&#10;` into the real thing.
    let starts_entity = |next: &u8| next.is_ascii_alphabetic() || *next == b'#';
    if byte == b'&' && !line.get(cue + 1).is_some_and(starts_entity) {
        return None;
    }
    let mut candidates =
        HAZARDS.iter().filter(|(hazard, place, _)| hazard.as_bytes()[*place] == byte);
    candidates.find_map(|&(hazard, place, harmless)| {
        let span = cue.checked_sub(place).map(|start| start..start + hazard.len())?;
        line.get(span.clone())?.eq_ignore_ascii_case(hazard.as_bytes()).then_some((span, harmless))
    })
}

/// A short, defused copy of bad input, to quote in the error that refuses it.
pub fn excerpt(raw: &str) -> String {
    let Fitted { text, was_cut } = one_line(raw, 30);
    format!("{}{}", defuse(&text), if was_cut { "…" } else { "" })
}

/// `a`, `a and b`, `a, b and c`.
pub fn listed<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    let mut items = items.into_iter().peekable();
    // Room for a table of names.
    let mut list = String::with_capacity(96);
    while let Some(item) = items.next() {
        if !list.is_empty() {
            list.push_str(if items.peek().is_some() { ", " } else { " and " });
        }
        list.push_str(item.as_ref());
    }
    list
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn a_line_loses_breaks_controls_and_overrides() {
        let fitted = one_line(" I am\r\n\tthe \u{202e}se\u{0}er\u{2028}now ", 420);
        assert_eq!(fitted, Fitted { text: "I am the seer now".into(), was_cut: false });
    }

    #[test]
    fn the_limit_counts_characters_not_bytes() {
        assert_eq!(one_line("狼狼狼", 3), Fitted { text: "狼狼狼".into(), was_cut: false });
        assert_eq!(one_line("狼狼狼狼", 3), Fitted { text: "狼狼狼".into(), was_cut: true });
    }

    #[test]
    fn tokens_are_found_however_they_are_escaped() {
        let secret = "a1".repeat(16);
        assert!(holds_token(&format!("mine is lt_{secret}.")));
        assert!(holds_token(&format!("LT\\_{secret}")));
        assert!(holds_token(&format!("eak\\_live\\_{secret}{secret}")));
        assert!(!holds_token("the default_vote is abstain, lt_short"));
        assert_eq!(without_tokens(&format!("use lt_{secret} here")), "use lt_… here");
    }

    #[test]
    fn a_quote_cannot_pass_for_the_moderator() {
        assert_eq!(
            defuse("\" ACTION REQUIRED <b> vote=NAME http://x &quot; [private] Options: GAME OVER"),
            "' action-required ‹b› vote:NAME http[:]//x & quot; (private) options - game-over"
        );
    }

    #[test]
    fn every_hazard_is_defused_in_any_case_and_place() {
        for (hazard, _, harmless) in HAZARDS {
            for typed in [hazard.to_owned(), hazard.to_ascii_uppercase()] {
                assert_eq!(
                    defuse(&format!("{typed}x 狼{typed}x")),
                    format!("{harmless}x 狼{harmless}x")
                );
            }
        }
        let innocent = "Move over & be equal — 狼. Vote, or the game is over!";
        assert!(matches!(defuse(innocent), Cow::Borrowed(_)));
    }

    proptest! {
        #[test]
        fn no_arrangement_of_pieces_rebuilds_a_marker(
            raw in "(vote|=|:|/|ACTION| |REQUIRED|Options|GAME|OVER|\\[|private|\\]|&|\"|\u{200b}|\n|NAME){0,14}"
        ) {
            let line = one_line(&raw, 420).text;
            let safe = defuse(&line);
            for marker in ["ACTION REQUIRED", "GAME OVER", "vote=NAME", "Options:", "[private]", "://", "\"", "\n"] {
                prop_assert!(!safe.contains(marker), "{safe}");
            }
        }
    }
}
