//! Names the fields and parameters of a request that nothing read, so that none is ignored in
//! silence.
//!
//! One request may be read into several types. Each extractor notes its type's fields in a record
//! that lasts for the request, and whatever was sent and never noted is unknown.

use super::Reply;
use crate::text;
use axum::body::to_bytes;
use axum::extract::Request;
use axum::http::{HeaderValue, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use serde::de::value::Error;
use serde::de::{DeserializeOwned, Error as _, IgnoredAny, Visitor};
use serde::{Deserializer, forward_to_deserialize_any};
use std::cell::RefCell;
use std::collections::BTreeMap;

/// A warning names this many, and counts the rest.
const MAX_NAMED: usize = 8;
/// It carries the warning of a reply that is not a JSON object.
const WARNING_HEADER: &str = "x-warning";
/// Every route and tool may be sent it.
const TOKEN: &str = "token";

tokio::task_local! {
    static FIELDS: RefCell<Fields>;
}

#[derive(Default)]
struct Fields {
    /// The keys of the JSON object. `None` until one is parsed.
    sent_in_json: Option<Vec<String>>,
    known_in_json: Vec<&'static str>,
    known_in_query: Vec<&'static str>,
}

impl Fields {
    fn unknown_in_json(&self) -> impl Iterator<Item = &String> {
        let sent = self.sent_in_json.iter().flatten();
        sent.filter(|name| *name != TOKEN && !self.known_in_json.contains(&name.as_str()))
    }
}

/// Notes that the request's JSON object is being read as a `T`.
pub(super) fn note_json<T: DeserializeOwned>(json: &str) {
    let _ = FIELDS.try_with(|fields| {
        let mut fields = fields.borrow_mut();
        fields.known_in_json.extend(fields_of::<T>());
        fields.sent_in_json.get_or_insert_with(|| {
            let object = serde_json::from_str::<BTreeMap<String, IgnoredAny>>(json);
            object.unwrap_or_default().into_keys().collect()
        });
    });
}

/// Notes that the request's query is being read as a `T`.
pub(super) fn note_query<T: DeserializeOwned>() {
    let _ = FIELDS.try_with(|fields| fields.borrow_mut().known_in_query.extend(fields_of::<T>()));
}

async fn noting_fields<T>(handler: impl Future<Output = T>) -> (T, Fields) {
    FIELDS.scope(RefCell::default(), async { (handler.await, FIELDS.with(RefCell::take)) }).await
}

/// Runs a tool, and adds a warning to its result if that is an object and an argument was unknown.
pub async fn warn_of_unknown_arguments<E>(
    tool: impl Future<Output = Result<Reply, E>>,
) -> Result<Reply, E> {
    let (reply, fields) = noting_fields(tool).await;
    Ok(reply?.with_warning(ignored_warning("argument", fields.unknown_in_json()).as_deref()))
}

/// Middleware that adds a warning to the reply if a field or a parameter was unknown.
pub async fn warn_of_unknown_fields(request: Request, next: Next) -> Response {
    let uri = request.uri().clone();
    let (response, fields) = noting_fields(next.run(request)).await;
    // A request may be refused before its query is read.
    let query = uri.query().filter(|_| response.status().is_success()).unwrap_or_default();
    let in_query = form_urlencoded::parse(query.as_bytes()).map(|(name, _)| name);
    let in_query =
        in_query.filter(|name| name != TOKEN && !fields.known_in_query.contains(&&**name));
    let warnings = [
        ignored_warning("field", fields.unknown_in_json()),
        ignored_warning("parameter", in_query),
    ];
    match Vec::from_iter(warnings.into_iter().flatten()).join(" ") {
        warning if warning.is_empty() => response,
        warning => Box::pin(with_warning(response, &warning)).await,
    }
}

/// The sentence that says that `names` were ignored, if there are any. `noun` is what one is called.
pub fn ignored_warning(
    noun: &str,
    names: impl IntoIterator<Item = impl AsRef<str>>,
) -> Option<String> {
    let mut names = names.into_iter();
    let quoted = |name: &str| format!("'{}'", text::excerpt(&text::without_tokens(name)));
    let mut named = Vec::from_iter(names.by_ref().take(MAX_NAMED).map(|it| quoted(it.as_ref())));
    named.extend(Some(names.count()).filter(|&more| more > 0).map(|more| format!("{more} more")));
    match &named[..] {
        [] => None,
        [name] => Some(format!("The {noun} {name} is unknown here, and was ignored.")),
        _ => Some(format!(
            "The {noun}s {} are unknown here, and were ignored.",
            text::listed(&named)
        )),
    }
}

async fn with_warning(response: Response, warning: &str) -> Response {
    let (mut head, mut body) = response.into_parts();
    if head.headers.get(header::CONTENT_TYPE).is_some_and(|kind| kind == "application/json") {
        // A JSON reply is in memory already, so reading it cannot fail.
        let json = to_bytes(body, usize::MAX).await.unwrap_or_default();
        if json.starts_with(b"{") {
            let reply = Reply(String::from_utf8_lossy(&json).into_owned());
            head.headers.remove(header::CONTENT_LENGTH);
            return (head, reply.with_warning(Some(warning))).into_response();
        }
        body = json.into();
    }
    let in_ascii = warning.replace(|c: char| !c.is_ascii(), "?");
    if let Ok(value) = HeaderValue::from_str(&in_ascii) {
        head.headers.insert(WARNING_HEADER, value);
    }
    Response::from_parts(head, body)
}

/// The names of a struct's fields, as its derived `Deserialize` declares them. A struct with a
/// flattened field declares none.
fn fields_of<T: DeserializeOwned>() -> &'static [&'static str] {
    let mut names: &[&str] = &[];
    let _ = T::deserialize(FieldNames(&mut names));
    names
}

/// A deserializer that takes down the fields that it is asked for, and then fails.
struct FieldNames<'a>(&'a mut &'static [&'static str]);

impl<'de> Deserializer<'de> for FieldNames<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        Err(Error::custom(""))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        *self.0 = fields;
        self.deserialize_any(visitor)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}
