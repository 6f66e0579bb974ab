//! Games: starting one, appending to its log, and reading it back.

use super::agents::IDENTITY;
use super::autopilot::book;
use super::format::{self, Stored, parse};
use super::group::{LogRow, insert_rows};
use super::seal::Seal;
use super::tournaments::{TournamentRound, tournament_round};
use super::{AgentId, Booking, Error, Identity, Millis, Page, Result, Store};
use crate::game::{Event, Role, Rules, Side, Winner};
use crate::text;
use sqlx::sqlite::SqliteRow;
use sqlx::{AssertSqlSafe, FromRow, QueryBuilder, Row, SqliteConnection};
use std::fmt::{self, Display, Formatter};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, sqlx::Type)]
#[sqlx(transparent)]
pub struct GameKey(i64);

/// The events that one command caused.
#[derive(Clone, Debug)]
pub struct Entry {
    pub at: Millis,
    pub events: Vec<Event>,
}

impl Entry {
    pub(super) fn row(&self, game: GameKey, seq: u32) -> LogRow {
        LogRow { game, seq, at: self.at, events: format::encode(&self.events) }
    }
}

/// A game as lists show it. It says who played only once it has ended.
#[derive(Clone, Debug)]
pub struct Summary {
    pub key: GameKey,
    pub id: String,
    pub rules: &'static Rules,
    pub seat_count: u8,
    pub tempo: Tempo,
    pub started_at: Millis,
    pub outcome: Option<Outcome>,
    pub(super) seal: Seal,
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub ended_at: Millis,
    pub winner: Winner,
    pub days: u8,
    pub unrated: Option<Unrated>,
    /// In seat order.
    pub seats: Vec<SeatResult>,
}

impl Outcome {
    /// A sentence, for a seat whose rating this game left alone.
    pub fn why_unrated(&self, seat: &SeatResult) -> Option<String> {
        seat.elos.is_none().then(|| match self.unrated {
            Some(reason) => reason.to_string(),
            None => "Autopilot played this seat without a model.".to_owned(),
        })
    }

    /// A void game counts in no total.
    pub fn is_void(&self) -> bool {
        matches!(self.unrated, Some(Unrated::Voided | Unrated::Fault | Unrated::NoShow))
    }
}

impl Display for Outcome {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let wolves = self.seats.iter().filter(|seat| seat.role == Role::Werewolf);
        let wolves =
            text::listed(wolves.map(|seat| format!("{} ({})", seat.name, seat.agent.name)));
        write!(f, "{} on day {}. The pack: {wolves}.", self.winner.headline(), self.days)
    }
}

#[derive(Clone, Debug)]
pub struct SeatResult {
    pub agent: Identity,
    pub name: String,
    pub role: Role,
    pub survived: bool,
    pub resigned: bool,
    /// Before and after, in a rated game.
    pub elos: Option<[Elos; 2]>,
}

impl SeatResult {
    pub fn has_won(&self, winner: Winner) -> bool {
        winner.is(self.role.side()) && !self.resigned
    }
}

/// An agent's two ratings at one time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Elos {
    pub wolf: f64,
    pub village: f64,
}

impl Elos {
    pub fn overall(self) -> f64 {
        f64::midpoint(self.wolf, self.village)
    }

    pub fn on(self, side: Side) -> f64 {
        if side == Side::Wolves { self.wolf } else { self.village }
    }
}

/// Why a game moves nobody's rating.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unrated {
    Exhibition,
    Practice,
    Private,
    Tournament,
    /// By the operator, while it ran or afterwards.
    Voided,
    /// Its dealer panicked.
    Fault,
    /// Somebody never came, so it was not played.
    NoShow,
}

impl Display for Unrated {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Exhibition => "An exhibition game of house bots is not rated.",
            Self::Practice => "A practice game is not rated.",
            Self::Private => "A game at a private table is not rated.",
            Self::Tournament => "A tournament game counts in its standings, not in the ratings.",
            Self::Voided => "The operator voided this game.",
            Self::Fault => "A fault in the server ended this game.",
            Self::NoShow => "Not every player came, so this game was not played.",
        })
    }
}

#[derive(Clone, Copy, Debug, FromRow)]
pub struct Tempo {
    /// Deadlines are this many times the usual.
    pub clock: f64,
    pub house_pauses: bool,
}

impl Tempo {
    pub const USUAL: Self = Self { clock: 1.0, house_pauses: true };
}

pub struct NewGame {
    pub tempo: Tempo,
    pub id: String,
    pub rules: &'static Rules,
    /// In seat order.
    pub agents: Vec<AgentId>,
    pub has_guests: bool,
    pub unrated: Option<Unrated>,
    pub autopilots: Vec<Booking>,
    pub opening: Entry,
}

