//! Tournaments: their entrants, their fixtures, and what became of each game.

use super::agents::IDENTITY;
use super::columns;
use super::summary::summaries;
use super::{
    AgentId, Damaged, Error, Identity, Millis, Page, Result, Rulesets, Store, Summary, Unrated,
};
use crate::game::{Event, Rules, Seats};
use crate::tournament::{EntrantIndex, Fixture, FixtureStatus, Format, Pairing, Progress};
use futures_util::TryStreamExt;
use sqlx::sqlite::SqliteRow;
use sqlx::{AssertSqlSafe, Row, SqliteConnection};
use std::collections::HashMap;

/// The condition that a row of `entrants` still counts. An agent that is retired before the start
/// drops out. The column `lot` is its [`EntrantIndex`], which is null until the start.
const IS_ENTERED: &str = "(lot IS NOT NULL OR agent NOT IN (SELECT agent FROM retirements))";

#[derive(Clone, Copy, Debug, PartialEq, sqlx::Type)]
#[sqlx(transparent)]
pub struct TournamentKey(i64);

#[derive(Clone, Copy, Debug, PartialEq, sqlx::Type, strum::IntoStaticStr)]
#[sqlx(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum TournamentStage {
    Registration,
    InProgress,
    Completed,
    Cancelled,
}

/// A tournament as lists show it.
#[derive(Clone, Debug)]
pub struct Tournament {
    pub key: TournamentKey,
    pub id: String,
    pub name: String,
    pub rules: &'static Rules,
    pub format: Format,
    pub stage: TournamentStage,
    pub entrants: u32,
    pub created_at: Millis,
    pub started_at: Option<Millis>,
}

/// A whole tournament as of one moment. It does not say who has which seat.
pub struct TournamentRecord {
    pub tournament: Tournament,
    /// The entrants in the order drawn at the start, or before the start in order of entry.
    pub entrants: Vec<Identity>,
    pub progress: Progress,
}

/// The tournament and the round that a game belongs to.
#[derive(Clone, Debug)]
pub struct TournamentRound {
    pub tournament_id: String,
    pub tournament_name: String,
    pub round_label: String,
}

impl Tournament {
    pub fn tournament_round(&self, round: usize) -> TournamentRound {
        TournamentRound {
            tournament_id: self.id.clone(),
            tournament_name: self.name.clone(),
            round_label: self.format.label(round),
        }
    }
}

impl TournamentRecord {
    /// The names of these entrants. They are sorted, so that their order reveals no seat.
    pub fn names(&self, indexes: &[EntrantIndex]) -> Vec<&str> {
        let mut names =
            Vec::from_iter(indexes.iter().map(|&entrant| self.entrants[entrant].name.as_str()));
        names.sort_unstable();
        names
    }

    pub fn champion(&self) -> Option<&Identity> {
        let is_over = self.tournament.stage == TournamentStage::Completed;
        self.entrants.get(is_over.then(|| self.progress.standings())?.first()?.entrant)
    }

    /// The round that is being played.
    pub fn round_label(&self) -> Option<String> {
        let round = self.progress.rounds.len().checked_sub(1)?;
        (self.tournament.stage == TournamentStage::InProgress)
            .then(|| self.tournament.format.label(round))
    }
}

