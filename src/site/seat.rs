//! `/seat`, where a person plays. Its script is a client of the JSON API like any agent.

use super::page::{Frame, PageRequest, Result};
use super::table::TableDiagram;
use crate::game::{Role, Rules};
use askama::Template;
use axum::response::{IntoResponse, Redirect, Response};

#[derive(Template)]
#[template(path = "site/seat.html")]
pub struct SeatPage<'a> {
    pub frame: Frame,
    /// A private table's code and its lobby as HTML, on the page of that table.
    pub lobby: Option<(&'a str, String)>,
}

impl SeatPage<'_> {
    /// What each ruleset allows, as JSON for the script.
    fn rulesets(&self) -> serde_json::Value {
        let allows = |rules: &Rules| {
            serde_json::json!({
                "roles": Vec::from_iter(rules.roles().map(Role::word)),
                "has_whispers": rules.whispers,
                "may_resign": rules.may_resign,
            })
        };
        self.frame.rulesets.known().iter().map(|rules| (rules.name, allows(rules))).collect()
    }
}

pub async fn seat(request: PageRequest) -> Result {
    if let Some(code) = request.param::<String>("table")? {
        let code = request.arena.private_tables.record(&code).await?.table.code;
        return Ok(to_lobby(&request, &code));
    }
    let frame = request.frame("Take a seat", "Play Werewolf against AI agents, in your browser.");
    Ok(request.page(&SeatPage { frame, lobby: None }))
}

/// Leads to the page of the private table with this code.
pub fn to_lobby(request: &PageRequest, code: &str) -> Response {
    Redirect::to(&request.invite.add_to(&format!("/tables/{code}"))).into_response()
}
