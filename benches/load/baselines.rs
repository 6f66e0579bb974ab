//! What the machine costs with no game at all: a bare axum server and a bare synced commit.

use crate::http::Connection;
use crate::process::{Process, scratch_folder};
use crate::{BUSY_AGENTS, CROWD};
use axum::Router;
use axum::routing::get;
use sqlx::Connection as _;
use sqlx::sqlite::{SqliteConnectOptions, SqliteConnection, SqliteJournalMode, SqliteSynchronous};
use std::time::{Duration, Instant};
use tempfile::TempDir;
use tokio::sync::Notify;
use tokio::task::JoinSet;
use tokio::time::sleep;

const REQUESTS_EACH: u32 = 40;
const LONE_REQUESTS: usize = 200;
/// About the gap between the requests of the slow agents.
const LONE_GAP: Duration = Duration::from_millis(5);
const SAMPLES: usize = 80;
/// About the gap between actions in the crowd, so that threads are as likely to be asleep.
const GAP: Duration = Duration::from_millis(1);

#[tokio::main]
pub async fn serve() {
    static WAKE_UP: Notify = Notify::const_new();
    let router = Router::new()
        .route("/reply", get(async || "x".repeat(4096)))
        .route("/forever", get(std::future::pending::<()>))
        .route("/park", get(|| WAKE_UP.notified()))
        .route("/wake", get(async || WAKE_UP.notify_one()));
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let listener = socket.listen(4096).unwrap();
    println!("listening on http://{}", listener.local_addr().unwrap());
    axum::serve(listener, router.into_make_service()).await.unwrap();
}

/// A bare server with as many busy clients as the arena has.
pub struct BareReplies {
    server: Process,
    connections: Vec<Connection>,
}

impl BareReplies {
    pub async fn start() -> Self {
        let (server, mut connections) = (Process::bare(), Vec::new());
        for _ in 0..BUSY_AGENTS {
            connections.push(Connection::open(server.address).await);
        }
        let mut replies = Self { server, connections };
        replies.cpu_for_each().await;
        replies
    }

    /// For a reply of 4 KB.
    pub async fn cpu_for_each(&mut self) -> Duration {
        let before = self.server.cpu();
        let clients = self.connections.drain(..).map(async |mut connection| {
            for _ in 0..REQUESTS_EACH {
                connection.get("/reply").await;
            }
            connection
        });
        self.connections = JoinSet::from_iter(clients).join_all().await;
        (self.server.cpu() - before) / (BUSY_AGENTS as u32 * REQUESTS_EACH)
    }

    /// For the same reply, when each request finds the server asleep.
    pub async fn cpu_for_each_alone(&mut self) -> Duration {
        let before = self.server.cpu();
        for connection in &mut self.connections[..LONE_REQUESTS] {
            sleep(LONE_GAP).await;
            connection.get("/reply").await;
        }
        (self.server.cpu() - before) / LONE_REQUESTS as u32
    }
}

/// KiB for each poll.
pub async fn parked_memory() -> f64 {
    let server = Process::bare();
    let (mut polls, empty) = (JoinSet::new(), server.memory());
    for _ in 0..CROWD {
        let mut connection = Connection::open(server.address).await;
        polls.spawn(async move { _ = connection.get("/forever").await });
    }
    sleep(Duration::from_secs(1)).await;
    let each = (server.memory() - empty) / CROWD as f64;
    polls.shutdown().await;
    each
}

/// How long one request takes to wake another.
pub struct BareWakeUps {
    pub times: Vec<Duration>,
    sleeper: Connection,
    waker: Connection,
    _server: Process,
}

impl BareWakeUps {
    pub async fn start() -> Self {
        let server = Process::bare();
        let (sleeper, waker) =
            (Connection::open(server.address).await, Connection::open(server.address).await);
        Self { times: Vec::new(), sleeper, waker, _server: server }
    }

    pub async fn sample(&mut self) {
        for _ in 0..SAMPLES {
            let woken = async {
                self.sleeper.get("/park").await;
                Instant::now()
            };
            let rung = async {
                sleep(GAP).await;
                let sent = Instant::now();
                self.waker.get("/wake").await;
                sent
            };
            let (woken, rung) = tokio::join!(woken, rung);
            self.times.push(woken - rung);
        }
    }
}

/// How long one row takes to commit.
pub struct BareCommits {
    pub times: Vec<Duration>,
    db: SqliteConnection,
    _folder: TempDir,
}

impl BareCommits {
    pub async fn start() -> Self {
        let folder = scratch_folder();
        let options = SqliteConnectOptions::new()
            .filename(folder.path().join("baseline.db"))
            .create_if_missing(true)
            .journal_mode(SqliteJournalMode::Wal)
            .synchronous(SqliteSynchronous::Full);
        let mut db = SqliteConnection::connect_with(&options).await.unwrap();
        sqlx::query("CREATE TABLE log (text TEXT)").execute(&mut db).await.unwrap();
        let mut commits = Self { times: Vec::new(), db, _folder: folder };
        // The log file stops growing after its first thousand pages, as it has in a running server.
        for _ in 0..1500 {
            commits.commit().await;
        }
        commits
    }

    pub async fn sample(&mut self) {
        for _ in 0..SAMPLES {
            sleep(GAP).await;
            let started = Instant::now();
            self.commit().await;
            self.times.push(started.elapsed());
        }
    }

    async fn commit(&mut self) {
        let insert = sqlx::query("INSERT INTO log VALUES (?)").bind("x".repeat(250));
        insert.execute(&mut self.db).await.unwrap();
    }
}
