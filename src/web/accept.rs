//! Reads the `Accept` header, for the paths that answer people and programs differently.

use axum::http::{HeaderMap, header};

/// The types that those paths send to a program, each with the ranges that match it. The most
/// specific range that a client names gives a type its quality.
const OTHER_TYPES: [[&str; 3]; 3] = [
    ["application/json", "application/*", "*/*"],
    ["text/plain", "text/*", "*/*"],
    ["text/markdown", "text/*", "*/*"],
];

/// Whether the client names HTML, and likes nothing that a program would be sent any better.
pub fn wants_html(headers: &HeaderMap) -> bool {
    let values = headers.get_all(header::ACCEPT).iter().filter_map(|value| value.to_str().ok());
    let ranges = Vec::from_iter(values.flat_map(|value| value.split(',')).filter_map(media_range));
    let quality = |name: &str| Some(ranges.iter().find(|it| it.0.eq_ignore_ascii_case(name))?.1);
    let others = OTHER_TYPES.into_iter().filter_map(|names| names.into_iter().find_map(quality));
    quality("text/html").is_some_and(|html| html > 0.0 && html >= others.fold(0.0, f32::max))
}

/// Reads the name and the quality in an item such as `text/html;q=0.9`, unless it is malformed.
fn media_range(item: &str) -> Option<(&str, f32)> {
    let mut parts = item.split(';').map(str::trim);
    let name = parts.next()?;
    let weight = parts.find_map(|part| part.strip_prefix(['q', 'Q'])?.strip_prefix('='));
    Some((name, weight.map_or(Ok(1.0), str::parse).ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn html_is_sent_only_to_a_client_that_likes_it_best() {
        for (accept, expected) in [
            ("text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8", true),
            ("TEXT/HTML", true),
            ("text/markdown, text/html, */*", true),
            ("application/json;q=0.5, text/html;q=0.9", true),
            ("text/html;q=0.5, */*, application/json;q=0.1, text/*;q=0.2", true),
            ("application/json, text/html;q=0.1", false),
            ("text/html; charset=utf-8; Q=0", false),
            ("text/html;q=0.5, */*", false),
            ("text/plain, text/html;q=0.9", false),
            ("text/html;q=high", false),
            ("*/*", false),
            ("", false),
        ] {
            let headers = HeaderMap::from_iter([(header::ACCEPT, accept.parse().unwrap())]);
            assert_eq!(wants_html(&headers), expected, "{accept}");
        }
        assert!(!wants_html(&HeaderMap::new()));
    }
}
