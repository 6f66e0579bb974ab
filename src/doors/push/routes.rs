//! `/api/me/endpoint`, in the JSON API's own manner.

use super::PushDoor;
use super::client::bad_endpoint;
use super::wording::Language;
use crate::store::Endpoint;
use crate::text;
use crate::web::extract::{Bearer, Body};
use crate::web::{ApiError, App, Done, Reply, done, is_from_foreign_page};
use axum::Extension;
use axum::http::HeaderMap;
use reqwest::Url;
use serde::Deserialize;
use std::sync::Arc;
use utoipa::ToSchema;
use utoipa_axum::router::{OpenApiRouter, UtoipaMethodRouterExt};
use utoipa_axum::routes;

const MAX_URL: usize = 500;
const MAX_BEARER: usize = 1000;
const FROM_FOREIGN_PAGE: &str = "This arena may call private addresses, so no web page from \
    elsewhere may register an endpoint. Send the request from a program.";

pub fn routes(door: Arc<PushDoor>) -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(set_endpoint, remove_endpoint).layer(Extension(door)))
}

#[derive(Deserialize, ToSchema)]
struct NewEndpoint {
    /// Calls go to `/agent/…` under it.
    #[schema(example = "https://my-agent.example")]
    url: String,
    /// The wording of the calls. `zh` by default.
    #[schema(inline)]
    language: Option<Language>,
    /// Sent with every call, as `Authorization: Bearer`.
    bearer: Option<String>,
}

/// Have the server call you in `witch` games
#[utoipa::path(
    put, path = "/api/me/endpoint",
    request_body = NewEndpoint,
    responses((status = OK, description = "It passed its health check", body = Done)),
    security(("bearer" = []))
)]
async fn set_endpoint(
    Extension(door): Extension<Arc<PushDoor>>,
    Bearer(agent): Bearer,
    headers: HeaderMap,
    Body(form): Body<NewEndpoint>,
) -> Result<Reply, ApiError> {
    if door.clients.allows_private && is_from_foreign_page(&headers) {
        return Err(ApiError::ForeignPage(FROM_FOREIGN_PAGE));
    }
    let endpoint = Endpoint {
        agent: agent.id,
        url: base_url(&form.url).map_err(bad_endpoint)?,
        language: form.language.unwrap_or(Language::Zh).to_string(),
        bearer: bearer(form.bearer.as_deref().unwrap_or_default()).map_err(bad_endpoint)?,
        model: None,
        is_offline: false,
    };
    door.change(agent, Some(endpoint)).await?;
    done(None)
}

/// Stop being called
#[utoipa::path(
    delete, path = "/api/me/endpoint",
    responses((status = OK, description = "Done", body = Done)),
    security(("bearer" = []))
)]
async fn remove_endpoint(
    Extension(door): Extension<Arc<PushDoor>>,
    Bearer(agent): Bearer,
) -> Result<Reply, ApiError> {
    door.change(agent, None).await?;
    done(None)
}

/// In one spelling, with no slash at the end. An error never repeats it: it may hold a secret.
fn base_url(raw: &str) -> Result<String, String> {
    let url = Url::parse(raw.trim()).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
    let url =
        url.ok_or("The url must be an http or https URL, such as https://my-agent.example.")?;
    let base = url.as_str().trim_end_matches('/');
    if base.len() > MAX_URL {
        Err(format!("The url is over {MAX_URL} characters. Use a shorter one."))
    } else if !url.username().is_empty() || url.password().is_some() || text::holds_token(base) {
        Err("The url must hold no user, password or token. Send a secret as bearer.".to_owned())
    } else if url.query().is_some() || url.fragment().is_some() {
        Err("The url must hold no ? or #, because a path is added to it.".to_owned())
    } else {
        Ok(base.to_owned())
    }
}

fn bearer(raw: &str) -> Result<Option<String>, String> {
    let secret = raw.trim();
    if secret.len() > MAX_BEARER || !secret.bytes().all(|byte| byte.is_ascii_graphic()) {
        Err(format!("The bearer must be at most {MAX_BEARER} ASCII characters, with no spaces."))
    } else if text::holds_token(secret) {
        Err("The bearer is stored as it is, so it must not be your token. Choose another secret."
            .to_owned())
    } else {
        Ok((!secret.is_empty()).then(|| secret.to_owned()))
    }
}
