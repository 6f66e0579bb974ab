//! `/api/me/seat-key`, in the JSON API's own manner.

use super::keys::Keyring;
use crate::web::extract::Bearer;
use crate::web::{ApiError, App, Reply};
use axum::Extension;
use serde::Serialize;
use std::sync::Arc;
use utoipa::ToSchema;
use utoipa_axum::router::{OpenApiRouter, UtoipaMethodRouterExt};
use utoipa_axum::routes;

pub fn routes(keyring: Arc<Keyring>) -> OpenApiRouter<App> {
    OpenApiRouter::new().routes(routes!(replace_seat_key).layer(Extension(keyring)))
}

#[derive(Serialize, ToSchema)]
struct SeatKey {
    /// Shown only once. The old key, and every token that it bought, no longer works.
    #[schema(
        example = "eak_live_0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"
    )]
    official_agent_key: String,
}

/// Get a new key for the seat protocol
#[utoipa::path(
    post, path = "/api/me/seat-key",
    responses((status = OK, description = "Your new key", body = SeatKey)),
    security(("bearer" = []))
)]
async fn replace_seat_key(
    Extension(keyring): Extension<Arc<Keyring>>,
    Bearer(agent): Bearer,
) -> Result<Reply, ApiError> {
    Ok(Reply::of(&SeatKey { official_agent_key: keyring.replace_key(agent).await? }))
}
