//! Reads the operator's file of blocked words.

use super::text_file::{NOT_UTF_8, read_text};
use crate::moderation::Blocklist;
use std::path::Path;

const MAX_FILE_BYTES: u64 = 256 * 1024;
const MAX_ENTRY_LENGTH: usize = 64;

/// The built-in list, and whatever the file at `path` adds to it.
pub fn read_blocklist(path: Option<&Path>) -> Result<Blocklist, String> {
    let Some(path) = path else { return Ok(Blocklist::built_in()) };
    let place = path.display();
    // Bytes that are not text matter only outside a comment, where `check` finds them.
    let (source, _) = read_text(path, "blocked words", MAX_FILE_BYTES)?;
    let source = source.replace("\r\n", "\n");
    let mut list = Blocklist::built_in();
    for (number, line) in (1..).zip(source.split(['\n', '\r'])) {
        let entry = line.split('#').next().unwrap_or_default().trim();
        check(entry).map_err(|problem| format!("{place}, line {number}: {problem}"))?;
        list.add(entry);
    }
    Ok(list)
}

/// Refuses an entry that would not block what its writer meant. Punctuation only separates words,
/// so `a$$` would block `a`, and `x, y` would block neither word alone.
fn check(entry: &str) -> Result<(), String> {
    let is_stray = |c: &char| c.is_control() || (c.is_ascii_punctuation() && !"-'".contains(*c));
    if entry.contains([char::REPLACEMENT_CHARACTER, '\0']) {
        Err(NOT_UTF_8.to_owned())
    } else if let Some(stray) = entry.chars().find(is_stray) {
        Err(format!("{stray:?} cannot be matched; write one word or phrase a line"))
    } else if entry.chars().count() > MAX_ENTRY_LENGTH {
        Err(format!("this is over {MAX_ENTRY_LENGTH} characters; write one word or phrase a line"))
    } else if !entry.is_empty() && !entry.contains(char::is_alphanumeric) {
        Err("this has no letter or digit; write one word or phrase a line".to_owned())
    } else {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(contents: &[u8]) -> Result<Blocklist, String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, contents).unwrap();
        read_blocklist(Some(file.path()))
    }

    #[test]
    fn a_file_is_read_however_it_was_saved() {
        let text = "\u{feff}troll\r\n\r\n# wolf\r\n  bog witch\t# rude\rharpy";
        let utf16 = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
        for list in [text.as_bytes(), &utf16].map(|bytes| read(bytes).unwrap()) {
            let found = ["troll", "bog witch", "harpy", "wolf", "rude"].map(|word| list.find(word));
            assert_eq!(
                Vec::from_iter(found.into_iter().flatten()),
                ["troll", "bog witch", "harpy"]
            );
        }
    }

    #[test]
    fn a_mistake_names_its_line() {
        let cases: [(&[u8], _); 5] = [
            (b"troll\r\nk\xf6bold", "line 2: this is not UTF-8"),
            (b"troll, harpy", "line 1: ',' cannot be matched"),
            (b"\n\n---", "line 3: this has no letter"),
            (&[b'a'; MAX_ENTRY_LENGTH + 1], "line 1: this is over 64"),
            (&vec![b'\n'; MAX_FILE_BYTES as usize + 1], "is over 262144 bytes"),
        ];
        for (contents, cause) in cases {
            let complaint = read(contents).unwrap_err();
            assert!(complaint.contains(cause), "{complaint}");
        }
    }
}
