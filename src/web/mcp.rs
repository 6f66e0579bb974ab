//! MCP's streamable HTTP, stateless and with JSON replies, for any set of tools.
//!
//! The SDK answers every request but a well-formed tool call. Those are nearly all the traffic, and
//! the tasks, channels and copies that the SDK makes for each cost more than the call itself does.

use super::{BodyError, Reply, read_body};
use axum::body::Body;
use axum::extract::Request;
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderValue, header};
use axum::response::{IntoResponse, Response};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, Implementation, JsonRpcError,
    ListToolsResult, PaginatedRequestParams, ProtocolVersion, RequestId, RequestMetaObject,
    ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::RequestContext;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde::Deserialize;
use serde_json::json;
use serde_json::value::RawValue;
use std::sync::Arc;

/// From this version on, each request names its version, and each result its type.
const SELF_CONTAINED: ProtocolVersion = ProtocolVersion::V_2026_07_28;

/// A set of tools that a door offers over MCP.
pub trait Toolbox: Clone + Send + Sync + 'static {
    const INSTRUCTIONS: &str;

    /// Describes the tools, for `tools/list`.
    fn tools(&self) -> Vec<Tool>;

    /// Runs a tool on a JSON object. It gives `None` if there is no such tool.
    fn use_tool(
        &self,
        name: &str,
        arguments: &str,
    ) -> impl Future<Output = Option<ToolResult>> + Send;
}

pub enum ToolResult {
    Done(Reply),
    Refused(Reply),
    /// A refusal in plain words.
    Complaint(String),
}

/// Answers one MCP request with `tools`.
pub async fn answer_mcp(tools: impl Toolbox, request: Request) -> Result<Response, BodyError> {
    let (head, body) = request.into_parts();
    let body = read_body(body).await?;
    let call = serde_json::from_str::<ToolCall<'_>>(&body).ok();
    let Some(ToolCall { id, params, .. }) = call.filter(|it| it.is_well_formed(&head.headers))
    else {
        return Ok(Box::pin(ask_sdk(tools, head, body)).await);
    };
    let has_type = params.meta.protocol_version().is_some();
    let reply = match Box::pin(tools.use_tool(params.name, params.arguments.get())).await {
        Some(result) => {
            let (id, result) = (json!(id), result.on_the_wire(has_type));
            Reply(format!(r#"{{"jsonrpc":"2.0","id":{id},"result":{result}}}"#))
        }
        None => Reply::of(&JsonRpcError::new(Some(id), unknown_tool())),
    };
    Ok(reply.into_response())
}

fn unknown_tool() -> ErrorData {
    ErrorData::invalid_params("There is no such tool. tools/list gives them all.", None)
}

#[derive(Deserialize)]
struct ToolCall<'a> {
    jsonrpc: &'a str,
    id: RequestId,
    method: &'a str,
    params: CallParams<'a>,
}

#[derive(Deserialize)]
struct CallParams<'a> {
    name: &'a str,
    arguments: &'a RawValue,
    #[serde(default, rename = "_meta")]
    meta: RequestMetaObject,
}

impl ToolCall<'_> {
    /// Whether it has all that its version of the protocol requires. If not, the SDK says what it lacks.
    fn is_well_formed(&self, headers: &HeaderMap) -> bool {
        let Self { jsonrpc, method, params: CallParams { name, arguments, meta }, .. } = self;
        let says = |header, value: &str| headers.get(header).is_some_and(|it| it == value);
        let is_version = |version: &ProtocolVersion| says("mcp-protocol-version", version.as_str());
        let fits_version = match meta.protocol_version() {
            None => {
                let mut older =
                    ProtocolVersion::KNOWN_VERSIONS.iter().filter(|it| it.has_initialize());
                !headers.contains_key("mcp-protocol-version") || older.any(is_version)
            }
            Some(version) => {
                version == SELF_CONTAINED
                    && is_version(&version)
                    && says("mcp-method", method)
                    && says("mcp-name", name)
                    && meta.missing_required_keys(&version).is_empty()
            }
        };
        (*jsonrpc, *method) == ("2.0", "tools/call")
            && arguments.get().starts_with('{')
            && fits_version
    }
}

impl ToolResult {
    /// Writes the SDK's `CallToolResult`. It is pieced together as text, since serde can embed JSON
    /// that is already written only by parsing it again.
    fn on_the_wire(&self, has_type: bool) -> String {
        let (text, is_object) = match self {
            Self::Done(json) | Self::Refused(json) => {
                (json.as_str(), json.as_str().starts_with('{'))
            }
            Self::Complaint(words) => (words.as_str(), false),
        };
        let (Reply(quoted), is_error) = (Reply::of(&text), !matches!(self, Self::Done(_)));
        let (key, object) = if is_object { (r#","structuredContent":"#, text) } else { ("", "") };
        let kind = if has_type { r#","resultType":"complete""# } else { "" };
        format!(
            r#"{{"content":[{{"type":"text","text":{quoted}}}],"isError":{is_error}{kind}{key}{object}}}"#
        )
    }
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
        Ok(ListToolsResult::with_all_items(self.0.tools()))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let arguments = json!(call.arguments.unwrap_or_default()).to_string();
        let result = self.0.use_tool(&call.name, &arguments).await.ok_or_else(unknown_tool)?;
        let result = serde_json::from_str::<CallToolResult>(&result.on_the_wire(false));
        result.map(Into::into).map_err(|error| ErrorData::internal_error(error.to_string(), None))
    }
}

async fn ask_sdk(tools: impl Toolbox, mut head: Parts, body: String) -> Response {
    // Every reply is JSON, so a client need not claim to accept a stream as well. Nor need it label
    // its body, which `curl -d` calls a form.
    let both = HeaderValue::from_static("application/json, text/event-stream");
    head.headers.insert(header::ACCEPT, both);
    head.headers.insert(header::CONTENT_TYPE, HeaderValue::from_static("application/json"));
    // The SDK's check of Host needs a list of the server's names. `foreign_pages` does without one.
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .disable_allowed_hosts();
    let sessions = Arc::new(NeverSessionManager::default());
    let service = StreamableHttpService::new(move || Ok(Handler(tools.clone())), sessions, config);
    service.handle(Request::from_parts(head, Body::from(body))).await.into_response()
}
