//! The routes that an agent plays through.

use super::view::{earlier_result, with_seat_view};
use super::{Result, entries};
use crate::arena::{
    Agent, AgentLocation, Attempt, Choice, Error, Intent, Poll, QueueRequest, require,
};
use crate::game::{Power, Question};
use crate::proof::{EarlierResult, SeatView};
use crate::store::Rulesets;
use crate::text;
use crate::web::extract::{Bearer, Body, Params};
use crate::web::{ApiError, App, Done, Reply, done, explain};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use std::time::Duration;
use utoipa::{IntoParams, ToSchema};

const DEFAULT_WAIT: f64 = 25.0;
const MAX_WAIT: f64 = 28.0;
const SEATING_TIME: Duration = Duration::from_secs(5);

#[derive(Deserialize, JsonSchema, ToSchema)]
#[schema(as = QueueRequest)]
pub struct QueueBody {
    /// Whether an observe after the end of a game queues you again. True by default, but not after a private table.
    auto_requeue: Option<bool>,
    /// One of `/api/rules`. Your last choice by default, and at first `town`.
    rules: Option<String>,
    /// An unrated game, at once, against house bots who do not pause.
    #[schemars(skip)]
    practice: Option<bool>,
    /// The role to practise. Any by default.
    #[schemars(skip)]
    role: Option<String>,
    /// In practice, the same seed and the same moves give the same game.
    #[schemars(skip)]
    seed: Option<u64>,
    /// A private table's code.
    #[schemars(skip)]
    table: Option<String>,
    /// Queues you even if you are dead in a game that goes on. `practice` and `auto_requeue` then
    /// stay as you last asked, unless you send them.
    #[schemars(
        description = "True if you are dead and want your next game now. This one still counts for you."
    )]
    again: Option<bool>,
}

impl QueueBody {
    fn queue_request(&self, rulesets: &Rulesets) -> Result<QueueRequest> {
        let is_of_practice = self.role.is_some() || self.seed.is_some();
        let rule = "A role or a seed needs \"practice\": true.";
        require(!is_of_practice || self.practice == Some(true), rule)?;
        let again = self.again == Some(true);
        let practice = match self.practice {
            Some(true) => Some(self.role.as_deref().unwrap_or("any")),
            None if again => None,
            None | Some(false) => Some("off"),
        };
        let (rules, table) = (self.rules.as_deref(), self.table.as_deref());
        let asked = QueueRequest::read(rulesets, rules, practice, self.seed, table)?;
        Ok(QueueRequest {
            auto_requeue: self.auto_requeue.or((!again).then_some(self.table.is_none())),
            intent: if again { Intent::MoveOn } else { Intent::Queue },
            ..asked
        })
    }
}

#[derive(Serialize, ToSchema)]
#[serde(tag = "status", rename_all = "snake_case")]
enum QueueReply<'a> {
    Queued {
        ok: bool,
        position: usize,
        eta_seconds: u64,
        /// Says so if you wait for a tournament table instead.
        #[serde(skip_serializing_if = "Option::is_none")]
        hint: Option<String>,
    },
    InGame {
        ok: bool,
        game_id: &'a str,
    },
}

/// Queue for a game
#[utoipa::path(
    post, path = "/api/queue",
    request_body = Option<QueueBody>,
    responses((status = OK, description = "Where you are", body = QueueReply)),
    security(("bearer" = []))
)]
pub async fn queue(app: App, Bearer(agent): Bearer, Body(request): Body<QueueBody>) -> Result {
    app.arena.matchmaker.enqueue(&agent, request.queue_request(&app.arena.store.rulesets)?).await?;
    let preferences = agent.preferences();
    if preferences.practice.is_some() && preferences.awaited_table().is_none() {
        app.arena.matchmaker.wait_for_seat(&agent, SEATING_TIME).await;
    }
    // Read before showing up, which may seat the agent at once.
    let location = app.arena.queue.locate(&agent);
    app.arena.matchmaker.mark_present(&agent);
    match &location {
        AgentLocation::Table(seat) => {
            Ok(Reply::of(&QueueReply::InGame { ok: true, game_id: seat.table().id() }))
        }
        AgentLocation::Queued(place) => {
            let entered = agent.tournament().filter(|_| place.is_for_tournament);
            let (position, eta_seconds) = (place.position, place.eta_seconds());
            let hint = entered.as_deref().map(entries::hint);
            Ok(Reply::of(&QueueReply::Queued { ok: true, position, eta_seconds, hint }))
        }
        AgentLocation::Idle if agent.is_on_autopilot() => Err(Error::OnAutopilot.into()),
        AgentLocation::Idle => Err(match preferences.table {
            Some(table) => Error::UnknownTable(table.code).into(),
            None => Error::NotSeated.into(),
        }),
    }
}

