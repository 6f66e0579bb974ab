//! Shortens a speech to its limit. It keeps the opening and the close, since that is where models
//! state their vote.

use crate::text::spaced;

/// Stands for what was left out of the middle.
const GAP: &str = " […] ";
/// The opening goes back to the end of a sentence if that keeps this many tenths of what would fit.
const SENTENCE_TENTHS: usize = 6;
/// Failing that it goes back to the end of a word or a clause, if that keeps this many.
const WORD_TENTHS: usize = 8;
/// With room for fewer characters than this, no close is kept.
const SHORTEST_CLOSE: usize = 4;
const SPACES: [char; 2] = [' ', '\n'];
const CLOSING_MARKS: [char; 7] = ['"', '\'', '”', '’', ')', '）', '*'];

/// The limit that a speech was cut at.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
pub enum Limit {
    #[strum(to_string = "{0} characters")]
    Characters(usize),
    #[strum(to_string = "{0} words")]
    Words(usize),
}

/// Makes one clean line of `raw` that is within both limits, and names the one that it was over.
pub fn shorten(raw: &str, characters: usize, words: Option<usize>) -> (String, Option<Limit>) {
    // Line breaks are kept until the cut is made, since they end sentences.
    let line = spaced(raw, raw.len(), '\n').text;
    let (kept, limit) = cut(line, characters, words.unwrap_or(usize::MAX));
    (kept.replace('\n', " "), limit)
}

fn cut(line: String, characters: usize, words: usize) -> (String, Option<Limit>) {
    // A line has no more characters or words than bytes.
    if line.len() <= characters.min(words) {
        return (line, None);
    }
    // Where the line is cut if so many characters and words are kept.
    let ends = |characters: usize, words: usize| {
        let by_words = line.match_indices(SPACES).take(characters).nth(words.saturating_sub(1));
        [line.char_indices().nth(characters).map(|it| it.0), by_words.map(|it| it.0)]
    };
    let (fits, limit) = match ends(characters, words) {
        [by_characters, Some(end)] if by_characters.is_none_or(|it| end <= it) => {
            (end, Limit::Words(words))
        }
        [Some(end), _] => (end, Limit::Characters(characters)),
        _ => return (line, None),
    };
    let close = close(&line, characters, words).map_or(String::new(), |it| format!("{GAP}{it}"));
    let room = ends(
        characters.saturating_sub(close.chars().count()),
        words - close.matches(SPACES).count(),
    );
    let end = room.into_iter().flatten().min().unwrap_or(fits);
    let last_place = |tenths: usize, is_place: fn(&str, usize) -> bool| {
        (end * tenths / 10..=end).rfind(|&at| is_place(&line, at))
    };
    let end = last_place(SENTENCE_TENTHS, ends_sentence)
        .or(last_place(WORD_TENTHS, ends_word))
        .unwrap_or(end);
    (format!("{}{close}", line[..end].trim_end()), Some(limit))
}

/// The last sentences of `line`, as many as take a quarter of the limits, or else the last one in
/// up to two thirds of them, or its last clauses in up to half, or whatever fits in a quarter.
fn close(line: &str, characters: usize, words: usize) -> Option<&str> {
    let last_word = line.rfind(char::is_alphanumeric)?;
    let within = |twelfths: usize, is_place: fn(&str, usize) -> bool| {
        let characters = (characters * twelfths / 12).saturating_sub(GAP.chars().count());
        (characters >= SHORTEST_CLOSE).then_some(())?;
        let by_characters = line.char_indices().nth_back(characters)?.0 + 1;
        let spaces = (words / 12 * twelfths).checked_sub(2)?;
        let by_words = line.rmatch_indices(SPACES).take(characters).nth(spaces);
        let start = by_words.map_or(0, |it| it.0).max(by_characters);
        let place = (start..=last_word).find(|&at| is_place(line, at))?;
        Some(line[place..].trim_start_matches([',', '，', ' ', '\n']))
    };
    let ends_clause = |line: &str, at| line.get(at..).is_some_and(|it| it.starts_with([',', '，']));
    // Chinese has no spaces.
    let parts_words = |line: &str, at| {
        line.get(at..).is_some_and(|it| it.starts_with(|c: char| c == ' ' || c >= '一'))
    };
    within(3, ends_sentence)
        .or_else(|| within(8, ends_sentence))
        .or_else(|| within(6, ends_clause))
        .or_else(|| within(3, parts_words))
}

