//! Drives the server over loopback, and measures it against its baselines in the same run.
//!
//! `cargo bench --profile dist --bench load [-- actions crowd viewers growth]`. It needs Linux, for
//! `/proc` and util-linux's `setpriv`. `docs/performance.md` says what each figure means.

mod actions;
mod agents;
mod baselines;
mod crowd;
mod growth;
mod http;
mod process;

use agents::Door;
use std::time::Duration;
use tokio::time::timeout;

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
    let parts: Vec<_> = arguments.iter().filter(|argument| !argument.starts_with('-')).collect();
    let wants = |part: &str| parts.is_empty() || parts.iter().any(|wanted| *wanted == part);
    let run = async {
        if wants("actions") {
            for door in [Door::Json, Door::Links, Door::BareUrls] {
                actions::measure(door).await;
            }
        }
        if wants("crowd") {
            crowd::measure().await;
        }
        if wants("viewers") {
            crowd::measure_viewers().await;
        }
        if wants("growth") {
            growth::measure().await;
        }
    };
    runtime.block_on(async { timeout(TIME_LIMIT, run).await }).expect("the time limit");
}

fn quantile<T: Copy + PartialOrd>(samples: &[T], share: f64) -> T {
    let mut samples = samples.to_vec();
    samples.sort_unstable_by(|one, other| one.partial_cmp(other).unwrap());
    samples[((samples.len() - 1) as f64 * share) as usize]
}
