//! The words that nobody may publish, and the search for them. Only whole words match, so an
//! innocent word that contains one passes. In a script that does not set its words apart, a word
//! may start and end anywhere.

use std::borrow::Cow;
use std::collections::BTreeMap;
use unicode_normalization::{UnicodeNormalization, is_nfkc};

const BUILT_IN: &str = include_str!("slurs.rot13.txt");
const ROOT: usize = 0;
/// In the trie, whatever separates the words of a phrase.
const GAP: char = ' ';

/// A trie of lowercase words and phrases, with their plurals.
#[derive(Clone, Debug)]
pub struct Blocklist {
    nodes: Vec<Node>,
}

#[derive(Clone, Debug, Default)]
struct Node {
    edges: BTreeMap<char, usize>,
    is_end: bool,
}

impl Blocklist {
    pub fn built_in() -> Self {
        let mut list = Self { nodes: vec![Node::default()] };
        for line in BUILT_IN.lines().filter(|line| !line.starts_with('#')) {
            list.add(&line.chars().map(rot13).collect::<String>());
        }
        list
    }

    /// Blocks a word or phrase, and its plural.
    pub fn add(&mut self, phrase: &str) {
        let phrase: String =
            phrase.chars().filter(|&c| !is_joiner(c)).nfkc().map(lowercase).collect();
        let words = phrase.split(|c| !is_in_word(c)).filter(|word| !word.is_empty());
        let phrase = Vec::from_iter(words).join(&GAP.to_string());
        if phrase.is_empty() {
            return;
        }
        self.insert(&phrase);
        self.insert(&format!("{phrase}s"));
        if let Some(stem) = phrase.strip_suffix('y') {
            self.insert(&format!("{stem}ies"));
        } else if ["s", "x", "z", "ch", "sh", "o"].iter().any(|end| phrase.ends_with(end)) {
            self.insert(&format!("{phrase}es"));
        }
    }

    fn insert(&mut self, phrase: &str) {
        let last = phrase.chars().fold(ROOT, |node, c| {
            self.step(node, c).unwrap_or_else(|| {
                let next = self.nodes.len();
                self.nodes.push(Node::default());
                self.nodes[node].edges.insert(c, next);
                next
            })
        });
        self.nodes[last].is_end = true;
    }

    fn step(&self, node: usize, c: char) -> Option<usize> {
        self.nodes[node].edges.get(&c).copied()
    }

    /// The first blocked word or phrase in `text`, in the case and number that it has there.
    pub fn find(&self, text: &str) -> Option<String> {
        self.search(text, false)
    }

    /// Like [`Self::find`], but a word also ends at a digit or a change of case.
    pub fn blocks_name(&self, name: &str) -> bool {
        self.search(name, true).is_some()
    }

    fn search(&self, text: &str, is_name: bool) -> Option<String> {
        // An accent may be part of its letter or follow it, and a letter may be full-width or styled.
        let text =
            if text.is_ascii() || is_nfkc(text) { Cow::from(text) } else { text.nfkc().collect() };
        let search = Search { list: self, text: &text, is_name };
        let mut starts =
            text.char_indices().filter(|&(at, c)| is_in_word(c) && search.is_boundary(at));
        starts.find_map(|(at, _)| Some(text[at..search.walk(ROOT, at, 0)?].to_owned()))
    }
}

struct Search<'a> {
    list: &'a Blocklist,
    text: &'a str,
    is_name: bool,
}

impl Search<'_> {
    /// Where a match ends that has reached `node` at byte `at`. `surplus` counts the characters
    /// that stood for themselves, less the digits that stood for letters: `900k` is a number.
    /// Each call goes one node deeper, so the longest entry bounds the recursion.
    fn walk(&self, node: usize, at: usize, surplus: i32) -> Option<usize> {
        if self.list.nodes[node].is_end && surplus >= 0 && self.is_boundary(at) {
            return Some(at);
        }
        let (offset, c) = self.text[at..].char_indices().find(|&(_, c)| !is_joiner(c))?;
        let follow = |c, at, gain| self.walk(self.list.step(node, c)?, at, surplus + gain);
        if !is_in_word(c) {
            let next = self.list.step(node, GAP)?;
            return self.walk(next, at + self.text[at..].find(is_in_word)?, surplus);
        }
        let after = at + offset + c.len_utf8();
        follow(lowercase(c), after, 1)
            .or_else(|| letters_for(c).iter().find_map(|&letter| follow(letter, after, -1)))
            .or_else(|| (self.is_name && self.is_boundary(at)).then(|| follow(GAP, at, 0))?)
    }

    /// Whether a word may start or end at byte `at`.
    fn is_boundary(&self, at: usize) -> bool {
        // Most places are plainly inside a word.
        if let Some([b'a'..=b'z', b'a'..=b'z', ..]) = self.text.as_bytes().get(at.wrapping_sub(1)..)
        {
            return false;
        }
        let mut ahead = self.text[at..].chars().filter(|&c| !is_joiner(c));
        let before = self.text[..at].chars().rfind(|&c| !is_joiner(c));
        let (Some(before), Some(after)) = (before, ahead.next()) else {
            return true;
        };
        let starts_capital_word = after.is_uppercase()
            && (before.is_lowercase() || ahead.next().is_some_and(char::is_lowercase));
        [before, after].into_iter().any(|c| !c.is_alphanumeric() || is_unspaced(c))
            || (self.is_name
                && (starts_capital_word || before.is_ascii_digit() || after.is_ascii_digit()))
    }
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || is_unspaced(c)
}

