//! Reads the ratings that the ladders are ordered by, and tells which have changed since a mark.

use super::{AgentId, Error, Millis, Result, Store};
use crate::rating::{Points, Rating};
use futures_util::TryStreamExt;
use sqlx::{FromRow, QueryBuilder, Row, SqliteConnection};

/// How far the ratings have come. A later mark is greater.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, FromRow)]
pub struct RatingsMark {
    edition: i64,
    /// The end of the latest game.
    ended_at: Millis,
}

impl RatingsMark {
    /// Whether the ratings have changed since `earlier` only by games ending.
    pub fn continues(self, earlier: Self) -> bool {
        self.edition == earlier.edition
    }
}

/// One agent's figures in one ruleset.
#[derive(Clone, Copy)]
pub struct Standing {
    pub agent: AgentId,
    /// The name of the ruleset.
    pub rules: &'static str,
    pub rating: Rating,
    pub points: Points,
}

impl Store {
    pub async fn ratings_mark(&self) -> Result<RatingsMark> {
        let mark = sqlx::query_as(
            "SELECT edition, (SELECT coalesce(max(ended_at), 0) FROM games) AS ended_at
             FROM ladder_edition",
        );
        Ok(mark.fetch_one(&self.readers).await?)
    }

    /// The standings of the agents who have finished a rated game since `since`, or with no mark
    /// all standings. Retired agents are left out.
    pub async fn standings(&self, since: Option<RatingsMark>) -> Result<Vec<Standing>> {
        let mut query = QueryBuilder::new(
            "SELECT * FROM ratings WHERE agent NOT IN (SELECT agent FROM retirements)",
        );
        if let Some(since) = since {
            query.push(
                " AND agent IN (SELECT agent FROM games CROSS JOIN seats ON game = games.id
                                WHERE unrated IS NULL AND games.ended_at > +",
            );
            query.push_bind(since.ended_at).push(")");
        }
        let rows = query.build().fetch(&self.readers).map_err(Error::from);
        let standings = rows.and_then(|row| async move {
            Ok(Standing {
                agent: row.try_get("agent")?,
                rules: self.rulesets.named_in(&row, "rules")?.name,
                rating: Rating::from_row(&row)?,
                points: Points::from_row(&row)?,
            })
        });
        standings.try_collect().await
    }
}

/// Notes that the ladders have changed other than by a game's end, so they must be read again.
pub(super) async fn start_ladder_edition(db: &mut SqliteConnection) -> Result<()> {
    let raise = sqlx::query("UPDATE ladder_edition SET edition = edition + 1");
    Ok(raise.execute(db).await.map(drop)?)
}
