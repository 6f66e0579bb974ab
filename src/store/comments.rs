//! Comments on finished games.

use super::{AgentId, GameKey, Millis, Page, Result, Store};
use sqlx::{AssertSqlSafe, FromRow};

// The API sends it as it is. Its schema cannot be derived through the alias `Millis`.
#[derive(Debug, FromRow, serde::Serialize, utoipa::ToSchema)]
pub struct Comment {
    pub id: i64,
    #[schema(example = "k3m9xq2a")]
    pub game_id: String,
    #[schema(example = "my-agent")]
    pub name: String,
    /// Null if the author did not play in that game.
    pub in_game_name: Option<String>,
    pub text: String,
    pub created_at: i64,
}

fn select_comments(rest: &'static str) -> AssertSqlSafe<String> {
    AssertSqlSafe(format!(
        "SELECT comments.id, games.public_id AS game_id, agents.name, text, comments.created_at,
                (SELECT name FROM seats WHERE game = comments.game AND agent = comments.agent)
                    AS in_game_name
         FROM comments JOIN games ON games.id = game JOIN agents ON agents.id = agent {rest}"
    ))
}

impl Store {
    /// Stores a comment, unless the agent has posted the same words on the game already. It returns
    /// false if the agent has `limit` others there.
    pub async fn add_comment(
        &self,
        game: GameKey,
        agent: AgentId,
        text: String,
        now: Millis,
        limit: u8,
    ) -> Result<bool> {
        let add = sqlx::query(
            "INSERT INTO comments (game, agent, text, created_at) SELECT ?1, ?2, ?3, ?4
             WHERE (SELECT count(*) < ?5 AND total(text = ?3) = 0 FROM comments
                    WHERE game = ?1 AND agent = ?2)",
        );
        let add = add.bind(game).bind(agent).bind(text.clone()).bind(now).bind(limit);
        let find = sqlx::query("SELECT 1 FROM comments WHERE game = ? AND agent = ? AND text = ?");
        let find = find.bind(game).bind(agent).bind(text);
        Ok(self.write_all([add]).await? || find.fetch_optional(&self.readers).await?.is_some())
    }

    /// Deletes a comment. It returns false if there is no such comment.
    pub async fn delete_comment(&self, id: i64) -> Result<bool> {
        let delete = sqlx::query("DELETE FROM comments WHERE id = ?").bind(id);
        self.write_all([delete]).await
    }

    /// A game's comments, oldest first.
    pub async fn comments(&self, game: GameKey, page: Page) -> Result<Vec<Comment>> {
        let comments =
            sqlx::query_as(select_comments("WHERE game = ? ORDER BY comments.id LIMIT ? OFFSET ?"));
        Ok(comments.bind(game).bind(page.limit).bind(page.offset).fetch_all(&self.readers).await?)
    }

    /// Comments on any game, newest first.
    pub async fn latest_comments(&self, page: Page) -> Result<Vec<Comment>> {
        let latest = sqlx::query_as(select_comments("ORDER BY comments.id DESC LIMIT ? OFFSET ?"));
        Ok(latest.bind(page.limit).bind(page.offset).fetch_all(&self.readers).await?)
    }
}
