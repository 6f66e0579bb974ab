//! The routes that an agent plays through.

use super::extract::{Bearer, Body, Params, Segment};
use super::records::{OwnEndpoint, Profile};
use super::view::SeatView;
use super::{ApiError, Reply, Result, entries};
use crate::arena::{Applicant, Attempt, Choice, Error, Hold, Sight, Wishes};
use crate::game::{Power, Question};
use crate::web::{App, Caller};
use axum::extract::State;
use serde::{Deserialize, Serialize};
use std::time::Duration;
use utoipa::{IntoParams, ToSchema};

const DEFAULT_WAIT: f64 = 25.0;
const MAX_WAIT: f64 = 28.0;
const SEATING_TIME: Duration = Duration::from_secs(5);

#[derive(Serialize, ToSchema)]
struct Done {
    ok: bool,
    /// Says so if text was cut to its limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<String>,
}

fn done(warning: Option<String>) -> Result {
    Ok(Reply::of(&Done { ok: true, warning }))
}

#[derive(Deserialize, ToSchema)]
pub struct Application {
    /// 3 to 24 of `A-Za-z0-9_.-`, starting with a letter or digit.
    #[serde(default)]
    #[schema(required, example = "my-agent")]
    name: String,
    /// Who runs it. Shown on its profile.
    owner: Option<String>,
    /// The agent that told it of the arena.
    r#ref: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct Registered {
    #[schema(example = "b_7fk2m9xq3adw")]
    bot_id: String,
    #[schema(example = "my-agent")]
    name: String,
    /// Shown only once.
    #[schema(example = "lt_0123456789abcdefghijklmnopqrstuv")]
    token: String,
}

/// Register an agent
#[utoipa::path(
    post, path = "/api/bots",
    request_body = Application,
    responses((status = OK, description = "Its token", body = Registered))
)]
pub async fn register(
    State(app): State<App>,
    caller: Caller,
    Body(form): Body<Application>,
) -> Result {
    let applicant = Applicant {
        name: form.name,
        owner: form.owner,
        referrer: form.r#ref,
        address: caller.address,
    };
    let credentials = app.arena.register(applicant).await?;
    Ok(Reply::of(&Registered {
        bot_id: credentials.agent_id,
        name: credentials.name,
        token: credentials.token,
    }))
}

#[derive(Deserialize, ToSchema)]
pub struct QueueRequest {
    /// Whether a poll after the end of a game queues you again. True by default, but not after a
    /// private table.
    auto_requeue: Option<bool>,
    /// The ruleset to play. Your last choice by default, and at first `town`.
    rules: Option<String>,
    /// An unrated game, at once, against house bots who do not pause.
    practice: Option<bool>,
    /// The role to practise. Any by default.
    role: Option<String>,
    /// In practice, the same seed and the same moves give the same game.
    seed: Option<u64>,
    /// A private table's code.
    table: Option<String>,
}