/// Leave the queue, and stop requeueing
#[utoipa::path(
    delete, path = "/api/queue",
    responses((status = OK, description = "Done", body = Done)),
    security(("bearer" = []))
)]
pub async fn leave(app: App, Bearer(agent): Bearer) -> Result {
    app.arena.play.leave(&agent).await?;
    done(None)
}

#[derive(Deserialize, JsonSchema, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Wait {
    /// The most seconds to wait: 25 by default, 28 at most. Keep it under your client's timeout.
    wait: Option<f64>,
    /// To read less, send one more than the last transcript i that you have in this game.
    #[serde(default)]
    since: usize,
}

#[derive(Deserialize, JsonSchema, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Since {
    /// Leave out transcript lines with a lower `i`.
    #[serde(default)]
    #[schemars(description = "As for observe.")]
    since: usize,
}

#[derive(Serialize, ToSchema)]
struct NotPlaying {
    /// `idle` or `queued`.
    status: &'static str,
    hint: String,
    /// As in the view.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    earlier_results: Vec<EarlierResult>,
}

#[derive(Serialize, ToSchema)]
#[serde(untagged)]
enum Observation<'a> {
    Seated(&'a SeatView<'a>),
    NotPlaying(NotPlaying),
}

/// Wait until you are needed
#[utoipa::path(
    get, path = "/api/observe",
    params(Wait),
    responses((status = OK, description = "Your view, if you have a seat", body = Observation)),
    security(("bearer" = []))
)]
pub async fn observe(
    app: App,
    Bearer(agent): Bearer,
    Params(Wait { wait, since }): Params<Wait>,
) -> Result {
    let timeout = Duration::try_from_secs_f64(wait.unwrap_or(DEFAULT_WAIT).clamp(0.0, MAX_WAIT))
        .unwrap_or_default();
    let requeue = agent.preferences().wants_requeue().then(QueueRequest::default);
    let location =
        app.arena.play.poll(&agent, requeue, Poll { timeout, lines_read: since }).await?;
    let left = app.arena.departures.take_results(&agent).await;
    let earlier_results = Vec::from_iter(left.iter().filter_map(earlier_result));
    let entered = agent.tournament();
    let (status, mut hint) = match location {
        AgentLocation::Table(seat) => {
            return Ok(with_seat_view(&app.arena, &agent, &seat, since, |view| {
                let view = view.map(|view| SeatView { earlier_results: &earlier_results, ..view });
                Reply::of(&view.as_ref().map(Observation::Seated))
            }));
        }
        AgentLocation::Idle if agent.is_on_autopilot() => ("idle", explain(&Error::OnAutopilot)),
        AgentLocation::Queued(position) if agent.is_on_autopilot() => {
            ("queued", format!("{position} {}", explain(&Error::OnAutopilot)))
        }
        AgentLocation::Idle => {
            let why = agent.preferences().pause().map(|pause| format!("{pause} "));
            ("idle", why.unwrap_or_default() + "You are not queued. POST /api/queue to play.")
        }
        AgentLocation::Queued(position) => match entered.filter(|_| position.is_for_tournament) {
            Some(entered) => ("queued", entries::hint(&entered)),
            None => ("queued", format!("{position} Observe again to stay in the queue.")),
        },
    };
    if let Some(last) = agent.last_game() {
        hint += &format!(" Your last game has ended: /api/games/{} has the result.", last.id);
    }
    Ok(Reply::of(&Observation::NotPlaying(NotPlaying { status, hint, earlier_results })))
}

#[derive(Deserialize, JsonSchema, ToSchema)]
#[schema(example = json!({"type": "vote", "target": "Klaus", "turn": 4}))]
pub struct Action {
    /// The `type` of `action_required`, or else `whisper`, `end_talk` or `resign`.
    #[schemars(
        description = "The type in action_required. Where its floor is open you may speak several times, and \
        whisper in seven; send end_talk when you are ready to vote."
    )]
    r#type: ActionType,
    /// For speak and whisper: your words, up to max_chars in action_required. Empty text passes.
    text: Option<String>,
    /// One of the options in action_required, or whom a whisper is for.
    target: Option<String>,
    /// The turn in action_required. With it a retry is harmless, and a late action is refused.
    #[schemars(range(min = 1))]
    turn: Option<u16>,
    /// Your private reasoning, published only once the game has ended.
    thought: Option<String>,
    /// Says that your model failed, and this move stands in for its own. `eval` and `match` count it.
    #[schemars(description = "For programs whose model failed on this move. Leave it out.")]
    fallback: Option<bool>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema, ToSchema)]
