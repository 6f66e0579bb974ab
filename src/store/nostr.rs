//! The verdicts on games that were hosted over Nostr, and the boards that follow from them.

use super::columns;
use super::rulesets::built_in_of_game;
use super::{Millis, Page, Result, Store};
use crate::game::{COMMONS, Event, FIRST_RULES_VERSION, Rules, Side, Winner};
use crate::proof::{self, Stored};
use sqlx::{AssertSqlSafe, FromRow, Row};

/// A verified game, or why it failed.
pub struct NostrReport {
    pub host: String,
    pub id: String,
    pub reveal: String,
    pub ended_at: Millis,
    pub is_test: bool,
    pub verdict: std::result::Result<NostrGame, String>,
}

pub struct NostrGame {
    /// The version of `commons` that it was played under.
    pub rules: &'static Rules,
    pub commit: String,
    pub seats: Vec<NostrSeat>,
    pub record: Vec<Event>,
}

#[derive(FromRow)]
pub struct NostrSeat {
    pub pubkey: String,
    pub name: String,
    pub deceiver: u32,
    pub detective: u32,
}

/// A verified game in a list.
#[derive(FromRow)]
pub struct NostrEntry {
    pub host: String,
    pub id: String,
    pub ended_at: Millis,
    pub is_test: bool,
    pub is_host_flagged: bool,
    pub winner: Winner,
    pub days: u8,
}

/// A host and its record. Test games count towards neither `verified` nor `flag`.
pub struct NostrHost {
    pub pubkey: String,
    pub verified: u32,
    /// The id of a game that failed, and why.
    pub flag: Option<(String, String)>,
}

#[derive(FromRow)]
pub struct NostrLeader {
    pub pubkey: String,
    /// The player's name in the latest of its games.
    pub name: String,
    pub points: u32,
    pub games: u32,
}

const VERIFIED_GAMES: &str = "host, id, ended_at, is_test, winner, days, EXISTS (
        SELECT 1 FROM nostr_games AS other
        WHERE other.host = games.host AND other.flaw IS NOT NULL AND NOT other.is_test
    ) AS is_host_flagged FROM nostr_games AS games WHERE flaw IS NULL";

impl NostrGame {
    fn winner(&self) -> Option<Winner> {
        self.record.iter().find_map(|event| match *event {
            Event::Ended { winner, .. } => Some(winner),
            _ => None,
        })
    }

    fn days(&self) -> usize {
        self.record.iter().filter(|event| matches!(event, Event::NightFell { .. })).count()
    }
}

