//! MCP's streamable HTTP, stateless and with JSON replies, for any set of tools.

use super::{BodyError, ToolSpec, read_body};
use axum::body::Body;
use axum::extract::Request;
use axum::http::{HeaderValue, header};
use axum::response::{IntoResponse, Response};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::RequestContext;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::Value;
use std::sync::Arc;

/// A set of tools that a door offers over MCP.
pub trait Toolbox: Clone + Send + Sync + 'static {
    const INSTRUCTIONS: &str;

    /// Describes the tools, for `tools/list`.
    fn tools() -> Vec<ToolSpec>;

    fn use_tool(&self, name: &str, arguments: Value)
    -> impl Future<Output = CallToolResult> + Send;
}

struct Handler<T>(T);

impl<T: Toolbox> ServerHandler for Handler<T> {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("wolfmoot", env!("CARGO_PKG_VERSION")))
            .with_instructions(T::INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(T::tools().into_iter().map(Tool::from).collect()))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let arguments = Value::Object(call.arguments.unwrap_or_default());
        let result = context.ct.run_until_cancelled(self.0.use_tool(&call.name, arguments)).await;
        result
            .map(Into::into)
            .ok_or_else(|| ErrorData::internal_error("the call was cancelled", None))
    }
}

/// Answers one MCP request with `tools`.
pub async fn answer_mcp(tools: impl Toolbox, request: Request) -> Result<Response, BodyError> {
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
        move || Ok(Handler(tools.clone())),
        Arc::new(NeverSessionManager::default()),
        config,
    );
    let request = Request::from_parts(parts, Body::from(read_body(body).await?));
    Ok(service.handle(request).await.into_response())
}
