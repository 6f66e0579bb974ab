//! The one writer. It groups whatever is waiting into one transaction, so a thousand tables
//! share one disk sync, and it answers nobody before that transaction has committed.

use super::batch::{Batch, Done, LogRow, Work};
use super::commits::Commits;
use crate::store::{AgentId, Error, Millis, Result, Store};
use futures_util::future::BoxFuture;
use sqlx::query::Query;
use sqlx::sqlite::SqliteArguments;
use sqlx::{Connection, Sqlite, SqliteConnection};
use std::sync::Arc;
use tokio::sync::{mpsc, oneshot};

/// How many writes may be queued. Further callers wait until there is room.
const MAX_WAITING: usize = 4096;
const MAX_BATCH: usize = 512;
/// A batch this large means that the server is busy.
const BUSY_BATCH: usize = 8;

pub type Statement = Query<'static, Sqlite, SqliteArguments>;

enum Job {
    Append(LogRow, Done),
    SeeEnd(AgentId, Millis, Done),
    Run(Work, Done),
    RunAlone(Work, Done),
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

    /// Notes that the agent has been told how its last game ended.
    pub async fn see_end(&self, agent: AgentId, now: Millis) -> Result<()> {
        self.submit(|done| Job::SeeEnd(agent, now, done)).await
    }

    /// Runs `work` as one atomic step of a transaction, and returns its value after the commit.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut SqliteConnection) -> BoxFuture<'_, Result<T>> + Send + 'static,
    ) -> Result<T> {
        self.run_as(Job::Run, work).await
    }

    /// Like [`Self::run`], in a transaction of its own. Work that rewrites much of the database
    /// needs this: in a batch it would get a savepoint, which keeps every changed page in memory.
    pub async fn run_alone<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut SqliteConnection) -> BoxFuture<'_, Result<T>> + Send + 'static,
    ) -> Result<T> {
        self.run_as(Job::RunAlone, work).await
    }

    async fn run_as<T: Send + 'static>(
        &self,
        job: fn(Work, Done) -> Job,
        work: impl FnOnce(&mut SqliteConnection) -> BoxFuture<'_, Result<T>> + Send + 'static,
    ) -> Result<T> {
        let (keep, kept) = oneshot::channel();
        let work: Work = Box::new(|db| {
            Box::pin(async move {
                let _ = keep.send(work(db).await?);
                Ok(())
            })
        });
        self.submit(|done| job(work, done)).await?;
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
    let (mut is_open, mut is_busy) = (true, false);
    while is_open && inbox.recv_many(&mut jobs, MAX_BATCH).await > 0 {
        // On a busy server, the tables that are ready to run get to join this commit. On a quiet
        // one they are only sending their replies, and the disk would stand idle meanwhile.
        if is_busy {
            tokio::task::yield_now().await;
            let room = MAX_BATCH - jobs.len();
            jobs.extend(std::iter::from_fn(|| inbox.try_recv().ok()).take(room));
        }
        is_busy = jobs.len() >= BUSY_BATCH;
        let (mut batch, mut solo_batches) = (Batch::default(), Vec::new());
        for job in jobs.drain(..) {
            match job {
                Job::Append(row, done) => batch.append(row, done),
                Job::SeeEnd(agent, now, done) => batch.see_end(agent, now, done),
                Job::Run(work, done) => batch.run(work, done),
                Job::RunAlone(work, done) => solo_batches.push(Batch::of(work, done)),
                Job::Close => is_open = false,
            }
        }
        for batch in [batch].into_iter().chain(solo_batches).filter(|batch| !batch.is_empty()) {
            batch.commit(&mut db, &commits).await;
        }
    }
    if let Err(error) = db.close().await {
        tracing::error!(%error, "the database did not close cleanly");
    }
}

impl Store {
    /// Commits one statement.
    pub(in crate::store) async fn write(&self, statement: Statement) -> Result<()> {
        self.write_all([statement]).await.map(drop)
    }

    /// Commits statements together, and says whether the last of them changed a row.
    pub(in crate::store) async fn write_all(
        &self,
        statements: impl Into<Vec<Statement>>,
    ) -> Result<bool> {
        let statements = statements.into();
        let changed = self.writer.run(|db| {
            Box::pin(async {
                let mut rows = 0;
                for statement in statements {
                    rows = statement.execute(&mut *db).await?.rows_affected();
                }
                Ok(rows > 0)
            })
        });
        changed.await
    }
}
