//! One module for each protocol. A door translates, and holds no rule of play. `mcp` is a thin
//! wrapper over `api`, and `a2a` over `text`.

mod a2a;
mod admin;
mod api;
mod mcp;
mod metrics;
mod text;

pub use admin::{ADMIN_KEY_HEADER, AdminKey};

use crate::web::{App, Caller};
use axum::routing::get;
use axum::{Json, Router, middleware};
use std::sync::Arc;
use tower_http::cors::{AllowHeaders, CorsLayer};
use utoipa::openapi::Server;

/// Every door, beside the `site`.
pub fn routes(site: Router<App>, admin_key: Option<AdminKey>) -> Router<App> {
    let ((api, mut document), (text, text_document)) =
        (api::routes(), text::routes().split_for_parts());
    document.merge(text_document);
    // Shared, because a handler is cloned for each request.
    let document = Arc::new(document);
    let openapi = get(async move |caller: Caller| {
        let mut document = Arc::unwrap_or_clone(document);
        document.servers = Some(vec![Server::new(caller.base)]);
        Json(document)
    });
    let guarded = site
        .merge(api)
        .merge(mcp::routes())
        .merge(a2a::routes())
        .merge(admin_key.map(admin::routes).unwrap_or_default())
        .route("/openapi.json", openapi.layer(open_cors()))
        .route("/healthz", get(async || "ok\n"));
    // The text door refuses in its own way, with a 200.
    guarded.layer(middleware::map_request(api::extract::refuse_oversized)).merge(text)
}

/// A `*` for headers would leave out `Authorization`.
fn open_cors() -> CorsLayer {
    CorsLayer::permissive().allow_headers(AllowHeaders::mirror_request())
}
