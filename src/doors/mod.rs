//! One module for each protocol. A door translates, and holds no rule of play.

mod api;
mod text;

use crate::web::App;
use axum::routing::get;
use axum::{Router, middleware};

/// Every door, beside the `site`.
pub fn routes(site: Router<App>) -> Router<App> {
    let guarded = site.merge(api::routes()).route("/healthz", get(async || "ok\n"));
    // The text door refuses in its own way, with a 200.
    guarded.layer(middleware::map_request(api::refuse_oversized)).merge(text::routes())
}
