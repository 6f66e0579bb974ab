//! The one writer. It groups whatever is waiting into one transaction, so a thousand tables
//! share one disk sync, and it answers nobody before that transaction has committed.

use super::{Commits, Error, GameKey, Millis, Result};
use futures_util::future::BoxFuture;
use sqlx::query::Query;
use sqlx::sqlite::SqliteArguments;
use sqlx::{Connection, QueryBuilder, Sqlite, SqliteConnection};
use std::sync::Arc;
use tokio::sync::{mpsc, oneshot};

/// Callers beyond this many wait their turn to join the line.
const MAX_WAITING: usize = 4096;
const MAX_GROUP: usize = 512;
/// Each size of `INSERT` is a prepared statement that stays in the cache.
const MAX_ROWS_PER_INSERT: usize = 64;

pub struct LogRow {
    pub game: GameKey,
    pub seq: u32,
    pub at: Millis,
    pub events: String,
}

type Work = Box<dyn FnOnce(&mut SqliteConnection) -> BoxFuture<'_, Result<()>> + Send>;
type Done = oneshot::Sender<Result<()>>;

enum Job {
    Append(LogRow, Done),
    Run(Work, Done),
    Close,
}

#[derive(Clone)]
pub struct Writer(mpsc::Sender<Job>);

impl Writer {
    pub fn start(db: SqliteConnection, commits: Arc<Commits>) -> Self {
        let (jobs, inbox) = mpsc::channel(MAX_WAITING);
        tokio::spawn(serve(db, inbox, commits));
        Self(jobs)
    }

    pub async fn append(&self, row: LogRow) -> Result<()> {
        self.submit(|done| Job::Append(row, done)).await
    }

    /// Runs `work` as one atomic step of a transaction, and returns its value after the commit.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut SqliteConnection) -> BoxFuture<'_, Result<T>> + Send + 'static,
    ) -> Result<T> {
        let (keep, kept) = oneshot::channel();
        let work: Work = Box::new(|db| {
            Box::pin(async move {
                let _ = keep.send(work(db).await?);
                Ok(())
            })
        });
        self.submit(|done| Job::Run(work, done)).await?;
        kept.await.map_err(|_| Error::Closed)
    }

    async fn submit(&self, job: impl FnOnce(Done) -> Job) -> Result<()> {
        let (done, outcome) = oneshot::channel();
        self.0.send(job(done)).await.map_err(|_| Error::Closed)?;
        outcome.await.map_err(|_| Error::Closed)?
    }

    pub async fn close(&self) {
        let _ = self.0.send(Job::Close).await;
        self.0.closed().await;
    }
}

async fn serve(mut db: SqliteConnection, mut inbox: mpsc::Receiver<Job>, commits: Arc<Commits>) {
    let mut jobs = Vec::new();
    let mut is_open = true;
    while is_open && inbox.recv_many(&mut jobs, MAX_GROUP).await > 0 {
        // Tables that are ready to run get to join this commit, and an idle server loses nothing.
        tokio::task::yield_now().await;
        let room = MAX_GROUP - jobs.len();
        jobs.extend(std::iter::from_fn(|| inbox.try_recv().ok()).take(room));
        let (mut rows, mut appenders) = (Vec::new(), Vec::new());
        let (mut works, mut workers) = (Vec::new(), Vec::new());
        for job in jobs.drain(..) {
            match job {
                Job::Append(row, done) => {
                    rows.push(row);
                    appenders.push(done);
                }
                Job::Run(work, done) => {
                    works.push(work);
                    workers.push(done);
                }
                Job::Close => is_open = false,
            }
        }
        let committed = commit(&mut db, &rows, works).await;
        commits.count(committed.is_ok());
        if let Err(error) = &committed {
            tracing::error!(%error, "a commit failed; its writes were refused");
        }
        for done in appenders {
            let _ = done.send(committed.as_ref().map(drop).map_err(Error::clone));
        }
        for (index, done) in workers.into_iter().enumerate() {
            let _ = done.send(
                committed.as_ref().map_err(Error::clone).and_then(|each| each[index].clone()),
            );
        }
    }
    if let Err(error) = db.close().await {
        tracing::error!(%error, "the database did not close cleanly");
    }
}

/// How each piece of work went. One that fails is undone alone.
async fn commit(
    db: &mut SqliteConnection,
    rows: &[LogRow],
    works: Vec<Work>,
) -> Result<Vec<Result<()>>> {
    if works.is_empty() && rows.len() <= MAX_ROWS_PER_INSERT {
        // One statement is a transaction of its own, which saves two trips to SQLite's thread.
        return insert_rows(db, rows).await.map(|()| Vec::new());
    }
    let outcomes = transact(db, rows, works).await;
    if outcomes.is_err() {
        // This fails, harmlessly, where SQLite has already rolled back by itself.
        let _ = sqlx::query("ROLLBACK").execute(db).await;
    }
    outcomes
}

/// Plain statements, since sqlx's transactions lose count when a full disk rolls one back.
async fn transact(
    db: &mut SqliteConnection,
    rows: &[LogRow],
    works: Vec<Work>,
) -> Result<Vec<Result<()>>> {
    sqlx::query("BEGIN IMMEDIATE").execute(&mut *db).await?;
    insert_rows(db, rows).await?;
    let mut outcomes = Vec::with_capacity(works.len());
    for work in works {
        sqlx::query("SAVEPOINT work").execute(&mut *db).await?;
        let outcome = work(db).await;
        if let Err(error) = &outcome {
            tracing::error!(%error, "a write failed and was refused");
            sqlx::query("ROLLBACK TO work").execute(&mut *db).await?;
        }
        outcomes.push(outcome);
    }
    sqlx::query("COMMIT").execute(db).await?;
    Ok(outcomes)
}

pub async fn insert_rows(db: &mut SqliteConnection, rows: &[LogRow]) -> Result<()> {
    for chunk in rows.chunks(MAX_ROWS_PER_INSERT) {
        let mut insert = QueryBuilder::new("INSERT INTO log ");
        insert.push_values(chunk, |mut values, row| {
            values.push_bind(row.game).push_bind(row.seq).push_bind(row.at).push_bind(&row.events);
        });
        insert.build().execute(&mut *db).await?;
    }
    Ok(())
}

impl super::Store {
    /// Commits one statement.
    pub(super) async fn write(
        &self,
        statement: Query<'static, Sqlite, SqliteArguments>,
    ) -> Result<()> {
        self.writer.run(|db| Box::pin(async { Ok(statement.execute(db).await.map(drop)?) })).await
    }
}
