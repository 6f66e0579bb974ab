//! Players' text: how it is cleaned on the way in and defused on the way out.

use aho_corasick::{AhoCorasick, MatchKind};
use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

/// Every agent token starts with this.
pub const TOKEN_PREFIX: &str = "lt_";
/// The seat protocol's key, and the two kinds of token that it is exchanged for.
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
    spaced(raw, limit, ' ')
}

/// Like [`one_line`], with `line_break` for each run of spaces that holds one.
pub fn spaced(raw: &str, limit: usize, line_break: char) -> Fitted {
    let mut text = String::with_capacity(raw.len().min(4 * limit));
    let mut length = 0;
    let mut gap = None;
    for c in raw.chars() {
        if c.is_whitespace() {
            gap =
                if c == '\n' { Some(line_break) } else { gap.or(Some(' ')) }.filter(|_| length > 0);
        } else if !is_invisible(c) {
            length += 1 + usize::from(gap.is_some());
            if length > limit {
                return Fitted { text, was_cut: true };
            }
            if let Some(gap) = gap.take() {
                text.push(gap);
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

/// Whether a word of `text` is still percent-encoded, as `I%27m` is. A link may be, and neither
/// `60%40%` nor `100%certain` is.
pub fn is_percent_encoded(text: &str) -> bool {
    let is_escape = |after: &str| match after.get(..2).map(|it| u8::from_str_radix(it, 16)) {
        // The first byte of a longer character has another escape straight after it.
        Some(Ok(0xC2..)) => after.len() == 2,
        Some(Ok(byte)) => byte.is_ascii_punctuation() || byte.is_ascii_whitespace(),
        _ => false,
    };
    let is_prose = |word: &str| word.contains(char::is_alphabetic) && !word.contains("://");
    text.contains('%')
        && text.split(' ').any(|word| word.split('%').skip(1).any(is_escape) && is_prose(word))
}

/// Finds the secret part of each token in `text`, even if Markdown has escaped its underscores.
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

/// Finds the first agent's token in `text`, with its prefix.
pub fn find_token(text: &str) -> Option<Range<usize>> {
    let word = TOKEN_PREFIX.trim_end_matches('_');
    token_secrets(text).find_map(|secret| {
        let before = text[..secret.start].trim_end_matches(['_', '\\']);
        let start = before.len().checked_sub(word.len())?;
        before.get(start..)?.eq_ignore_ascii_case(word).then_some(start..secret.end)
    })
}

/// Replaces the secret part of each token with an ellipsis.
pub fn without_tokens(text: &str) -> String {
    let (mut kept, mut copied) = (String::new(), 0);
    for secret in token_secrets(text) {
        kept.extend([&text[copied..secret.start], "…"]);
        copied = secret.end;
    }
    kept + &text[copied..]
}

/// Each piece of text that must not appear in a quote, with the harmless form that replaces it.
const HAZARDS: [(&str, &str); 15] = [
    ("action required", "action-required"),
    ("game over", "game-over"),
    ("vote=", "vote:"),
    ("options:", "options -"),
    ("[private]", "(private)"),
    ("://", "[:]//"),
    ("www.", "www[.]"),
    ("&", "& "),
    ("<", "‹"),
    (">", "›"),
    ("\"", "'"),
    ("“", "'"),
    ("”", "'"),
    ("„", "'"),
    ("＂", "'"),
];

static HAZARD_FINDER: LazyLock<AhoCorasick> = LazyLock::new(|| {
    AhoCorasick::builder()
        .ascii_case_insensitive(true)
        .match_kind(MatchKind::LeftmostFirst)
        .build(HAZARDS.map(|(hazard, _)| hazard))
        .expect("a few short patterns are within the automaton's limits")
});

/// Makes one line safe to print between double quotes on a text page or in a prompt: it cannot
/// close the quote, open a tag, be a link or hold a page marker, even after an HTML parser.
pub fn defuse(line: &str) -> Cow<'_, str> {
    // An ampersand matters only where a parser would turn `&quot;` or `&#10;` into a character.
    let continues_entity = |c: char| c.is_ascii_alphabetic() || c == '#';
    let (mut safe, mut copied) = (String::new(), 0);
    for found in HAZARD_FINDER.find_iter(line) {
        let (hazard, harmless) = HAZARDS[found.pattern().as_usize()];
        if hazard != "&" || line[found.end()..].starts_with(continues_entity) {
            safe.extend([&line[copied..found.start()], harmless]);
            copied = found.end();
        }
    }
    if copied == 0 { Cow::Borrowed(line) } else { Cow::Owned(safe + &line[copied..]) }
}

/// A short, defused copy of bad input, to quote in the error that refuses it. It keeps its
/// quotation marks, so it does not go between double ones.
pub fn excerpt(raw: &str) -> String {
    let Fitted { text, was_cut } = one_line(raw, 30);
    let safe = Vec::from_iter(text.split('"').map(defuse)).join("\"");
    format!("{safe}{}", if was_cut { "…" } else { "" })
}

/// A mistake in a file that a user wrote, such as a ruleset or a prompt's template.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct LineMistake {
    pub line: usize,
    pub message: String,
}

/// The number, from 1, of the line that holds this byte of a file.
pub fn line_at(source: &str, offset: usize) -> usize {
    1 + source.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// Joins items as a sentence does: `a`, `a and b`, `a, b and c`.
pub fn listed<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    let mut items = items.into_iter().peekable();
    // This is enough for the names of all the players in a game.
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
    fn escapes_are_told_from_percentages_and_links() {
        for text in ["Hello%2C I%27m good", "I%2520am", "投 %E6%8A%953", "one%0Atwo"] {
            assert!(is_percent_encoded(text), "{text}");
        }
        for text in ["100%certain", "a 60%40% split", "a %20", "http://a.b/c%20d", "50%/50%狼"] {
            assert!(!is_percent_encoded(text), "{text}");
        }
    }

    #[test]
    fn an_excerpt_keeps_its_quotation_marks() {
        assert_eq!(excerpt(r#"{"kill":"<Klaus>"}"#), r#"{"kill":"‹Klaus›"}"#);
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
        for (hazard, harmless) in HAZARDS {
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

    #[test]
    fn of_two_hazards_that_overlap_the_first_is_replaced() {
        assert_eq!(defuse("options://x wwww.x &&amp; &"), "options -//x wwww[.]x && amp; &");
    }

    proptest! {
        #![proptest_config(crate::test_support::proptest_config())]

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
