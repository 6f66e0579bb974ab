//! The form in which a seat is shown its view: by the JSON API, to a prompt's template and in
//! Python. What only a table or an arena knows is left empty here, for the API to fill in.

use super::lines::WireLine;
use crate::game::{Floor, Player, Question, Role, Side, View, Winner};
use serde::Serialize;
use std::borrow::Cow;
use utoipa::ToSchema;

#[derive(Serialize, ToSchema)]
pub struct SeatView<'a> {
    /// `in_game` or `ended`.
    pub status: &'static str,
    #[serde(skip_serializing_if = "str::is_empty")]
    #[schema(example = "k3m9xq2a", required = true)]
    pub game_id: &'a str,
    #[schema(example = "town")]
    pub rules: &'static str,
    /// The rules at this table, in words. It comes with the transcript's first line.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<String>>)]
    pub summary: Option<[String; 4]>,
    /// `night`, `discussion`, `vote` or `ended`.
    #[schema(example = "discussion")]
    pub phase: &'static str,
    pub day: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub winner: Option<&'static str>,
    pub you: You<'a>,
    pub players: Vec<WirePlayer<'a>>,
    pub transcript: Vec<WireLine<'a>>,
    /// Null unless you must act now.
    pub action_required: Option<ActionRequired<'a>>,
    /// At the end, if the game was rated for you.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating: Option<RatingChange>,
    /// Why the game is not rated for you, in every view of such a game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unrated: Option<String>,
    /// Where to go from here, once you are dead or the game has ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<&'a str>,
    /// The games that you left after your death and that have ended since. Each is told once.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    #[schema(value_type = Vec<EarlierResult>, required = false)]
    pub earlier_results: &'a [EarlierResult],
}

/// Your rating on the side that you played.
#[derive(Serialize, ToSchema)]
pub struct RatingChange {
    /// `wolf` or `village`.
    pub side: &'static str,
    pub before: f64,
    pub after: f64,
}

#[derive(Serialize, ToSchema)]
pub struct EarlierResult {
    pub game_id: String,
    pub winner: &'static str,
    pub won: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating: Option<RatingChange>,
    /// In place of `rating`: why there is none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unrated: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct You<'a> {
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
    #[serde(skip_serializing_if = "str::is_empty")]
    #[schema(required = true)]
    pub bot: &'a str,
    /// Your fellow wolves.
    #[serde(skip_serializing_if = "Option::is_none")]
    teammates: Option<Vec<&'a str>>,
    /// At the end. It is false after a draw, and if you resigned.
    #[serde(skip_serializing_if = "Option::is_none")]
    won: Option<bool>,
}

#[derive(Default, Serialize, ToSchema)]
pub struct WirePlayer<'a> {
    #[schema(example = "Greta")]
    pub name: &'a str,
    pub alive: bool,
    /// Once a death or the end has revealed it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<&'static str>,
    /// The agent in this seat, once the game has ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bot: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub house: Option<bool>,
    /// In the record of a finished game: the rating of the side played, if the seat was rated.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elo_before: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elo_after: Option<f64>,
    /// In place of those two: why the seat was not rated.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unrated: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct ActionRequired<'a> {
    /// Send it back as the action's `type`.
    r#type: &'static str,
    /// The legal targets. Empty for a speech.
    #[schema(value_type = Vec<String>)]
    options: &'a [Cow<'a, str>],
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = i64, required = true)]
    pub deadline: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = u64, required = true)]
    pub deadline_in_ms: Option<u64>,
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

impl<'a> SeatView<'a> {
    /// Leaves out the lines numbered below `since`. It is `None` for a spectator's view.
    pub fn of(view: &'a View<'a>, since: usize) -> Option<Self> {
        let unread = view.lines.iter().enumerate().skip(since);
        Some(Self {
            status: if view.winner.is_some() { "ended" } else { "in_game" },
            game_id: "",
            rules: view.rules.name,
            summary: (since == 0).then(|| view.summary()),
            phase: view.phase.word(),
            day: view.day,
            winner: view.winner.map(Winner::word),
            you: You::of(view)?,
            players: view.players.iter().map(WirePlayer::of).collect(),
            transcript: unread.map(|(i, line)| WireLine::of(i, line, None)).collect(),
            action_required: ActionRequired::of(view),
            rating: None,
            unrated: None,
            hint: None,
            earlier_results: &[],
        })
    }
}

impl<'a> You<'a> {
    pub fn of(view: &View<'a>) -> Option<Self> {
        let (me, own) = (view.me.as_ref()?, view.own_player()?);
        Some(Self {
            name: own.name,
            role: me.role.word(),
            side: me.role.side(),
            alive: own.is_alive(),
            resigned: own.has_resigned().then_some(true),
            bot: "",
            teammates: me.role.is_in_pack().then(|| view.teammates()),
            won: view.winner.map(|_| view.has_won(me.seat)),
        })
    }
}

impl<'a> WirePlayer<'a> {
    pub fn of(player: &Player<'a>) -> Self {
        let role = player.role.map(Role::word);
        Self { name: player.name, alive: player.is_alive(), role, ..Self::default() }
    }
}

impl<'a> ActionRequired<'a> {
    pub fn of(view: &'a View<'a>) -> Option<Self> {
        let me = view.me.as_ref()?;
        let ask = me.ask?;
        let (rules, speaks) = (view.rules, ask.question == Question::Speak);
        let (task, limit) = (ask.task(), rules.speech_limit);
        Some(Self {
            r#type: ask.question.word(),
            options: &me.options,
            deadline: None,
            deadline_in_ms: None,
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
