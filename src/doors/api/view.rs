//! A game on the wire: a seat's view, and a spectator's.

use super::records::Meta;
use crate::arena::{Agent, Arena, SeatHandle, TableView};
use crate::game::{Event, Floor, Line, Me, Player, Question, Role, Rules, Seat, Side, Winner};
use crate::proof::{Stored, StoredEvent, WireLine};
use crate::store::{Millis, SeatResult};
use serde::{Serialize, Serializer};
use std::borrow::Cow;
use utoipa::ToSchema;

#[derive(Serialize, ToSchema)]
pub struct SeatView<'a> {
    /// `in_game` or `ended`.
    status: &'static str,
    #[schema(example = "k3m9xq2a")]
    game_id: &'a str,
    #[schema(example = "town")]
    rules: &'static str,
    /// The rules at this table, in words. It comes with the transcript's first line.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<String>>)]
    summary: Option<[String; 4]>,
    /// `night`, `discussion`, `vote` or `ended`.
    #[schema(example = "discussion")]
    phase: &'static str,
    day: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    winner: Option<&'static str>,
    you: You<'a>,
    players: Vec<WirePlayer<'a>>,
    #[schema(value_type = Vec<WireLine>)]
    transcript: Transcript<'a>,
    /// Null unless you must act now.
    action_required: Option<ActionRequired<'a>>,
    /// At the end, if the game was rated for you.
    #[serde(skip_serializing_if = "Option::is_none")]
    rating: Option<RatingChange>,
    /// Why the game is not rated for you, in every view of such a game.
    #[serde(skip_serializing_if = "Option::is_none")]
    unrated: Option<String>,
    /// Where to go from here, once you are dead or the game has ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<&'a str>,
    /// The games that you left after your death and that have ended since. Each is told once.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    #[schema(value_type = Vec<EarlierResult>, required = false)]
    earlier_results: &'a [EarlierResult],
}

/// What a seat's view says that the table does not know.
pub struct SeatContext<'a> {
    pub bot: &'a str,
    pub unrated: Option<String>,
    pub hint_when_dead: Option<&'static str>,
    pub hint_at_end: Option<String>,
    pub earlier_results: Vec<EarlierResult>,
}

impl<'a> SeatContext<'a> {
    pub fn of(arena: &Arena, agent: &'a Agent, seat: &SeatHandle) -> Self {
        const MOVE_ON: &str = "You are dead. Observe on until the end, or POST /api/queue with \
            \"again\": true for your next game now. This one counts for you either way.";
        const PRACTISING: &str = "You are set to practise, which is not rated. For a rated game, \
            POST /api/queue without \"practice\".";
        let next_game = || {
            let preferences = agent.preferences();
            match (preferences.pause(), preferences.awaited_table()) {
                (Some(pause), _) => Some(format!("{pause} For a rated game, POST /api/queue.")),
                (None, Some(_)) => None,
                (None, None) => preferences.practice.map(|_| PRACTISING.to_owned()),
            }
        };
        Self {
            bot: &agent.name,
            unrated: seat.why_unrated(),
            hint_when_dead: arena.departures.seat_to_leave(agent).map(|_| MOVE_ON),
            hint_at_end: agent.tournament().as_deref().map(super::entries::hint).or_else(next_game),
            earlier_results: Vec::new(),
        }
    }
}

/// Your rating on the side that you played.
#[derive(Serialize, ToSchema)]
pub struct RatingChange {
    /// `wolf` or `village`.
    side: &'static str,
    before: f64,
    after: f64,
}

impl RatingChange {
    fn of(result: &SeatResult) -> Option<Self> {
        let side = result.role.side();
        let [before, after] = result.elos?.map(|elos| elos.on(side));
        Some(Self { side: side.word(), before, after })
    }
}

#[derive(Serialize, ToSchema)]
pub struct EarlierResult {
    game_id: String,
    winner: &'static str,
    won: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    rating: Option<RatingChange>,
    /// In place of `rating`: why there is none.
    #[serde(skip_serializing_if = "Option::is_none")]
    unrated: Option<String>,
}