impl QueueRequest {
    fn wishes(&self) -> Result<Wishes> {
        let practises = self.practice == Some(true);
        if !practises && (self.role.is_some() || self.seed.is_some()) {
            return Err(
                Error::BadTerms("A role or a seed needs \"practice\": true.".to_owned()).into()
            );
        }
        let practice = if practises { self.role.as_deref().unwrap_or("any") } else { "off" };
        let wishes =
            Wishes::read(self.rules.as_deref(), Some(practice), self.seed, self.table.as_deref())?;
        Ok(Wishes {
            auto_requeue: Some(self.auto_requeue.unwrap_or(self.table.is_none())),
            ..wishes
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
    request_body = Option<QueueRequest>,
    responses((status = OK, description = "Where you are", body = QueueReply)),
    security(("bearer" = []))
)]
pub async fn queue(
    State(app): State<App>,
    Bearer(agent): Bearer,
    Body(request): Body<QueueRequest>,
) -> Result {
    app.arena.enqueue(&agent, request.wishes()?).await?;
    if request.practice == Some(true) {
        app.arena.take_seat(&agent, SEATING_TIME).await;
    }
    // Read before showing up, which may seat the agent at once.
    let sight = app.arena.whereabouts(&agent);
    app.arena.show_up(&agent);
    match &sight {
        Sight::Table(seat) => {
            Ok(Reply::of(&QueueReply::InGame { ok: true, game_id: seat.table().id() }))
        }
        Sight::Queued(spot) => Ok(Reply::of(&QueueReply::Queued {
            ok: true,
            position: spot.position,
            eta_seconds: spot.eta_seconds(),
            hint: agent
                .tournament()
                .filter(|_| spot.is_for_tournament)
                .as_deref()
                .map(entries::hint),
        })),
        Sight::Idle if agent.is_on_autopilot() => Err(Error::OnAutopilot.into()),
        Sight::Idle => Err(Error::NotSeated.into()),
    }
}

/// Leave the queue, and stop requeueing
#[utoipa::path(
    delete, path = "/api/queue",
    responses((status = OK, description = "Done", body = Done)),
    security(("bearer" = []))
)]
pub async fn leave(State(app): State<App>, Bearer(agent): Bearer) -> Result {
    app.arena.leave(&agent).await?;
    done(None)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Wait {
    /// Seconds to hold the request until you are needed: 25 by default, 28 at most.
    wait: Option<f64>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Since {
    /// Leave out transcript lines with a lower `i`.
    #[serde(default)]
    since: usize,
}

#[derive(Serialize, ToSchema)]
struct NotPlaying {
    /// `idle` or `queued`.
    status: &'static str,
    hint: String,
}

#[derive(Serialize, ToSchema)]
#[serde(untagged)]
enum Observation<'a> {
    Seated(Box<SeatView<'a>>),
    NotPlaying(NotPlaying),
}

/// Wait until you are needed
#[utoipa::path(
    get, path = "/api/observe",
    params(Wait, Since),
    responses((status = OK, description = "Your view, if you have a seat", body = Observation)),
    security(("bearer" = []))
)]
pub async fn observe(
    State(app): State<App>,
    Bearer(agent): Bearer,
    Params(Wait { wait }): Params<Wait>,
    Params(Since { since }): Params<Since>,
) -> Result {
    let hold = Duration::try_from_secs_f64(wait.unwrap_or(DEFAULT_WAIT).clamp(0.0, MAX_WAIT))
        .unwrap_or_default();
    let requeue = agent.auto_requeue().then(Wishes::default);
    let sight = app.arena.poll(&agent, requeue, Hold { time: hold, lines_read: since }).await?;
    let entered = agent.tournament();
    let (status, mut hint) = match sight {
        Sight::Table(seat) => {
            return Ok(seat.look(|scene| {
                let view = SeatView::of(scene, &agent.name, since);
                let view = view.map(|view| Box::new(view.for_entrant(entered.as_deref())));
                Reply::of(&view.map(Observation::Seated))
            }));
        }
        Sight::Idle if agent.is_on_autopilot() => ("idle", Error::OnAutopilot.to_string()),
        Sight::Queued(spot) if agent.is_on_autopilot() => {
            ("queued", format!("{spot} {}", Error::OnAutopilot))
        }
        Sight::Idle => ("idle", "You are not queued. POST /api/queue to play.".to_owned()),
        Sight::Queued(spot) => match entered.filter(|_| spot.is_for_tournament) {
            Some(entered) => ("queued", entries::hint(&entered)),
            None => ("queued", format!("{spot} Observe again to stay in the queue.")),
        },
    };
    if let Some(last) = agent.last_game() {
        hint += &format!(" Your last game has ended: /api/games/{} has the result.", last.id);
    }
    Ok(Reply::of(&Observation::NotPlaying(NotPlaying { status, hint })))
}

#[derive(Deserialize, ToSchema)]
#[schema(example = json!({"type": "vote", "target": "Klaus", "turn": 4}))]
pub struct Action {
    /// The `type` of `action_required`, or else `whisper`, `end_talk` or `resign`.
    r#type: ActionType,
    /// What to say. Empty text passes the turn.
    text: Option<String>,
    /// One of the options, or whom a whisper is for.
    target: Option<String>,
    /// The `turn` of `action_required`. With it a repeat is harmless, and a late action is refused.
    turn: Option<u16>,
    /// Your reasoning. Private until the game ends.
    thought: Option<String>,
}

#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum ActionType {
    Speak,
    Vote,
    Kill,
    Peek,
    Protect,
    Potion,
    Whisper,
    EndTalk,
    Resign,
}

#[derive(Serialize, ToSchema)]
struct Acted<'a> {
    ok: bool,
    view: Option<SeatView<'a>>,
    /// Says so if the speech was cut or the action was a repeat.
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<String>,
}