/// Where each whole sentence of `text` ends.
pub fn sentence_ends(text: &str) -> impl DoubleEndedIterator<Item = usize> {
    (1..=text.len()).filter(|&at| ends_sentence(text, at))
}

fn ends_sentence(text: &str, at: usize) -> bool {
    let Some((kept, rest)) = text.split_at_checked(at) else { return false };
    let kept = kept.strip_suffix("**").or(kept.strip_suffix(CLOSING_MARKS)).unwrap_or(kept);
    // The dot in `No. 3` ends nothing.
    let is_number = || kept.ends_with("No.") && !rest.trim_start().starts_with(char::is_alphabetic);
    let is_followed = rest.chars().next().is_none_or(char::is_whitespace);
    (kept.ends_with(['。', '！', '？']) && !rest.starts_with(CLOSING_MARKS))
        || (rest.starts_with('\n') && !kept.ends_with([':', '：', ',', '，']))
        || (is_followed && kept.ends_with(['.', '!', '?', '…']) && !is_number())
}

fn ends_word(text: &str, at: usize) -> bool {
    let Some((kept, rest)) = text.split_at_checked(at) else { return false };
    rest.starts_with([' ', '\n', '，', '；', '、']) && !kept.ends_with("No.")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::one_line;
    use proptest::prelude::*;

    #[test]
    fn a_long_speech_keeps_its_opening_and_its_close() {
        let filler =
            "We have little to go on, and I have weighed what each of you said with care. ";
        for (close, limit, words) in [
            ("I vote for Klaus.", 420, None),
            ("I vote for No. 3. Thank you, all.", 420, None),
            ("So my vote is **Klaus**", 1024, Some(50)),
        ] {
            let (kept, cut) = shorten(&format!("{}{close}", filler.repeat(9)), limit, words);
            assert!(
                kept.starts_with(filler) && kept.contains("care. […] ") && kept.ends_with(close)
            );
            assert_eq!(cut, Some(words.map_or(Limit::Characters(limit), Limit::Words)));
        }
        let run_on = format!("{}所以我投3号。", "他的发言很可疑，".repeat(9));
        assert_eq!(
            shorten(&run_on, 30, None).0,
            "他的发言很可疑，他的发言很可疑 […] 所以我投3号。"
        );
    }

    #[test]
    fn a_speech_with_no_full_stops_keeps_its_close_too() {
        let point = "- Hugo was quiet and dodged every question";
        let (kept, _) = shorten(&(format!("{point}\n").repeat(12) + "Vote:\nKlaus"), 420, None);
        assert!(kept.ends_with(&format!("question […] {point} {point} Vote: Klaus")), "{kept}");
        for filler in ["Hugo was quiet and ", "他的发言很可疑"] {
            let (kept, _) = shorten(&(filler.repeat(70) + "vote Klaus"), 420, Some(50));
            assert!(kept.contains(GAP) && kept.ends_with("vote Klaus"), "{kept}");
        }
    }

    #[test]
    fn with_no_close_that_fits_it_ends_with_a_sentence_or_else_a_word() {
        for (raw, limit, kept) in [
            ("I vote for Cora. She lied.", 26, "I vote for Cora. She lied."),
            ("I vote for Cora. She lied.", 16, "I vote for Cora."),
            ("He said \"not me.\" Then he ran away", 24, "He said \"not me.\""),
            ("Hm. I do not believe Cora at all", 23, "Hm. I do not believe"),
            ("My vote is for No. 3 and nobody else", 22, "My vote is for No. 3"),
            ("My vote is for No.3 and nobody", 22, "My vote is for No.3"),
            ("我今天投3号。他的发言很可疑", 10, "我今天投3号。"),
            ("aaaaaaaaaaaa", 5, "aaaaa"),
        ] {
            assert_eq!(shorten(raw, limit, None).0, kept);
        }
    }

    proptest! {
        #![proptest_config(crate::test_support::proptest_config())]

        #[test]
        fn what_is_kept_is_a_start_and_an_end_that_fit(raw in "(a|狼|。|，|\\.| |\n|No\\.|3|\"){0,60}", limit in 1..40_usize) {
            let (whole, (kept, cut)) = (one_line(&raw, 200).text, shorten(&raw, limit, Some(12)));
            let (opening, close) = kept.split_once(GAP).unwrap_or((&kept, ""));
            prop_assert!(whole.starts_with(opening) && whole.ends_with(close));
            prop_assert!(cut.is_some() == (kept != whole));
            prop_assert!(kept.chars().count() <= limit && kept.split(' ').count() <= 12);
        }
    }
}
