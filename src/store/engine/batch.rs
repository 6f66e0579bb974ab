//! The writes that share one transaction.
//!
//! Each statement is a trip to SQLite's thread and back, which costs more than a small write. So
//! the two kinds of write that every game makes often go in bulk.

use super::commits::Commits;
use crate::store::{AgentId, Error, GameKey, Millis, Result};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use sqlx::{QueryBuilder, SqliteConnection};
use std::panic::AssertUnwindSafe;
use std::time::Instant;
use tokio::sync::oneshot;

/// Each size of `INSERT` is a prepared statement that stays in the cache.
const MAX_ROWS_PER_INSERT: usize = 64;

pub struct LogRow {
    pub game: GameKey,
    pub seq: u32,
    pub at: Millis,
    pub events: String,
    pub remarks: Option<String>,
}

pub type Work = Box<dyn FnOnce(&mut SqliteConnection) -> BoxFuture<'_, Result<()>> + Send>;
pub type Done = oneshot::Sender<Result<()>>;

pub enum Write {
    Append(LogRow),
    /// Notes that the agent has been told how its last game ended.
    SeeEnd(AgentId, Millis),
    Run(Work),
}

#[derive(Default)]
pub struct Batch {
    rows: Vec<LogRow>,
    ends_seen: Vec<(AgentId, Millis)>,
    works: Vec<Work>,
    /// Each caller, with the place of its write among `works` if it is there.
    callers: Vec<(Done, Option<usize>)>,
}

impl Batch {
    pub fn add(&mut self, write: Write, done: Done) {
        self.callers.push((done, matches!(write, Write::Run(_)).then_some(self.works.len())));
        match write {
            Write::Append(row) => self.rows.push(row),
            Write::SeeEnd(agent, now) => self.ends_seen.push((agent, now)),
            Write::Run(work) => self.works.push(work),
        }
    }

    /// Commits, and only then answers every caller.
    pub async fn commit(mut self, db: &mut SqliteConnection, commits: &Commits) {
        if self.callers.is_empty() {
            return;
        }
        let started = Instant::now();
        let committed = self.transact(db).await;
        match &committed {
            Ok(each) => commits.count_made(started.elapsed(), each.iter().all(Result::is_ok)),
            Err(error) => {
                // This fails, harmlessly, where no transaction is open any longer.
                let _ = sqlx::query("ROLLBACK").execute(db).await;
                commits.count_failed();
                tracing::error!(%error, "a commit failed; its writes were refused");
            }
        }
        for (done, work) in self.callers {
            let each = committed.as_ref().map_err(Error::clone);
            let _ = done.send(each.and_then(|each| work.map_or(Ok(()), |at| each[at].clone())));
        }
    }

    /// Runs everything in one transaction, and returns the result of each of `works`. It sends
    /// `BEGIN` and `COMMIT` itself, since sqlx's transactions lose track of their depth when a full
    /// disk rolls one back.
    async fn transact(&mut self, db: &mut SqliteConnection) -> Result<Vec<Result<()>>> {
        let statements =
            self.rows.len().div_ceil(MAX_ROWS_PER_INSERT) + usize::from(!self.ends_seen.is_empty());
        // One statement is a transaction of its own.
        let has_several = statements > 1 || !self.works.is_empty();
        if has_several {
            sqlx::query("BEGIN IMMEDIATE").execute(&mut *db).await?;
        }
        let outcomes = run_each(db, std::mem::take(&mut self.works)).await?;
        insert_rows(db, &self.rows).await?;
        if !self.ends_seen.is_empty() {
            mark_ends_seen(db, &self.ends_seen).await?;
        }
        if has_several {
            sqlx::query("COMMIT").execute(db).await?;
        }
        Ok(outcomes)
    }
}

async fn run_each(db: &mut SqliteConnection, works: Vec<Work>) -> Result<Vec<Result<()>>> {
    let mut outcomes = Vec::with_capacity(works.len());
    for (index, work) in works.into_iter().enumerate() {
        // Work that fails is undone alone. Nothing comes before the first, so it needs no savepoint.
        let (prepare, undo) = match index {
            0 => (None, "ROLLBACK; BEGIN IMMEDIATE"),
            1 => (Some("SAVEPOINT work"), "ROLLBACK TO work"),
            _ => (Some("RELEASE work; SAVEPOINT work"), "ROLLBACK TO work"),
        };
        if let Some(prepare) = prepare {
            sqlx::query(prepare).execute(&mut *db).await?;
        }
        // A panic would otherwise end the writer, and with it every later write.
        let outcome = AssertUnwindSafe(async { work(db).await }).catch_unwind().await;
        let outcome = outcome.unwrap_or(Err(Error::Panicked));
        if let Err(error) = &outcome {
            tracing::error!(%error, "a write failed and was refused");
            sqlx::query(undo).execute(&mut *db).await?;
        }
        outcomes.push(outcome);
    }
    Ok(outcomes)
}

