//! The checks of `Origin` that keep a web page from using its visitor's browser to reach a server on
//! that visitor's own machine or network.

use crate::outbound::is_loopback;
use axum::Json;
use axum::http::{HeaderMap, HeaderName, StatusCode, header};
use axum::response::{IntoResponse, Response};
use reqwest::Url;
use serde_json::json;

const REFUSAL: &str = "This server is not public, so it takes MCP calls from no page of that Origin. \
    Its operator can make it public with --public-url.";

/// Whether a web page sent the request, other than one on loopback or an app's own. `null` is
/// foreign, since any site can make its browser send that.
pub fn is_from_foreign_page(headers: &HeaderMap) -> bool {
    let is_foreign = |page: Url| matches!(page.scheme(), "http" | "https") && !is_loopback(&page);
    headers.contains_key(header::ORIGIN)
        && url_in(headers, header::ORIGIN, "").is_none_or(is_foreign)
}

/// Returns the refusal for a request whose `Origin` may not call this server, as MCP requires. A
/// public server may be called from any page, since no call carries credentials that a browser would
/// add by itself.
pub fn refuse_mcp_origin(headers: &HeaderMap, is_public: bool) -> Option<Response> {
    let error =
        || json!({"jsonrpc": "2.0", "id": null, "error": {"code": -32600, "message": REFUSAL}});
    (!is_public && is_from_foreign_page(headers) && may_be_local(headers))
        .then(|| (StatusCode::FORBIDDEN, Json(error())).into_response())
}

/// Whether the request may be addressed to the browser's own machine. After DNS rebinding, a page
/// calls its own name over plain HTTP and gets this server.
fn may_be_local(headers: &HeaderMap) -> bool {
    let urls = url_in(headers, header::ORIGIN, "").zip(url_in(headers, header::HOST, "http://"));
    urls.is_none_or(|(page, server)| {
        let is_own_name = page.domain().is_some() && page.domain() == server.domain();
        is_loopback(&server) || (page.scheme() == "http" && is_own_name)
    })
}

fn url_in(headers: &HeaderMap, name: HeaderName, prefix: &str) -> Option<Url> {
    format!("{prefix}{}", headers.get(name)?.to_str().ok()?).parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mcp_refuses_only_a_foreign_page_that_may_have_reached_a_local_server() {
        for (origin, host, is_foreign, is_refused) in [
            ("http://localhost:6274", "127.0.0.1:8080", false, false),
            ("http://[::1]:3000", "localhost:8080", false, false),
            ("vscode-webview://abc", "127.0.0.1:8080", false, false),
            ("https://chat.example", "tunnel.example", true, false),
            ("http://192.0.2.7:8080", "192.0.2.7:8080", true, false),
            ("https://evil.example", "127.0.0.1:8080", true, true),
            ("http://localhost.evil.example", "localhost:8080", true, true),
            ("http://evil.example:8080", "evil.example:8080", true, true),
            ("null", "127.0.0.1:8080", true, true),
            ("null", "evil.example:8080", true, true),
        ] {
            let headers = [(header::ORIGIN, origin), (header::HOST, host)];
            let headers =
                HeaderMap::from_iter(headers.map(|(name, it)| (name, it.parse().unwrap())));
            let found =
                (is_from_foreign_page(&headers), refuse_mcp_origin(&headers, false).is_some());
            assert_eq!(found, (is_foreign, is_refused), "{origin} to {host}");
        }
    }
}
