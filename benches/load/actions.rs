//! What an action costs the server in CPU.
//!
//! A shared machine's speed drifts from one second to the next, so the arena and its baseline take
//! many short turns.

use crate::BUSY_AGENTS;
use crate::agents::{Door, Population};
use crate::baselines::BareReplies;
use crate::process::Process;
use std::time::{Duration, Instant};
use tokio::time::sleep;

const ROUNDS: u32 = 25;
const ROUND_TIME: Duration = Duration::from_millis(500);
/// Long enough for the tables to fall out of step.
const WARM_UP: Duration = Duration::from_secs(2);
/// For the last actions to finish after a pause, and for the first ones after it.
const SETTLING: Duration = Duration::from_millis(150);

pub async fn measure(door: Door) {
    let (server, mut bare) = (Process::wolfmoot(), BareReplies::start().await);
    let population = Population::gather(server.address, BUSY_AGENTS, door, Duration::ZERO).await;
    sleep(WARM_UP).await;
    let ([mut reply, mut cpu, mut time], mut actions) = ([Duration::ZERO; 3], 0);
    for _ in 0..ROUNDS {
        population.pause();
        sleep(SETTLING).await;
        reply += bare.cpu_for_each().await / ROUNDS;
        population.resume();
        sleep(SETTLING).await;
        let (cpu_before, before, started) = (server.cpu(), population.tally(), Instant::now());
        sleep(ROUND_TIME).await;
        cpu += server.cpu() - cpu_before;
        actions += population.tally().actions - before.actions;
        time += started.elapsed();
    }
    println!(
        "{door:?}: {:.1?} of CPU an action, {:.2} x two bare replies of {reply:.1?}; {:.0} actions/s",
        cpu / actions,
        (cpu / actions).div_duration_f64(2 * reply),
        f64::from(actions) / time.as_secs_f64(),
    );
}
