//! Reads a request's token, path, query and body, and refuses in the JSON API's form.

use super::authorization::agent_token;
use super::unknown_fields::{note_json, note_query};
use super::{ApiError, App, Client, read_body};
use crate::arena::Agent;
use axum::Json;
use axum::extract::{FromRequest, FromRequestParts, Path, Query, Request};
use axum::http::request::Parts;
use serde::de::DeserializeOwned;
use std::error::Error;
use std::sync::Arc;

const MAX_COMPLAINT: usize = 240;

type Result<T> = std::result::Result<T, ApiError>;

impl FromRequestParts<App> for App {
    type Rejection = ApiError;

    async fn from_request_parts(_: &mut Parts, app: &App) -> Result<Self> {
        Ok(app.clone())
    }
}

/// The agent whose token came with the request, in `Authorization` or else as `?token=`.
pub struct Bearer(pub Arc<Agent>);

impl FromRequestParts<App> for Bearer {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        let in_query =
            || parts.uri.query()?.split('&').find_map(|pair| pair.strip_prefix("token="));
        let token = agent_token(&parts.headers).or_else(in_query);
        let token = token.ok_or(ApiError::NoToken)?;
        Ok(Self(app.arena.registrar.authenticate_from(token, Client::of(parts).address).await?))
    }
}

/// The one variable part of the path.
pub struct Segment(pub String);

impl FromRequestParts<App> for Segment {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self> {
        let Path(segment) = Path::from_request_parts(parts, app).await.map_err(|_| {
            let why = "The path is not valid UTF-8. Encode it as UTF-8 and send it again.";
            ApiError::Malformed(why.to_owned())
        })?;
        Ok(Self(segment))
    }
}

/// The query string.
pub struct Params<T>(pub T);

impl<T: DeserializeOwned> FromRequestParts<App> for Params<T> {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &App) -> Result<Self> {
        note_query::<T>();
        let Query(params) =
            Query::try_from_uri(&parts.uri).map_err(|error| malformed("query", &error))?;
        Ok(Self(params))
    }
}

/// A JSON object, whatever the content type says. An empty body is `{}`.
pub struct Body<T>(pub T);

impl<T: DeserializeOwned> FromRequest<App> for Body<T> {
    type Rejection = ApiError;

    async fn from_request(request: Request, _: &App) -> Result<Self> {
        let json = read_body(request.into_body()).await?;
        // A file that has a byte-order mark gains a second one when some shells pipe it.
        match json.trim_start_matches('\u{feff}').trim() {
            "" => parse("{}"),
            json => parse(json),
        }
        .map(Self)
    }
}

/// Parses a JSON object. An error names the field at fault.
pub fn parse<T: DeserializeOwned>(json: &str) -> Result<T> {
    if !json.starts_with('{') {
        return Err(ApiError::Malformed("The body must be a JSON object, in { and }.".to_owned()));
    }
    note_json::<T>(json);
    let Json(value) =
        Json::from_bytes(json.as_bytes()).map_err(|error| malformed("JSON", &error))?;
    Ok(value)
}

/// Builds the refusal from the parser's error, which names the field and what it expected.
fn malformed(part: &str, rejection: &dyn Error) -> ApiError {
    ApiError::Malformed(complaint(part, &rejection.source().unwrap_or(rejection).to_string()))
}

/// Tells a client that a `part` of its request cannot be read, and why.
pub fn complaint(part: &str, cause: &str) -> String {
    let cause = crate::text::one_line(cause, MAX_COMPLAINT).text;
    format!("The {part} cannot be read: {cause}. Correct it and send it again.")
}
