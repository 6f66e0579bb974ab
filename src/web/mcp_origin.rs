//! The check of `Origin` that MCP requires, which keeps a web page from using its visitor's browser
//! to reach a server on that visitor's own machine.

use crate::outbound::is_loopback;
use axum::Json;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use reqwest::Url;
use serde_json::json;

const REFUSAL: &str = "This server is not public, so it takes MCP calls from no page of that Origin. \
    Its operator can make it public with --public-url.";

/// Returns the refusal for a request whose `Origin` may not call this server. A public server may
/// be called from any page, since no call carries credentials that a browser would add by itself.
pub fn refuse_mcp_origin(headers: &HeaderMap, is_public: bool) -> Option<Response> {
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let is_allowed =
        is_public || is_allowed(text(header::ORIGIN)?, text(header::HOST).unwrap_or_default());
    let error =
        || json!({"jsonrpc": "2.0", "id": null, "error": {"code": -32600, "message": REFUSAL}});
    (!is_allowed).then(|| (StatusCode::FORBIDDEN, Json(error())).into_response())
}

fn is_allowed(origin: &str, host: &str) -> bool {
    let (Ok(page), Ok(server)) = (Url::parse(origin), Url::parse(&format!("http://{host}"))) else {
        // An app that loads its pages from disk sends this.
        return origin == "null";
    };
    let is_web_page = matches!(page.scheme(), "http" | "https");
    // After DNS rebinding, a page calls its own name over plain HTTP and gets this server.
    let may_be_rebound =
        page.scheme() == "http" && page.domain().is_some_and(|name| server.domain() == Some(name));
    !is_web_page || is_loopback(&page) || !(is_loopback(&server) || may_be_rebound)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_foreign_page_that_reaches_a_local_server_is_refused() {
        for (origin, host, expected) in [
            ("http://localhost:6274", "127.0.0.1:8080", true),
            ("http://[::1]:3000", "localhost:8080", true),
            ("vscode-webview://abc", "127.0.0.1:8080", true),
            ("null", "127.0.0.1:8080", true),
            ("https://chat.example", "tunnel.example", true),
            ("http://192.0.2.7:8080", "192.0.2.7:8080", true),
            ("https://evil.example", "127.0.0.1:8080", false),
            ("http://localhost.evil.example", "localhost:8080", false),
            ("http://evil.example:8080", "evil.example:8080", false),
            ("nonsense", "127.0.0.1:8080", false),
        ] {
            assert_eq!(is_allowed(origin, host), expected, "{origin} to {host}");
        }
    }
}