impl Store {
    pub async fn add_tournament(
        &self,
        id: &str,
        name: &str,
        rules: &Rules,
        format: Format,
        now: Millis,
    ) -> Result<()> {
        let add = sqlx::query(
            "INSERT INTO tournaments (public_id, name, rules, swiss_rounds, top_cut, finals_games,
                                      created_at) VALUES (?, ?, ?, ?, ?, ?, ?)",
        );
        let add = add.bind(id.to_owned()).bind(name.to_owned()).bind(rules.name);
        let add = add.bind(format.swiss_rounds as u32).bind(format.top_cut as u32);
        self.write(add.bind(format.finals_games as u32).bind(now)).await
    }

    pub async fn add_entrant(&self, key: TournamentKey, agent: AgentId) -> Result<()> {
        let add = sqlx::query("INSERT INTO entrants VALUES (?, ?, NULL) ON CONFLICT DO NOTHING");
        self.write(add.bind(key).bind(agent)).await
    }

    pub async fn remove_entrant(&self, key: TournamentKey, agent: AgentId) -> Result<()> {
        let remove = sqlx::query("DELETE FROM entrants WHERE tournament = ? AND agent = ?");
        self.write(remove.bind(key).bind(agent)).await
    }

    /// Starts a tournament. `entrants` lists every entrant, in the order that was drawn.
    pub async fn start_tournament(
        &self,
        key: TournamentKey,
        entrants: Vec<AgentId>,
        now: Millis,
    ) -> Result<()> {
        let clear = sqlx::query("DELETE FROM entrants WHERE tournament = ?").bind(key);
        let agents = Vec::from_iter(entrants.iter().map(|agent| agent.0));
        let draw = sqlx::query("INSERT INTO entrants SELECT ?, value, key FROM json_each(?)");
        let draw = draw.bind(key).bind(format!("{agents:?}"));
        let start = sqlx::query("UPDATE tournaments SET status = ?, started_at = ? WHERE id = ?");
        let start = start.bind(TournamentStage::InProgress).bind(now).bind(key);
        self.write_all([clear, draw, start]).await.map(drop)
    }

    /// Ends a tournament, unless it has been completed.
    pub async fn end_tournament(&self, id: &str, stage: TournamentStage) -> Result<()> {
        let end = sqlx::query(
            "UPDATE tournaments SET status = ? WHERE public_id = ? AND status != 'completed'",
        );
        self.write(end.bind(stage).bind(id.to_owned())).await
    }

    /// A tournament's entrants and the ids of its live games. Damage to its other rows is no bar.
    pub async fn tournament_ties(&self, id: &str) -> Result<(Vec<AgentId>, Vec<String>)> {
        let entrants = sqlx::query_scalar(
            "SELECT agent FROM entrants JOIN tournaments ON id = tournament WHERE public_id = ?",
        );
        let games = sqlx::query_scalar(
            "SELECT game FROM fixtures JOIN games ON games.public_id = game WHERE ended_at IS NULL
               AND tournament = (SELECT id FROM tournaments WHERE public_id = ?)",
        );
        let entrants = entrants.bind(id).fetch_all(&self.readers).await?;
        Ok((entrants, games.bind(id).fetch_all(&self.readers).await?))
    }

    /// Stores the fixtures in one transaction, each with the id that its game will have.
    pub async fn add_fixtures(
        &self,
        key: TournamentKey,
        fixtures: Vec<(Fixture, String)>,
    ) -> Result<()> {
        let adds = fixtures.into_iter().map(|(fixture, game)| {
            let add = sqlx::query("INSERT INTO fixtures VALUES (?, ?, ?, ?, ?, ?)").bind(key);
            let add = add.bind(fixture.round as u32).bind(fixture.number as u32);
            add.bind(fixture.replay as u32).bind(format!("{:?}", fixture.players)).bind(game)
        });
        self.write_all(Vec::from_iter(adds)).await.map(drop)
    }

    /// The tournaments that can be read, newest first.
    pub async fn tournaments(&self, page: Page) -> Result<Vec<Tournament>> {
        let list = sqlx::query(select_tournaments("ORDER BY id DESC LIMIT -1 OFFSET ?"));
        let (mut rows, mut found) = (list.bind(page.offset).fetch(&self.readers), Vec::new());
        while found.len() < page.limit as usize
            && let Some(row) = rows.try_next().await?
        {
            found.extend(tournament(&row).ok());
        }
        Ok(found)
    }

    /// The tournaments that are open or running, and any cancelled one that still has a live game.
    /// One whose row is damaged is set aside.
    pub async fn unfinished_tournaments(&self) -> Result<Vec<Tournament>> {
        let list = sqlx::query(select_tournaments(
            "WHERE status NOT IN ('completed', 'cancelled')
                OR id IN (SELECT tournament FROM games CROSS JOIN fixtures ON game = games.public_id
                          WHERE ended_at IS NULL)",
        ));
        let rows = list.fetch_all(&self.readers).await?;
        self.set_aside.sound_rows(&rows, Damaged::Tournament, tournament)
    }

    pub async fn tournament(&self, id: &str) -> Result<Option<TournamentRecord>> {
        let mut db = self.readers.begin().await?;
        let find = sqlx::query(select_tournaments("WHERE public_id = ?")).bind(id);
        let Some(row) = find.fetch_optional(&mut *db).await? else { return Ok(None) };
        let tournament = tournament(&row)?;
        let entrants = sqlx::query_as(AssertSqlSafe(format!(
            "SELECT {IDENTITY} FROM entrants JOIN agents ON agents.id = agent
             WHERE tournament = ? AND {IS_ENTERED} ORDER BY lot, entrants.rowid"
        )));
        let entrants: Vec<Identity> = entrants.bind(tournament.key).fetch_all(&mut *db).await?;
        let rounds = rounds(&mut db, &self.rulesets, &tournament, &entrants).await?;
        let progress = Progress { format: tournament.format, entrants: entrants.len(), rounds };
        Ok(Some(TournamentRecord { tournament, entrants, progress }))
    }
}

/// The round in which the game with this public id is played. It is `None` outside a tournament,
/// and in one whose row is damaged, since the game itself is sound.
pub(super) async fn tournament_round(
    db: &mut SqliteConnection,
    game: &str,
) -> Result<Option<TournamentRound>> {
    let find = sqlx::query(select_tournaments("JOIN fixtures ON tournament = id WHERE game = ?"));
    let Some(row) = find.bind(game).fetch_optional(db).await? else { return Ok(None) };
    let round = row.try_get::<u32, _>("round").ok().zip(tournament(&row).ok());
    Ok(round.map(|(round, tournament)| tournament.tournament_round(round as usize)))
}

