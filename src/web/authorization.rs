//! Reads the `Authorization` header, for every door.

use axum::http::{HeaderMap, header};

/// Returns what follows the `Bearer` scheme. It may hold spaces, as an admin key can.
///
/// Any other scheme gives `None`, so the `Basic` credentials that a proxy asks for are not taken
/// for a token.
pub fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = authorization(headers)?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

/// Returns the header's last word, since agents send their token with any scheme or with none.
pub fn agent_token(headers: &HeaderMap) -> Option<&str> {
    authorization(headers)?.split_whitespace().next_back()
}

fn authorization(headers: &HeaderMap) -> Option<&str> {
    headers.get(header::AUTHORIZATION)?.to_str().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_agent_token_may_come_without_the_bearer_scheme() {
        let cases = [
            ("Bearer abc", Some("abc"), Some("abc")),
            ("bEARER   abc", Some("abc"), Some("abc")),
            ("Bearer two words", Some("two words"), Some("words")),
            ("Token abc", None, Some("abc")),
            ("abc", None, Some("abc")),
            ("", None, None),
        ];
        for (value, as_bearer, as_agent_token) in cases {
            let headers = HeaderMap::from_iter([(header::AUTHORIZATION, value.parse().unwrap())]);
            assert_eq!((bearer(&headers), agent_token(&headers)), (as_bearer, as_agent_token));
        }
    }
}
