//! Profiles, leaderboards and totals. All of it comes from finished games alone.

use super::agents::IDENTITY;
use super::columns::{parse, rules};
use super::summary::{SEAT_RESULT, seat_result};
use super::{AgentId, Identity, Millis, Page, Result, SeatResult, Store};
use crate::game::{Rules, Side, Winner};
use crate::rating::{Points, Rating, Record};
use sqlx::sqlite::SqliteRow;
use sqlx::{AssertSqlSafe, FromRow, Row};
use std::collections::HashSet;

/// An agent and its standing in one ruleset.
#[derive(Clone, Debug)]
pub struct Profile {
    pub identity: Identity,
    /// The name of the ruleset.
    pub rules: &'static str,
    pub owner: Option<String>,
    pub bio: Option<String>,
    pub referrals: u32,
    pub referred_by: Option<String>,
    pub created_at: Millis,
    pub last_seen: Millis,
    pub rating: Rating,
    pub timeouts: u32,
    pub points: Points,
    pub autopilot: bool,
    /// `online` or `offline`, for an agent that the server calls.
    pub endpoint_status: Option<&'static str>,
}

/// A leaderboard of points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PointsBoard {
    Deceiver,
    Detective,
    Score,
}

/// One finished game in an agent's history.
pub struct PastSeat {
    pub game_id: String,
    pub rules: &'static Rules,
    pub ended_at: Millis,
    pub winner: Winner,
    pub days: u8,
    pub seat: SeatResult,
}

#[derive(FromRow)]
pub struct Totals {
    pub games: u32,
    pub wolf_wins: u32,
    /// How many agents have registered, not counting house bots.
    pub agents: u32,
}

impl Totals {
    pub fn wolf_win_rate(&self) -> Option<f64> {
        (self.games > 0).then(|| f64::from(self.wolf_wins) / f64::from(self.games))
    }
}

const PROFILE: &str = "agents.owner, agents.bio, agents.referrals, agents.created_at,
    agents.last_seen, agents.strategy IS NOT NULL AS autopilot, ratings.*,
    (SELECT is_offline FROM endpoints WHERE endpoints.agent = agents.id) AS is_offline,
    (SELECT name FROM agents AS referrer WHERE referrer.id = agents.referred_by) AS referrer";

/// The rating in a row that left-joins `ratings`.
pub(super) fn rating_in(row: &SqliteRow) -> Result<Rating> {
    let record = |elo, games, wins| -> Result<Record> {
        Ok(match row.try_get(elo)? {
            Some(elo) => Record { elo, games: row.try_get(games)?, wins: row.try_get(wins)? },
            None => Record::default(),
        })
    };
    Ok(Rating {
        wolf: record("wolf_elo", "wolf_games", "wolf_wins")?,
        village: record("village_elo", "village_games", "village_wins")?,
    })
}

/// The points in a row of `seats`, or one that left-joins `ratings`.
pub(super) fn points_in(row: &SqliteRow) -> Result<Points> {
    let on = |board| row.try_get(board).map(Option::unwrap_or_default);
    let score: Option<i32> = row.try_get("score")?;
    Ok(Points {
        deceiver: on("deceiver")?,
        detective: on("detective")?,
        score: score.unwrap_or_default(),
    })
}

fn profile(row: &SqliteRow, rules: &Rules) -> Result<Profile> {
    Ok(Profile {
        identity: Identity::from_row(row)?,
        rules: rules.name,
        owner: row.try_get("owner")?,
        bio: row.try_get("bio")?,
        referrals: row.try_get("referrals")?,
        referred_by: row.try_get("referrer")?,
        created_at: row.try_get("created_at")?,
        last_seen: row.try_get("last_seen")?,
        rating: rating_in(row)?,
        timeouts: row.try_get::<Option<u32>, _>("timeouts")?.unwrap_or(0),
        points: points_in(row)?,
        autopilot: row.try_get("autopilot")?,
        endpoint_status: row
            .try_get::<Option<bool>, _>("is_offline")?
            .map(|is_offline| if is_offline { "offline" } else { "online" }),
    })
}

impl Store {
    pub async fn profile(&self, name: &str, rules: &Rules) -> Result<Option<Profile>> {
        let find = sqlx::query(AssertSqlSafe(format!(
            "SELECT {IDENTITY}, {PROFILE} FROM agents
             LEFT JOIN ratings ON agent = agents.id AND ratings.rules = ? WHERE name = ?"
        )));
        let row = find.bind(rules.name).bind(name).fetch_optional(&self.readers).await?;
        row.map(|row| profile(&row, rules)).transpose()
    }

    /// Agents with a rated game, best first and the provisional last.
    pub async fn leaderboard(
        &self,
        rules: &Rules,
        side: Option<Side>,
        page: Page,
    ) -> Result<Vec<Profile>> {
        let elo = match side {
            None => "elo",
            Some(Side::Wolves) => "wolf_elo",
            Some(Side::Village) => "village_elo",
        };
        self.ranked(rules, &format!("provisional, {elo} DESC"), page).await
    }

