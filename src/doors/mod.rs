//! One module for each protocol. A door translates, and holds no rule of play. `mcp` is a thin
//! wrapper over `api`, and `a2a` over `text`.

mod a2a;
mod admin;
mod api;
mod gate;
mod mcp;
mod push;
mod seats;
mod text;

pub use admin::{ADMIN_KEY_HEADER, AdminKey};
pub use push::PushDoor;

use crate::web::{App, Caller};
use axum::extract::{Request, State};
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use std::sync::Arc;
use utoipa::openapi::Server;

/// Builds the server's router from every door and the `site`.
pub fn handler(
    app: &App,
    site: Router<App>,
    push: Arc<PushDoor>,
    admin_key: Option<AdminKey>,
) -> Router {
    let ((api, mut document), (text, text_document)) =
        (api::routes(push::routes(push)), text::routes().split_for_parts());
    document.merge(text_document);
    // Shared, because a handler is cloned for each request.
    let document = Arc::new(document);
    let openapi = get(async move |caller: Caller| {
        let mut document = Arc::unwrap_or_clone(document);
        document.servers = Some(vec![Server::new(caller.base)]);
        Json(document)
    });
    let router = site
        .layer(middleware::from_fn_with_state(app.clone(), seats::list_games_if_asked))
        .merge(text)
        .merge(api)
        .merge(seats::routes())
        .route("/mcp", post(either_mcp))
        .route("/mcp/", post(either_mcp))
        .merge(a2a::routes())
        .merge(admin_key.map(admin::routes).unwrap_or_default())
        .route("/openapi.json", openapi)
        .route("/healthz", get(async || "ok\n"));
    gate::before(router.with_state(app.clone()), app.clone())
}

/// Serves `/mcp`, which two doors share. A request with a seat token goes to the seat protocol.
async fn either_mcp(State(app): State<App>, caller: Caller, request: Request) -> Response {
    if seats::bears_seat_token(request.headers()) {
        Box::pin(seats::serve_mcp(app, request)).await
    } else {
        mcp::serve(app, caller, request).await
    }
}
