//! The text that `wolfmoot verify` reads: from a URL, a file or standard input, and bounded.

use super::Failure;
use super::admin::root_cause;
use crate::outbound::{self, BodyError};
use encoding_rs::UTF_8;
use reqwest::Url;
use std::fs::File;
use std::io::Read;
use std::time::Duration;

const MAX_INPUT_MIB: usize = 256;
const MAX_INPUT: usize = MAX_INPUT_MIB << 20;
const FETCH_TIME: Duration = Duration::from_secs(120);

pub async fn read(source: &str) -> Result<String, Failure> {
    let bytes = match Url::parse(source) {
        Ok(url) if matches!(url.scheme(), "http" | "https") => fetch(as_json(url)).await,
        _ if source == "-" => read_bounded(std::io::stdin()),
        _ => read_file(source),
    }?;
    if bytes.len() > MAX_INPUT {
        return Err(too_large());
    }
    // This follows a byte order mark, so it also reads the UTF-16 that Windows PowerShell writes.
    match UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (_, _, true) => Err("it is not text in UTF-8 or UTF-16".to_owned()),
    }
}

fn too_large() -> Failure {
    format!("it is larger than {MAX_INPUT_MIB} MiB; split it")
}

/// Reads a file, unless its size already shows that it is too large.
fn read_file(path: &str) -> Result<Vec<u8>, Failure> {
    let file = File::open(path).map_err(|error| error.to_string())?;
    if file.metadata().is_ok_and(|file| file.len() > MAX_INPUT as u64) {
        return Err(too_large());
    }
    read_bounded(file)
}

/// Turns the URL of a game's page into that of its JSON. Any other URL is unchanged.
fn as_json(mut url: Url) -> Url {
    let page = url.path().trim_end_matches('/').rsplit_once("/g/");
    if let Some((base, id)) = page.filter(|(_, id)| !id.contains('/')) {
        let path = format!("{base}/api/games/{id}");
        url.set_path(&path);
    }
    url
}

/// Downloads the body, and stops soon after it passes the size limit.
async fn fetch(url: Url) -> Result<Vec<u8>, Failure> {
    let http = outbound::client_for(&url).ok_or("this system has no CA certificates")?;
    let response = http.get(url).timeout(FETCH_TIME).send().await.map_err(|it| root_cause(&it))?;
    let status = response.status();
    if !status.is_success() {
        let hint = if status.is_redirection() { "; give the URL that it leads to" } else { "" };
        return Err(format!("the server answered {status}{hint}"));
    }
    if response.content_length().is_some_and(|length| length > MAX_INPUT as u64) {
        return Err(too_large());
    }
    outbound::capped_body(response, MAX_INPUT).await.map_err(|error| match error {
        BodyError::Broken(error) => root_cause(&error),
        BodyError::TooLarge => too_large(),
    })
}

/// Reads to the end, or to one byte past the size limit.
fn read_bounded(reader: impl Read) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    reader.take(MAX_INPUT as u64 + 1).read_to_end(&mut bytes).map_err(|error| error.to_string())?;
    Ok(bytes)
}
