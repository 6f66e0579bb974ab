//! The JSON reply of the API, and of the other doors that answer in its form.

use axum::body::Body;
use axum::http::{HeaderValue, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;

/// A reply that is already JSON, so that it can be written from a borrowed view.
pub struct Reply(Vec<u8>);

impl Reply {
    pub fn into_value(self) -> serde_json::Value {
        serde_json::from_slice(&self.0).unwrap_or_default()
    }

    pub fn of(value: &impl Serialize) -> Self {
        let mut json = Vec::with_capacity(4096);
        write_json(&mut json, value);
        Self(json)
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

/// Appends `value` to `out` as JSON.
pub fn write_json(out: &mut Vec<u8>, value: &impl Serialize) {
    serde_json::to_writer(out, value).expect("replies hold only strings, numbers and lists");
}
