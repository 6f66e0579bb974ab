//! A seat as its token's bearer plays it. The engine judges every move; this only names its
//! refusals, in the order that the protocol fixes.

use super::error::{GameError, Result};
use super::keys::SeatBearer;
use super::roster::Roster;
use super::seat_state::SeatState;
use crate::arena::{Arena, Error, SeatHandle};
use crate::game::{MAX_SEATS, Move, SEVEN, Seat, Speech};
use crate::moderation::REASONING_KEPT;
use crate::reading::{Sent, Unreadable};
use crate::store::Millis;
use schemars::JsonSchema;
use serde::Deserialize;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::Instant;
use tokio_util::task::TaskTracker;

/// How long after its end a game can still be read.
const RESULT_KEPT: Millis = 5 * 60 * 1000;
const DEFAULT_WAIT: f64 = 20.0;
const MAX_WAIT: f64 = 25.0;
/// For one seat.
const MAX_OPEN_WAITS: usize = 2;

/// A table's parked waits, by seat.
#[derive(Default)]
struct OpenWaits([TaskTracker; MAX_SEATS]);

pub struct Session<'a> {
    arena: &'a Arena,
    seat: SeatHandle,
    roster: Arc<Roster>,
}

/// The state that a move answers. REST names none.
#[derive(Clone, Copy)]
pub enum Version {
    Any,
    Claimed(Option<i64>),
}

#[derive(Deserialize, JsonSchema)]
pub struct Draft {
    #[serde(alias = "type")]
    message_type: MessageType,
    /// At most 50 words and 1024 characters.
    content: Option<String>,
    /// Empty for everyone, or one other seat.
    recipients: Option<Vec<i64>>,
}

#[derive(Deserialize, JsonSchema, PartialEq)]
#[serde(rename_all = "snake_case")]
enum MessageType {
    Chat,
    Terminate,
}

/// What a waiting client has seen. Whatever it leaves out is taken as it stands now.
#[derive(Deserialize, JsonSchema)]
pub struct Wait {
    /// The state_version that you have.
    since_version: Option<i64>,
    /// The highest seq in your new_messages.
    since_message_seq: Option<i64>,
    /// The is_current_actor that you have.
    since_is_current_actor: Option<bool>,
    /// The phase that you have.
    since_phase: Option<String>,
    /// 20 by default, 25 at most.
    timeout_seconds: Option<f64>,
}

impl<'a> Session<'a> {
    pub async fn open(arena: &'a Arena, bearer: &SeatBearer, session_id: &str) -> Result<Self> {
        let table = arena.tables.find(session_id).await?;
        if table.ended_at().is_some_and(|end| arena.clock.now() - end > RESULT_KEPT) {
            return Err(GameError::SessionNotFound);
        }
        let roster = Roster::of(&table, arena).await?;
        let seat = bearer.seat_at(&table).ok_or(GameError::NotInSession)?;
        Ok(Self { arena, seat, roster })
    }

    pub fn read<T>(&self, read: impl FnOnce(&SeatState<'_>) -> T) -> T {
        self.seat.look(|table_view| {
            read(&SeatState {
                table_view,
                view: &table_view.view,
                me: table_view.view.me.as_ref().expect("a stored game has dealt every seat a role"),
                roster: &self.roster,
                progress: table_view.progress().unwrap_or_default(),
                is_on_autopilot: self.seat.has_stand_in(),
            })
        })
    }

    /// Tells a gathering table that this seat has come.
    pub async fn connect(&self) {
        // If this cannot be stored, the next call tries again.
        let _ = self.seat.arrive().await;
    }

    /// Returns whether there is news.
    pub async fn wait(&self, wait: Wait) -> Result<bool> {
        // Only the open discussion counts: a client forgets older messages, and would spin on them.
        let last_seq = |now: &SeatState<'_>| {
            now.messages(now.window()).next_back().map(|message| i64::from(message.seq))
        };
        let (version, seq, was_actor, phase) = self.read(|now| {
            (
                wait.since_version.unwrap_or(now.version().into()),
                wait.since_message_seq.or_else(|| last_seq(now)),
                wait.since_is_current_actor.unwrap_or(now.is_actor()),
                wait.since_phase.as_deref().unwrap_or(now.phase()),
            )
        });
        let has_news = || {
            self.read(|now| {
                now.is_over()
                    || i64::from(now.version()) > version
                    || last_seq(now) > seq
                    || now.is_actor() != was_actor
                    || now.phase() != phase
            })
        };
        let seconds = wait.timeout_seconds.unwrap_or(DEFAULT_WAIT).clamp(0.0, MAX_WAIT);
        let time = Duration::try_from_secs_f64(seconds).unwrap_or_default();
        self.connect().await;
        self.park(time, has_news).await?;
        Ok(has_news())
    }

    /// Holds the request until `has_news`, or for `time`.
    async fn park(&self, time: Duration, has_news: impl Fn() -> bool) -> Result<()> {
        let table = self.seat.table();
        let open_waits = &table.extension::<OpenWaits>().0[self.seat.seat().index()];
        let _open = open_waits.token();
        check(open_waits.len() <= MAX_OPEN_WAITS, GameError::TooManyWaits)?;
        let news = async {
            loop {
                let changed = table.changed();
                if has_news() {
                    return;
                }
                changed.await;
            }
        };
        self.arena.tasks.park(Instant::now() + time, news).await;
        Ok(())
    }

