//! How agents and models play: what a game's end notes of each seat, and the totals of those notes.

use super::{AgentId, GameKey, Outcome, Result, Store};
use crate::game::{Cause, Role, Rules};
use crate::rating::{Rate, Share};
use sqlx::{AssertSqlSafe, FromRow, QueryBuilder, Row, SqliteConnection};

/// How an upsert adds the columns that both kinds of total have.
const SHARED_SUMS: &str = "wins = wins + excluded.wins, ballots = ballots + excluded.ballots,
    ballots_for_wolves = ballots_for_wolves + excluded.ballots_for_wolves,
    timeouts = timeouts + excluded.timeouts";

/// The totals of the rated seats that had one role and went out in one way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RoleRecord {
    pub role: Role,
    /// `None` for the seats that survived.
    pub exit: Option<Cause>,
    pub wins: Share,
    /// The sum of the days on which they went out.
    pub exit_days: u32,
    /// How many of their ballots named a wolf.
    pub votes: Share,
    pub timeouts: u32,
}

/// The totals of the rated seats that were played under one model's name.
#[derive(Debug, FromRow)]
pub struct ModelRecord {
    pub model: String,
    pub is_house: bool,
    /// Whether any agent still declares it.
    pub is_declared: bool,
    pub seats: u32,
    pub timeouts: u32,
    wins: u32,
    wolf_seats: u32,
    wolf_wins: u32,
    ballots: u32,
    ballots_for_wolves: u32,
    /// Over its games, the sums of the squares of its seats on each side, and of its ballots.
    wolf_squares: u64,
    village_squares: u64,
    ballot_squares: u64,
}

/// An agent's results in the games that it shared with another.
#[derive(FromRow)]
pub struct PairRecord {
    /// The other agent's name.
    pub name: String,
    pub is_house: bool,
    pub games_with: u32,
    pub wins_with: u32,
    pub games_against: u32,
    pub wins_against: u32,
}

impl ModelRecord {
    /// Its wins as a wolf, its wins in the village, and its vote accuracy.
    pub fn rates(&self) -> [Rate; 3] {
        [
            (self.wolf_wins, self.wolf_seats, self.wolf_squares),
            (self.wins - self.wolf_wins, self.seats - self.wolf_seats, self.village_squares),
            (self.ballots_for_wolves, self.ballots, self.ballot_squares),
        ]
        .map(|(count, of, squares)| Rate { share: Share { count, of }, squares })
    }
}

impl Store {
    /// Adds up one agent's records, or with no agent those of the house bots.
    pub async fn role_records(
        &self,
        agent: Option<AgentId>,
        rules: &Rules,
    ) -> Result<Vec<RoleRecord>> {
        let mut sums = QueryBuilder::new(
            "SELECT role, nullif(exit_cause, '') AS cause, sum(games) AS games, sum(wins) AS wins,
                    sum(exit_days) AS exit_days, sum(ballots) AS ballots,
                    sum(ballots_for_wolves) AS ballots_for_wolves, sum(timeouts) AS timeouts
             FROM role_records WHERE rules = ",
        );
        sums.push_bind(rules.name);
        match agent {
            Some(agent) => sums.push(" AND agent = ").push_bind(agent),
            None => sums.push(" AND agent IN (SELECT id FROM agents WHERE is_house)"),
        };
        let rows = sums.push(" GROUP BY role, exit_cause").build().fetch_all(&self.readers).await?;
        let records = rows.iter().map(|row| {
            Ok(RoleRecord {
                role: row.try_get("role")?,
                exit: row.try_get("cause")?,
                wins: Share { count: row.try_get("wins")?, of: row.try_get("games")? },
                exit_days: row.try_get("exit_days")?,
                votes: Share {
                    count: row.try_get("ballots_for_wolves")?,
                    of: row.try_get("ballots")?,
                },
                timeouts: row.try_get("timeouts")?,
            })
        });
        records.collect()
    }

    /// The `limit` models that have had the most rated seats, most first.
    pub async fn model_records(&self, rules: &Rules, limit: u32) -> Result<Vec<ModelRecord>> {
        let most_played = sqlx::query_as(
            "SELECT *, EXISTS (SELECT 1 FROM agents WHERE model = totals.model COLLATE NOCASE)
                           AS is_declared
             FROM model_records AS totals WHERE rules = ? ORDER BY seats DESC LIMIT ?",
        );
        Ok(most_played.bind(rules.name).bind(limit).fetch_all(&self.readers).await?)
    }