impl Store {
    /// Stores the verdict on a game, replacing any earlier one on the same game.
    pub async fn record_nostr_game(&self, report: NostrReport, now: Millis) -> Result<()> {
        let NostrReport { host, id, reveal, ended_at, is_test, verdict } = report;
        let forget = sqlx::query("DELETE FROM nostr_games WHERE host = ? AND id = ?");
        let forget = forget.bind(host.clone()).bind(id.clone());
        let (flaw, game) = (verdict.as_ref().err().cloned(), verdict.ok());
        let add = sqlx::query(
            "INSERT INTO nostr_games VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        )
        .bind(host.clone())
        .bind(id.clone())
        .bind(reveal)
        .bind(ended_at)
        .bind(now)
        .bind(is_test)
        .bind(flaw)
        .bind(game.as_ref().map(|game| game.commit.clone()))
        .bind(game.as_ref().and_then(NostrGame::winner).to_form())
        .bind(game.as_ref().map(|game| game.days() as u32))
        .bind(game.as_ref().map(|_| proof::FORMAT_VERSION))
        .bind(game.as_ref().map(|game| proof::encode(&game.record)))
        .bind(game.as_ref().map_or(FIRST_RULES_VERSION, |game| game.rules.version));
        let mut statements = vec![forget, add];
        for (index, seat) in (0_u8..).zip(game.into_iter().flat_map(|game| game.seats)) {
            let add = sqlx::query(
                "INSERT INTO nostr_seats
                 SELECT key, ?, ?, ?, ?, ? FROM nostr_games WHERE host = ? AND id = ?",
            );
            let add = add.bind(index).bind(seat.pubkey).bind(seat.name).bind(seat.deceiver);
            statements.push(add.bind(seat.detective).bind(host.clone()).bind(id.clone()));
        }
        self.write_all(statements).await.map(drop)
    }

    /// Whether the game needs no new verdict. A failure is final, while a verified game is judged
    /// again if it gets another reveal.
    pub async fn has_judged_nostr_game(&self, host: &str, id: &str, reveal: &str) -> Result<bool> {
        let find = sqlx::query_scalar(
            "SELECT count(*) > 0 FROM nostr_games
             WHERE host = ? AND id = ? AND (reveal = ? OR flaw IS NOT NULL)",
        );
        Ok(find.bind(host).bind(id).bind(reveal).fetch_one(&self.readers).await?)
    }

    pub async fn nostr_games_judged(&self, host: &str, since: Millis) -> Result<u32> {
        let count =
            sqlx::query_scalar("SELECT count(*) FROM nostr_games WHERE host = ? AND judged_at > ?");
        Ok(count.bind(host).bind(since).fetch_one(&self.readers).await?)
    }

    /// The verified games, newest first.
    pub async fn nostr_games(&self, page: Page) -> Result<Vec<NostrEntry>> {
        let list = sqlx::query_as(AssertSqlSafe(format!(
            "SELECT {VERIFIED_GAMES} ORDER BY ended_at DESC, key DESC LIMIT ? OFFSET ?"
        )));
        Ok(list.bind(page.limit).bind(page.offset).fetch_all(&self.readers).await?)
    }

    pub async fn nostr_game(
        &self,
        host: &str,
        id: &str,
    ) -> Result<Option<(NostrEntry, NostrGame)>> {
        let find = sqlx::query(AssertSqlSafe(format!(
            "SELECT key, deal_commit, format, rules_version, record, {VERIFIED_GAMES}
             AND host = ? AND id = ?"
        )));
        let found = find.bind(host).bind(id).fetch_optional(&self.readers).await?;
        let Some(row) = found else { return Ok(None) };
        let rules = built_in_of_game(&row, id, COMMONS.name)?;
        let seats = sqlx::query_as("SELECT * FROM nostr_seats WHERE game = ? ORDER BY seat");
        let game = NostrGame {
            rules,
            commit: row.try_get("deal_commit")?,
            seats: seats.bind(row.try_get::<i64, _>("key")?).fetch_all(&self.readers).await?,
            record: columns::events(row.try_get("record")?)?,
        };
        Ok(Some((NostrEntry::from_row(&row)?, game)))
    }

    /// The hosts: those that are flagged first, and then by their number of verified games.
    pub async fn nostr_hosts(&self, limit: u32) -> Result<Vec<NostrHost>> {
        // SQLite takes the bare `flaw` from the row that `max` chose.
        let list = sqlx::query_as(
            "SELECT host, sum(flaw IS NULL AND NOT is_test) AS verified,
                    max(iif(flaw IS NULL OR is_test, NULL, id)) AS failed, flaw
             FROM nostr_games GROUP BY host ORDER BY failed IS NULL, verified DESC, host LIMIT ?",
        );
        let host = |(pubkey, verified, id, flaw): (_, _, Option<String>, Option<String>)| {
            NostrHost { pubkey, verified, flag: id.zip(flaw) }
        };
        Ok(list.bind(limit).fetch_all(&self.readers).await?.into_iter().map(host).collect())
    }

    /// The players with the most points on one side: the deceiver's or the detective's.
    pub async fn nostr_leaders(&self, side: Side, limit: u32) -> Result<Vec<NostrLeader>> {
        let list = sqlx::query_as(
            "SELECT pubkey, name, sum(iif(?, deceiver, detective)) AS points, count(*) AS games,
                    max(ended_at)
             FROM nostr_seats JOIN nostr_games ON key = game WHERE NOT is_test
             GROUP BY pubkey HAVING points > 0 ORDER BY points DESC, pubkey LIMIT ?",
        );
        Ok(list.bind(side == Side::Wolves).bind(limit).fetch_all(&self.readers).await?)
    }
}
