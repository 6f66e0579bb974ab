//! The words that nobody may publish, and the search for them. Only whole words match, so an
//! innocent word that contains one passes. A search allocates nothing.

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
    edges: Vec<(char, usize)>,
    /// A bit for each edge's character, modulo 64, so that most misses cost no search.
    edge_bits: u64,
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
        let phrase: String = phrase.chars().filter(|&c| !is_joiner(c)).map(lowercase).collect();
        let words = phrase.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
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
                self.nodes[node].edges.push((c, next));
                self.nodes[node].edge_bits |= edge_bit(c);
                next
            })
        });
        self.nodes[last].is_end = true;
    }

    fn step(&self, node: usize, c: char) -> Option<usize> {
        let Node { edges, edge_bits, .. } = &self.nodes[node];
        if edge_bits & edge_bit(c) == 0 {
            return None;
        }
        edges.iter().find(|edge| edge.0 == c).map(|edge| edge.1)
    }

    /// The first blocked word or phrase in `text`, as it was written.
    pub fn find<'a>(&self, text: &'a str) -> Option<&'a str> {
        let search = Search { list: self, text, is_name: false };
        let mut is_in_word = false;
        for (at, c) in text.char_indices() {
            if c.is_alphanumeric() {
                if !std::mem::replace(&mut is_in_word, true)
                    && let Some(end) = search.walk(ROOT, at, 0)
                {
                    return Some(&text[at..end]);
                }
            } else if !is_joiner(c) {
                is_in_word = false;
            }
        }
        None
    }

    /// Like [`Self::find`], but a word also ends at a digit or a change of case.
    pub fn blocks_name(&self, name: &str) -> bool {
        let search = Search { list: self, text: name, is_name: true };
        name.char_indices()
            .any(|(at, _)| search.is_boundary(at) && search.walk(ROOT, at, 0).is_some())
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
        if !c.is_alphanumeric() {
            let next = self.list.step(node, GAP)?;
            return self.walk(next, at + self.text[at..].find(char::is_alphanumeric)?, surplus);
        }
        let after = at + offset + c.len_utf8();
        follow(lowercase(c), after, 1)
            .or_else(|| letters_for(c).iter().find_map(|&letter| follow(letter, after, -1)))
            .or_else(|| (self.is_name && self.is_boundary(at)).then(|| follow(GAP, at, 0))?)
    }

    /// Whether a word may start or end at byte `at`.
    fn is_boundary(&self, at: usize) -> bool {
        let mut ahead = self.text[at..].chars().filter(|&c| !is_joiner(c));
        let (Some(before), Some(after)) = (self.text[..at].chars().next_back(), ahead.next())
        else {
            return true;
        };
        let starts_capital_word = after.is_uppercase()
            && (before.is_lowercase() || ahead.next().is_some_and(char::is_lowercase));
        !before.is_alphanumeric()
            || !after.is_alphanumeric()
            || (self.is_name
                && (starts_capital_word || before.is_ascii_digit() || after.is_ascii_digit()))
    }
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

fn edge_bit(c: char) -> u64 {
    1 << (u32::from(c) % u64::BITS)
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
            assert_eq!(list.find(word), Some(word));
            assert_eq!(list.find(&format!("狼, you _{word}_'s friend")), Some(word));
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
