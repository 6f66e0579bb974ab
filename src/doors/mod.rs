//! One module for each protocol. A door translates, and holds no rule of play. `mcp` is a thin
//! wrapper over `api`, and `a2a` over `text`.

mod a2a;
mod admin;
mod api;
mod mcp;
mod push;
mod seats;
mod text;

pub use admin::{ADMIN_KEY_HEADER, AdminKey};

use crate::arena::Error;
use crate::store;
use crate::web::{self, ApiError, App, Caller, Gate};
use axum::extract::Request;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Json, Router, middleware};
use push::PushDoor;
use seats::Keyring;
use std::sync::Arc;
use utoipa::openapi::Server;

/// Restores what the doors had stored, and puts them and the `site` behind one gate. Call it once
/// the arena's live games have resumed.
pub async fn open(
    app: &App,
    site: Router<App>,
    admin_key: Option<AdminKey>,
    allows_private_endpoints: bool,
) -> store::Result<Arc<Gate>> {
    let keyring = seats::open(app.arena.clone()).await?;
    let push = PushDoor::open(app.arena.clone(), allows_private_endpoints).await?;
    let (api, mut document) =
        api::routes(push::routes(push).merge(seats::api_routes(keyring.clone())));
    let (text, text_document) = text::routes().split_for_parts();
    document.merge(text_document);
    // Shared, because a handler is cloned for each request.
    let document = Arc::new(document);
    let openapi = get(async move |caller: Caller| {
        let mut document = Arc::unwrap_or_clone(document);
        document.servers = Some(vec![Server::new(caller.base)]);
        Json(document)
    });
    let mcp = post(either_mcp).layer(Extension(keyring.clone()));
    let warn_of_unknown_fields = middleware::from_fn(web::warn_of_unknown_fields);
    let router = site
        .layer(middleware::from_fn_with_state(app.clone(), seats::list_games_if_asked))
        .merge(text)
        .merge(api.layer(warn_of_unknown_fields.clone()))
        .merge(seats::routes(keyring))
        .route("/mcp", mcp.clone())
        .route("/mcp/", mcp)
        .merge(a2a::routes())
        .merge(admin_key.map(admin::routes).unwrap_or_default().layer(warn_of_unknown_fields))
        .route("/openapi.json", openapi)
        .route("/healthz", get(async || "ok\n"))
        .route("/readyz", get(readiness));
    Ok(Gate::new(router, app.clone(), refusal))
}

/// Serves `/readyz`, which says whether games can be played and kept.
async fn readiness(app: App) -> (StatusCode, String) {
    match app.arena.fault().await {
        Some(fault) => (StatusCode::SERVICE_UNAVAILABLE, format!("{fault}\n")),
        None => (StatusCode::OK, "ok\n".to_owned()),
    }
}

/// Words a refusal in the form of the door that serves `path`.
fn refusal(error: ApiError, path: &str) -> Response {
    if matches!(error, ApiError::Arena(Error::TooFast))
        && let Some(response) = seats::too_fast(path)
    {
        return response;
    }
    match path {
        "/join" | "/play" => text::refusal(&error).into_response(),
        _ => error.into_response(),
    }
}

/// Serves `/mcp`, which two doors share. A request with a seat token goes to the seat protocol.
async fn either_mcp(
    app: App,
    Extension(keyring): Extension<Arc<Keyring>>,
    caller: Caller,
    request: Request,
) -> Response {
    if let Some(refusal) =
        web::refuse_mcp_origin(request.headers(), app.origin.public_url.is_some())
    {
        refusal
    } else if seats::bears_seat_token(request.headers()) {
        Box::pin(seats::serve_mcp(app, keyring, request)).await
    } else {
        mcp::serve(app, caller, request).await
    }
}
