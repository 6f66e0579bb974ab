//! The JSON reply of the API, and of the other doors that answer in its form.

use axum::body::Body;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use serde_json::{Map, Value};
use utoipa::ToSchema;

/// A reply that is already JSON, so that it can be written from a borrowed view.
pub struct Reply(pub(super) String);

#[derive(Serialize, ToSchema)]
pub struct Done {
    ok: bool,
    /// Says so if text was cut to its limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<String>,
}

/// The reply of a route that has nothing to tell but that it succeeded.
pub fn done<E>(warning: Option<String>) -> Result<Reply, E> {
    Ok(Reply::of(&Done { ok: true, warning }))
}

impl Reply {
    pub fn of(value: &impl Serialize) -> Self {
        let mut json = Vec::with_capacity(4096);
        serde_json::to_writer(&mut json, value)
            .expect("replies hold only strings, numbers and lists");
        Self(String::from_utf8(json).expect("JSON is UTF-8"))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Adds a warning after any that the reply has. Only an object can hold one.
    pub fn with_warning(self, warning: Option<&str>) -> Self {
        let object = || serde_json::from_str::<Map<String, Value>>(self.as_str()).ok();
        let Some((warning, mut object)) = warning.and_then(|it| Some((it, object()?))) else {
            return self;
        };
        let earlier = object.get("warning").and_then(Value::as_str);
        let whole = Vec::from_iter(earlier.into_iter().chain([warning])).join(" ");
        object.insert("warning".to_owned(), whole.into());
        Self::of(&object)
    }

    /// Sends it with the status of a refusal. Where waiting helps, it asks for `wait` seconds.
    pub fn refusing(self, status: StatusCode, wait: u64) -> Response {
        let advice = match status {
            StatusCode::UNAUTHORIZED => Some([(header::WWW_AUTHENTICATE, "Bearer".to_owned())]),
            StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => {
                Some([(header::RETRY_AFTER, wait.to_string())])
            }
            _ => None,
        };
        (status, advice, self).into_response()
    }
}

impl IntoResponse for Reply {
    fn into_response(self) -> Response {
        let headers = [
            (header::CONTENT_TYPE, HeaderValue::from_static("application/json")),
            (header::CACHE_CONTROL, HeaderValue::from_static("no-store")),
        ];
        (headers, Body::from(self.0)).into_response()
    }
}

/// Writes `value` as one line of JSON.
pub fn json_line(value: &impl Serialize) -> Vec<u8> {
    (Reply::of(value).0 + "\n").into_bytes()
}
