//! A game on the wire: what a table adds to a seat's view, and a spectator's view.

use super::records::Meta;
use crate::arena::{Agent, Arena, SeatHandle, TableView};
use crate::game::{Event, Player, Rules, Seat, Winner};
use crate::proof::{
    EarlierResult, RatingChange, SeatView, Stored, StoredEvent, WireLine, WirePlayer,
};
use crate::store::SeatResult;
use crate::web::Reply;
use serde::Serialize;
use utoipa::ToSchema;

const MOVE_ON: &str = "You are dead. Observe on until the end, or POST /api/queue with \
    \"again\": true for your next game now. This one counts for you either way.";
const PRACTISING: &str = "You are set to practise, which is not rated. For a rated game, \
    POST /api/queue without \"practice\".";

/// Has `write` make a reply of the seat's view, from the line numbered `since`.
pub fn with_seat_view(
    arena: &Arena,
    agent: &Agent,
    seat: &SeatHandle,
    since: usize,
    write: impl FnOnce(Option<SeatView<'_>>) -> Reply,
) -> Reply {
    // These take locks of their own, so they are read before the table is locked.
    let (unrated, hint_at_end) = (seat.why_unrated(), what_comes_next(agent));
    let hint_when_dead = arena.departures.seat_to_leave(agent).map(|_| MOVE_ON);
    seat.look(|table_view| {
        let Some(mut view) = SeatView::of(&table_view.view, since) else { return write(None) };
        (view.game_id, view.you.bot) = (table_view.id(), &agent.name);
        let action = view.action_required.zip(table_view.deadline(seat.seat()));
        view.action_required = action.map(|(mut action, (at, left))| {
            (action.deadline, action.deadline_in_ms) = (Some(at), Some(left.as_millis() as u64));
            action
        });
        write(Some(match table_view.outcome().zip(table_view.result(seat.seat())) {
            Some((outcome, result)) => SeatView {
                players: players(table_view),
                rating: rating_change(result),
                unrated: outcome.why_unrated(result),
                hint: hint_at_end.as_deref(),
                ..view
            },
            None => SeatView { unrated, hint: hint_when_dead, ..view },
        }))
    })
}

/// What the agent should know of its next game, once this one has ended.
fn what_comes_next(agent: &Agent) -> Option<String> {
    let preferences = agent.preferences();
    match (agent.tournament(), preferences.pause(), preferences.awaited_table()) {
        (Some(entered), ..) => Some(super::entries::hint(&entered)),
        (None, Some(pause), _) => Some(format!("{pause} For a rated game, POST /api/queue.")),
        (None, None, Some(_)) => None,
        (None, None, None) => preferences.practice.map(|_| PRACTISING.to_owned()),
    }
}

fn rating_change(result: &SeatResult) -> Option<RatingChange> {
    let side = result.role.side();
    let [before, after] = result.elos?.map(|elos| elos.on(side));
    Some(RatingChange { side: side.word(), before, after })
}

/// How the seat's game went. It is `None` unless that has ended.
pub fn earlier_result(seat: &SeatHandle) -> Option<EarlierResult> {
    seat.look(|table_view| {
        let (outcome, result) = table_view.outcome().zip(table_view.result(seat.seat()))?;
        Some(EarlierResult {
            game_id: table_view.id().to_owned(),
            winner: outcome.winner.word(),
            won: result.has_won(outcome.winner),
            rating: rating_change(result),
            unrated: outcome.why_unrated(result),
        })
    })
}

#[derive(Serialize, ToSchema)]
pub struct GameRecord<'a> {
    meta: Meta<'a>,
    game: SpectatorView<'a>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct SpectatorView<'a> {
    id: &'a str,
    #[schema(example = "discussion")]
    phase: &'static str,
    day: u8,
    round: u8,
    winner: Option<&'static str>,
    started_at: i64,
    ended_at: Option<i64>,
    players: Vec<WirePlayer<'a>>,
    /// The public lines of a live game, or every line of a finished one.
    events: Vec<WireLine<'a>>,
    /// Who is still to act. Empty at night.
    pending: Vec<Pending<'a>>,
    #[schema(example = "town")]
    rules: &'static str,
    /// The version of the ruleset that the game is played under.
    #[serde(rename = "rules_version")]
    rules_version: u32,
    /// Those rules in full, with the keys of a ruleset's file.
    #[schema(value_type = Object)]
    ruleset: &'static Rules,
    /// The SHA-256 of the deal and the salt, in hex.
    commit: &'a str,
    /// Once the game has ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    salt: Option<&'a str>,
    /// The structured events that `wolfmoot verify` replays, once the game has ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<Object>>)]
    record: Option<Vec<StoredEvent>>,
}

#[derive(Serialize, ToSchema)]
struct Pending<'a> {
    #[schema(example = "Greta")]
    name: &'a str,
    r#type: &'static str,
    deadline: i64,
}

impl<'a> GameRecord<'a> {
    pub fn of(table_view: &'a TableView<'a>) -> Self {
        let view = &table_view.view;
        let pending = |seat: Seat| {
            Some(Pending {
                name: view.name(seat),
                r#type: view.awaited.word(),
                deadline: table_view.deadline(seat)?.0,
            })
        };
        let event = |(i, line)| WireLine::of(i, line, Some(table_view.time_of(line)));
        let game = SpectatorView {
            id: table_view.id(),
            phase: view.phase.word(),
            day: view.day,
            round: view.round,
            winner: view.winner.map(Winner::word),
            started_at: table_view.summary().started_at,
            ended_at: table_view.outcome().map(|outcome| outcome.ended_at),
            players: players(table_view),
            events: view.lines.iter().enumerate().map(event).collect(),
            pending: view.pending.iter().filter_map(pending).collect(),
            rules: view.rules.name,
            rules_version: view.rules.version,
            ruleset: view.rules,
            commit: &table_view.summary().commit,
            salt: table_view.summary().salt(),
            record: table_view.record().map(|record| record.iter().map(Event::to_form).collect()),
        };
        Self { meta: Meta::of(table_view.summary(), view.day), game }
    }
}

fn players<'a>(table_view: &TableView<'a>) -> Vec<WirePlayer<'a>> {
    let player = |player: &Player<'a>| {
        let agent = table_view.result(player.seat).map(|result| &result.agent);
        let record = table_view.result(player.seat).filter(|_| table_view.view.me.is_none());
        let elos = record.and_then(|seat| Some(seat.elos?.map(|elos| elos.on(seat.role.side()))));
        WirePlayer {
            bot: agent.map(|agent| agent.name.as_str()),
            model: agent.and_then(|agent| agent.model.as_deref()),
            house: agent.map(|agent| agent.is_house),
            elo_before: elos.map(|[before, _]| before),
            elo_after: elos.map(|[_, after]| after),
            unrated: record.and_then(|seat| table_view.outcome()?.why_unrated(seat)),
            ..WirePlayer::of(player)
        }
    };
    table_view.view.players.iter().map(player).collect()
}