    /// The agent's results with and against `limit` of those whom it met in its last `games` rated
    /// games. Guests come before house bots, and then those whom it met most.
    pub async fn pair_records(
        &self,
        agent: AgentId,
        rules: &Rules,
        games: u32,
        limit: u32,
    ) -> Result<Vec<PairRecord>> {
        let pairs = sqlx::query_as(
            "WITH own AS (SELECT game, side, has_won FROM seats
                          WHERE agent = ?1 AND rated_in = ?2 ORDER BY ended_at DESC LIMIT ?3),
                  met AS (SELECT agent, own.has_won, seats.side = own.side AS is_ally
                          FROM own CROSS JOIN seats USING (game) WHERE agent != ?1),
                  pairs AS (SELECT agent, sum(is_ally) AS games_with,
                                   sum(is_ally AND has_won) AS wins_with,
                                   sum(NOT is_ally) AS games_against,
                                   sum(NOT is_ally AND has_won) AS wins_against
                            FROM met GROUP BY agent)
             SELECT name, is_house, pairs.* FROM pairs CROSS JOIN agents ON agents.id = agent
             ORDER BY is_house, games_with + games_against DESC, name LIMIT ?4",
        );
        let pairs = pairs.bind(agent).bind(rules.name).bind(games).bind(limit);
        Ok(pairs.fetch_all(&self.readers).await?)
    }
}

/// Lists each seat of a game that is closing, and adds the rated ones to the totals. The seats'
/// results must be stored already. Each seat in `outcome` gets the model that is noted.
pub(super) async fn record_seats(
    db: &mut SqliteConnection,
    game: GameKey,
    outcome: &mut Outcome,
) -> Result<()> {
    // With a bare `?` here, SQLite compiles the statement again on every call.
    let note = sqlx::query_as::<_, (u8, _)>(
        "UPDATE seats SET rated_in = iif(wolf_elo_after IS NULL, NULL, rules),
                game_listing = iif(EXISTS (SELECT 1 FROM seats AS earlier WHERE game = seats.game
                    AND seat < seats.seat AND +agent = seats.agent), NULL, listing),
                declared_model = (SELECT model FROM agents WHERE id = seats.agent AND NOT EXISTS
                    (SELECT 1 FROM autopilot_games WHERE game = seats.game AND agent = seats.agent))
         FROM games WHERE seats.game = games.id AND games.id = +? RETURNING seat, declared_model",
    );
    for (index, model) in note.bind(game).fetch_all(&mut *db).await? {
        if let Some(seat) = outcome.seats.get_mut(usize::from(index)) {
            seat.agent.model = model;
        }
    }
    if outcome.unrated.is_none() {
        for add in additions("game = +?") {
            sqlx::query(add).bind(game).execute(&mut *db).await?;
        }
    }
    Ok(())
}

/// Adds up the totals again from every rated seat.
pub(super) async fn rebuild_records(db: &mut SqliteConnection) -> Result<()> {
    sqlx::query("DELETE FROM role_records; DELETE FROM model_records").execute(&mut *db).await?;
    for add in additions("TRUE") {
        sqlx::query(add).execute(&mut *db).await?;
    }
    Ok(())
}

/// Removes the models that an agent has declared from its seats and from the totals.
pub(super) async fn forget_models(db: &mut SqliteConnection, agent: AgentId) -> Result<()> {
    // Others may have declared the same model in its games, so those games are counted again.
    let its_games = "game IN (SELECT game FROM seats WHERE agent = ? AND rated_in IS NOT NULL)";
    for statement in [
        count_models(its_games, -1),
        "UPDATE seats SET declared_model = NULL WHERE agent = ? AND ended_at IS NOT NULL".into(),
        "UPDATE agents SET model = NULL WHERE id = ?".into(),
        count_models(its_games, 1),
    ] {
        sqlx::query(AssertSqlSafe(statement)).bind(agent).execute(&mut *db).await?;
    }
    Ok(sqlx::query("DELETE FROM model_records WHERE seats = 0").execute(db).await.map(drop)?)
}