#[derive(Clone, Copy, Default)]
pub struct GameFilter {
    pub agent: Option<AgentId>,
    pub winner: Option<Winner>,
    pub rules: Option<&'static Rules>,
    /// Only games that ended before this.
    pub before: Option<Millis>,
    pub with_house_only: bool,
}

impl GameFilter {
    pub const ALL: Self =
        Self { agent: None, winner: None, rules: None, before: None, with_house_only: true };
}

pub struct StoredGame {
    pub summary: Summary,
    /// In seat order.
    pub agents: Vec<AgentId>,
    pub log: Vec<Entry>,
    pub tournament_round: Option<TournamentRound>,
}

impl Store {
    /// Stores a new game with its seats and its opening events.
    pub async fn start_game(&self, game: NewGame) -> Result<StoredGame> {
        let NewGame { tempo, id, rules, agents, has_guests, unrated, autopilots, opening } = game;
        let (seal, seat_count) = (Seal::of(&opening.events), agents.len() as u8);
        self.writer
            .run(move |db| {
                Box::pin(async move {
                    let key = sqlx::query_scalar(
                        "INSERT INTO games (public_id, rules, format, has_guests, unrated, seat_count,
                                            clock, house_pauses, started_at, deal_commit, deal_salt)
                         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
                    )
                    .bind(&id)
                    .bind(rules.name)
                    .bind(format::VERSION)
                    .bind(has_guests)
                    .bind(unrated.to_form())
                    .bind(seat_count).bind(tempo.clock)
                    .bind(tempo.house_pauses)
                    .bind(opening.at)
                    .bind(&seal.commit)
                    .bind(&seal.salt)
                    .fetch_one(&mut *db)
                    .await?;
                    let mut seats = QueryBuilder::new("INSERT INTO seats (game, seat, agent) ");
                    seats.push_values((0..).zip(&agents), |mut values, (seat, agent): (u8, _)| {
                        values.push_bind(key).push_bind(seat).push_bind(agent);
                    });
                    seats.build().execute(&mut *db).await?;
                    for booking in autopilots {
                        book(db, key, booking).await?;
                    }
                    insert_rows(db, &[opening.row(key, 0)]).await?;
                    let summary = Summary {
                        key,
                        id,
                        rules, seat_count, tempo,
                        started_at: opening.at,
                        outcome: None,
                        seal,
                    };
                    Ok(StoredGame { summary, agents, log: vec![opening], tournament_round: None })
                })
            })
            .await
    }

    pub async fn append(&self, game: GameKey, seq: u32, entry: &Entry) -> Result<()> {
        self.writer.append(entry.row(game, seq)).await
    }

    pub async fn live_game_ids(&self) -> Result<Vec<String>> {
        let live =
            sqlx::query_scalar("SELECT public_id FROM games WHERE ended_at IS NULL ORDER BY id");
        Ok(live.fetch_all(&self.readers).await?)
    }

    /// A game, live or finished, as of one moment.
    pub async fn game(&self, id: &str) -> Result<Option<StoredGame>> {
        let mut db = self.readers.begin().await?;
        let found = sqlx::query("SELECT * FROM games WHERE public_id = ?").bind(id);
        let rows = found.fetch_all(&mut *db).await?;
        if rows.iter().any(|row| row.get::<u32, _>("format") > format::VERSION) {
            return Err(Error::Unreadable(format!("game {id}, whose format is newer")));
        }
        let Some(summary) = summaries(&mut db, &rows).await?.pop() else { return Ok(None) };
        let agents = sqlx::query_scalar("SELECT agent FROM seats WHERE game = ? ORDER BY seat");
        let agents = agents.bind(summary.key).fetch_all(&mut *db).await?;
        let log = sqlx::query_as("SELECT at, events FROM log WHERE game = ? ORDER BY seq");
        let log: Vec<(Millis, String)> = log.bind(summary.key).fetch_all(&mut *db).await?;
        let log =
            log.into_iter().map(|(at, json)| Ok(Entry { at, events: format::decode(&json)? }));
        let log = log.collect::<Result<_>>()?;
        Ok(Some(StoredGame {
            summary,
            agents,
            log,
            tournament_round: tournament_round(&mut db, id).await?,
        }))
    }

    /// Newest first.
    pub async fn finished_games(&self, filter: GameFilter, page: Page) -> Result<Vec<Summary>> {
        let mut query = QueryBuilder::new("SELECT games.* FROM games ");
        let ended_at = if let Some(agent) = filter.agent {
            query.push("JOIN seats ON seats.game = games.id AND seats.agent = ").push_bind(agent);
            // An agent may hold several seats at a test table.
            query.push(
                " AND NOT EXISTS (SELECT 1 FROM seats AS twin WHERE twin.game = seats.game
                                  AND twin.agent = seats.agent AND twin.seat < seats.seat)",
            );
            "seats.ended_at"
        } else {
            "games.ended_at"
        };
        query
            .push(format_args!(" WHERE {ended_at} < "))
            .push_bind(filter.before.unwrap_or(Millis::MAX));
        if let Some(winner) = filter.winner {
            query.push(" AND winner = ").push_bind(winner.to_form());
        }
        if let Some(rules) = filter.rules {
            query.push(" AND rules = ").push_bind(rules.name);
        }
        if !filter.with_house_only {
            query.push(" AND has_guests");
        }
        query.push(format_args!(" ORDER BY {ended_at} DESC LIMIT ")).push_bind(page.limit);
        query.push(" OFFSET ").push_bind(page.offset);
        let mut db = self.readers.acquire().await?;
        let rows = query.build().fetch_all(&mut *db).await?;
        summaries(&mut db, &rows).await
    }

    /// Ids and ends, oldest first.
    pub async fn games_ended_after(
        &self,
        since: Millis,
        limit: u32,
    ) -> Result<Vec<(String, Millis)>> {
        let later = sqlx::query_as(
            "SELECT public_id, ended_at FROM games WHERE ended_at > ? ORDER BY ended_at LIMIT ?",
        );
        Ok(later.bind(since).bind(limit).fetch_all(&self.readers).await?)
    }
}

