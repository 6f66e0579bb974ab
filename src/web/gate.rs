//! What every request passes before its handler: limits, and CORS.

use super::{ApiError, App, BodyError, MAX_BODY, MAX_URL};
use axum::body::HttpBody;
use axum::extract::{Request, State};
use axum::response::Response;
use axum::{Router, middleware};
use tower_http::cors::{AllowHeaders, Any, CorsLayer};

/// Puts the limits and CORS in front of every route, the fallback included. `refusal` words an
/// error in the form that the clients of a path expect.
pub fn gate(router: Router, app: App, refusal: fn(ApiError, &str) -> Response) -> Router {
    let admit = move |State(app): State<App>, request: Request| {
        std::future::ready(match check(&app, &request) {
            Ok(()) => Ok(request),
            Err(error) => Err(refusal(error, request.uri().path())),
        })
    };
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
