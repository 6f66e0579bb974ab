//! The one writer. It groups whatever is waiting into one transaction, so a thousand tables
//! share one disk sync, and it answers nobody before that transaction has committed.

use super::batch::{Batch, Done, Work, Write};
use super::commits::Commits;
use crate::store::{Error, Result, Store};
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
    Shared(Write, Done),
    Alone(Write, Done),
    Close,
}

#[derive(Clone)]
pub struct Writer {
    jobs: mpsc::Sender<Job>,
    job: fn(Write, Done) -> Job,
}

impl Writer {
    pub fn start(db: SqliteConnection, commits: Arc<Commits>) -> Self {
        let (jobs, inbox) = mpsc::channel(MAX_WAITING);
        tokio::spawn(serve(db, inbox, commits));
        Self { jobs, job: Job::Shared }
    }

    /// Gives each write a transaction of its own. Work that rewrites much of the database needs
    /// this: in a batch it would get a savepoint, which keeps every changed page in memory.
    pub fn alone(&self) -> Self {
        Self { jobs: self.jobs.clone(), job: Job::Alone }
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
        self.commit(Write::Run(work)).await?;
        kept.await.map_err(|_| Error::Closed)
    }

    pub async fn commit(&self, write: Write) -> Result<()> {
        let (done, outcome) = oneshot::channel();
        self.jobs.send((self.job)(write, done)).await.map_err(|_| Error::Closed)?;
        outcome.await.map_err(|_| Error::Closed)?
    }

    pub async fn close(&self) {
        let _ = self.jobs.send(Job::Close).await;
        self.jobs.closed().await;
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
        let mut batches = vec![Batch::default()];
        for job in jobs.drain(..) {
            match job {
                Job::Shared(write, done) => batches[0].add(write, done),
                Job::Alone(write, done) => {
                    let mut alone = Batch::default();
                    alone.add(write, done);
                    batches.push(alone);
                }
                Job::Close => is_open = false,
            }
        }
        for batch in batches {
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
