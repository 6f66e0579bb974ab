//! What every request passes before its handler: limits, a turn for browsing, and CORS.

use super::browsing::Browsing;
use super::{ApiError, App, BodyError, MAX_BODY, MAX_URL, RefusalCode};
use axum::Router;
use axum::body::{Body, HttpBody};
use axum::extract::{Request, State};
use axum::http::Method;
use axum::middleware::{self, Next};
use axum::response::Response;
use futures_util::{StreamExt, stream};
use std::net::IpAddr;
use std::sync::Arc;
use tower_http::cors::{AllowHeaders, Any, CorsLayer};

/// A request to a path that starts with one of these never waits for a turn: it plays, or comes
/// from the operator, or reads no record. One that may be parked must be here, or it would hold its
/// turn all the while.
const NOT_BROWSING: [&str; 13] = [
    "/play",
    "/review/",
    "/api/observe",
    "/api/me",
    "/join",
    "/games/",
    "/tournament/agent/",
    "/mcp",
    "/admin",
    "/metrics",
    "/healthz",
    "/readyz",
    "/assets/",
];
/// A reply under this path reads its records as it is sent, so each piece of it takes a turn.
const STREAMED: &str = "/api/export/";

/// Words an error in the form that the clients of a path expect.
type Wording = fn(ApiError, &str) -> Response;

struct Gate {
    app: App,
    browsing: Browsing,
    refusal: Wording,
}

/// Puts the limits and CORS in front of every route, the fallback included.
pub fn gate(router: Router, app: App, refusal: Wording) -> Router {
    let gate = Arc::new(Gate { browsing: Browsing::new(app.arena.limits.is_some()), app, refusal });
    router.layer(middleware::from_fn_with_state(gate, pass)).layer(cors())
}

async fn pass(State(gate): State<Arc<Gate>>, request: Request, next: Next) -> Response {
    let (app, path) = (&gate.app, request.uri().path());
    let address = app.address(request.extensions(), request.headers());
    if let Err(error) = check(app, address, &request) {
        app.arena.refusals.count(error.body().code);
        return (gate.refusal)(error, path);
    }
    let is_browsing = matches!(*request.method(), Method::GET | Method::HEAD)
        && !NOT_BROWSING.iter().any(|start| path.starts_with(start));
    let response = if is_browsing {
        Box::pin(browse(gate.clone(), address, request, next)).await
    } else {
        next.run(request).await
    };
    if let Some(RefusalCode(code)) = response.extensions().get() {
        app.arena.refusals.count(code);
    }
    response
}

async fn browse(gate: Arc<Gate>, address: IpAddr, request: Request, next: Next) -> Response {
    let is_streamed = request.uri().path().starts_with(STREAMED);
    let response = gate.browsing.take_turn(address, next.run(request)).await;
    if !is_streamed || response.body().size_hint().exact().is_some() {
        return response;
    }
    response.map(|body| {
        let pieces = (gate, body.into_data_stream());
        Body::from_stream(stream::unfold(pieces, move |(gate, mut rest)| async move {
            let piece = gate.browsing.take_turn(address, rest.next()).await?;
            Some((piece, (gate, rest)))
        }))
    })
}

/// Opens every route to every origin. That is safe, because with `*` a browser shows another site
/// no reply to a request that carried a cookie.
fn cors() -> CorsLayer {
    CorsLayer::new()
        .allow_origin(Any)
        .allow_methods(Any)
        // A `*` for headers would leave out `Authorization`.
        .allow_headers(AllowHeaders::mirror_request())
        .expose_headers(Any)
        // Every origin gets the same reply, so a cache needs only one copy.
        .vary([])
}

fn check(app: &App, address: IpAddr, request: &Request) -> Result<(), ApiError> {
    app.arena.limits.as_ref().map_or(Ok(()), |limits| limits.admit_address(address))?;
    if request.uri().path_and_query().is_some_and(|url| url.as_str().len() > MAX_URL) {
        return Err(ApiError::UrlTooLong);
    }
    if request.body().size_hint().lower() > MAX_BODY as u64 {
        return Err(BodyError::TooLarge.into());
    }
    Ok(())
}