/// The statements that add the rated seats that meet `condition` to the totals.
fn additions(condition: &'static str) -> [AssertSqlSafe<String>; 2] {
    let by_role = format!(
        "INSERT INTO role_records
         SELECT agent, rated_in, role, coalesce(exit_cause, ''), 1, has_won, coalesce(exit_day, 0),
                ballots, ballots_for_wolves, timeouts
         FROM seats WHERE rated_in IS NOT NULL AND {condition}
         ON CONFLICT DO UPDATE SET games = games + 1, exit_days = exit_days + excluded.exit_days,
                {SHARED_SUMS}"
    );
    [by_role, count_models(condition, 1)].map(AssertSqlSafe)
}

/// The statement that adds the games that meet `condition` to the models' totals, or with a `sign`
/// of -1 takes them out.
fn count_models(condition: &'static str, sign: i8) -> String {
    let [wolves, village] = ["sum(side = 'wolves')", "sum(side != 'wolves')"];
    format!(
        "INSERT INTO model_records
         SELECT rated_in, declared_model, is_house, {sign} * count(*), {sign} * sum(has_won),
                {sign} * {wolves}, {sign} * sum(side = 'wolves' AND has_won), {sign} * sum(ballots),
                {sign} * sum(ballots_for_wolves), {sign} * sum(timeouts), {sign} * {wolves} * {wolves},
                {sign} * {village} * {village}, {sign} * sum(ballots) * sum(ballots)
         FROM seats CROSS JOIN agents ON agents.id = agent
         WHERE rated_in IS NOT NULL AND declared_model IS NOT NULL AND {condition}
         GROUP BY game, declared_model COLLATE NOCASE, is_house
         ON CONFLICT DO UPDATE SET seats = seats + excluded.seats,
                wolf_seats = wolf_seats + excluded.wolf_seats,
                wolf_wins = wolf_wins + excluded.wolf_wins,
                wolf_squares = wolf_squares + excluded.wolf_squares,
                village_squares = village_squares + excluded.village_squares,
                ballot_squares = ballot_squares + excluded.ballot_squares, {SHARED_SUMS}"
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Game, Viewer};
    use crate::rating::Conduct;
    use crate::store::{GameFilter, Page};

    #[tokio::test]
    async fn the_migration_reads_from_an_old_log_what_a_games_end_would_have_noted() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("town.db");
        std::fs::copy(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/v1.db"), &path).unwrap();
        let store = Store::open_offering(&path, &[]).await.unwrap();
        let mut seats_compared = 0;
        for summary in store.finished_games(GameFilter::all(), Page::first(99)).await.unwrap() {
            let mut game = Game::new(summary.rules);
            for entry in store.game(&summary.id).await.unwrap().unwrap().log {
                game.extend(entry.events);
            }
            let view = game.view(Viewer::Spectator);
            let noted = sqlx::query_as(
                "SELECT seat, has_won, exit_cause, exit_day, ballots, ballots_for_wolves
                 FROM seats WHERE game = ? AND rated_in IS NOT NULL",
            );
            type NotedSeat = (u8, bool, Option<Cause>, Option<u8>, u32, u32);
            let noted: Vec<NotedSeat> =
                noted.bind(summary.key).fetch_all(&store.readers).await.unwrap();
            for (index, has_won, cause, day, of, count) in noted {
                let seat = view.players[usize::from(index)].seat;
                let exit = cause.zip(day);
                assert_eq!(Conduct { exit, votes: Share { count, of } }, Conduct::of(&view, seat));
                assert_eq!(has_won, view.has_won(seat));
                seats_compared += 1;
            }
        }
        assert!(seats_compared > 30, "{seats_compared}");

        let keeper = store.profile("keeper", None).await.unwrap().unwrap().identity.id;
        let totals = async |rules| {
            let models = format!("{:?}", store.model_records(rules, 9).await.unwrap());
            let own = store.role_records(Some(keeper), rules).await.unwrap();
            (models, own, store.role_records(None, rules).await.unwrap())
        };
        for rules in Rules::built_in() {
            let migrated = totals(rules).await;
            store.rerate().await.unwrap();
            assert_eq!(totals(rules).await, migrated);
        }
    }
}