pub async fn insert_rows(db: &mut SqliteConnection, rows: &[LogRow]) -> Result<()> {
    for chunk in rows.chunks(MAX_ROWS_PER_INSERT) {
        let mut insert = QueryBuilder::new("INSERT INTO log ");
        insert.push_values(chunk, |mut values, row| {
            values.push_bind(row.game).push_bind(row.seq).push_bind(row.at);
            values.push_bind(&row.events).push_bind(&row.remarks);
        });
        insert.build().execute(&mut *db).await?;
    }
    Ok(())
}

/// Records that each agent has been told how its last game ended. They share a commit, so all get
/// the latest of their times.
async fn mark_ends_seen(db: &mut SqliteConnection, seen: &[(AgentId, Millis)]) -> Result<()> {
    let agents = Vec::from_iter(seen.iter().map(|&(AgentId(agent), _)| agent));
    let update = sqlx::query(
        "UPDATE agents SET end_unseen = 0, last_seen = ?
         WHERE id IN (SELECT value FROM json_each(?))",
    );
    let latest = seen.iter().map(|&(_, at)| at).max();
    Ok(update.bind(latest).bind(format!("{agents:?}")).execute(db).await.map(drop)?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use sqlx::Connection;

    /// Work that inserts `number`, and then fails if it is told to.
    fn insert(number: u32, fails: bool) -> Work {
        Box::new(move |db| {
            Box::pin(async move {
                sqlx::query("INSERT INTO log (seq) VALUES (?)").bind(number).execute(db).await?;
                if fails { Err(Error::Closed) } else { Ok(()) }
            })
        })
    }

    #[tokio::test]
    async fn work_that_panics_is_refused_and_the_rest_is_committed() {
        let mut db = SqliteConnection::connect(":memory:").await.unwrap();
        sqlx::query("CREATE TABLE log (seq)").execute(&mut db).await.unwrap();
        let ((panicked, refusal), (done, answer)) = (oneshot::channel(), oneshot::channel());
        let mut batch = Batch::default();
        batch.add(Write::Run(Box::new(|_| panic!("a test's write panics"))), panicked);
        batch.add(Write::Run(insert(1, false)), done);
        batch.commit(&mut db, &Commits::default()).await;
        assert!(matches!(refusal.await.unwrap(), Err(Error::Panicked)));
        answer.await.unwrap().unwrap();
    }

    #[tokio::test]
    async fn work_that_fails_is_undone_alone_wherever_it_stands() {
        const WORKS: u32 = 4;
        for failures in 0..1 << WORKS {
            let mut db = SqliteConnection::connect(":memory:").await.unwrap();
            sqlx::query("CREATE TABLE log (game, seq, at, events, remarks)")
                .execute(&mut db)
                .await
                .unwrap();
            let game = sqlx::query_scalar("SELECT 1").fetch_one(&mut db).await.unwrap();
            let fails = |number: u32| failures >> number & 1 == 1;
            let (mut batch, mut answers) = (Batch::default(), Vec::new());
            for number in 0..=WORKS {
                let (done, answer) = oneshot::channel();
                answers.push(answer);
                match number {
                    WORKS => {
                        let (events, remarks) = ("[]".into(), None);
                        let row = LogRow { game, seq: WORKS, at: 0, events, remarks };
                        batch.add(Write::Append(row), done)
                    }
                    _ => batch.add(Write::Run(insert(number, fails(number))), done),
                }
            }
            batch.commit(&mut db, &Commits::default()).await;

            for (number, answer) in (0..).zip(answers) {
                assert_eq!(answer.await.unwrap().is_err(), fails(number));
            }
            let stored = sqlx::query_scalar("SELECT seq FROM log ORDER BY seq");
            let stored: Vec<u32> = stored.fetch_all(&mut db).await.unwrap();
            assert_eq!(stored, Vec::from_iter((0..=WORKS).filter(|&number| !fails(number))));
        }
    }
}
