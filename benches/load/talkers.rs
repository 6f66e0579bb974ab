//! What neighbours who talk as much as the limits allow cost a guest who waits to be heard.

use crate::lone_guest::Guest;
use crate::process::Process;
use crate::{quantile, scaled};
use std::net::SocketAddr;
use std::time::{Duration, Instant};
use tokio::task::JoinSet;
use tokio::time::sleep;

const PUBLIC: &str = "--trusted-proxy 127.0.0.1 --speak-time 1h --act-time 1h";
/// As many as one address may register in a day.
const AGENTS_AN_ADDRESS: usize = 10;
/// Long enough for a neighbour to use up what it may take in a burst.
const WARM_UP: Duration = Duration::from_secs(20);
const GAMES: usize = 60;
const BETWEEN_GAMES: Duration = Duration::from_millis(200);
const SPEECH_LIMIT: usize = 500;

pub async fn measure() {
    for (round, neighbours) in (0..).zip([0, 1, 10]) {
        let server = Process::wolfmoot_with(PUBLIC);
        let mut talkers = JoinSet::new();
        for address in (0..neighbours).flat_map(|host| [[198, 51, round, host]; AGENTS_AN_ADDRESS])
        {
            talkers.spawn(talk(server.address, address));
        }
        sleep(if neighbours > 0 { WARM_UP } else { Duration::ZERO }).await;

        let (started, before, mut replies) = (Instant::now(), server.cpu_in_all(), Vec::new());
        for seed in 0..scaled(GAMES) as u8 {
            let mut guest = Guest::register(server.address, [192, 0, 2, seed]).await;
            guest.play(seed.into()).await;
            replies.append(&mut guest.speech_times);
            sleep(BETWEEN_GAMES).await;
        }
        println!(
            "Beside {neighbours} talking addresses, the reply to a speech: median {:.1?}, p99 {:.1?}, with the server at {:.0}% of a core",
            quantile(&replies, 0.5),
            quantile(&replies, 0.99),
            100.0 * (server.cpu_in_all() - before).div_duration_f64(started.elapsed())
        );
    }
}

/// Practises the ruleset with the most talk, and spends every chat on the dearest speech.
async fn talk(server: SocketAddr, address: [u8; 4]) {
    let mut talker = Guest::register(server, address).await;
    (talker.rules, talker.speech) = ("commons", dearest_speech);
    for seed in 0.. {
        talker.play(seed).await;
    }
}

/// As many players' names as fit, since the listener weighs each mention against every other.
fn dearest_speech(view: &str) -> String {
    let names = view.split(r#""name":""#).skip(1).filter_map(|rest| rest.split('"').next());
    names.cycle().flat_map(|name| name.chars().chain([' '])).take(SPEECH_LIMIT).collect()
}
