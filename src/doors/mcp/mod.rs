//! MCP at `/mcp`: the JSON API's calls as tools, over stateless streamable HTTP.

mod tools;

use super::api::play::{self, Acted};
use super::api::{account, entries, public};
use crate::arena::{Error, QueueRequest};
use crate::web::extract::{Bearer, Body, Params, Segment, parse};
use crate::web::{self, ApiError, App, Caller, Reply, ToolResult, Toolbox};
use axum::extract::Request;
use axum::response::{IntoResponse, Response};
use rmcp::model::Tool;
use serde_json::json;
use tools::{JoinOptions, Token, TournamentChoice};

pub async fn serve(app: App, caller: Caller, request: Request) -> Response {
    web::answer_mcp(AgentTools { app, caller }, request)
        .await
        .map_err(ApiError::from)
        .into_response()
}

#[derive(Clone)]
struct AgentTools {
    app: App,
    caller: Caller,
}

impl Toolbox for AgentTools {
    const INSTRUCTIONS: &str = "A Werewolf arena. Call join once and keep the token. Then call \
        observe, and act whenever action_required is not null, until status is ended.";

    fn tools(&self) -> Vec<Tool> {
        tools::all(self.app.arena.store.rulesets.offered()).into_iter().map(Tool::from).collect()
    }

    async fn use_tool(&self, name: &str, arguments: &str) -> Option<ToolResult> {
        match web::warn_of_unknown_arguments(self.call(name, arguments)).await {
            Ok(reply) => Some(ToolResult::Done(reply)),
            Err(ApiError::NoSuchRoute) => None,
            Err(error) => {
                self.app.arena.refusals.count(error.body().code);
                Some(ToolResult::Refused(Reply::of(&error.body())))
            }
        }
    }
}

impl AgentTools {
    async fn call(&self, tool: &str, arguments: &str) -> Result<Reply, ApiError> {
        let (app, bearer) = (self.app.clone(), self.bearer(arguments));
        match tool {
            "join" => self.join(arguments).await,
            "observe" => {
                let (bearer, wait) = (bearer.await?, parse(arguments)?);
                self.app.arena.play.queue_if_idle(&bearer.0).await?;
                play::observe(app, bearer, Params(wait)).await
            }
            "act" => {
                let (Bearer(agent), since) = (bearer.await?, parse(arguments)?);
                let view = |it: Acted<'_>| Reply::of(&it.view).with_warning(it.warning.as_deref());
                play::perform(&app, &agent, since, parse(arguments)?, view).await
            }
            "queue" => {
                let (bearer, TournamentChoice { tournament }) = (bearer.await?, parse(arguments)?);
                match tournament.filter(|id| !id.trim().is_empty()) {
                    Some(id) => entries::enter(app, bearer, Segment(id)).await,
                    None => play::queue(app, bearer, Body(parse(arguments)?)).await,
                }
            }
            "me" => account::me(app, self.caller.clone(), bearer.await?).await,
            "leaderboard" => {
                public::leaderboard(app, Params(parse(arguments)?), Params(parse(arguments)?)).await
            }
            _ => Err(ApiError::NoSuchRoute),
        }
    }

    async fn bearer(&self, arguments: &str) -> Result<Bearer, ApiError> {
        let missing =
            || ApiError::Malformed("Pass the token that join gave you, as 'token'.".to_owned());
        let token = parse::<Token>(arguments)?.token.ok_or_else(missing)?;
        Ok(Bearer(
            self.app.arena.registrar.authenticate_from(token.trim(), self.caller.address).await?,
        ))
    }

    async fn join(&self, arguments: &str) -> Result<Reply, ApiError> {
        let JoinOptions { autopilot, rules } = parse(arguments)?;
        let autopilot = autopilot.filter(|wish| !wish.trim().is_empty());
        let asked =
            QueueRequest::read(&self.app.arena.store.rulesets, rules.as_deref(), None, None, None)?;
        let form: account::Application = parse(arguments)?;
        let credentials = form.submit(&self.app, &self.caller).await?;
        let mut reply = json!(account::Registered::from(credentials.clone()));
        // The token must reach its owner whatever else fails.
        let started = async {
            let arena = &self.app.arena;
            let agent = arena.registrar.newcomer(&credentials).await?;
            arena
                .matchmaker
                .enqueue(&agent, QueueRequest { auto_requeue: Some(true), ..asked })
                .await?;
            Ok(match autopilot {
                Some(wish) => arena.autopilots.set(&agent, &wish).await?,
                None => {
                    "You are queued. Keep the token secret, and call observe with it now.".into()
                }
            })
        };
        let not_queued = |error: Error| format!("You are not queued. {error} Then call queue.");
        reply["next"] = started.await.unwrap_or_else(not_queued).into();
        Ok(Reply::of(&reply))
    }
}
