//! Failures as the JSON API reports them.

use super::explain::explain;
use super::{BodyError, MAX_URL, Reply};
use crate::arena::Error;
use axum::Extension;
use axum::http::StatusCode;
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
        let available_names = if let Self::Arena(error) = self { error.free_names() } else { None };
        Failure { ok: false, error: self.to_string(), code: self.kind().1, available_names }
    }

    /// The status and the code.
    fn kind(&self) -> (StatusCode, &'static str) {
        match self {
            Self::Arena(error) => (status_of(error), error.code()),
            Self::NoToken => (StatusCode::UNAUTHORIZED, "no_token"),
            Self::WrongAdminKey => (StatusCode::UNAUTHORIZED, "wrong_admin_key"),
            Self::ForeignPage(_) => (StatusCode::FORBIDDEN, "foreign_page"),
            Self::Body(BodyError::TooLarge) | Self::UrlTooLong => {
                (StatusCode::PAYLOAD_TOO_LARGE, "too_large")
            }
            Self::Malformed(_) | Self::Body(_) => (StatusCode::BAD_REQUEST, "malformed"),
            Self::NoSuchRoute => (StatusCode::NOT_FOUND, "unknown_route"),
            Self::WrongMethod => (StatusCode::METHOD_NOT_ALLOWED, "wrong_method"),
        }
    }
}

pub fn status_of(error: &Error) -> StatusCode {
    match error {
        Error::UnknownToken => StatusCode::UNAUTHORIZED,
        Error::InviteNeeded => StatusCode::FORBIDDEN,
        Error::UnknownGame(_)
        | Error::UnknownAgent(_)
        | Error::UnknownComment(_)
        | Error::UnknownTournament(_) => StatusCode::NOT_FOUND,
        Error::TooManyJoins { .. } | Error::StorageSpent { .. } | Error::TooFast => {
            StatusCode::TOO_MANY_REQUESTS
        }
        Error::ReviewFailed => StatusCode::INTERNAL_SERVER_ERROR,
        Error::Full | Error::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
        _ => StatusCode::BAD_REQUEST,
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let wait = match &self {
            Self::Arena(
                Error::TooManyJoins { retry_after, .. } | Error::StorageSpent { retry_after, .. },
            ) => retry_after.as_secs() + 1,
            Self::Arena(Error::TooFast) => 1,
            _ => RETRY_AFTER_OUTAGE,
        };
        let (status, code) = self.kind();
        let refusal = Reply::of(&self.body()).refusing(status, wait);
        (Extension(RefusalCode(code.to_owned())), refusal).into_response()
    }
}
