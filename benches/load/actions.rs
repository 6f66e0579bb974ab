//! What an action costs the server in CPU.
//!
//! A shared machine's speed drifts from one second to the next, so the arena and its baseline take
//! many short turns.

use crate::agents::{Door, Population};
use crate::baselines::BareReplies;
use crate::process::Process;
use crate::{BUSY_AGENTS, scaled};
use std::time::{Duration, Instant};
use tokio::time::sleep;

const ROUNDS: usize = 25;
const ROUND_TIME: Duration = Duration::from_millis(500);
/// Long enough for the tables to fall out of step.
const WARM_UP: Duration = Duration::from_secs(2);
/// For the last actions to finish after a pause, and for the first ones after it.
const SETTLING: Duration = Duration::from_millis(150);
/// Fifty tables that each act twice a second, so that hardly any two actions share a commit.
const SLOW_AGENTS: usize = 400;
const SLOW_PACE: Duration = Duration::from_millis(500);
const SLOW_ROUNDS: usize = 12;
const SLOW_ROUND_TIME: Duration = Duration::from_secs(3);
const SLOW_TARGET: f64 = 5.0;

pub async fn measure(door: Door) {
    let (server, mut bare) = (Process::wolfmoot(), BareReplies::start().await);
    let population =
        Population::gather(server.address, scaled(BUSY_AGENTS), door, Duration::ZERO).await;
    sleep(WARM_UP).await;
    let ([mut reply, mut cpu, mut time], mut actions) = ([Duration::ZERO; 3], 0);
    let rounds = scaled(ROUNDS) as u32;
    for _ in 0..rounds {
        population.pause();
        sleep(SETTLING).await;
        reply += bare.cpu_for_each().await / rounds;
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

/// Measures an action among slow agents, against replies that are asked for as seldom. Both then
/// pay for waking the server's threads.
pub async fn measure_slow() {
    let (server, mut bare) = (Process::wolfmoot(), BareReplies::start().await);
    let population = Population::gather(server.address, SLOW_AGENTS, Door::Json, SLOW_PACE).await;
    sleep(2 * WARM_UP).await;
    let ([mut lone_reply, mut busy_reply, mut cpu], mut actions) = ([Duration::ZERO; 3], 0);
    let rounds = scaled(SLOW_ROUNDS) as u32;
    for _ in 0..rounds {
        population.pause();
        sleep(SETTLING).await;
        lone_reply += bare.cpu_for_each_alone().await / rounds;
        busy_reply += bare.cpu_for_each().await / rounds;
        population.resume();
        sleep(SLOW_PACE).await;
        let (cpu_before, before) = (server.cpu(), population.tally());
        sleep(SLOW_ROUND_TIME).await;
        cpu += server.cpu() - cpu_before;
        actions += population.tally().actions - before.actions;
    }
    let each = cpu / actions;
    println!(
        "Slow agents: {each:.1?} of CPU an action, {:.2} x two lone replies of {lone_reply:.1?} (target {SLOW_TARGET}), {:.1} x two busy ones of {busy_reply:.1?}",
        each.div_duration_f64(2 * lone_reply),
        each.div_duration_f64(2 * busy_reply),
    );
}
