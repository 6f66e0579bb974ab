//! Drives the server over loopback, and measures it against its baselines in the same run.
//!
//! `cargo bench --profile dist --bench load [-- PART...]`. It needs Linux, for `/proc` and
//! util-linux's `setpriv`. `docs/performance.md` says what each part measures.

mod actions;
mod agents;
mod baselines;
mod crowd;
mod growth;
mod http;
mod lone_guest;
mod neighbours;
mod other_doors;
mod process;
mod restart;
mod talkers;
mod texts;
mod waiting;

use agents::Door;
use std::time::Duration;
use tokio::time::timeout;

const PARTS: [&str; 16] = [
    "actions",
    "mcp",
    "a2a",
    "seats",
    "push",
    "slow",
    "crowd",
    "viewers",
    "parked",
    "queue",
    "neighbours",
    "restart",
    "growth",
    "lone",
    "talkers",
    "texts",
];
const BUSY_AGENTS: usize = 512;
const CROWD: usize = 10_000;
/// The run stops by itself even if the server hangs.
const TIME_LIMIT: Duration = Duration::from_secs(30 * 60);

fn main() {
    rlimit::increase_nofile_limit(4 * CROWD as u64).expect("the open-file limit");
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if arguments == ["bare-server"] {
        return baselines::serve();
    }
    // One thread, so that the load leaves the server a core.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let mut parts = Vec::from_iter(arguments.iter().map(String::as_str));
    parts.retain(|part| !part.starts_with('-'));
    if let Some(unknown) = parts.iter().find(|part| !PARTS.contains(part)) {
        eprintln!("there is no part '{unknown}'; choose among {}", PARTS.join(", "));
        std::process::exit(2);
    }
    let run = async {
        for part in if parts.is_empty() { &PARTS } else { &parts[..] } {
            measure(part).await;
        }
    };
    runtime.block_on(async { timeout(TIME_LIMIT, run).await }).expect("the time limit");
}

async fn measure(part: &str) {
    match part {
        "actions" => {
            for door in [Door::Json, Door::Links, Door::BareUrls] {
                actions::measure(door).await;
            }
        }
        "mcp" => actions::measure(Door::Mcp).await,
        "a2a" => actions::measure(Door::A2a).await,
        "seats" => actions::measure(Door::Seats).await,
        "push" => actions::measure(Door::Push).await,
        "slow" => actions::measure_slow().await,
        "crowd" => crowd::measure().await,
        "viewers" => crowd::measure_viewers().await,
        "parked" => waiting::measure_parked_calls().await,
        "queue" => waiting::measure_queue().await,
        "neighbours" => neighbours::measure().await,
        "restart" => restart::measure().await,
        "growth" => growth::measure().await,
        "lone" => lone_guest::measure().await,
        "talkers" => talkers::measure().await,
        "texts" => texts::measure().await,
        _ => unreachable!("every name was checked against PARTS"),
    }
}

/// Divides a count by `WOLFMOOT_BENCH_SHRINK`, which is for trying a part on an unoptimised build.
fn scaled(count: usize) -> usize {
    let shrink = std::env::var("WOLFMOOT_BENCH_SHRINK").map_or(Ok(1), |shrink| shrink.parse());
    count.div_ceil(shrink.expect("WOLFMOOT_BENCH_SHRINK is a whole number"))
}

fn quantile<T: Copy + PartialOrd>(samples: &[T], share: f64) -> T {
    let mut samples = samples.to_vec();
    samples.sort_unstable_by(|one, other| one.partial_cmp(other).unwrap());
    samples[((samples.len() - 1) as f64 * share) as usize]
}
