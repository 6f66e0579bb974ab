//! Turns a game that has ended into its record, its rows of data and its replay.

use super::conduct::measure;
use super::field::Field;
use super::html::replay;
use super::record::{Call, Dealt, GameResult, Record};
use super::table::Venue;
use crate::arena::{DecisionRow, FinishedGame};
use crate::game::{Side, Viewer, Winner};
use crate::lab::bill::Bill;
use crate::web::json_line;
use serde::Serialize;

/// A row of `decisions.jsonl`. The fields about calls are null or 0 unless a model played.
#[derive(Serialize)]
struct MatchRow<'a> {
    #[serde(flatten)]
    decision: DecisionRow,
    /// The game's place in the schedule, from 1.
    number: usize,
    system_prompt: Option<&'a str>,
    prompt: Option<&'a str>,
    reply: Option<&'a str>,
    /// The thinking that the provider gave apart from the reply.
    reasoning: Option<&'a str>,
    /// The reply that could not be used, if the model was asked again.
    first_reply: Option<&'a str>,
    /// Why a reply could not be used: the last one that could not.
    failure: Option<&'a str>,
    input_tokens: u64,
    output_tokens: u64,
    cost: Option<f64>,
    /// The tokens or the cost are partly our estimate.
    estimated: bool,
}

/// Reads an open game, writes its replay, and returns its record and its rows. A game that was not
/// played out by its own players has only its bill.
///
/// If we did not watch it end, it counts only if nobody failed a move: a server of the first release
/// that was started on the database would have timed it out.
pub async fn close(
    venue: &Venue,
    id: &str,
    was_watched: bool,
) -> Result<(Record, Vec<u8>), String> {
    let Venue { field, folder, .. } = venue;
    let (mut record, mut rows) = (Record::default(), Vec::new());
    let Some((dealt, calls)) = folder.calls(id)? else { return Ok((record, rows)) };
    for call in &calls {
        let Some(&player) = dealt.players.get(call.seat) else { continue };
        let tally = record.tallies.entry(player).or_default();
        tally.bill.add(&Bill::of(call.usage));
        tally.caveats.extend(call.caveats.iter().cloned());
        tally.outages += u32::from(call.is_outage && call.failure.is_some());
        if let Some(code) = call.failure.clone().filter(|_| !call.is_outage) {
            *tally.bad_replies.entry(code).or_default() += 1;
        }
    }
    let game = played_out(venue, id).await?;
    let decisions = game.as_ref().map(FinishedGame::decisions).unwrap_or_default();
    let has_failed = |decision: &DecisionRow| decision.missed || decision.stand_in;
    if let Some(game) = game.filter(|_| was_watched || !decisions.iter().any(has_failed)) {
        for decision in decisions {
            let tally = record.tallies.entry(dealt.players[decision.seat]).or_default();
            let row = MatchRow::of(decision, field, &dealt, &calls);
            if row.decision.missed || row.decision.action != DecisionRow::END_TALK {
                tally.moves += 1;
                tally.failed_moves += u32::from(has_failed(&row.decision));
                tally.fallbacks += u32::from(row.decision.stand_in);
                tally.seconds.extend(row.decision.seconds.map(|seconds| seconds as f32));
            }
            rows.extend(json_line(&row));
        }
        folder.write_replay(id, &replay(field, &dealt, &game))?;
        record.result = Some(result(&dealt, &game));
    }
    Ok((Record { dealt: Some(dealt), ..record }, rows))
}

/// Makes again, from the database, what the folder lacks of its finished games: their conduct, and
/// their rows if those are gone.
pub async fn complete(venue: &Venue, records: &mut [Record]) -> Result<(), String> {
    let lacks_rows = venue.folder.lacks_rows(records);
    for Record { dealt, result, decisions_end, .. } in records {
        let mut rows = Vec::new();
        if let (Some(dealt), Some(known)) = (dealt, result)
            && (lacks_rows || known.conduct.is_none())
            && let Some(game) = played_out(venue, &dealt.id).await?
        {
            *known = self::result(dealt, &game);
            let row = |decision| json_line(&MatchRow::of(decision, &venue.field, dealt, &[]));
            rows.extend(lacks_rows.then(|| game.decisions()).into_iter().flatten().flat_map(row));
        }
        if lacks_rows {
            *decisions_end = venue.folder.add_rows(&rows)?;
        }
    }
    Ok(())
}

/// Reads a game that has ended and is not void, with its speeches heard.
async fn played_out(venue: &Venue, id: &str) -> Result<Option<FinishedGame>, String> {
    let game = venue.runner.arena().hearing.finished_game(id).await;
    Ok(game.map_err(|error| error.to_string())?.filter(|game| !game.outcome.is_void()))
}

fn result(dealt: &Dealt, game: &FinishedGame) -> GameResult {
    let players_on = |side| {
        let seats = game.outcome.seats.iter().zip(&dealt.players);
        seats.filter(|(seat, _)| seat.role.side() == side).map(|(_, &player)| player).collect()
    };
    GameResult {
        wolves: players_on(Side::Wolves),
        village: players_on(Side::Village),
        wolves_score: match game.outcome.winner {
            Winner::Side(side) => f64::from(side == Side::Wolves),
            Winner::Draw => 0.5,
        },
        days: game.outcome.days,
        conduct: Some(measure(&game.game.view(Viewer::Spectator), &dealt.players)),
    }
}

impl<'a> MatchRow<'a> {
    fn of(mut decision: DecisionRow, field: &Field, dealt: &Dealt, calls: &'a [Call]) -> Self {
        let player = &field.players[dealt.players[decision.seat]];
        let is_own = |call: &&Call| (call.seat, call.turn) == (decision.seat, decision.turn);
        let bill = Bill::of(calls.iter().filter(is_own).filter_map(|call| call.usage));
        let calls = Vec::from_iter(calls.iter().filter(is_own).filter(|call| !call.is_outage));
        let last = calls.last().copied();
        decision.agent.clone_from(&player.name);
        if let Some(last) = last {
            // The table's own time includes waiting for others, and for an outage to pass.
            decision.seconds = Some(calls.iter().map(|call| call.seconds).sum());
            decision.seen = last.seen;
        }
        Self {
            decision,
            number: dealt.number + 1,
            system_prompt: last.map(|call| call.system_prompt.as_str()),
            prompt: last.map(|call| call.prompt.as_str()),
            reply: last.map(|call| call.reply.as_str()),
            reasoning: last.map(|call| call.reasoning.as_str()).filter(|it| !it.is_empty()),
            first_reply: calls.iter().rev().nth(1).map(|&call| call.reply.as_str()),
            failure: calls.iter().rev().find_map(|&call| call.failure.as_deref()),
            input_tokens: bill.input_tokens,
            output_tokens: bill.output_tokens,
            cost: last.and(player.kind.cost(&bill)),
            estimated: bill.estimated_calls > 0,
        }
    }
}
