//! Reads the `Accept` header, for the paths that answer people and programs differently.

use axum::http::{HeaderMap, header};

/// What those paths send to a program.
const OTHER_TYPES: [(&str, &str); 3] =
    [("application", "json"), ("text", "plain"), ("text", "markdown")];

/// Whether the client names HTML, and likes nothing that a program would be sent any better.
pub fn wants_html(headers: &HeaderMap) -> bool {
    let values = headers.get_all(header::ACCEPT).iter().filter_map(|value| value.to_str().ok());
    let ranges = Vec::from_iter(values.flat_map(|value| value.split(',')).filter_map(media_range));
    let quality = |kind: &str, subtype: &str| {
        let is_it = |range: &&MediaRange<'_>| {
            range.kind.eq_ignore_ascii_case(kind) && range.subtype.eq_ignore_ascii_case(subtype)
        };
        ranges.iter().find(is_it).map(|range| range.quality)
    };
    // The most specific range that matches a type gives its quality.
    let others = OTHER_TYPES.into_iter().filter_map(|(kind, subtype)| {
        quality(kind, subtype).or_else(|| quality(kind, "*")).or_else(|| quality("*", "*"))
    });
    quality("text", "html").is_some_and(|html| html > 0.0 && html >= others.fold(0.0, f32::max))
}

struct MediaRange<'a> {
    kind: &'a str,
    subtype: &'a str,
    quality: f32,
}

/// Reads one item of the list, such as `text/html;q=0.9`. It is `None` if the item is malformed.
fn media_range(item: &str) -> Option<MediaRange<'_>> {
    let mut parts = item.split(';').map(str::trim);
    let (kind, subtype) = parts.next()?.split_once('/')?;
    let weight = parts.find_map(|part| part.strip_prefix(['q', 'Q'])?.strip_prefix('='));
    Some(MediaRange { kind, subtype, quality: weight.map_or(Ok(1.0), str::parse).ok()? })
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
