//! A second connection to a server's database, to inspect it or to make its commits fail.

use super::checks::ledger;
use super::*;
use sqlx::{AssertSqlSafe, SqliteConnection};

pub async fn connect(server: &TestServer) -> SqliteConnection {
    ledger::connect(&server.database()).await
}

#[derive(Clone, Copy, Debug)]
pub enum Fault {
    /// A full disk, where SQLite undoes only the statement.
    Full,
    /// A full disk, where SQLite undoes the whole transaction.
    FullWithRollback,
    /// Another program holds the write lock. Each commit waits for it in real time.
    Locked,
}

pub struct FaultInjector {
    pub db: SqliteConnection,
    pub fault: Option<Fault>,
}

impl FaultInjector {
    pub async fn of(server: &TestServer) -> Self {
        Self { db: connect(server).await, fault: None }
    }

    pub async fn inject(&mut self, fault: Fault) {
        let trigger = |undo| {
            format!(
                "CREATE TRIGGER full BEFORE INSERT ON log
                 BEGIN SELECT RAISE({undo}, 'database or disk is full'); END"
            )
        };
        self.run(match fault {
            Fault::Full => trigger("ABORT"),
            Fault::FullWithRollback => trigger("ROLLBACK"),
            Fault::Locked => "BEGIN IMMEDIATE".to_owned(),
        })
        .await;
        self.fault = Some(fault);
    }

    pub async fn clear(&mut self) {
        match self.fault.take() {
            Some(Fault::Locked) => self.run("ROLLBACK".to_owned()).await,
            Some(_) => self.run("DROP TRIGGER full".to_owned()).await,
            None => {}
        }
    }

    async fn run(&mut self, sql: String) {
        sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut self.db).await.unwrap();
    }

    /// Counts the rows of the log that contain `part`.
    pub async fn rows_with(&mut self, part: &str) -> i64 {
        let count = sqlx::query_scalar("SELECT count(*) FROM log WHERE instr(events, ?)");
        count.bind(part).fetch_one(&mut self.db).await.unwrap()
    }

    /// Returns once the server has stored all that it can without the clock moving.
    pub async fn wait_for_writes(&mut self, server: &TestServer) {
        let mut rows = self.rows_with("[").await;
        loop {
            // A write that changes nothing, and queues behind those that are waiting.
            let _ = server.arena().store.secret("address_key", [0; 32]).await;
            if std::mem::replace(&mut rows, self.rows_with("[").await) == rows {
                return;
            }
        }
    }
}
