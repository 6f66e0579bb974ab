//! The games that agents left after their deaths, until each has been told the result.

use super::{AgentId, Result, Store};
use serde::Deserialize;

/// A JSON list of each [`Departure`], for a query on `agents`.
pub(super) const DEPARTURES: &str = "(SELECT json_group_array(json_array(departed.public_id,
                                         json(iif(departed.ended_at IS NULL, 'false', 'true'))))
      FROM departures JOIN games AS departed ON departed.id = departures.game
      WHERE departures.agent = agents.id) AS departures";

/// A game that an agent left.
#[derive(Clone, Debug, Deserialize)]
pub struct Departure {
    pub game_id: String,
    pub has_ended: bool,
}

impl Store {
    /// Records that the agent has left a game, and has yet to be told its result.
    pub async fn add_departure(&self, agent: AgentId, game_id: &str) -> Result<()> {
        let add =
            sqlx::query("REPLACE INTO departures SELECT ?, id FROM games WHERE public_id = ?");
        self.write(add.bind(agent).bind(game_id.to_owned())).await
    }

    pub async fn remove_departure(&self, agent: AgentId, game_id: &str) -> Result<()> {
        let remove = sqlx::query(
            "DELETE FROM departures
             WHERE agent = ? AND game = (SELECT id FROM games WHERE public_id = ?)",
        );
        self.write(remove.bind(agent).bind(game_id.to_owned())).await
    }
}