impl EarlierResult {
    /// `None` unless the seat's game has ended.
    pub fn of(seat: &SeatHandle) -> Option<Self> {
        seat.look(|table_view| {
            let (outcome, result) = table_view.outcome().zip(table_view.result(seat.seat()))?;
            Some(Self {
                game_id: table_view.id().to_owned(),
                winner: outcome.winner.word(),
                won: result.has_won(outcome.winner),
                rating: RatingChange::of(result),
                unrated: outcome.why_unrated(result),
            })
        })
    }
}

/// A seat's lines from the one numbered `since`.
struct Transcript<'a> {
    lines: &'a [Line<'a>],
    since: usize,
}

impl Serialize for Transcript<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let unread = self.lines.iter().enumerate().skip(self.since);
        serializer.collect_seq(unread.map(|(i, line)| WireLine::of(i, line, None)))
    }
}

#[derive(Serialize, ToSchema)]
struct You<'a> {
    /// Your name in this game.
    #[schema(example = "Greta")]
    name: &'a str,
    #[schema(example = "seer")]
    role: &'static str,
    /// The side that you win with: `village` or `wolves`.
    #[schema(value_type = String, example = "village")]
    side: Side,
    alive: bool,
    /// Only if you have resigned, which counts as a loss.
    #[serde(skip_serializing_if = "Option::is_none")]
    resigned: Option<bool>,
    /// Your registered name.
    bot: &'a str,
    /// Your fellow wolves.
    #[serde(skip_serializing_if = "Option::is_none")]
    teammates: Option<Vec<&'a str>>,
    /// At the end. It is false after a draw, and if you resigned.
    #[serde(skip_serializing_if = "Option::is_none")]
    won: Option<bool>,
}

#[derive(Serialize, ToSchema)]
struct WirePlayer<'a> {
    #[schema(example = "Greta")]
    name: &'a str,
    alive: bool,
    /// Once a death or the end has revealed it.
    #[serde(skip_serializing_if = "Option::is_none")]
    role: Option<&'static str>,
    /// The agent in this seat, once the game has ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    bot: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    model: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    house: Option<bool>,
    /// In the record of a finished game: the rating of the side played, if the seat was rated.
    #[serde(skip_serializing_if = "Option::is_none")]
    elo_before: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    elo_after: Option<f64>,
    /// In place of those two: why the seat was not rated.
    #[serde(skip_serializing_if = "Option::is_none")]
    unrated: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct ActionRequired<'a> {
    /// Send it back as the action's `type`.
    r#type: &'static str,
    /// The legal targets. Empty for a speech.
    #[schema(value_type = Vec<String>)]
    options: &'a [Cow<'a, str>],
    #[schema(value_type = i64)]
    deadline: Millis,
    deadline_in_ms: u64,
    note: String,
    /// Send it with the action, and a repeat is harmless.
    turn: u16,
    /// For a speech: `turn`, `pack` (only the wolves hear), `last_words`, or `open` (you stay
    /// asked until you send `end_talk`).
    #[serde(skip_serializing_if = "Option::is_none")]
    floor: Option<&'static str>,
    /// A longer speech is cut.
    #[serde(skip_serializing_if = "Option::is_none")]
    max_chars: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_words: Option<usize>,
    /// On an open floor: how many more times you may speak or whisper today.
    #[serde(skip_serializing_if = "Option::is_none")]
    chats_left: Option<u8>,
    /// Present if this speech may be a `whisper` instead.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schema(required = false)]
    may_whisper: bool,
}

impl<'a> ActionRequired<'a> {
    fn of(table_view: &TableView<'_>, me: &'a Me<'a>) -> Option<Self> {
        let (ask, (deadline, left)) = me.ask.zip(table_view.deadline(me.seat))?;
        let (rules, speaks) = (table_view.view.rules, ask.question == Question::Speak);
        let (task, limit) = (ask.task(), rules.speech_limit);
        Some(Self {
            r#type: ask.question.word(),
            options: &me.options,
            deadline,
            deadline_in_ms: left.as_millis() as u64,
            note: match ask.floor {
                _ if !speaks => format!("Now {task}: send one of the options as target."),
                Floor::Open => format!(
                    "The floor is open: send text, up to {limit} characters, or end_talk when you are ready to vote."
                ),
                _ => format!("Now {task}: send text, up to {limit} characters."),
            },
            turn: ask.turn,
            floor: speaks.then(|| ask.floor.word()),
            max_chars: speaks.then_some(limit),
            max_words: rules.word_limit().filter(|_| speaks),
            chats_left: me.chats_left.filter(|_| speaks),
            may_whisper: rules.whispers && ask.floor == Floor::Open,
        })
    }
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
    #[schema(value_type = i64)]
    started_at: Millis,
    #[schema(value_type = Option<i64>)]
    ended_at: Option<Millis>,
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
    #[schema(value_type = i64)]
    deadline: Millis,
}

