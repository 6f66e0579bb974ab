//! The arena in which players are measured: the real server on loopback, with no limits, no pauses
//! and no matchmaking of its own. It reads nothing from the environment.

use crate::arena::{Applicant, Bounds, EvalScript, SeatHandle, Settings, Timing};
use crate::moderation::Blocklist;
use crate::server::{Config, Server};
use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::time::Duration;

/// A bot that misses this many turns in a row has hung.
const MISSES_UNTIL_HUNG: usize = 3;

/// Starts the arena. Whoever queues is dealt the script's next game, or else is kept waiting.
pub async fn start(db: PathBuf, timing: Timing, script: EvalScript) -> Result<Server, String> {
    Server::start(Config {
        listen: (Ipv4Addr::LOCALHOST, 0).into(),
        db,
        rulesets: vec![script.rules],
        arena: Settings {
            queue_wait: Duration::ZERO,
            joins_per_day: None,
            seats_per_address: None,
            bounds: Bounds::NONE,
            timing,
            self_save: true,
            house_pace: Duration::ZERO,
            models: Vec::new(),
            has_exhibitions: false,
            blocklist: Blocklist::built_in(),
            seed: None,
            eval_script: Some(script),
        },
        public_url: None,
        trusted_proxies: Vec::new(),
        admin_key: None,
        allows_private_endpoints: true,
    })
    .await
}

pub fn applicant(name: String) -> Applicant {
    Applicant {
        name,
        owner: None,
        model: None,
        invite: None,
        referrer: None,
        address: Ipv4Addr::LOCALHOST.into(),
    }
}

pub fn did_not_queue(patience: Duration) -> String {
    format!("hung: it did not queue within {patience:?}")
}

/// Waits for the end of a bot's game, and fails if the bot hangs. It is given the turns that the
/// bot had missed in a row before this game, and returns that number after it.
pub async fn watch(seat: &SeatHandle, misses_before: usize) -> Result<usize, String> {
    loop {
        let changed = seat.table().changed();
        let answers = seat.answers();
        let misses = answers
            .iter()
            .fold(misses_before, |run, answer| if answer.missed { run + 1 } else { 0 });
        if misses >= MISSES_UNTIL_HUNG {
            return Err(format!("hung: it missed {misses} turns in a row"));
        }
        match seat.table().ended_at() {
            Some(_) => return Ok(misses),
            None => changed.await,
        }
    }
}
