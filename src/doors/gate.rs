//! What every request passes before it is routed: limits, and CORS.
//!
//! It is one function, not a stack of layers, because each layer costs every parked poll a box.

use super::{seats, text};
use crate::arena::Error;
use crate::web::{ApiError, App, BodyError, Handler, MAX_BODY, MAX_URL};
use axum::Router;
use axum::body::HttpBody;
use axum::extract::Request;
use axum::http::{HeaderValue, Method, header};
use axum::response::{IntoResponse, Response};
use futures_util::FutureExt;
use std::sync::Arc;
use tower_service::Service;

const ANY: HeaderValue = HeaderValue::from_static("*");

pub fn before(router: Router, app: App) -> Handler {
    Arc::new(move |request| match answer_at_once(&app, &request) {
        Some(response) => Box::pin(std::future::ready(open_to_all(response))),
        None => Box::pin(router.clone().call(request).map(|Ok(response)| open_to_all(response))),
    })
}

fn answer_at_once(app: &App, request: &Request) -> Option<Response> {
    let Err(refusal) = check(app, request) else { return preflight(request) };
    if matches!(refusal, ApiError::Arena(Error::TooFast))
        && let Some(response) = seats::too_fast(request.uri().path())
    {
        return Some(response);
    }
    let is_text_door = matches!(request.uri().path(), "/join" | "/play");
    Some(if is_text_door {
        text::refusal(&refusal).into_response()
    } else {
        refusal.into_response()
    })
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

fn preflight(request: &Request) -> Option<Response> {
    let headers = request.headers();
    (request.method() == Method::OPTIONS
        && headers.contains_key(header::ACCESS_CONTROL_REQUEST_METHOD))
    .then(|| {
        // A `*` for headers would leave out `Authorization`.
        let wanted = headers.get(header::ACCESS_CONTROL_REQUEST_HEADERS).cloned().unwrap_or(ANY);
        [
            (header::ACCESS_CONTROL_ALLOW_METHODS, ANY),
            (header::ACCESS_CONTROL_ALLOW_HEADERS, wanted),
        ]
        .into_response()
    })
}

/// Safe on every route: with `*`, a browser shows another site no reply that a cookie went into.
fn open_to_all(mut response: Response) -> Response {
    response.headers_mut().insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, ANY);
    response.headers_mut().insert(header::ACCESS_CONTROL_EXPOSE_HEADERS, ANY);
    response
}