/// Reads rows of `games`, and fetches the seats of the finished ones in one query.
pub(super) async fn summaries(
    db: &mut SqliteConnection,
    games: &[SqliteRow],
) -> Result<Vec<Summary>> {
    let mut summaries = games.iter().map(summary).collect::<Result<Vec<_>>>()?;
    let keys: Vec<i64> = summaries.iter().map(|summary| summary.key.0).collect();
    let seats = sqlx::query(AssertSqlSafe(format!(
        "SELECT wanted.key AS place, {IDENTITY}, {SEAT_RESULT}
         FROM json_each(?) AS wanted
         JOIN seats ON seats.game = wanted.value AND seats.ended_at IS NOT NULL
         JOIN agents ON agents.id = seats.agent ORDER BY wanted.key, seats.seat"
    )));
    for row in seats.bind(format!("{keys:?}")).fetch_all(db).await? {
        let summary = summaries.get_mut(row.try_get::<u32, _>("place")? as usize);
        if let Some(outcome) = summary.and_then(|summary| summary.outcome.as_mut()) {
            outcome.seats.push(seat_result(&row)?);
        }
    }
    Ok(summaries)
}

fn summary(row: &SqliteRow) -> Result<Summary> {
    let outcome = row.try_get::<Option<Millis>, _>("ended_at")?.map(|ended_at| -> Result<_> {
        let (winner, days) = (parse(row.try_get("winner")?)?, row.try_get("days")?);
        Ok(Outcome {
            ended_at,
            winner,
            days,
            unrated: parse(row.try_get("unrated")?)?,
            seats: Vec::new(),
        })
    });
    Ok(Summary {
        key: row.try_get("id")?,
        id: row.try_get("public_id")?,
        rules: rules(row)?,
        seat_count: row.try_get("seat_count")?,
        tempo: Tempo::from_row(row)?,
        started_at: row.try_get("started_at")?,
        outcome: outcome.transpose()?,
        seal: Seal { commit: row.try_get("deal_commit")?, salt: row.try_get("deal_salt")? },
    })
}

pub(super) fn rules(row: &SqliteRow) -> Result<&'static Rules> {
    let name = row.try_get("rules")?;
    Rules::named(name).ok_or_else(|| Error::Unreadable(format!("the ruleset {name}")))
}

/// The columns that [`seat_result`] reads beside the agent's identity.
pub(super) const SEAT_RESULT: &str = "seats.name AS seat_name, role, survived, resigned,
    wolf_elo_before, village_elo_before, wolf_elo_after, village_elo_after";

pub(super) fn seat_result(row: &SqliteRow) -> Result<SeatResult> {
    let elos = |wolf, village| -> Result<Option<Elos>> {
        let both = Option::zip(row.try_get(wolf)?, row.try_get(village)?);
        Ok(both.map(|(wolf, village)| Elos { wolf, village }))
    };
    let before = elos("wolf_elo_before", "village_elo_before")?;
    Ok(SeatResult {
        agent: Identity::from_row(row)?,
        name: row.try_get("seat_name")?,
        role: parse(row.try_get("role")?)?,
        survived: row.try_get("survived")?,
        resigned: row.try_get("resigned")?,
        elos: before.zip(elos("wolf_elo_after", "village_elo_after")?).map(Into::into),
    })
}
