//! What many agents, and many viewers, cost in time and memory.

use crate::agents::{Door, Population};
use crate::baselines::{BareCommits, BareWakeUps};
use crate::http::{Connection, field};
use crate::process::Process;
use crate::{CROWD, baselines, quantile};
use std::net::SocketAddr;
use std::time::Duration;
use tokio::task::JoinSet;
use tokio::time::sleep;

const PACE: Duration = Duration::from_secs(1);
const ROUNDS: usize = 20;
/// For the last actions to be answered after a pause.
const SETTLING: Duration = Duration::from_millis(50);
const VIEWERS: usize = 1000;
/// The most memory that a seated agent should cost, as a multiple of a bare parked poll.
const MEMORY_TARGET: f64 = 2.5;

pub async fn measure() {
    let parked_poll = baselines::parked_memory().await;
    let server = Process::wolfmoot();
    let empty = server.memory();
    let (mut wake_ups, mut commits) = (BareWakeUps::start().await, BareCommits::start().await);
    let population = Population::gather(server.address, CROWD, Door::Json, PACE).await;
    sleep(Duration::from_secs(8)).await;
    // The disk's speed drifts, so the crowd and its baseline take turns.
    let mut hand_offs = Vec::new();
    for _ in 0..ROUNDS {
        population.resume();
        population.take_hand_offs();
        sleep(PACE).await;
        population.pause();
        sleep(SETTLING).await;
        hand_offs.extend(population.take_hand_offs());
        wake_ups.sample().await;
        commits.sample().await;
    }
    let (wake_up, commit) = (quantile(&wake_ups.times, 0.5), quantile(&commits.times, 0.5));
    let (median, tail) = (quantile(&hand_offs, 0.5), quantile(&hand_offs, 0.99));
    println!(
        "Hand-off among {CROWD}: median {median:.1?}, {:.2} x a wake-up of {wake_up:.1?} and a commit of {commit:.1?}; p99 {tail:.1?}",
        median.div_duration_f64(wake_up + commit)
    );

    sleep(PACE).await;
    let each = (server.memory() - empty) / CROWD as f64;
    println!(
        "Memory: {each:.1} KiB an agent, {:.2} x a bare parked poll of {parked_poll:.1} KiB (target {MEMORY_TARGET})",
        each / parked_poll
    );
    let (cpu, before) = (server.cpu(), population.tally());
    sleep(Duration::from_secs(10)).await;
    let share = 100.0 * (server.cpu() - cpu).as_secs_f64() / 10.0;
    println!(
        "Waiting: {share:.2}% of a core, which includes answering {} expired polls",
        population.tally().polls - before.polls
    );
}

pub async fn measure_viewers() {
    let server = Process::wolfmoot();
    let population =
        Population::gather(server.address, 8, Door::Json, Duration::from_millis(250)).await;
    sleep(Duration::from_secs(12)).await;
    let alone = quantile(&population.take_hand_offs(), 0.5);
    let _audience = JoinSet::from_iter((0..VIEWERS).map(|_| watch(server.address)));
    sleep(Duration::from_secs(1)).await;
    population.take_hand_offs();
    sleep(Duration::from_secs(12)).await;
    let watched = quantile(&population.take_hand_offs(), 0.5);
    println!(
        "Hand-off at one table: {alone:.1?} alone, {watched:.1?} with {VIEWERS} viewers, {:.2} x",
        watched.div_duration_f64(alone)
    );
}

/// Follows whichever game is live.
async fn watch(address: SocketAddr) {
    let mut connection = Connection::open(address).await;
    loop {
        match field(connection.get("/api/games/live").await, "\"id\":\"", '"').map(str::to_owned) {
            Some(id) => Connection::open(address).await.drain(&format!("/g/{id}/events")).await,
            None => sleep(Duration::from_millis(200)).await,
        }
    }
}
