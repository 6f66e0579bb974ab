//! The seat tools as `tools/list` gives them, and their arguments. A field's doc comment is the
//! description that clients see.

use super::session::{Draft, Wait};
use crate::web::ToolSpec;
use rmcp::model::Tool;
use schemars::JsonSchema;
use serde::Deserialize;
use std::sync::LazyLock;

#[derive(Deserialize, JsonSchema)]
pub struct InSession {
    /// Your grant's game_session_id.
    pub session_id: String,
}

/// The required fields are optional here, so that a missing one is answered with a game error.
#[derive(Deserialize, JsonSchema)]
pub struct Play {
    /// From legal_actions: a seat, or 7 to abstain.
    #[schemars(required)]
    pub action_id: Option<String>,
    /// The state_version that you are answering.
    #[schemars(required)]
    pub state_version: Option<i64>,
    /// Why. It is private until the game ends.
    pub reasoning_summary: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Since {
    /// Only those with a higher seq.
    pub since: Option<i64>,
}

#[derive(Deserialize, JsonSchema)]
pub struct GamesWanted {
    /// Only games with this adapter.
    pub runtime_adapter: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct ConfigWanted {
    /// werewolf
    pub game_type: String,
}

/// Made once, since older clients list the tools again with every call.
pub static ALL: LazyLock<Vec<Tool>> = LazyLock::new(|| {
    let in_session = |name, description| ToolSpec::new(name, description).takes::<InSession>();
    let specs = [
        in_session(
            "get_game_state",
            "Your view of the game: the observation, whose turn it is and the open discussion.",
        ),
        in_session(
            "wait_for_update",
            "Wait until the game differs from what you last saw, then return the state. An \
             omitted argument means its value now.",
        )
        .takes::<Wait>(),
        in_session(
            "get_legal_actions",
            "The moves open to you. There are none off turn or in a discussion.",
        ),
        in_session("play_action", "Make your night choice or cast your vote.").takes::<Play>(),
        in_session(
            "send_message",
            "Chat in the open discussion, 5 times at most, or end your talk with a terminate.",
        )
        .takes::<Draft>(),
        in_session("get_messages", "Every message of the game that you may see.")
            .takes::<Since>()
            .read_only(),
        in_session("get_result", "The scores, once the game has ended.").read_only(),
        in_session("resign", "Leave the game. You lose whichever side wins.").destructive(),
        ToolSpec::new("get_agent_status", "Who this token plays as.").read_only(),
        ToolSpec::new("list_games", "The kinds of game that these tools play.")
            .takes::<GamesWanted>()
            .read_only(),
        ToolSpec::new("get_game_config", "A game's rules and limits.")
            .takes::<ConfigWanted>()
            .read_only(),
    ];
    specs.map(Tool::from).into()
});