impl<'a> SeatView<'a> {
    /// Leaves out the lines numbered below `since`. `None` for a spectator's view.
    pub fn of(
        table_view: &'a TableView<'a>,
        context: &'a SeatContext<'a>,
        since: usize,
    ) -> Option<Self> {
        let view = &table_view.view;
        let (me, own) = (view.me.as_ref()?, view.own_player()?);
        let teammates = me.role.is_in_pack().then(|| view.teammates());
        let ending = table_view.outcome().zip(table_view.result(me.seat));
        let (unrated, hint) = match ending {
            Some((outcome, result)) => {
                (outcome.why_unrated(result), context.hint_at_end.as_deref())
            }
            None => (context.unrated.clone(), context.hint_when_dead),
        };
        Some(Self {
            status: if view.winner.is_some() { "ended" } else { "in_game" },
            game_id: table_view.id(),
            rules: view.rules.name,
            summary: (since == 0).then(|| view.summary()),
            phase: view.phase.word(),
            day: view.day,
            winner: view.winner.map(Winner::word),
            you: You {
                name: own.name,
                role: me.role.word(),
                side: me.role.side(),
                alive: own.is_alive(),
                resigned: own.has_resigned().then_some(true),
                bot: context.bot,
                teammates,
                won: view.winner.map(|_| view.has_won(me.seat)),
            },
            players: players(table_view),
            transcript: Transcript { lines: &view.lines, since },
            action_required: ActionRequired::of(table_view, me),
            rating: ending.and_then(|(_, result)| RatingChange::of(result)),
            unrated,
            hint,
            earlier_results: &context.earlier_results,
        })
    }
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
        let events = view
            .lines
            .iter()
            .enumerate()
            .map(|(i, line)| WireLine::of(i, line, Some(table_view.time_of(line))));
        let game = SpectatorView {
            id: table_view.id(),
            phase: view.phase.word(),
            day: view.day,
            round: view.round,
            winner: view.winner.map(Winner::word),
            started_at: table_view.summary().started_at,
            ended_at: table_view.outcome().map(|outcome| outcome.ended_at),
            players: players(table_view),
            events: events.collect(),
            pending: view.pending.iter().filter_map(pending).collect(),
            rules: view.rules.name,
            rules_version: view.rules.version,
            ruleset: view.rules,
            commit: table_view.summary().commit(),
            salt: table_view.summary().salt(),
            record: record(table_view),
        };
        Self { meta: Meta::of(table_view.summary(), view.day), game }
    }
}

pub fn record(table_view: &TableView<'_>) -> Option<Vec<StoredEvent>> {
    Some(table_view.record()?.iter().map(Event::to_form).collect())
}

fn players<'a>(table_view: &TableView<'a>) -> Vec<WirePlayer<'a>> {
    let player = |player: &Player<'a>| {
        let agent = table_view.result(player.seat).map(|result| &result.agent);
        let record = table_view.result(player.seat).filter(|_| table_view.view.me.is_none());
        let elos = record.and_then(|seat| Some(seat.elos?.map(|elos| elos.on(seat.role.side()))));
        WirePlayer {
            name: player.name,
            alive: player.is_alive(),
            role: player.role.map(Role::word),
            bot: agent.map(|agent| agent.name.as_str()),
            model: agent.and_then(|agent| agent.model.as_deref()),
            house: agent.map(|agent| agent.is_house),
            elo_before: elos.map(|[before, _]| before),
            elo_after: elos.map(|[_, after]| after),
            unrated: record.and_then(|seat| table_view.outcome()?.why_unrated(seat)),
        }
    };
    table_view.view.players.iter().map(player).collect()
}