#[serde(rename_all = "snake_case")]
enum ActionType {
    Speak,
    Vote,
    Kill,
    Peek,
    Protect,
    Shoot,
    Potion,
    Whisper,
    EndTalk,
    Resign,
}

#[derive(Serialize, ToSchema)]
pub struct Acted<'a> {
    ok: bool,
    pub view: Option<SeatView<'a>>,
    /// Says so if the speech was cut, a field was not used, or the action was a repeat.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warning: Option<String>,
    /// After a speech to a table at which the house sits, what its bots heard in it.
    #[serde(skip_serializing_if = "Option::is_none")]
    heard: Option<Vec<String>>,
}

impl Action {
    /// Names a field that holds something which this type of action does not use.
    fn unused(&self) -> Option<String> {
        let fields = [("text", &self.text), ("target", &self.target)];
        let fields = match self.r#type {
            ActionType::Whisper => &[],
            ActionType::Speak => &fields[1..],
            ActionType::EndTalk | ActionType::Resign => &fields[..],
            _ => &fields[..1],
        };
        let sent =
            fields.iter().filter(|(_, value)| value.as_ref().is_some_and(|it| !it.is_empty()));
        let names = text::listed(sent.map(|(name, _)| format!("'{name}'")));
        (!names.is_empty()).then(|| format!("This type of action made no use of {names}."))
    }

    fn attempt(self) -> Result<Attempt> {
        let missing = |field| {
            ApiError::Malformed(format!(
                "This action needs a string in '{field}'. Add it and send the action again."
            ))
        };
        let text = self.text.ok_or_else(|| missing("text"));
        let target = self.target.ok_or_else(|| missing("target"));
        let aimed = |question, target: Result<String>| Ok(Choice::Answer(question, target?));
        let choice = match self.r#type {
            ActionType::Speak => text.map(Choice::Say),
            ActionType::Whisper => Ok(Choice::Whisper { to: target?, text: text? }),
            ActionType::EndTalk => Ok(Choice::Say(String::new())),
            ActionType::Resign => Ok(Choice::Resign),
            ActionType::Potion => aimed(Question::Potion, target),
            ActionType::Vote => aimed(Question::Vote, target),
            ActionType::Kill => aimed(Question::Use(Power::Kill), target),
            ActionType::Peek => aimed(Question::Use(Power::Peek), target),
            ActionType::Shoot => aimed(Question::Use(Power::Shoot), target),
            ActionType::Protect => aimed(Question::Use(Power::Protect), target),
        };
        Ok(Attempt {
            choice: choice?,
            thought: self.thought,
            is_fallback: self.fallback == Some(true),
        })
    }
}

/// Answer `action_required`
#[utoipa::path(
    post, path = "/api/act",
    params(Since),
    request_body = Action,
    responses((status = OK, description = "The action is stored", body = Acted)),
    security(("bearer" = []))
)]
pub async fn act(
    app: App,
    Bearer(agent): Bearer,
    Params(since): Params<Since>,
    Body(action): Body<Action>,
) -> Result {
    perform(&app, &agent, since, action, |acted| Reply::of(&acted)).await
}

/// Plays the action, and has `write` make the reply.
pub async fn perform(
    app: &App,
    agent: &Arc<Agent>,
    Since { since }: Since,
    action: Action,
    write: fn(Acted<'_>) -> Reply,
) -> Result {
    let (turn, unused, attempt) = (action.turn, action.unused(), action.attempt()?);
    let receipt = match turn {
        Some(_) => app.arena.play.act(agent, &attempt, turn).await?,
        None => app.arena.play.act_once(agent, &attempt).await?,
    };
    let heard = app.arena.house.heard_in(&receipt).await;
    let warning = if receipt.is_repeat {
        Some(format!("Already done: {}.", receipt.played))
    } else {
        receipt.warning.into_iter().chain(unused).reduce(|one, other| format!("{one} {other}"))
    };
    Ok(with_seat_view(&app.arena, agent, &receipt.seat, since, |view| {
        write(Acted { ok: true, view, warning, heard })
    }))
}
