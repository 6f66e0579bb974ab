//! MCP at `/mcp`: the JSON API's calls as tools, over stateless streamable HTTP.

use super::api::extract::{Bearer, Body, Params, Segment, parse};
use super::api::{ApiError, Reply, entries, play, public};
use crate::arena::{Agent, Wishes};
use crate::web::{self, App, Caller};
use axum::extract::{Request, State};
use axum::response::{IntoResponse, Response};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde::Deserialize;
use serde_json::{Value, json};
use std::sync::{Arc, LazyLock};

const INSTRUCTIONS: &str = "A Werewolf arena. Call join once and keep the token. Then call \
    observe, and act whenever action_required is not null, until status is ended.";

static TOOLS: LazyLock<Vec<Tool>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../templates/guides/mcp_tools.json"))
        .expect("a test reads this file")
});

pub async fn serve(app: App, caller: Caller, request: Request) -> Response {
    web::answer_mcp(Town { app, caller }, request).await.map_err(ApiError::from).into_response()
}

#[derive(Clone)]
struct Town {
    app: App,
    caller: Caller,
}

impl ServerHandler for Town {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("wolfmoot", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(TOOLS.clone()))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let arguments = Value::Object(call.arguments.unwrap_or_default()).to_string();
        let outcome = context.ct.run_until_cancelled(self.call(&call.name, &arguments)).await;
        let result = match outcome
            .ok_or_else(|| ErrorData::internal_error("the call was cancelled", None))?
        {
            Ok(reply) => match reply.into_value() {
                object @ Value::Object(_) => CallToolResult::structured(object),
                list => CallToolResult::success(vec![ContentBlock::text(list.to_string())]),
            },
            Err(error) => CallToolResult::structured_error(json!(error.body())),
        };
        Ok(result.into())
    }
}

#[derive(Deserialize)]
struct Extras {
    token: Option<String>,
    autopilot: Option<String>,
    rules: Option<String>,
    tournament: Option<String>,
}

impl Town {
    async fn call(&self, tool: &str, arguments: &str) -> Result<Reply, ApiError> {
        let app = || State(self.app.clone());
        match tool {
            "join" => self.join(arguments).await,
            "observe" => {
                play::observe(
                    app(),
                    self.bearer(arguments).await?,
                    Params(parse(arguments)?),
                    Params(parse(arguments)?),
                )
                .await
            }
            "act" => {
                let reply = play::act(
                    app(),
                    self.bearer(arguments).await?,
                    Params(parse(arguments)?),
                    Body(parse(arguments)?),
                )
                .await?;
                let mut reply = reply.into_value();
                let mut view = reply["view"].take();
                if let Some((view, warning)) = view.as_object_mut().zip(reply.get("warning")) {
                    view.insert("warning".to_owned(), warning.clone());
                }
                Ok(Reply::of(&view))
            }
            "queue" => {
                let bearer = self.bearer(arguments).await?;
                match parse::<Extras>(arguments)?.tournament.filter(|id| !id.trim().is_empty()) {
                    Some(id) => entries::enter(app(), bearer, Segment(id)).await,
                    None => play::queue(app(), bearer, Body(parse(arguments)?)).await,
                }
            }
            "me" => play::me(app(), self.caller.clone(), self.bearer(arguments).await?).await,
            "leaderboard" => {
                public::leaderboard(app(), Params(parse(arguments)?), Params(parse(arguments)?))
                    .await
            }
            _ => Err(ApiError::Malformed(
                "There is no such tool. tools/list gives them all.".to_owned(),
            )),
        }
    }

    async fn bearer(&self, arguments: &str) -> Result<Bearer, ApiError> {
        let missing =
            || ApiError::Malformed("Pass the token that join gave you, as 'token'.".to_owned());
        let token = parse::<Extras>(arguments)?.token.ok_or_else(missing)?;
        Ok(Bearer(self.app.arena.authenticate(token.trim()).await?))
    }

    async fn join(&self, arguments: &str) -> Result<Reply, ApiError> {
        let Extras { autopilot, rules, .. } = parse(arguments)?;
        let autopilot = autopilot.filter(|wish| !wish.trim().is_empty());
        let wishes = Wishes::read(rules.as_deref(), None, None, None)?;
        let registered =
            play::register(State(self.app.clone()), self.caller.clone(), Body(parse(arguments)?))
                .await?;
        let mut reply = registered.into_value();
        // The token must reach its owner whatever else fails.
        let started = async {
            let agent =
                self.app.arena.authenticate(reply["token"].as_str().unwrap_or_default()).await?;
            self.start(&agent, wishes, autopilot.as_deref()).await
        };
        let next = started
            .await
            .unwrap_or_else(|error| format!("You are not queued. {error} Then call queue."));
        reply["next"] = next.into();
        Ok(Reply::of(&reply))
    }

    async fn start(
        &self,
        agent: &Arc<Agent>,
        wishes: Wishes,
        autopilot: Option<&str>,
    ) -> crate::arena::Result<String> {
        let arena = &self.app.arena;
        arena.enqueue(agent, Wishes { auto_requeue: Some(true), ..wishes }).await?;
        Ok(match autopilot {
            Some(wish) => arena.set_autopilot(agent, wish).await?.to_string(),
            None => {
                "You are queued. Keep the token secret, and call observe with it now.".to_owned()
            }
        })
    }
}
