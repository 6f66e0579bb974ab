//! What the machine costs with no game at all: a bare axum server and a bare synced commit.

use crate::http::Connection;
use crate::process::{Process, scratch_folder};
use crate::{BUSY_AGENTS, CROWD, quantile};
use axum::Router;
use axum::routing::get;
use sqlx::Connection as _;
use sqlx::sqlite::{SqliteConnectOptions, SqliteConnection, SqliteJournalMode, SqliteSynchronous};
use std::fmt::{self, Display, Formatter};
use std::time::{Duration, Instant};
use tokio::sync::Notify;
use tokio::task::JoinSet;
use tokio::time::sleep;

const REQUESTS_EACH: u32 = 300;
const SAMPLES: usize = 500;
/// About the gap between actions in the crowd, so that threads are as likely to be asleep.
const GAP: Duration = Duration::from_millis(1);

pub struct Floors {
    pub reply_cpu: Duration,
    /// KiB.
    pub parked_memory: f64,
    pub wake_up: Duration,
    pub commit: Duration,
}

impl Display for Floors {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { reply_cpu, parked_memory, wake_up, commit } = self;
        write!(
            f,
            "Floors: {reply_cpu:.1?} of CPU a 4 KB reply, {parked_memory:.1} KiB a parked poll, {wake_up:.1?} a wake-up, {commit:.1?} a commit"
        )
    }
}

#[tokio::main]
pub async fn serve() {
    static BELL: Notify = Notify::const_new();
    let router = Router::new()
        .route("/reply", get(async || "x".repeat(4096)))
        .route("/forever", get(std::future::pending::<()>))
        .route("/park", get(|| BELL.notified()))
        .route("/wake", get(async || BELL.notify_one()));
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let listener = socket.listen(4096).unwrap();
    println!("listening on http://{}", listener.local_addr().unwrap());
    axum::serve(listener, router.into_make_service()).await.unwrap();
}

impl Floors {
    pub async fn measure() -> Self {
        Self {
            reply_cpu: reply_cpu().await,
            parked_memory: parked_memory().await,
            wake_up: wake_up().await,
            commit: commit().await,
        }
    }
}

async fn reply_cpu() -> Duration {
    let server = Process::bare();
    let (mut clients, before) = (JoinSet::new(), server.cpu());
    for _ in 0..BUSY_AGENTS {
        let mut connection = Connection::open(server.address).await;
        clients.spawn(async move {
            for _ in 0..REQUESTS_EACH {
                connection.get("/reply").await;
            }
        });
    }
    clients.join_all().await;
    (server.cpu() - before) / (BUSY_AGENTS as u32 * REQUESTS_EACH)
}

async fn parked_memory() -> f64 {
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

async fn wake_up() -> Duration {
    let server = Process::bare();
    let (mut sleeper, mut waker) =
        (Connection::open(server.address).await, Connection::open(server.address).await);
    let mut times = Vec::new();
    for _ in 0..SAMPLES {
        let woken = async {
            sleeper.get("/park").await;
            Instant::now()
        };
        let rung = async {
            sleep(GAP).await;
            let sent = Instant::now();
            waker.get("/wake").await;
            sent
        };
        let (woken, rung) = tokio::join!(woken, rung);
        times.push(woken - rung);
    }
    quantile(&times, 0.5)
}

async fn commit() -> Duration {
    let folder = scratch_folder();
    let options = SqliteConnectOptions::new()
        .filename(folder.path().join("floor.db"))
        .create_if_missing(true);
    let options = options.journal_mode(SqliteJournalMode::Wal).synchronous(SqliteSynchronous::Full);
    let mut db = SqliteConnection::connect_with(&options).await.unwrap();
    sqlx::query("CREATE TABLE log (text TEXT)").execute(&mut db).await.unwrap();
    let mut times = Vec::new();
    // The log file stops growing after its first thousand pages, as it has in a running server.
    for sample in 0..1500 + SAMPLES {
        if sample >= 1500 {
            sleep(GAP).await;
        }
        let started = Instant::now();
        sqlx::query("INSERT INTO log VALUES (?)")
            .bind("x".repeat(250))
            .execute(&mut db)
            .await
            .unwrap();
        times.push(started.elapsed());
    }
    quantile(&times[1500..], 0.5)
}