    pub async fn play(&self, action_id: &str, version: Version, why: Option<&str>) -> Result<()> {
        self.connect().await;
        self.submit(self.thought(why), |now| {
            check_playing(now)?;
            check(!now.is_window_open(), GameError::WindowOpen)?;
            if let Version::Claimed(claimed) = version {
                check(claimed == Some(now.version().into()), GameError::Stale)?;
            }
            check(now.is_actor(), GameError::NotYourTurn)?;
            let actions = now.actions();
            let ids = Vec::from_iter(actions.iter().map(|action| action.id.to_string()));
            let chosen = actions.into_iter().zip(&ids).find(|(_, id)| *id == action_id);
            let (action, _) = chosen.ok_or_else(|| GameError::InvalidAction(ids.join(", ")))?;
            Ok((Some(now.me.turn), action.play))
        })
        .await
    }

    pub async fn resign(&self) -> Result<()> {
        self.submit(None, |now| check_playing(now).map(|()| (None, Move::Resign))).await
    }

    /// Sends a message, and returns a warning if it held reasoning or fields that were not used.
    pub async fn send(&self, draft: &Draft) -> Result<Option<String>> {
        let sent = Sent::speech(draft.content.as_deref().unwrap_or_default());
        let thought = self.thought(sent.as_ref().ok().and_then(|sent| sent.thought.as_deref()));
        let kept = thought.as_ref().map(|_| REASONING_KEPT.to_owned());
        let unused = sent.as_ref().ok().and_then(|sent| sent.warning.clone());
        let text = self.chat_text(sent);
        self.submit(thought, |now| {
            check(!now.view.is_gathering, GameError::NotStarted)?;
            check(now.is_window_open(), GameError::WindowClosed)?;
            check_playing(now)?;
            if draft.message_type == MessageType::Terminate {
                return Ok((None, Move::Speak(None)));
            }
            let to = recipient(now, draft.recipients.as_deref().unwrap_or_default())?;
            let text = text.clone()?;
            check(now.me.chats_left != Some(0), GameError::QuotaExceeded)?;
            Ok((None, to.map_or(Move::Speak(Some(text.clone())), |to| Move::Whisper(to, text))))
        })
        .await?;
        Ok(kept.into_iter().chain(unused).reduce(|one, other| format!("{one} {other}")))
    }

    /// Reasoning that cannot be published is dropped: to refuse the move would kill the client.
    fn thought(&self, raw: Option<&str>) -> Option<Arc<str>> {
        self.arena.moderator.fit_thought(raw).ok().and_then(|(thought, _)| thought)
    }

    /// The other doors cut a long chat. This one refuses it, judged as it was sent but for its
    /// reasoning.
    fn chat_text(&self, sent: std::result::Result<Sent, Unreadable>) -> Result<Speech> {
        let said = sent.map_err(|why| GameError::InvalidContent(why.into()))?.words;
        check(said.chars().count() <= SEVEN.speech_limit, GameError::TooLong(SEVEN.speech_limit))?;
        let speech = self.arena.moderator.fit_speech(&said, &SEVEN);
        let (text, _) = speech.map_err(|why| GameError::InvalidContent(why.into()))?;
        check(!text.is_empty(), GameError::InvalidContent(Error::EmptyText))?;
        match SEVEN.word_limit() {
            Some(limit) if said.split_whitespace().count() > limit => {
                Err(GameError::TooManyWords(limit))
            }
            _ => Ok(text.into()),
        }
    }

    /// `judge` gives the turn and the move. If the table moves on before the move gets there, the
    /// move is judged again, so that the client hears what it would have heard a moment later.
    async fn submit(
        &self,
        thought: Option<Arc<str>>,
        judge: impl Fn(&SeatState<'_>) -> Result<(Option<u16>, Move)>,
    ) -> Result<()> {
        let outcome = async {
            let (turn, play) = self.read(&judge)?;
            let played = self.seat.play(turn, play, thought).await;
            played.map_err(|error| self.read(&judge).err().unwrap_or_else(|| error.into()))
        };
        outcome.await.inspect_err(|_| self.seat.count_refusal())
    }
}

fn check(holds: bool, otherwise: GameError) -> Result<()> {
    holds.then_some(()).ok_or(otherwise)
}

fn check_playing(now: &SeatState<'_>) -> Result<()> {
    check(!now.is_over(), GameError::AlreadyComplete)?;
    check(!now.view.is_gathering, GameError::NotStarted)?;
    check(!now.is_eliminated(), GameError::Eliminated)?;
    check(!now.is_on_autopilot, GameError::OnAutopilot)
}

/// `None` is everyone.
fn recipient(now: &SeatState<'_>, recipients: &[i64]) -> Result<Option<Seat>> {
    let position = match *recipients {
        [] => return Ok(None),
        [position] => usize::try_from(position).ok(),
        _ => None,
    };
    let seat = position.and_then(|position| now.view.players.get(position)).map(|to| to.seat);
    seat.filter(|&to| to != now.me.seat).map(Some).ok_or(GameError::InvalidRecipients)
}
