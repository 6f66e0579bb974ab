//! Shortens a speech to its limit at a place where a reader would not notice the cut.

use super::one_line;
use std::fmt;

/// A cut goes back to the end of a sentence if that keeps this many tenths of what would fit.
const SENTENCE_TENTHS: usize = 6;
/// Failing that it goes back to the end of a word or a clause, if that keeps this many.
const WORD_TENTHS: usize = 8;
const CLOSING_MARKS: [char; 7] = ['"', '\'', '”', '’', ')', '）', '*'];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    Characters(usize),
    Words(usize),
}

/// Why and where a speech was cut. It reads well after "cut at".
#[derive(Debug, PartialEq)]
pub struct Cut {
    pub limit: Limit,
    pub ends_sentence: bool,
}

impl fmt::Display for Cut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.limit {
            Limit::Characters(count) => write!(f, "{count} characters")?,
            Limit::Words(count) => write!(f, "{count} words")?,
        }
        f.write_str(if self.ends_sentence { ", back to the end of a sentence" } else { "" })
    }
}

/// Makes one clean line of `raw` that is within both limits.
pub fn shorten(raw: &str, characters: usize, words: Option<usize>) -> (String, Option<Cut>) {
    // What comes just after the limit shows whether a sentence or a word ends there.
    let mut line = one_line(raw, characters + 2).text;
    let by_characters =
        line.char_indices().nth(characters).map(|(end, _)| (end, Limit::Characters(characters)));
    let by_words = words.and_then(|words| {
        Some((line.match_indices(' ').nth(words.saturating_sub(1))?.0, Limit::Words(words)))
    });
    let tightest = by_words.into_iter().chain(by_characters).min_by_key(|&(end, _)| end);
    let Some((end, limit)) = tightest else { return (line, None) };
    let last_place = |tenths: usize, is_place: fn(&str, &str) -> bool| {
        let places = (end * tenths / 10..=end).rev().filter_map(|at| line.split_at_checked(at));
        places.into_iter().find(|(kept, rest)| is_place(kept, rest)).map(|(kept, _)| kept.len())
    };
    let sentence = last_place(SENTENCE_TENTHS, ends_sentence);
    let end = sentence.or_else(|| last_place(WORD_TENTHS, ends_word)).unwrap_or(end);
    line.truncate(line[..end].trim_end().len());
    (line, Some(Cut { limit, ends_sentence: sentence.is_some() }))
}

fn ends_sentence(kept: &str, rest: &str) -> bool {
    let kept = kept.trim_end_matches(CLOSING_MARKS);
    // The dot in `No. 3` ends nothing.
    let is_number = kept.ends_with("No.") && rest.trim_start().starts_with(char::is_numeric);
    kept.ends_with(['。', '！', '？'])
        || (kept.ends_with(['.', '!', '?', '…']) && rest.starts_with(' ') && !is_number)
}

fn ends_word(kept: &str, rest: &str) -> bool {
    rest.starts_with([' ', '，', '；', '、']) && !kept.ends_with("No.")
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn a_long_speech_ends_with_a_sentence_or_else_a_word() {
        for (raw, limit, kept) in [
            ("I vote for Cora. She lied.", 26, "I vote for Cora. She lied."),
            ("I vote for Cora. She lied.", 22, "I vote for Cora."),
            ("I vote for Cora. She lied.", 16, "I vote for Cora."),
            ("He said \"not me.\" Then he ran", 24, "He said \"not me.\""),
            ("Hm. I do not believe Cora at all", 23, "Hm. I do not believe"),
            ("My vote is for No. 3 and nobody else", 22, "My vote is for No. 3"),
            ("My vote is for No.3 and nobody", 22, "My vote is for No.3"),
            ("我今天投3号。他的发言很可疑", 10, "我今天投3号。"),
            ("aaaaaaaaaaaa", 5, "aaaaa"),
        ] {
            assert_eq!(shorten(raw, limit, None).0, kept);
        }
    }

    #[test]
    fn the_cut_names_the_limit_that_was_met_first() {
        let cut =
            |characters| shorten("I vote for Cora. She lied.", characters, Some(5)).1.unwrap();
        assert_eq!(cut(99).to_string(), "5 words, back to the end of a sentence");
        assert_eq!(cut(10).to_string(), "10 characters");
    }

    proptest! {
        #![proptest_config(crate::test_support::proptest_config())]

        #[test]
        fn what_is_kept_is_a_start_that_fits(raw in "(a|狼|。|\\.| |No\\.|3|\"){0,30}", limit in 1..20_usize) {
            let (whole, (kept, cut)) = (one_line(&raw, 200).text, shorten(&raw, limit, Some(4)));
            prop_assert!(whole.starts_with(&kept) && cut.is_some() == (kept != whole));
            prop_assert!(kept.chars().count() <= limit && kept.split(' ').count() <= 4);
        }
    }
}
