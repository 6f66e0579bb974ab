//! Turns a game that has ended into its record, its rows of data and its replay.

use super::bill::Bill;
use super::field::Field;
use super::folder::{Folder, line};
use super::html::replay;
use super::record::{Call, Dealt, GameResult, Record};
use crate::arena::{DecisionRow, FinishedGame};
use crate::game::{Command, Game, Side, Winner};
use crate::store::{self, Closing, Entry, Store, Unrated};
use serde::Serialize;
use std::path::Path;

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
pub async fn close(
    field: &Field,
    store: &Store,
    folder: &Folder,
    id: &str,
) -> Result<(Record, Vec<u8>), String> {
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
    let game = FinishedGame::read(store, id).await.map_err(|error| error.to_string())?;
    let game = game.filter(|game| !game.outcome.is_void());
    let decisions = game.as_ref().map(FinishedGame::decisions).unwrap_or_default();
    // A server that is started on the database plays out any game that a kill left there.
    if let Some(game) = game.filter(|_| !decisions.iter().any(|decision| decision.stand_in)) {
        for decision in decisions {
            let tally = record.tallies.entry(dealt.players[decision.seat]).or_default();
            let row = MatchRow::of(decision, field, &dealt, &calls);
            if row.decision.missed || row.decision.action != DecisionRow::END_TALK {
                tally.moves += 1;
                tally.failed_moves += u32::from(row.decision.missed);
                tally.seconds.extend(row.decision.seconds.map(|seconds| seconds as f32));
            }
            rows.extend(line(&row));
        }
        folder.write_replay(id, &replay(field, &dealt, &game)?)?;
        record.result = Some(result(&dealt, &game));
    }
    Ok((Record { dealt: Some(dealt), ..record }, rows))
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

/// Voids the games that a kill left live, before an arena can resume them without their players.
pub async fn void_live_games(database: &Path) -> Result<(), String> {
    let unusable =
        |error: String| format!("cannot use the database {}: {error}", database.display());
    let store = Store::open(database).await.map_err(|error| unusable(error.to_string()))?;
    let voided = void_each(&store).await;
    store.close().await;
    voided.map_err(|error| unusable(error.to_string()))
}

async fn void_each(store: &Store) -> store::Result<()> {
    // One that cannot be read is set aside by the arena.
    for stored in store.live_games().await?.into_iter().filter_map(|game| game.stored.ok()) {
        let (seq, at) = (stored.log.len() as u32, stored.log.last().map_or(0, |entry| entry.at));
        let mut game = Game::new(stored.summary.rules);
        game.extend(stored.log.into_iter().flat_map(|entry| entry.events));
        let events = game.decide(Command::Abort, &mut rand::rng()).unwrap_or_default();
        game.extend(events.iter().cloned());
        if let Some(closing) = Closing::of(&game, Some(Unrated::Voided)) {
            store.close_game(stored.summary.key, seq, &Entry { at, events }, closing).await?;
        }
    }
    Ok(())
}
