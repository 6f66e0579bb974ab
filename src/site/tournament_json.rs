//! `/tournaments` as programs get it.

use super::words::timestamp;
use crate::arena::Error;
use crate::store::{Tournament, TournamentRecord};
use crate::tournament::{FixtureStatus, Pairing, Standing};
use crate::web::{explain, status_of};
use axum::Json;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

pub fn list(tournaments: &[Tournament]) -> Value {
    json!({"tournaments": Vec::from_iter(tournaments.iter().map(outline))})
}

pub fn whole(record: &TournamentRecord) -> Value {
    let progress = &record.progress;
    let rounds = progress.rounds.iter().enumerate().map(|(round, tables)| {
        json!({
            "round_label": progress.format.label(round),
            "byes": record.names(&progress.byes(round)),
            "tables": Vec::from_iter(tables.iter().map(|pairing| table(record, pairing))),
        })
    });
    let mut whole = outline(&record.tournament);
    whole["round_label"] = record.round_label().into();
    whole["champion"] = record.champion().map(|champion| champion.name.as_str()).into();
    whole["standings"] = progress.standings().iter().map(|it| standing(record, it)).collect();
    whole["rounds"] = rounds.collect();
    whole
}

/// In the seat protocol's form, whose clients read these routes.
pub fn refusal(error: &Error) -> Response {
    (status_of(error), Json(json!({"error": error.code(), "detail": explain(error)})))
        .into_response()
}

fn outline(tournament: &Tournament) -> Value {
    json!({
        "id": tournament.id,
        "name": tournament.name,
        "rules": tournament.rules.name,
        "status": <&str>::from(tournament.stage),
        "entrants": tournament.entrants,
        "swiss_rounds": tournament.format.swiss_rounds,
        "top_cut": tournament.format.top_cut,
        "finals_games": tournament.format.finals_games,
        "created_at": timestamp(tournament.created_at),
    })
}

fn standing(record: &TournamentRecord, standing: &Standing) -> Value {
    let agent = &record.entrants[standing.entrant];
    let mut fields = json!(standing);
    fields["agent_id"] = agent.public_id.as_str().into();
    fields["agent_name"] = agent.name.as_str().into();
    fields["lot"] = record.tournament.started_at.map(|_| standing.entrant + 1).into();
    fields
}

fn table(record: &TournamentRecord, pairing: &Pairing) -> Value {
    let dealt = pairing.games.iter().filter(|(_, fate)| *fate != FixtureStatus::Undealt);
    json!({
        "players": record.names(&pairing.players),
        "games": Vec::from_iter(dealt.map(|(id, _)| id)),
    })
}