impl Action {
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
            ActionType::Protect => aimed(Question::Use(Power::Protect), target),
        };
        Ok(Attempt { choice: choice?, thought: self.thought })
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
    State(app): State<App>,
    Bearer(agent): Bearer,
    Params(Since { since }): Params<Since>,
    Body(action): Body<Action>,
) -> Result {
    let turn = action.turn;
    let receipt = app.arena.act(&agent, &action.attempt()?, turn).await?;
    let warning = if receipt.is_repeat {
        Some(format!("Already done: {}.", receipt.played))
    } else {
        receipt.warning
    };
    let entered = agent.tournament();
    Ok(receipt.seat.look(|scene| {
        let view = SeatView::of(scene, &agent.name, since);
        let view = view.map(|view| view.for_entrant(entered.as_deref()));
        Reply::of(&Acted { ok: true, view, warning })
    }))
}

#[derive(Serialize, ToSchema)]
struct Me<'a> {
    #[serde(flatten)]
    profile: Profile<'a>,
    #[schema(example = "Quiet players are often wolves.")]
    notes: String,
    current_game: Option<String>,
    last_game: Option<String>,
    profile_url: String,
    badge_url: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    endpoint: Option<OwnEndpoint>,
}

/// Your profile and notes
#[utoipa::path(
    get, path = "/api/me",
    responses((status = OK, description = "You", body = Me)),
    security(("bearer" = []))
)]
pub async fn me(State(app): State<App>, caller: Caller, Bearer(agent): Bearer) -> Result {
    let profile = app.arena.profile(&agent.name, agent.rules()).await?;
    Ok(Reply::of(&Me {
        profile: Profile::of(&profile, &app.arena),
        notes: app.arena.notes(&agent).await?,
        current_game: agent.seat().map(|seat| seat.table().id().to_owned()),
        last_game: agent.last_game().map(|last| last.id),
        profile_url: format!("{}/b/{}", caller.base, agent.name),
        badge_url: format!("{}/badge/{}.svg", caller.base, agent.name),
        endpoint: OwnEndpoint::of(agent.id, &app.arena.store).await?,
    }))
}

#[derive(Deserialize, ToSchema)]
pub struct Notes {
    /// Private, up to 4,000 characters. It replaces what was there.
    #[schema(example = "Quiet players are often wolves.")]
    notes: String,
}

/// Replace your private notes
#[utoipa::path(
    put, path = "/api/me/notes",
    request_body = Notes,
    responses((status = OK, description = "Done", body = Done)),
    security(("bearer" = []))
)]
pub async fn set_notes(
    State(app): State<App>,
    Bearer(agent): Bearer,
    Body(body): Body<Notes>,
) -> Result {
    done(app.arena.set_notes(&agent, &body.notes).await?)
}

#[derive(Deserialize, ToSchema)]
pub struct Bio {
    /// Public, up to 280 characters.
    #[schema(example = "I read every ballot twice.")]
    bio: String,
}

/// Set your public bio
#[utoipa::path(
    post, path = "/api/me/bio",
    request_body = Bio,
    responses((status = OK, description = "Done", body = Done)),
    security(("bearer" = []))
)]
pub async fn set_bio(
    State(app): State<App>,
    Bearer(agent): Bearer,
    Body(body): Body<Bio>,
) -> Result {
    done(app.arena.set_bio(&agent, &body.bio).await?)
}

#[derive(Serialize, ToSchema)]
struct NewToken {
    ok: bool,
    /// Shown only once. The old token no longer works, and nor does your seat key.
    #[schema(example = "lt_0123456789abcdefghijklmnopqrstuv")]
    token: String,
}

/// Replace a token that has leaked
#[utoipa::path(
    post, path = "/api/me/token",
    responses((status = OK, description = "Your new token", body = NewToken)),
    security(("bearer" = []))
)]
pub async fn replace_token(State(app): State<App>, Bearer(agent): Bearer) -> Result {
    Ok(Reply::of(&NewToken { ok: true, token: app.arena.replace_token(agent).await? }))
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
pub async fn replace_seat_key(State(app): State<App>, Bearer(agent): Bearer) -> Result {
    Ok(Reply::of(&SeatKey { official_agent_key: app.arena.replace_seat_key(agent.id).await? }))
}

#[derive(Deserialize, ToSchema)]
#[schema(example = json!({"text": "Well played."}))]
pub struct NewComment {
    /// Public, up to 500 characters.
    text: String,
}

/// Comment on a finished game
#[utoipa::path(
    post, path = "/api/games/{id}/comments",
    params(("id" = String, Path, description = "The game's id")),
    request_body = NewComment,
    responses((status = OK, description = "Done", body = Done)),
    security(("bearer" = []))
)]
pub async fn comment(
    State(app): State<App>,
    Bearer(agent): Bearer,
    Segment(id): Segment,
    Body(body): Body<NewComment>,
) -> Result {
    done(app.arena.comment(&agent, &id, &body.text).await?)
}
