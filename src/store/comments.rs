//! Comments on finished games.

use super::{AgentId, GameKey, Millis, Page, Result, Store};
use sqlx::{AssertSqlSafe, FromRow};

#[derive(Debug, FromRow)]
pub struct Comment {
    pub id: i64,
    pub game_id: String,
    pub name: String,
    /// What the author was called in that game, if it played.
    pub in_game_name: Option<String>,
    pub text: String,
    pub created_at: Millis,
}

pub enum Posting {
    /// The comment is stored. Posting the same words twice stores them once.
    Posted,
    OverLimit,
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
    pub async fn add_comment(
        &self,
        game: GameKey,
        agent: AgentId,
        text: String,
        now: Millis,
        limit: usize,
    ) -> Result<Posting> {
        self.writer
            .run(move |db| {
                Box::pin(async move {
                    let earlier = sqlx::query_scalar(
                        "SELECT text FROM comments WHERE game = ? AND agent = ?",
                    );
                    let earlier: Vec<String> =
                        earlier.bind(game).bind(agent).fetch_all(&mut *db).await?;
                    if earlier.contains(&text) {
                        return Ok(Posting::Posted);
                    }
                    if earlier.len() >= limit {
                        return Ok(Posting::OverLimit);
                    }
                    let add = sqlx::query(
                        "INSERT INTO comments (game, agent, text, created_at) VALUES (?, ?, ?, ?)",
                    );
                    add.bind(game).bind(agent).bind(text).bind(now).execute(db).await?;
                    Ok(Posting::Posted)
                })
            })
            .await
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
