//! Profiles, histories and totals. All of it comes from finished games alone.

use super::agents::IDENTITY;
use super::summary::{SEAT_RESULT, elos_in};
use super::{AgentId, Elos, Identity, Millis, Result, Rulesets, SeatResult, Store};
use crate::game::{MAX_SEATS, Rules, TOWN, Winner};
use crate::rating::{Points, Rating, Record};
use sqlx::sqlite::SqliteRow;
use sqlx::{AssertSqlSafe, FromRow, QueryBuilder, Row, SqliteConnection};

/// How many rows one statement writes. This keeps it well within SQLite's 32,766 values.
pub(super) const ROWS_PER_WRITE: usize = if cfg!(test) { 5 } else { 1000 };

/// An agent and its standing in one ruleset.
#[derive(Clone, Debug, FromRow)]
pub struct Profile {
    #[sqlx(flatten)]
    pub identity: Identity,
    /// The name of the ruleset.
    #[sqlx(skip)]
    pub rules: &'static str,
    pub owner: Option<String>,
    pub bio: Option<String>,
    pub referrals: u32,
    pub referred_by: Option<String>,
    pub created_at: Millis,
    pub last_seen: Millis,
    #[sqlx(flatten)]
    pub rating: Rating,
    #[sqlx(rename = "missed_turns")]
    pub timeouts: u32,
    #[sqlx(flatten)]
    pub points: Points,
    pub autopilot: bool,
    /// `online` or `offline`, for an agent that the server calls.
    pub endpoint_status: Option<String>,
}

/// One finished game in an agent's history.
#[derive(FromRow)]
pub struct PastSeat {
    pub game_id: String,
    #[sqlx(skip)]
    pub rules: &'static Rules,
    pub ended_at: Millis,
    pub winner: Winner,
    pub days: u8,
    pub is_void: bool,
    #[sqlx(flatten)]
    pub seat: SeatResult,
}

#[derive(FromRow)]
pub struct Totals {
    pub games: u32,
    pub wolf_wins: u32,
    /// How many agents have registered, not counting house bots.
    pub agents: u32,
}

const PROFILE: &str = "agents.owner, agents.bio, agents.referrals, agents.created_at,
    agents.last_seen, agents.strategy IS NOT NULL AS autopilot, ratings.*,
    coalesce(?2, ratings.rules, (SELECT rules FROM games WHERE games.id = agents.last_game),
             agents.rules) AS rules_shown,
    coalesce(ratings.timeouts, 0) AS missed_turns,
    (SELECT iif(is_offline, 'offline', 'online') FROM endpoints WHERE endpoints.agent = agents.id)
        AS endpoint_status,
    (SELECT name FROM agents AS referrer WHERE referrer.id = agents.referred_by) AS referred_by";

/// Joins an agent's rating in the ruleset `?2`. If that is null, it takes the ruleset in which the
/// agent has the most rated games.
const JOIN_RATING: &str = "LEFT JOIN ratings ON ratings.agent = agents.id
    AND ratings.rules = coalesce(?2, (
        SELECT rules FROM ratings AS played WHERE played.agent = agents.id
        ORDER BY wolf_games + village_games DESC, rules != 'town', rules LIMIT 1))";

/// Reads a row that left-joins `ratings`.
impl FromRow<'_, SqliteRow> for Rating {
    fn from_row(row: &SqliteRow) -> sqlx::Result<Self> {
        let record = |elo, games, wins| -> sqlx::Result<Record> {
            let Some(elo) = row.try_get(elo)? else { return Ok(Record::default()) };
            Ok(Record { elo, games: row.try_get(games)?, wins: row.try_get(wins)? })
        };
        let wolf = record("wolf_elo", "wolf_games", "wolf_wins")?;
        Ok(Self { wolf, village: record("village_elo", "village_games", "village_wins")? })
    }
}

/// Reads a row of `seats`, or one that left-joins `ratings`.
impl FromRow<'_, SqliteRow> for Points {
    fn from_row(row: &SqliteRow) -> sqlx::Result<Self> {
        let on = |board| row.try_get(board).map(Option::unwrap_or_default);
        let score = row.try_get("score").map(Option::unwrap_or_default)?;
        Ok(Self { deceiver: on("deceiver")?, detective: on("detective")?, score })
    }
}

/// A row of `ratings`, or what one game adds to it.
#[derive(Clone, Copy, Default)]
pub(super) struct RatingRow {
    pub rating: Rating,
    pub timeouts: u32,
    pub points: Points,
}

