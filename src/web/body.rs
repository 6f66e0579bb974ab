//! Reads a request's body as text, within limits on its size and on the time that it takes.

use axum::body::{Body, to_bytes};
use encoding_rs::UTF_8;
use std::time::Duration;
use tokio::time::timeout;

pub const MAX_BODY: usize = 64 * 1024;
const BODY_TIME: Duration = Duration::from_secs(20);

#[derive(Debug, thiserror::Error)]
pub enum BodyError {
    #[error("The body is over {} KiB. Send less.", MAX_BODY / 1024)]
    TooLarge,
    #[error("The body took over {BODY_TIME:?} to arrive. Send it again.")]
    TooSlow,
    #[error("The body is not valid {0}. Encode it as UTF-8 and send it again.")]
    NotText(&'static str),
}

/// Reads the whole body as UTF-8, or in the encoding that its byte-order mark names.
pub async fn read_body(body: Body) -> Result<String, BodyError> {
    let read = timeout(BODY_TIME, to_bytes(body, MAX_BODY)).await;
    let bytes = read.map_err(|_| BodyError::TooSlow)?.map_err(|_| BodyError::TooLarge)?;
    match UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (_, encoding, true) => Err(BodyError::NotText(encoding.name())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    async fn read(bytes: &'static [u8]) -> Result<String, String> {
        read_body(bytes.into()).await.map_err(|error| error.to_string())
    }

    #[tokio::test]
    async fn a_byte_order_mark_names_the_encoding() {
        for bytes in
            [&b"\xc3\xa9"[..], b"\xef\xbb\xbf\xc3\xa9", b"\xff\xfe\xe9\0", b"\xfe\xff\0\xe9"]
        {
            assert_eq!(read(bytes).await.unwrap(), "é");
        }
    }

    #[tokio::test]
    async fn bytes_that_are_not_text_are_refused() {
        assert!(read(b"caf\xe9").await.unwrap_err().contains("not valid UTF-8"));
        assert!(read(b"\xff\xfe\xe9").await.unwrap_err().contains("not valid UTF-16LE"));
    }
}