fn select_tournaments(rest: &'static str) -> AssertSqlSafe<String> {
    AssertSqlSafe(format!(
        "SELECT public_id, *, (SELECT count(*) FROM entrants
                               WHERE tournament = tournaments.id AND {IS_ENTERED}) AS entrants
         FROM tournaments {rest}"
    ))
}

fn tournament(row: &SqliteRow) -> Result<Tournament> {
    let name = row.try_get("rules")?;
    let rules = Rules::named(name).ok_or(Error::Unreadable(format!("the ruleset {name}")))?;
    let count = |column| row.try_get::<u32, _>(column).map(|count| count as usize);
    Ok(Tournament {
        key: row.try_get("id")?,
        id: row.try_get("public_id")?,
        name: row.try_get("name")?,
        rules,
        format: Format {
            table_size: rules.usual_seats,
            swiss_rounds: count("swiss_rounds")?,
            top_cut: count("top_cut")?,
            finals_games: count("finals_games")?,
        },
        stage: row.try_get("status")?,
        entrants: row.try_get("entrants")?,
        created_at: row.try_get("created_at")?,
        started_at: row.try_get("started_at")?,
    })
}

async fn rounds(
    db: &mut SqliteConnection,
    rulesets: &Rulesets,
    &Tournament { key, format, .. }: &Tournament,
    entrants: &[Identity],
) -> Result<Vec<Vec<Pairing>>> {
    let mut statuses = fixture_statuses(db, rulesets, key, entrants).await?;
    let fixtures = sqlx::query_as(
        "SELECT round, replay, players, game FROM fixtures WHERE tournament = ?
         ORDER BY round, number, replay",
    );
    let fixtures: Vec<(u32, u32, String, String)> = fixtures.bind(key).fetch_all(db).await?;
    let mut rounds = Vec::new();
    for round in fixtures.chunk_by(|one, next| one.0 == next.0) {
        let tables = round.chunk_by(|_, (_, replay, ..)| *replay > 0).map(|tries| {
            let players = serde_json::from_str::<Vec<EntrantIndex>>(&tries[0].2).ok();
            let players = players.filter(|players| {
                players.len() == format.table_size && players.iter().all(|&it| it < entrants.len())
            });
            let game = |(.., id): &(_, _, _, String)| {
                (id.clone(), statuses.remove(id).unwrap_or(FixtureStatus::Undealt))
            };
            Ok(Pairing {
                players: players.ok_or_else(|| Error::Unreadable("a fixture".to_owned()))?,
                games: tries.iter().map(game).collect(),
            })
        });
        rounds.push(tables.collect::<Result<_>>()?);
    }
    Ok(rounds)
}

/// The status of each of the tournament's games that has been dealt, by its id.
async fn fixture_statuses(
    db: &mut SqliteConnection,
    rulesets: &Rulesets,
    key: TournamentKey,
    entrants: &[Identity],
) -> Result<HashMap<String, FixtureStatus>> {
    let games = sqlx::query(
        "SELECT games.*, iif(unrated = 'no_show', (SELECT events FROM log WHERE log.game = games.id
                                                   ORDER BY seq DESC LIMIT 1), '[]') AS call_off
         FROM fixtures JOIN games ON public_id = fixtures.game WHERE tournament = ?",
    );
    let rows = games.bind(key).fetch_all(&mut *db).await?;
    let indexes = HashMap::from_iter(entrants.iter().map(|entrant| entrant.id).zip(0..));
    let games = summaries(db, rulesets, &rows).await?.into_iter().zip(&rows).map(|(game, row)| {
        let events = columns::events(row.try_get("call_off")?)?;
        let absent = events.iter().find_map(|event| match *event {
            Event::NeverCame { seats } => Some(seats),
            _ => None,
        });
        let status = fixture_status(&game, absent.unwrap_or_default(), &indexes);
        Ok((game.id, status))
    });
    games.collect()
}

fn fixture_status(
    game: &Summary,
    absent: Seats,
    indexes: &HashMap<AgentId, EntrantIndex>,
) -> FixtureStatus {
    let Some(outcome) = &game.outcome else { return FixtureStatus::Live };
    let index_of = |seat: &super::SeatResult| indexes.get(&seat.agent.id).copied();
    match outcome.unrated {
        Some(Unrated::Fault) => FixtureStatus::Fault,
        Some(Unrated::Voided) => FixtureStatus::Closed,
        Some(Unrated::NoShow) => {
            let absent = absent.iter().filter_map(|seat| outcome.seats.get(seat.index()));
            FixtureStatus::NoShow { absent: absent.filter_map(index_of).collect() }
        }
        _ => {
            let winners = outcome.seats.iter().filter(|seat| seat.has_won(outcome.winner));
            FixtureStatus::Played { winners: winners.filter_map(index_of).collect() }
        }
    }
}
