//! Drives the release server over loopback, and measures it against its floors in the same run.
//!
//! `cargo bench --bench load [-- actions crowd viewers growth]`. It reads `/proc`, so it needs
//! Linux. `docs/performance.md` says what each figure means.

mod agents;
mod floors;
mod growth;
mod http;
mod process;

use agents::{Door, Herd};
use floors::Floors;
use http::Connection;
use process::Process;
use std::time::Duration;
use tokio::time::{sleep, timeout};

const BUSY_AGENTS: usize = 512;
const CROWD: usize = 10_000;
const VIEWERS: usize = 1000;
/// The run stops by itself even if the server hangs.
const TIME_LIMIT: Duration = Duration::from_secs(30 * 60);

fn main() {
    rlimit::increase_nofile_limit(4 * CROWD as u64).expect("the open-file limit");
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if arguments == ["bare-server"] {
        return floors::serve();
    }
    // One thread, so that the load leaves the server a core.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let parts: Vec<_> = arguments.iter().filter(|argument| !argument.starts_with('-')).collect();
    let wants = |part: &str| parts.is_empty() || parts.iter().any(|wanted| *wanted == part);
    let run = async {
        let floors = Floors::measure().await;
        println!("{floors}");
        if wants("actions") {
            for door in [Door::Json, Door::Links, Door::BareUrls] {
                actions(door, &floors).await;
            }
        }
        if wants("crowd") {
            crowd(&floors).await;
        }
        if wants("viewers") {
            viewers().await;
        }
        if wants("growth") {
            growth::measure().await;
        }
    };
    runtime.block_on(async { timeout(TIME_LIMIT, run).await }).expect("the time limit");
}

async fn actions(door: Door, floors: &Floors) {
    let server = Process::wolfmoot();
    let herd = Herd::gather(server.address, BUSY_AGENTS, door, Duration::ZERO).await;
    sleep(Duration::from_secs(2)).await;
    let (cpu, before) = (server.cpu(), herd.tally());
    sleep(Duration::from_secs(8)).await;
    let actions = herd.tally().actions - before.actions;
    let each = (server.cpu() - cpu) / actions;
    let ratio = each.div_duration_f64(2 * floors.reply_cpu);
    println!(
        "{door:?}: {each:.1?} of CPU an action, {ratio:.1} x two bare replies; {} actions/s",
        actions / 8
    );
}

async fn crowd(floors: &Floors) {
    let server = Process::wolfmoot();
    let empty = server.memory();
    let herd = Herd::gather(server.address, CROWD, Door::Json, Duration::from_secs(1)).await;
    sleep(Duration::from_secs(8)).await;
    herd.take_hand_offs();
    sleep(Duration::from_secs(15)).await;
    let hand_offs = herd.take_hand_offs();
    let (median, tail) = (quantile(&hand_offs, 0.5), quantile(&hand_offs, 0.99));
    let ratio = median.div_duration_f64(floors.wake_up + floors.commit);
    println!(
        "Hand-off among {CROWD}: median {median:.1?}, {ratio:.1} x a wake-up and a commit; p99 {tail:.1?}"
    );

    herd.freeze();
    sleep(Duration::from_secs(2)).await;
    let each = (server.memory() - empty) / CROWD as f64;
    println!(
        "Memory: {each:.1} KiB an agent, {:.2} x a bare parked poll",
        each / floors.parked_memory
    );
    let (cpu, before) = (server.cpu(), herd.tally());
    sleep(Duration::from_secs(10)).await;
    let share = 100.0 * (server.cpu() - cpu).as_secs_f64() / 10.0;
    println!(
        "Waiting: {share:.2}% of a core, which includes answering {} expired polls",
        herd.tally().polls - before.polls
    );
}

async fn viewers() {
    let server = Process::wolfmoot();
    let herd = Herd::gather(server.address, 8, Door::Json, Duration::from_millis(250)).await;
    sleep(Duration::from_secs(12)).await;
    let alone = quantile(&herd.take_hand_offs(), 0.5);
    let mut audience = tokio::task::JoinSet::new();
    for _ in 0..VIEWERS {
        audience.spawn(watch(server.address));
    }
    sleep(Duration::from_secs(1)).await;
    herd.take_hand_offs();
    sleep(Duration::from_secs(12)).await;
    let watched = quantile(&herd.take_hand_offs(), 0.5);
    println!(
        "Hand-off at one table: {alone:.1?} alone, {watched:.1?} with {VIEWERS} viewers, {:.2} x",
        watched.div_duration_f64(alone)
    );
}

/// Follows whichever game is live.
async fn watch(address: std::net::SocketAddr) {
    let mut connection = Connection::open(address).await;
    loop {
        match http::field(connection.get("/api/games/live").await, "\"id\":\"", '"')
            .map(str::to_owned)
        {
            Some(id) => Connection::open(address).await.drain(&format!("/g/{id}/events")).await,
            None => sleep(Duration::from_millis(200)).await,
        }
    }
}

fn quantile(times: &[Duration], share: f64) -> Duration {
    let mut times = times.to_vec();
    times.sort_unstable();
    times[((times.len() - 1) as f64 * share) as usize]
}