/// Whether the character's script runs words together, or joins its particles to them.
fn is_unspaced(c: char) -> bool {
    matches!(c,
        '\u{e00}'..='\u{eff}' // Thai and Lao
        | '\u{1000}'..='\u{109f}' // Myanmar
        | '\u{1780}'..='\u{17ff}' // Khmer
        | '\u{3040}'..='\u{30ff}' // kana
        | '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{3ffff}' // Han
        | '\u{ac00}'..='\u{d7af}' // Hangul
    )
}

fn letters_for(digit: char) -> &'static [char] {
    match digit {
        '0' => &['o'],
        '1' => &['i', 'l'],
        '3' => &['e'],
        '4' => &['a'],
        '5' => &['s'],
        '6' | '9' => &['g'],
        '7' => &['t'],
        '8' => &['b'],
        _ => &[],
    }
}

fn lowercase(c: char) -> char {
    if c.is_ascii() { c.to_ascii_lowercase() } else { c.to_lowercase().next().unwrap_or(c) }
}

/// Cleaning keeps these, and they show as nothing inside a word.
fn is_joiner(c: char) -> bool {
    matches!(c, '\u{200c}' | '\u{200d}')
}

fn rot13(c: char) -> char {
    match c {
        'a'..='m' => char::from(c as u8 + 13),
        'n'..='z' => char::from(c as u8 - 13),
        _ => c,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list() -> Blocklist {
        let mut list = Blocklist::built_in();
        ["Troll", "bog  witch", "harpy", "gob", "Ölkopf"].iter().for_each(|word| list.add(word));
        list
    }

    fn decoded(text: &str) -> String {
        text.chars().map(rot13).collect()
    }

    #[test]
    fn a_word_is_found_in_any_case_number_or_spelling() {
        let list = list();
        for word in [
            "troll",
            "TROLLS",
            "7r0ll",
            "tro11",
            "tr\u{200d}oll",
            "harpies",
            "Bog - Witches",
            "öLKOPF",
        ] {
            assert_eq!(list.find(word).as_deref(), Some(word));
            assert_eq!(list.find(&format!("狼, you _{word}_'s friend")).as_deref(), Some(word));
        }
    }

    #[test]
    fn a_word_is_found_in_running_text_that_has_no_spaces() {
        let mut list = list();
        ["笨蛋", "ばか", "바보", "โง่"].iter().for_each(|word| list.add(word));
        for (text, found) in [
            ("我觉得三号是笨蛋，投他", Some("笨蛋")),
            ("Klaus笨蛋3号", Some("笨蛋")),
            ("你是troll吗", Some("troll")),
            ("あなたはばかです", Some("ばか")),
            ("너는 바보야", Some("바보")),
            ("คุณโง่มาก", Some("โง่")),
            ("他不笨，蛋也不是stroller", None),
        ] {
            assert_eq!(list.find(text).as_deref(), found, "{text}");
        }
    }

    #[test]
    fn every_unicode_spelling_of_a_word_is_the_same() {
        let spellings = ["bêtê", "be\u{302}te\u{302}", "ｂêｔe\u{302}"];
        for entry in spellings {
            let mut list = list();
            list.add(entry);
            assert_eq!(spellings.map(|it| list.find(it)), [(); 3].map(|()| Some("bêtê".into())));
            assert_eq!(list.find("bete, embe\u{302}te\u{302}"), None);
        }
    }

    #[test]
    fn every_built_in_slur_is_found() {
        let list = Blocklist::built_in();
        for slur in BUILT_IN.lines().filter(|line| !line.starts_with('#')).map(decoded) {
            assert!(list.find(&format!("You {slur}!")).is_some() && list.blocks_name(&slur));
        }
    }

    #[test]
    fn hard_play_and_innocent_words_pass() {
        let list = list();
        for text in [
            "Kill the wolf. Lynch that liar, and let the stupid, two-faced coward die!",
            "A stroll by the trolley, a bog, a goblin and a witch. 90b or 900k.",
            "Pakistan, Nigeria, Niger, a raccoon, a chink of light, spices and gobbledygook.",
            &decoded("n favttre, n avttneqyl gvc, fjbc, bqq qntbon"),
        ] {
            assert_eq!(list.find(text), None);
        }
    }

    #[test]
    fn a_name_is_split_at_punctuation_digits_and_capitals() {
        let list = list();
        for name in ["a.troll", "troll99", "x2troll", "BigTrollBot", "AITroll", "BogWitch", "tr0ll"]
        {
            assert!(list.blocks_name(name), "{name}");
        }
        for name in ["stroller", "TrolleyBot", "PATROLLER", "WolfKiller", "agent-900"] {
            assert!(!list.blocks_name(name), "{name}");
        }
    }
}
