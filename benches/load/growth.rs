//! Whether memory and pages stay as they were while games pile up.

use crate::agents::{Door, Population};
use crate::http::{Connection, field};
use crate::process::Process;
use crate::{BUSY_AGENTS, quantile};
use sqlx::sqlite::{SqliteConnectOptions, SqliteConnection};
use sqlx::{AssertSqlSafe, Connection as _};
use std::time::{Duration, Instant};
use tokio::time::sleep;

const PAGES: [&str; 5] = ["leaderboard", "profile", "game list", "replay", "export page"];
const SAMPLES: usize = 60;
/// Memory rises and falls with the tables in play, so one reading would hide the noise.
const MEMORY_SAMPLES: usize = 30;

pub async fn measure() {
    let server = Process::wolfmoot();
    let population =
        Population::gather(server.address, BUSY_AGENTS, Door::Json, Duration::ZERO).await;
    for games in [2000, 10_000, 20_000] {
        reach(&server, games).await;
        let mut samples = Vec::new();
        for _ in 0..MEMORY_SAMPLES {
            samples.push(server.memory() / 1024.0);
            sleep(Duration::from_millis(100)).await;
        }
        let [least, median, most] = [0.0, 0.5, 1.0].map(|share| quantile(&samples, share));
        println!("Memory after {games} games: {median:.1} MiB, from {least:.1} to {most:.1}");
    }
    drop((population, server));

    // Few agents, so that each has a full profile from the start.
    let server = Process::wolfmoot();
    let population = Population::gather(server.address, 40, Door::Json, Duration::ZERO).await;
    reach(&server, 1000).await;
    drop(population);
    let small = time_pages(&server).await;
    multiply_games(&server, 100).await;
    for ((page, small), large) in PAGES.iter().zip(small).zip(time_pages(&server).await) {
        println!(
            "The {page}: {small:.1?} with 1,000 games, {large:.1?} with 100,000, {:.2} x",
            large.div_duration_f64(small)
        );
    }
}

pub async fn reach(server: &Process, games: u32) {
    let mut connection = Connection::open(server.address).await;
    while field(connection.get("/api/stats").await, "\"games\":", ',')
        .unwrap()
        .parse::<u32>()
        .unwrap()
        < games
    {
        sleep(Duration::from_millis(50)).await;
    }
}

async fn time_pages(server: &Process) -> Vec<Duration> {
    let mut connection = Connection::open(server.address).await;
    let agent =
        field(connection.get("/api/leaderboard").await, "\"name\":\"", '"').unwrap().to_owned();
    // Old enough that the server no longer holds it in memory.
    let game = field(connection.get("/api/games/recent?offset=500").await, "\"id\":\"", '"')
        .unwrap()
        .to_owned();
    let mut medians = Vec::new();
    for path in [
        "/leaderboard",
        &format!("/b/{agent}"),
        "/games",
        &format!("/g/{game}"),
        "/api/export/games.jsonl",
    ] {
        let mut times = Vec::new();
        for _ in 0..SAMPLES {
            let started = Instant::now();
            connection.get(path).await;
            times.push(started.elapsed());
        }
        medians.push(quantile(&times, 0.5));
    }
    medians
}

/// Copies every finished game, with its seats and its whole log, into the past.
async fn multiply_games(server: &Process, times: i64) {
    let mut db =
        SqliteConnection::connect_with(&SqliteConnectOptions::new().filename(server.database()))
            .await
            .unwrap();
    let originals = "CREATE TEMP TABLE g AS SELECT * FROM games WHERE ended_at IS NOT NULL;
        ALTER TABLE g DROP COLUMN listing;
        CREATE TEMP TABLE s AS SELECT * FROM seats WHERE ended_at IS NOT NULL;
        CREATE TEMP TABLE l AS SELECT * FROM log WHERE game IN (SELECT id FROM g) ORDER BY game, seq;
        PRAGMA synchronous = OFF";
    sqlx::raw_sql(originals).execute(&mut db).await.unwrap();
    for copy in 1..times {
        let copy = format!(
            "UPDATE g SET id = id + 10000, public_id = substr(public_id, 1, 8) || {copy}, ended_at = ended_at - 10000000;
             UPDATE s SET game = game + 10000, ended_at = ended_at - 10000000;
             INSERT INTO games SELECT * FROM g;
             INSERT INTO seats SELECT * FROM s;
             INSERT INTO log SELECT game + {copy} * 10000, seq, at, events, remarks FROM l"
        );
        sqlx::raw_sql(AssertSqlSafe(copy)).execute(&mut db).await.unwrap();
    }
    sqlx::raw_sql("PRAGMA wal_checkpoint(TRUNCATE)").execute(&mut db).await.unwrap();
}
