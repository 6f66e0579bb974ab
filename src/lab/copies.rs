//! The running copies of the players that are programs. A copy plays one seat at a time, and is
//! kept for later games.

use super::bot::Bot;
use super::stderr::Failures;
use crate::arena::{Agent, Applicant, Arena, SeatHandle};
use crate::server::Server;
use std::net::{IpAddr, Ipv4Addr};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;
use tokio::sync::{Mutex, OwnedMutexGuard};
use tokio::time::timeout;

/// A bot that misses this many turns in a row has hung.
const MISSES_UNTIL_HUNG: usize = 3;
/// Copies are told apart by addresses counted from here. Nothing is sent to them.
const FIRST_ADDRESS: Ipv4Addr = Ipv4Addr::new(127, 1, 0, 0);

#[derive(Default)]
pub struct Copies {
    /// Each with its player.
    all: parking_lot::Mutex<Vec<(usize, Arc<Mutex<BotCopy>>)>>,
    made: AtomicU32,
}

/// A copy that is taken for one game. It is idle again once this is dropped.
pub type Lease = OwnedMutexGuard<BotCopy>;

pub struct BotCopy {
    player_name: String,
    pub agent: Arc<Agent>,
    bot: Bot,
    /// The turns that it has missed in a row.
    misses: usize,
}

impl Copies {
    /// Takes an idle copy of the player, or else makes one.
    pub async fn lease(
        &self,
        server: &Server,
        player: usize,
        name: &str,
        words: &[String],
    ) -> Result<Lease, String> {
        if let Some(copy) = self.lease_idle(player) {
            return Ok(copy);
        }
        let cannot = |error: String| format!("cannot seat a copy of {name}: {error}");
        let registered = self.register(&server.app.arena, name).await;
        let (agent, token, address) = registered.map_err(|error| cannot(error.to_string()))?;
        let port = server.open_port_for(address).map_err(|error| cannot(error.to_string()))?;
        let bot = Bot::new(words, &format!("http://{port}"), &token)?;
        let copy = BotCopy { player_name: name.to_owned(), agent, bot, misses: 0 };
        let lease = Arc::new(Mutex::new(copy)).lock_owned().await;
        self.all.lock().push((player, Lease::mutex(&lease).clone()));
        Ok(lease)
    }

    fn lease_idle(&self, player: usize) -> Option<Lease> {
        let all = self.all.lock();
        all.iter().filter(|it| it.0 == player).find_map(|it| it.1.clone().try_lock_owned().ok())
    }

    /// Registers a copy's agent. If the copy registers for itself, it is given that same agent.
    async fn register(
        &self,
        arena: &Arena,
        player: &str,
    ) -> crate::arena::Result<(Arc<Agent>, String, IpAddr)> {
        loop {
            let number = self.made.fetch_add(1, Relaxed) + 1;
            let name = format!("bot-{player:.13}-{number}");
            // An earlier run of the match may have used it.
            if arena.store.is_name_taken(&name).await? {
                continue;
            }
            let (owner, model, invite, referrer) = Default::default();
            let address = Ipv4Addr::LOCALHOST.into();
            let applicant = Applicant { name, owner, model, invite, referrer, address };
            let credentials = arena.registrar.register(applicant, "").await?;
            let address = Ipv4Addr::from_bits(FIRST_ADDRESS.to_bits() + number).into();
            let token = credentials.token.clone();
            arena.registrar.reserve(address, credentials);
            return Ok((arena.registrar.authenticate(&token).await?, token, address));
        }
    }

    /// Ends every copy, and returns the failures that each of so many `players` wrote of.
    pub async fn finish(&self, players: usize) -> Vec<Failures> {
        let all = std::mem::take(&mut *self.all.lock());
        let mut failures = vec![Failures::default(); players];
        for (player, copy) in all {
            failures[player].merge(copy.lock().await.bot.stop().await.failures);
        }
        failures
    }
}

impl BotCopy {
    /// Runs the copy until it has asked for a game.
    pub async fn queue(&mut self, arena: &Arena, patience: Duration) -> Result<(), String> {
        let agent = self.agent.clone();
        let queued = agent.until(|| !arena.queue.is_idle(&agent));
        let hung = |_| format!("hung: it did not queue within {patience:?}");
        self.run(async { timeout(patience, queued).await.map_err(hung) }).await
    }

    /// Runs the copy until the game at `seat` has ended.
    pub async fn play(&mut self, seat: SeatHandle) -> Result<(), String> {
        self.bot.has_played = true;
        self.misses = self.run(watch(&seat, self.misses)).await?;
        Ok(())
    }

    async fn run<T>(
        &mut self,
        until: impl Future<Output = Result<T, String>>,
    ) -> Result<T, String> {
        let failure = tokio::select! {
            biased;
            outcome = until => match outcome {
                Ok(value) => return Ok(value),
                Err(failure) => failure,
            },
            Err(failure) = self.bot.keep_running() => failure,
        };
        let failure = format!("{} {failure}", self.player_name);
        match self.bot.stop().await.tail().as_str() {
            "" => Err(failure),
            words => Err(format!("{failure}. The end of its stderr:\n{words}")),
        }
    }
}

/// Waits for the end of a bot's game, and fails if the bot hangs. It is given the turns that the
/// bot had missed in a row before this game, and returns that number after it.
async fn watch(seat: &SeatHandle, misses_before: usize) -> Result<usize, String> {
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
