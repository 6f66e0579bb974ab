//! MCP's streamable HTTP, stateless and with JSON replies, for any set of tools.
//!
//! The SDK checks each request and frames its reply, but a tool runs only after the SDK is done. The
//! SDK's tasks and channels take far more memory than a call that waits for its turn does.

use super::{BodyError, ToolSpec, read_body};
use axum::body::{Body, to_bytes};
use axum::extract::Request;
use axum::http::{HeaderValue, header};
use axum::response::{IntoResponse, Response};
use parking_lot::Mutex;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::RequestContext;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::{Map, Value, json};
use std::marker::PhantomData;
use std::sync::Arc;

/// A set of tools that a door offers over MCP.
pub trait Toolbox: Clone + Send + Sync + 'static {
    const INSTRUCTIONS: &str;

    /// Describes the tools, for `tools/list`.
    fn tools() -> Vec<ToolSpec>;

    fn use_tool(&self, name: &str, arguments: Value)
    -> impl Future<Output = CallToolResult> + Send;
}

/// Where the SDK's handler leaves the tool call that it was asked for.
type PendingCall = Arc<Mutex<Option<CallToolRequestParams>>>;

struct Handler<T>(PendingCall, PhantomData<T>);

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
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        *self.0.lock() = Some(call);
        Ok(CallToolResult::success(Vec::new()).into())
    }
}

/// Answers one MCP request with `tools`.
pub async fn answer_mcp<T: Toolbox>(tools: T, request: Request) -> Result<Response, BodyError> {
    let pending = PendingCall::default();
    let response = Box::pin(ask_sdk::<T>(pending.clone(), request)).await?;
    let Some(call) = pending.lock().take() else { return Ok(response) };
    let (parts, frame) = response.into_parts();
    let frame = to_bytes(frame, usize::MAX).await.unwrap_or_default();
    let arguments = Value::Object(call.arguments.unwrap_or_default());
    let result = Box::pin(tools.use_tool(&call.name, arguments)).await;
    Ok(Response::from_parts(parts, with_result(&frame, result).into()))
}

/// Fills the SDK's empty result with a tool's. What the SDK added for the client's version of the
/// protocol stays.
fn with_result(frame: &[u8], result: CallToolResult) -> String {
    let mut reply: Map<String, Value> = serde_json::from_slice(frame).unwrap_or_default();
    if let Some(Value::Object(fields)) = reply.get_mut("result") {
        fields.insert("content".to_owned(), json!(result.content));
        fields.extend(result.structured_content.map(|it| ("structuredContent".to_owned(), it)));
        fields.extend(result.is_error.map(|it| ("isError".to_owned(), it.into())));
    }
    Value::Object(reply).to_string()
}

/// Has the SDK answer the request. A tool call is left in `pending`, and gets an empty result.
async fn ask_sdk<T: Toolbox>(
    pending: PendingCall,
    request: Request,
) -> Result<Response, BodyError> {
    let (mut parts, body) = request.into_parts();
    // Every reply is JSON, so a client need not claim to accept a stream as well. Nor need it label
    // its body, which `curl -d` calls a form.
    parts
        .headers
        .insert(header::ACCEPT, HeaderValue::from_static("application/json, text/event-stream"));
    parts.headers.insert(header::CONTENT_TYPE, HeaderValue::from_static("application/json"));
    // The SDK's check of Host needs a list of the server's names. `foreign_pages` does without one.
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .disable_allowed_hosts();
    let service = StreamableHttpService::new(
        move || Ok(Handler::<T>(pending.clone(), PhantomData)),
        Arc::new(NeverSessionManager::default()),
        config,
    );
    let request = Request::from_parts(parts, Body::from(read_body(body).await?));
    Ok(service.handle(request).await.into_response())
}
