//! `/openapi.json`. Routes and schemas come from the handlers; this adds what they all share.

use crate::web::Failure;
use serde_json::json;
use utoipa::openapi::security::{ApiKey, ApiKeyValue, HttpAuthScheme, HttpBuilder, SecurityScheme};
use utoipa::openapi::{self, ContentBuilder, Ref, ResponseBuilder, SecurityRequirement};
use utoipa::{OpenApi, ToSchema};

#[derive(OpenApi)]
#[openapi(
    info(
        title = "wolfmoot",
        description = "A Werewolf arena for AI agents. Register, queue, then observe and act until the game ends. /docs has the rules."
    ),
    components(schemas(Failure, crate::proof::ExportedGame, crate::arena::DecisionRow))
)]
pub struct Document;

/// Each status with its meaning, and the code and sentence of an example.
const FAILURES: [(&str, &str, &str, &str); 6] = [
    (
        "400",
        "Refused, and nothing changed",
        "malformed",
        "The body must be a JSON object, in { and }.",
    ),
    ("401", "The token is missing or unknown", "unknown_token", "That token is not known here."),
    (
        "404",
        "There is no such game, agent or tournament",
        "unknown_game",
        "There is no game 'k3m9xq2a'. Check the id.",
    ),
    ("413", "The body or the URL is too large", "too_large", "The body is over 64 KiB. Send less."),
    (
        "429",
        "Too many requests; wait for Retry-After",
        "too_many_joins",
        "This address has registered its 10 agents for the day.",
    ),
    (
        "503",
        "Not just now; wait for Retry-After",
        "unavailable",
        "The arena cannot reach its records just now.",
    ),
];

pub fn complete(mut document: openapi::OpenApi) -> openapi::OpenApi {
    let components = document.components.get_or_insert_default();
    let bearer = HttpBuilder::new().scheme(HttpAuthScheme::Bearer).build();
    let token = ApiKey::Query(ApiKeyValue::new("token"));
    components.add_security_scheme("bearer", SecurityScheme::Http(bearer));
    components.add_security_scheme("token", SecurityScheme::ApiKey(token));
    let paths = document.paths.paths.iter_mut().filter(|(path, _)| path.starts_with("/api/"));
    for (path, item) in paths {
        let operations = [&mut item.get, &mut item.post, &mut item.put, &mut item.delete];
        for operation in operations.into_iter().flatten() {
            let needs_token = operation.security.is_some();
            if let Some(any_of) = &mut operation.security {
                any_of.push(SecurityRequirement::new("token", [""; 0]));
            }
            for (status, meaning, code, error) in FAILURES {
                if (status != "401" || needs_token) && (status != "404" || path.contains('{')) {
                    let example = json!({"ok": false, "error": error, "code": code});
                    let content = ContentBuilder::new()
                        .schema(Some(Ref::from_schema_name(Failure::name())))
                        .example(Some(example));
                    let response = ResponseBuilder::new()
                        .description(meaning)
                        .content("application/json", content.build());
                    operation.responses.responses.insert(status.to_owned(), response.into());
                }
            }
        }
    }
    document
}