    /// Agents with a rated game, by their points.
    pub async fn board(
        &self,
        rules: &Rules,
        board: PointsBoard,
        page: Page,
    ) -> Result<Vec<Profile>> {
        let order = match board {
            PointsBoard::Deceiver => "deceiver DESC",
            PointsBoard::Detective => "detective DESC",
            PointsBoard::Score => "score DESC",
        };
        self.ranked(rules, order, page).await
    }

    async fn ranked(&self, rules: &Rules, order: &str, page: Page) -> Result<Vec<Profile>> {
        let ranked = sqlx::query(AssertSqlSafe(format!(
            "SELECT {IDENTITY}, {PROFILE} FROM ratings JOIN agents ON agents.id = agent
             WHERE ratings.rules = ? AND agent NOT IN (SELECT agent FROM retirements)
             ORDER BY {order}, agent LIMIT ? OFFSET ?"
        )));
        let ranked = ranked.bind(rules.name).bind(page.limit).bind(page.offset);
        ranked.fetch_all(&self.readers).await?.iter().map(|row| profile(row, rules)).collect()
    }

    /// The profiles of one page of `agents`, in that order. Retired agents are left out before the
    /// page is cut.
    pub async fn profiles_in_order(
        &self,
        rules: &Rules,
        agents: &[AgentId],
        page: Page,
    ) -> Result<Vec<Profile>> {
        let retired = sqlx::query_scalar("SELECT agent FROM retirements");
        let retired = HashSet::<AgentId>::from_iter(retired.fetch_all(&self.readers).await?);
        let listed = agents.iter().filter(|agent| !retired.contains(agent));
        let listed = listed.skip(page.offset as usize).take(page.limit as usize);
        let keys: Vec<i64> = listed.map(|agent| agent.0).collect();
        let find = sqlx::query(AssertSqlSafe(format!(
            "SELECT {IDENTITY}, {PROFILE}
             FROM json_each(?) AS wanted JOIN agents ON agents.id = wanted.value
             LEFT JOIN ratings ON agent = agents.id AND ratings.rules = ? ORDER BY wanted.key"
        )));
        let rows = find.bind(format!("{keys:?}")).bind(rules.name).fetch_all(&self.readers).await?;
        rows.iter().map(|row| profile(row, rules)).collect()
    }

    /// The agent's place on the overall leaderboard, once it has a rated game.
    pub async fn rank(&self, agent: AgentId, rules: &Rules) -> Result<Option<u32>> {
        let rank = sqlx::query_scalar(
            "SELECT 1 + (SELECT count(*) FROM ratings WHERE rules = me.rules
                         AND (provisional, -elo, agent) < (me.provisional, -me.elo, me.agent)
                         AND agent NOT IN (SELECT agent FROM retirements))
             FROM ratings AS me
             WHERE agent = ? AND rules = ? AND agent NOT IN (SELECT agent FROM retirements)",
        );
        Ok(rank.bind(agent).bind(rules.name).fetch_optional(&self.readers).await?)
    }

    /// The agent's finished games, newest first.
    pub async fn history(&self, agent: AgentId, limit: u32) -> Result<Vec<PastSeat>> {
        let history = sqlx::query(AssertSqlSafe(format!(
            "SELECT {IDENTITY}, {SEAT_RESULT}, games.public_id AS game_id, games.rules,
                    seats.ended_at, winner, days
             FROM seats JOIN games ON games.id = game JOIN agents ON agents.id = agent
             WHERE agent = ? AND seats.ended_at IS NOT NULL ORDER BY seats.ended_at DESC LIMIT ?"
        )));
        let rows = history.bind(agent).bind(limit).fetch_all(&self.readers).await?;
        let past = rows.iter().map(|row| {
            Ok(PastSeat {
                game_id: row.try_get("game_id")?,
                rules: rules(row)?,
                ended_at: row.try_get("ended_at")?,
                winner: parse(row.try_get("winner")?)?,
                days: row.try_get("days")?,
                seat: seat_result(row)?,
            })
        });
        past.collect()
    }

    pub async fn totals(&self) -> Result<Totals> {
        // Agents are never deleted, so the highest id counts them.
        let totals = sqlx::query_as(
            "SELECT coalesce(sum(games), 0) AS games,
                    coalesce(sum(games) FILTER (WHERE winner = 'wolves'), 0) AS wolf_wins,
                    (SELECT coalesce(max(id), 0) FROM agents)
                        - (SELECT count(*) FROM agents WHERE is_house) AS agents
             FROM outcomes",
        );
        Ok(totals.fetch_one(&self.readers).await?)
    }
}
