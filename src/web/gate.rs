//! What every request passes before its handler: CORS, limits, and a turn for browsing.
//!
//! It calls the router and is no layer of it, because each layer is boxed anew for every request.

use super::{ApiError, App, BodyError, MAX_BODY, MAX_URL, RefusalCode};
use crate::arena::{TimeShares, limited_network};
use axum::Router;
use axum::body::{Body, HttpBody};
use axum::extract::Request;
use axum::http::{HeaderValue, Method, Uri, header};
use axum::response::Response;
use futures_util::{StreamExt, stream};
use hyper::service::Service;
use hyper_util::service::TowerToHyperService;
use percent_encoding::percent_decode_str;
use std::net::IpAddr;
use std::sync::Arc;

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
const PAGES_AT_ONCE: usize = 3;
const ANY: HeaderValue = HeaderValue::from_static("*");

/// Words an error in the form that the clients of a path expect.
type Wording = fn(ApiError, &str) -> Response;

pub struct Gate {
    pub(super) app: App,
    router: TowerToHyperService<Router>,
    browsing: TimeShares<IpAddr>,
    refusal: Wording,
}

impl Gate {
    pub fn new(router: Router<App>, app: App, refusal: Wording) -> Arc<Self> {
        let router = TowerToHyperService::new(router.with_state(app.clone()));
        let browsing = TimeShares::new(PAGES_AT_ONCE, app.arena.limits.is_some());
        Arc::new(Self { browsing, app, router, refusal })
    }

    /// Answers a request from `peer`. Every route is open to every origin. That is safe, because
    /// with `*` a browser shows another site no reply to a request that carried a cookie.
    pub(super) async fn answer(self: Arc<Self>, peer: IpAddr, mut request: Request) -> Response {
        let client = self.app.origin.client(peer, request.headers());
        request.extensions_mut().insert(client);
        if let Some(meant) = without_closing_punctuation(request.uri()) {
            *request.uri_mut() = meant;
        }
        let mut response = if request.method() == Method::OPTIONS {
            preflight(&request)
        } else if let Err(error) = check(&self.app, client.address, &request) {
            let code = RefusalCode(error.body().code.to_owned());
            let mut response = (self.refusal)(error, request.uri().path());
            response.extensions_mut().insert(code);
            response
        } else if is_browsing(&request) {
            Box::pin(self.clone().browse(client.address, request)).await
        } else {
            let Ok(response) = self.router.call(request).await;
            response
        };
        if let Some(RefusalCode(code)) = response.extensions().get() {
            self.app.arena.refusals.count(code);
        }
        response.headers_mut().insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, ANY);
        response.headers_mut().insert(header::ACCESS_CONTROL_EXPOSE_HEADERS, ANY);
        response
    }

    async fn browse(self: Arc<Self>, address: IpAddr, request: Request) -> Response {
        let address = limited_network(address);
        let is_streamed = request.uri().path().starts_with(STREAMED);
        let Ok(response) = self.browsing.take_turn(address, self.router.call(request)).await;
        if !is_streamed || response.body().size_hint().exact().is_some() {
            return response;
        }
        response.map(|body| {
            let pieces = (self, body.into_data_stream());
            Body::from_stream(stream::unfold(pieces, move |(gate, mut rest)| async move {
                let piece = gate.browsing.take_turn(address, rest.next()).await?;
                Some((piece, (gate, rest)))
            }))
        })
    }
}

/// Allows whatever a browser asks to send. The headers are named, since `*` leaves out `Authorization`.
fn preflight(request: &Request) -> Response {
    let mut response = Response::default();
    let asked = request.headers().get(header::ACCESS_CONTROL_REQUEST_HEADERS).cloned();
    response.headers_mut().extend(asked.map(|it| (header::ACCESS_CONTROL_ALLOW_HEADERS, it)));
    response.headers_mut().insert(header::ACCESS_CONTROL_ALLOW_METHODS, ANY);
    response
}

/// The link that was meant by one such as `/join).`, which was copied out of a sentence. A deeper
/// path is left alone, since it may end in an agent's name.
fn without_closing_punctuation(uri: &Uri) -> Option<Uri> {
    let path = percent_decode_str(uri.path().strip_prefix('/')?).decode_utf8().ok()?;
    let page = path.trim_end_matches(|c: char| !c.is_alphanumeric());
    if page.len() == path.len() || page.is_empty() || page.contains(['/', '?', '#']) {
        return None;
    }
    format!("/{page}?{}", uri.query().unwrap_or_default()).parse().ok()
}

fn is_browsing(request: &Request) -> bool {
    matches!(*request.method(), Method::GET | Method::HEAD)
        && !NOT_BROWSING.iter().any(|start| request.uri().path().starts_with(start))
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