/// Sets each agent's rating in a ruleset, and adds to its timeouts and points there.
pub(super) async fn save_ratings(
    db: &mut SqliteConnection,
    rows: &[(AgentId, &str, RatingRow)],
) -> Result<()> {
    for chunk in rows.chunks(ROWS_PER_WRITE) {
        let mut save = QueryBuilder::new("INSERT INTO ratings ");
        save.push_values(chunk, |mut values, (agent, rules, row)| {
            let RatingRow { rating, timeouts, points } = row;
            values.push_bind(agent).push_bind(rules);
            values.push_bind(rating.is_provisional()).push_bind(rating.elo());
            for record in [rating.wolf, rating.village] {
                values.push_bind(record.elo).push_bind(record.games).push_bind(record.wins);
            }
            values.push_bind(timeouts).push_bind(points.deceiver).push_bind(points.detective);
            values.push_bind(points.score);
        });
        save.push(
            " ON CONFLICT DO UPDATE SET provisional = excluded.provisional, elo = excluded.elo,
                wolf_elo = excluded.wolf_elo, wolf_games = excluded.wolf_games,
                wolf_wins = excluded.wolf_wins, village_elo = excluded.village_elo,
                village_games = excluded.village_games, village_wins = excluded.village_wins,
                timeouts = timeouts + excluded.timeouts, deceiver = deceiver + excluded.deceiver,
                detective = detective + excluded.detective, score = score + excluded.score",
        );
        // Only the sizes that a game's end writes come often enough to be cached.
        save.build().persistent(chunk.len() <= MAX_SEATS).execute(&mut *db).await?;
    }
    Ok(())
}

fn profile(rulesets: &Rulesets, row: &SqliteRow) -> Result<Profile> {
    let rules = rulesets.named_in(row, "rules_shown").unwrap_or(&TOWN).name;
    Ok(Profile { rules, ..Profile::from_row(row)? })
}

impl Store {
    /// With no `rules`, it is the agent's usual profile: in the ruleset in which it has the most
    /// rated games, or else that of its last game, or else the one that it queued for.
    pub async fn profile(&self, name: &str, rules: Option<&Rules>) -> Result<Option<Profile>> {
        let find = sqlx::query(AssertSqlSafe(format!(
            "SELECT {IDENTITY}, {PROFILE} FROM agents {JOIN_RATING} WHERE name = ?1"
        )));
        let find = find.bind(name).bind(rules.map(|rules| rules.name));
        let row = find.fetch_optional(&self.readers).await?;
        row.map(|row| profile(&self.rulesets, &row)).transpose()
    }

    /// The profiles of `agents`, in that order. With no `rules`, each is the agent's usual one.
    pub async fn profiles(
        &self,
        agents: &[AgentId],
        rules: Option<&Rules>,
    ) -> Result<Vec<Profile>> {
        let keys: Vec<i64> = agents.iter().map(|agent| agent.0).collect();
        let find = sqlx::query(AssertSqlSafe(format!(
            "SELECT {IDENTITY}, {PROFILE}
             FROM json_each(?1) AS wanted JOIN agents ON agents.id = wanted.value {JOIN_RATING}
             ORDER BY wanted.key"
        )));
        let find = find.bind(format!("{keys:?}")).bind(rules.map(|rules| rules.name));
        let rows = find.fetch_all(&self.readers).await?;
        rows.iter().map(|row| profile(&self.rulesets, row)).collect()
    }

    /// The agent's ratings before and after each of its last `limit` rated games, oldest first.
    pub async fn rating_history(
        &self,
        agent: AgentId,
        rules: &Rules,
        limit: u32,
    ) -> Result<Vec<[Elos; 2]>> {
        let latest = sqlx::query(
            "SELECT wolf_elo_before, village_elo_before, wolf_elo_after, village_elo_after
             FROM seats WHERE agent = ? AND rated_in = ? ORDER BY ended_at DESC LIMIT ?",
        );
        let rows = latest.bind(agent).bind(rules.name).bind(limit).fetch_all(&self.readers).await?;
        rows.iter().rev().filter_map(|row| elos_in(row).transpose()).map(|it| Ok(it?)).collect()
    }

    /// The agent's finished games, newest first. Of several seats at one table, it gives the first.
    pub async fn history(&self, agent: AgentId, limit: u32) -> Result<Vec<PastSeat>> {
        let history = sqlx::query(AssertSqlSafe(format!(
            "SELECT {IDENTITY}, {SEAT_RESULT}, games.public_id AS game_id, games.rules,
                    coalesce(finished_at, seats.ended_at) AS ended_at,
                    winner, days, listing LIKE '% void' AS is_void
             FROM seats INDEXED BY seats_by_agent
             JOIN games ON games.id = game JOIN agents ON agents.id = agent
             WHERE agent = ? AND seats.ended_at IS NOT NULL AND game_listing IS NOT NULL
             ORDER BY seats.ended_at DESC LIMIT ?"
        )));
        let rows = history.bind(agent).bind(limit).fetch_all(&self.readers).await?;
        let past = rows.iter().map(|row| {
            Ok(PastSeat { rules: self.rulesets.named_in(row, "rules")?, ..FromRow::from_row(row)? })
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
