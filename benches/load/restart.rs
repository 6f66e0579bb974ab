//! How long a server with as many tables as it allows takes to serve again after a crash.

use crate::agents::{Door, Population};
use crate::http::{Connection, field};
use crate::process::{Process, SANDBOX};
use crate::scaled;
use sqlx::sqlite::{SqliteConnectOptions, SqliteConnection};
use sqlx::{AssertSqlSafe, Connection as _};
use std::time::{Duration, Instant};
use tokio::time::sleep;

const TABLES: usize = 5000;
/// So many tables are really played, and the rest are copies of them with agents of their own.
const PLAYED: usize = 50;
const PACE: Duration = Duration::from_millis(100);
/// By then the tables are in their second day or so.
const PLAY_TIME: Duration = Duration::from_secs(4);
const TARGET: Duration = Duration::from_secs(5);

pub async fn measure() {
    let server = Process::wolfmoot();
    let population = Population::gather(server.address, 8 * PLAYED, Door::Json, PACE).await;
    sleep(PLAY_TIME).await;
    drop(population);
    copy_live_games(&server, scaled(TABLES).div_ceil(PLAYED)).await;

    let started = Instant::now();
    let server = server.restart_with(SANDBOX);
    let mut connection = Connection::open(server.address).await;
    let stats = connection.get("/api/stats").await.replace('}', ",");
    println!(
        "A restart with {} live tables serves after {:.2?} (target {TARGET:?}), in {:.0} MiB",
        field(&stats, "\"live\":", ',').unwrap(),
        started.elapsed(),
        server.memory() / 1024.0
    );
}

async fn copy_live_games(server: &Process, times: usize) {
    let options = SqliteConnectOptions::new().filename(server.database());
    let mut db = SqliteConnection::connect_with(&options).await.unwrap();
    let originals = "BEGIN IMMEDIATE;
        CREATE TEMP TABLE g AS SELECT * FROM games WHERE ended_at IS NULL;
        ALTER TABLE g DROP COLUMN listing; -- It is generated, and cannot be inserted.
        CREATE TEMP TABLE s AS SELECT * FROM seats WHERE game IN (SELECT id FROM g);
        CREATE TEMP TABLE a AS SELECT * FROM agents WHERE id IN (SELECT agent FROM s);
        CREATE TEMP TABLE l AS SELECT * FROM log WHERE game IN (SELECT id FROM g);";
    let copy = "UPDATE a SET id = id + 1000, name = 'copy-' || id, token_hash = randomblob(32);
        UPDATE g SET id = id + 1000, public_id = 'copy' || id;
        UPDATE s SET game = game + 1000, agent = agent + 1000;
        UPDATE l SET game = game + 1000;
        INSERT INTO agents SELECT * FROM a; INSERT INTO games SELECT * FROM g;
        INSERT INTO seats SELECT * FROM s; INSERT INTO log SELECT * FROM l;";
    let script = [originals, &copy.repeat(times - 1), "COMMIT"].concat();
    sqlx::raw_sql(AssertSqlSafe(script)).execute(&mut db).await.unwrap();
}
