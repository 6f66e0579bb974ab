//! The real server, started in one line.

use super::*;
use crate::arena::Arena;
use crate::cli::Cli;
use crate::server::Server;
use clap::Parser;
use std::path::PathBuf;
use std::sync::Arc;
use tempfile::TempDir;
use tokio::task::JoinHandle;

/// A server on a free port with a database of its own. It dereferences to an anonymous client.
pub struct TestServer {
    running: Server,
    pub client: Client,
    flags: String,
    folder: Arc<TempDir>,
    /// Keeps a blocking task running, since without one Tokio's paused clock jumps ahead when idle.
    _blocking_task: std::sync::mpsc::Sender<()>,
}

impl std::ops::Deref for TestServer {
    type Target = Client;
    fn deref(&self) -> &Client {
        &self.client
    }
}

impl TestServer {
    /// A sandbox in which a table starts only when it is full or time is moved.
    pub async fn sandbox() -> Self {
        Self::start("--sandbox --queue-wait 5s").await
    }

    /// A sandbox in which the house fills a table at once.
    pub async fn without_queue_wait() -> Self {
        Self::start("--sandbox --queue-wait 0s").await
    }

    pub async fn start(flags: &str) -> Self {
        Self::start_in(Arc::new(TempDir::new().unwrap()), flags).await
    }

    pub async fn start_in(folder: Arc<TempDir>, flags: &str) -> Self {
        let (release, released) = std::sync::mpsc::channel::<()>();
        tokio::task::spawn_blocking(move || released.recv());
        let database = folder.path().join("arena.db");
        let fixed = ["wolfmoot", "--listen", "127.0.0.1:0", "--db", database.to_str().unwrap()];
        let cli = Cli::parse_from(fixed.into_iter().chain(flags.split_whitespace()));
        let running = cli.serve.start(Some(1)).await.unwrap();
        let client = Client::new(format!("http://{}", running.app.origin.local_addr));
        Self { running, client, flags: flags.to_owned(), folder, _blocking_task: release }
    }

    /// Stops the server and starts another on the same database. Its port is a new one.
    pub async fn restart(self) -> Self {
        let flags = self.flags.clone();
        self.restart_with(&flags).await
    }

    pub async fn restart_with(self, flags: &str) -> Self {
        self.running.stop().await;
        Self::start_in(self.folder, flags).await
    }

    /// Stops the server, runs `sql` on its database, and starts another.
    pub async fn restart_after(self, sql: &str) -> Self {
        let mut db = connect(&self).await;
        self.running.stop().await;
        sqlx::raw_sql(sqlx::AssertSqlSafe(sql)).execute(&mut db).await.unwrap();
        Self::start_in(self.folder, &self.flags).await
    }

    pub async fn stop(self) {
        self.running.stop().await;
    }

    /// Stops the server and returns the bytes of its database.
    pub async fn into_database(self) -> Vec<u8> {
        let database = self.database();
        self.running.stop().await;
        std::fs::read(database).unwrap()
    }

    pub fn arena(&self) -> &Arc<Arena> {
        &self.running.app.arena
    }

    pub fn database(&self) -> PathBuf {
        self.folder.path().join("arena.db")
    }

    /// Sends a request, and returns once the server has parked it.
    pub async fn park<T: Send + 'static>(
        &self,
        request: impl Future<Output = T> + Send + 'static,
    ) -> JoinHandle<T> {
        let before = self.arena().tasks.parked();
        let request = tokio::spawn(request);
        eventually(|| self.arena().tasks.parked() > before || request.is_finished()).await;
        assert!(!request.is_finished(), "the request was answered without waiting");
        request
    }

    /// Asserts that the server parks `request` for exactly this long, and returns its reply.
    pub async fn assert_parked_for<T: Send + 'static>(
        &self,
        seconds: u64,
        request: impl Future<Output = T> + Send + 'static,
    ) -> T {
        let request = self.park(request).await;
        let parked = self.arena().tasks.parked();
        advance_millis(seconds * 1000 - 10).await;
        self.text("/healthz").await;
        assert_eq!(self.arena().tasks.parked(), parked, "answered early");
        advance_millis(12).await;
        request.await.unwrap()
    }
}
