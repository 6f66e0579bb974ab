//! Reads a small text file, however an editor saved it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

pub const NOT_UTF_8: &str = "this is not UTF-8; save the file as UTF-8";

/// The file as UTF-8, or as its byte-order mark says, and whether it had bytes that are not text.
/// Those become U+FFFD. `kind` says what file it is.
pub fn read_text(path: &Path, kind: &str, max_bytes: u64) -> Result<(String, bool), String> {
    let (mut bytes, place) = (Vec::new(), path.display());
    File::open(path)
        .and_then(|file| file.take(max_bytes + 1).read_to_end(&mut bytes))
        .map_err(|error| format!("cannot read the {kind} file {place}: {error}"))?;
    if bytes.len() as u64 > max_bytes {
        return Err(format!("the {kind} file {place} is over {max_bytes} bytes"));
    }
    let (text, _, has_bad_bytes) = encoding_rs::UTF_8.decode(&bytes);
    Ok((text.into_owned(), has_bad_bytes))
}
