//! The running copies of the players that are programs. A copy plays one seat at a time, and is
//! kept for later games.

use crate::arena::{Agent, Arena, SeatHandle};
use crate::lab::bot::{Bot, in_shell};
use crate::lab::sandbox;
use crate::lab::stderr::Failures;
use crate::server::Server;
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv4Addr};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;
use tokio::time::timeout;

/// Copies are told apart by addresses counted from here. Nothing is sent to them.
const FIRST_ADDRESS: Ipv4Addr = Ipv4Addr::new(127, 1, 0, 0);

#[derive(Default)]
pub struct Copies {
    idle: Mutex<Vec<BotCopy>>,
    made: AtomicU32,
}

pub struct BotCopy {
    player: usize,
    player_name: String,
    pub agent: Arc<Agent>,
    bot: Bot,
    /// The turns that it has missed in a row.
    misses: usize,
}

impl Copies {
    /// Takes an idle copy of the player, or else makes one.
    pub async fn take(
        &self,
        server: &Server,
        player: usize,
        name: &str,
        command: &str,
    ) -> Result<BotCopy, String> {
        if let Some(copy) = self.take_idle(player) {
            return Ok(copy);
        }
        let cannot = |error: String| format!("cannot seat a copy of {name}: {error}");
        let registered = self.register(&server.app.arena, name).await;
        let (agent, token, address) = registered.map_err(|error| cannot(error.to_string()))?;
        let port = server.open_port_for(address).map_err(|error| cannot(error.to_string()))?;
        let bot = Bot::new(in_shell(command), format!("http://{port}"), token)?;
        Ok(BotCopy { player, player_name: name.to_owned(), agent, bot, misses: 0 })
    }

    fn take_idle(&self, player: usize) -> Option<BotCopy> {
        let mut idle = self.idle.lock();
        let place = idle.iter().position(|copy| copy.player == player)?;
        Some(idle.remove(place))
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
            let credentials = arena.registrar.register(sandbox::applicant(name), "").await?;
            let address = Ipv4Addr::from_bits(FIRST_ADDRESS.to_bits() + number).into();
            let token = credentials.token.clone();
            arena.registrar.reserve(address, credentials);
            return Ok((arena.registrar.authenticate(&token).await?, token, address));
        }
    }

    pub fn give_back(&self, copies: Vec<BotCopy>) {
        self.idle.lock().extend(copies);
    }

    /// Ends the idle copies, and returns the failures that each player's wrote of.
    pub async fn finish(&self) -> BTreeMap<usize, Failures> {
        let (idle, mut failures) = (std::mem::take(&mut *self.idle.lock()), BTreeMap::new());
        for copy in idle {
            let written = copy.bot.finish().await;
            failures.entry(copy.player).or_insert_with(Failures::default).merge(written);
        }
        failures
    }
}

impl BotCopy {
    /// Runs the copy until it has asked for a game.
    pub async fn queue(&self, arena: &Arena, patience: Duration) -> Result<(), String> {
        let queued = async {
            loop {
                let moved = self.agent.moved();
                if !arena.queue.is_idle(&self.agent) {
                    break;
                }
                moved.await;
            }
        };
        self.run(async {
            timeout(patience, queued).await.map_err(|_| sandbox::did_not_queue(patience))
        })
        .await
    }

    /// Runs the copy until the game at `seat` has ended.
    pub async fn play(&mut self, seat: SeatHandle) -> Result<(), String> {
        self.bot.note_game_dealt();
        self.misses = self.run(sandbox::watch(&seat, self.misses)).await?;
        Ok(())
    }

    async fn run<T>(&self, until: impl Future<Output = Result<T, String>>) -> Result<T, String> {
        let failure = tokio::select! {
            biased;
            outcome = until => match outcome {
                Ok(value) => return Ok(value),
                Err(failure) => failure,
            },
            Err(failure) = self.bot.keep_running() => failure,
        };
        Err(self.bot.explain(format!("{} {failure}", self.player_name)).await)
    }
}
