//! Failures as the JSON API reports them. One match picks the status.

use super::explain::explain;
use super::{BodyError, MAX_URL, Reply};
use crate::arena::Error;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;

const RETRY_AFTER_OUTAGE: u64 = 2;
/// Only the JSON API says this, since people read the other refusals.
const OLD_TOKEN_FILE: &str = " The bot from liars.town keeps an old token in ~/.liarstown.json: if \
    you run that bot, move the file away.";

#[derive(Debug, thiserror::Error)]
pub enum ApiError {
    #[error("{}{}", explain(.0), if matches!(.0, Error::UnknownToken) { OLD_TOKEN_FILE } else { "" })]
    Arena(#[from] Error),
    #[error(
        "Send your token as 'Authorization: Bearer lt_…' or as ?token=. POST /api/bots gives you one."
    )]
    NoToken,
    #[error("The admin key is missing or wrong. Send the server's key as X-Admin-Key.")]
    WrongAdminKey,
    #[error("{0}")]
    ForeignPage(&'static str),
    #[error("{0}")]
    Malformed(String),
    #[error(transparent)]
    Body(#[from] BodyError),
    #[error("The URL is over {} KiB. Send less.", MAX_URL / 1024)]
    UrlTooLong,
    #[error("There is no such route. /docs lists them all.")]
    NoSuchRoute,
    #[error("This route does not take that method. The Allow header says which it takes.")]
    WrongMethod,
}

impl From<crate::store::Error> for ApiError {
    fn from(error: crate::store::Error) -> Self {
        Self::Arena(error.into())
    }
}

/// Marks a response as a refusal, for the gate to count.
#[derive(Clone)]
pub struct RefusalCode(pub String);

#[derive(Serialize, ToSchema)]
pub struct Failure<'a> {
    ok: bool,
    /// The cause and the way on, in a sentence or two.
    error: String,
    /// Stable, for programs.
    pub code: &'static str,
    /// Free names, when a registration is refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Vec<String>, required = false)]
    available_names: Option<&'a [String]>,
}

impl ApiError {
    pub fn body(&self) -> Failure<'_> {
        let (code, available_names) = match self {
            Self::Arena(error) => (error.code(), error.free_names()),
            Self::NoToken => ("no_token", None),
            Self::WrongAdminKey => ("wrong_admin_key", None),
            Self::ForeignPage(_) => ("foreign_page", None),
            Self::Malformed(_) | Self::Body(BodyError::TooSlow | BodyError::NotText(_)) => {
                ("malformed", None)
            }
            Self::Body(BodyError::TooLarge) | Self::UrlTooLong => ("too_large", None),
            Self::NoSuchRoute => ("unknown_route", None),
            Self::WrongMethod => ("wrong_method", None),
        };
        Failure { ok: false, error: self.to_string(), code, available_names }
    }

    /// The status, and the seconds to wait where waiting helps.
    fn status(&self) -> (StatusCode, Option<u64>) {
        match self {
            Self::NoToken | Self::WrongAdminKey | Self::Arena(Error::UnknownToken) => {
                (StatusCode::UNAUTHORIZED, None)
            }
            Self::NoSuchRoute
            | Self::Arena(
                Error::UnknownGame(_)
                | Error::UnknownAgent(_)
                | Error::UnknownComment(_)
                | Error::UnknownTournament(_),
            ) => (StatusCode::NOT_FOUND, None),
            Self::WrongMethod => (StatusCode::METHOD_NOT_ALLOWED, None),
            Self::Body(BodyError::TooLarge) | Self::UrlTooLong => {
                (StatusCode::PAYLOAD_TOO_LARGE, None)
            }
            Self::ForeignPage(_) | Self::Arena(Error::InviteNeeded) => {
                (StatusCode::FORBIDDEN, None)
            }
            Self::Arena(
                Error::TooManyJoins { retry_after, .. } | Error::StorageSpent { retry_after, .. },
            ) => (StatusCode::TOO_MANY_REQUESTS, Some(retry_after.as_secs() + 1)),
            Self::Arena(Error::TooFast) => (StatusCode::TOO_MANY_REQUESTS, Some(1)),
            Self::Arena(Error::ReviewFailed) => (StatusCode::INTERNAL_SERVER_ERROR, None),
            Self::Arena(Error::Full | Error::Unavailable) => {
                (StatusCode::SERVICE_UNAVAILABLE, Some(RETRY_AFTER_OUTAGE))
            }
            Self::Malformed(_) | Self::Body(_) | Self::Arena(_) => (StatusCode::BAD_REQUEST, None),
        }
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let (status, retry_after) = self.status();
        let body = self.body();
        let mut response = (status, Reply::of(&body)).into_response();
        response.extensions_mut().insert(RefusalCode(body.code.to_owned()));
        let headers = response.headers_mut();
        headers.extend(retry_after.map(|seconds| (header::RETRY_AFTER, seconds.into())));
        if status == StatusCode::UNAUTHORIZED {
            headers.insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response
    }
}
