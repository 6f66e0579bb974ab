//! An endpoint's API key, and how it is kept out of what we log and publish.

use crate::text;
use reqwest::header::HeaderValue;

/// The length from which a key is looked for in replies. A shorter one is a dummy for a local
/// server, and may be a word that players use.
const SHORTEST_SECRET: usize = 8;
const MASK: &str = "[key]";

/// An endpoint's API key. It has no `Debug` or `Display`, so it cannot be logged.
pub struct Key {
    secret: String,
    pub(super) header: HeaderValue,
}

impl Key {
    /// Wraps a key. It is `None` if the key is empty or cannot be sent in a header.
    pub fn new(secret: &str) -> Option<Self> {
        let secret = Some(secret.trim()).filter(|secret| !secret.is_empty())?;
        let mut header = HeaderValue::from_str(&format!("Bearer {secret}")).ok()?;
        header.set_sensitive(true);
        Some(Self { secret: secret.to_owned(), header })
    }

    pub(super) fn is_in(&self, words: &str) -> bool {
        self.secret.len() >= SHORTEST_SECRET
            && (words.contains(&self.secret)
                || text::one_line(words, words.len()).text.contains(&self.secret))
    }

    /// Hides every word of `line` that holds the key or a part of it. Providers quote a wrong key
    /// whole, cut short, or with stars in its middle.
    pub(super) fn hidden_in(&self, line: &str) -> String {
        let secret = self.secret.as_bytes();
        let length = secret.len().min(SHORTEST_SECRET);
        let holds_part = |word: &str| {
            let mut parts = word.as_bytes().windows(length);
            word.contains("***") || parts.any(|part| secret.windows(length).any(|own| own == part))
        };
        let words = line.split(' ').map(|word| if holds_part(word) { MASK } else { word });
        Vec::from_iter(words).join(" ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_hidden_however_it_is_quoted() {
        let key = Key::new("sk-0123456789abcdef").unwrap();
        let line = "Bad key 'sk-0123456789abcdef' or sk-01234567... or sk-0***cdef, sorry";
        assert_eq!(key.hidden_in(line), "Bad key [key] or [key] or [key] sorry");
    }
}
