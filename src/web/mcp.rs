//! MCP's streamable HTTP, stateless and with JSON replies, for any set of tools.

use super::{BodyError, read_body};
use axum::body::Body;
use axum::extract::Request;
use axum::http::{HeaderValue, header};
use axum::response::{IntoResponse, Response};
use rmcp::ServerHandler;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use std::sync::Arc;

pub async fn answer_mcp(
    tools: impl ServerHandler + Clone,
    request: Request,
) -> Result<Response, BodyError> {
    let (mut parts, body) = request.into_parts();
    // Every reply is JSON, so a client need not claim to accept a stream as well.
    parts.headers.extend([
        (header::ACCEPT, HeaderValue::from_static("application/json, text/event-stream")),
        (header::CONTENT_TYPE, HeaderValue::from_static("application/json")),
    ]);
    // The SDK's Host check guards private servers. This one is public, and a call carries no
    // credentials that a browser would add by itself.
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .disable_allowed_hosts();
    let service = StreamableHttpService::new(
        move || Ok(tools.clone()),
        Arc::new(NeverSessionManager::default()),
        config,
    );
    let request = Request::from_parts(parts, Body::from(read_body(body).await?));
    Ok(service.handle(request).await.into_response())
}
