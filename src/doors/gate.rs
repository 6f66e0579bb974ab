//! What every request passes before its handler: limits, and CORS.

use super::{seats, text};
use crate::arena::Error;
use crate::web::{ApiError, App, BodyError, MAX_BODY, MAX_URL};
use axum::body::HttpBody;
use axum::extract::{Request, State};
use axum::response::{IntoResponse, Response};
use axum::{Router, middleware};
use tower_http::cors::{AllowHeaders, Any, CorsLayer};

/// Puts the limits and CORS in front of every route, the fallback included.
pub fn before(router: Router, app: App) -> Router {
    router.layer(middleware::map_request_with_state(app, admit)).layer(cors())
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

async fn admit(State(app): State<App>, request: Request) -> Result<Request, Response> {
    match check(&app, &request) {
        Ok(()) => Ok(request),
        Err(error) => Err(refusal(error, request.uri().path())),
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

fn check(app: &App, request: &Request) -> Result<(), ApiError> {
    app.admit(request.extensions(), request.headers())?;
    if request.uri().path_and_query().is_some_and(|url| url.as_str().len() > MAX_URL) {
        return Err(ApiError::UrlTooLong);
    }
    if request.body().size_hint().lower() > MAX_BODY as u64 {
        return Err(BodyError::TooLarge.into());
    }
    Ok(())
}
