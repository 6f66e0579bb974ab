//! Plays the games of `eval` and `match` on the real server, on loopback, with no limits, no pauses
//! and no matchmaking of its own. It reads nothing from the environment.
//!
//! For each game the caller [gathers](Runner::gather) a party, has the arena deal to it, and
//! [plays](Runner::play) the table.

use super::copies::{Copies, Lease};
use super::player::{Player, PlayerKind};
use super::stderr::Failures;
use crate::arena::{Agent, Arena, Error, SeatHandle, Settings, Table, Timing, new_agent_id};
use crate::game::Rules;
use crate::house;
use crate::moderation::Blocklist;
use crate::server::{Config, Server};
use crate::store::{self, AgentId};
use futures_util::future::try_join_all;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub const INTERRUPTED: &str = "interrupted";
pub const UNWRITABLE: &str = "the database cannot be written";

pub struct Runner {
    server: Server,
    players: Vec<Player>,
    /// Each player's agent. A program has none, since each of its copies has its own.
    agents: Vec<Option<AgentId>>,
    copies: Copies,
    /// How long a program may take to queue.
    patience: Duration,
}

/// The players of one game, ready to be dealt to.
#[derive(Default)]
pub struct Party {
    /// In the order in which they were asked for.
    pub agents: Vec<AgentId>,
    /// Those of them that are copies of programs.
    pub guests: Vec<Arc<Agent>>,
    copies: Vec<Lease>,
}

impl Runner {
    pub async fn start(
        db: PathBuf,
        rules: &'static Rules,
        players: Vec<Player>,
        timing: Timing,
        patience: Duration,
    ) -> Result<Self, String> {
        let config = Config {
            listen: (Ipv4Addr::LOCALHOST, 0).into(),
            db,
            rulesets: vec![rules],
            arena: Settings {
                queue_wait: Duration::ZERO,
                joins_per_day: None,
                seats_per_address: None,
                is_invite_only: false,
                max_tables: usize::MAX,
                daily_storage_mib: None,
                timing,
                self_save: true,
                house_pace: Duration::ZERO,
                models: Vec::new(),
                has_exhibitions: false,
                blocklist: Blocklist::built_in(),
                seed: None,
                is_test_bench: true,
            },
            public_url: None,
            trusted_proxies: Vec::new(),
            admin_key: None,
            allows_private_endpoints: true,
        };
        let (server, mut agents) = (Server::start(config).await?, Vec::new());
        for player in &players {
            agents.push(enrol(&server.app.arena, player).await.map_err(|it| it.to_string())?);
        }
        Ok(Self { server, players, agents, copies: Copies::default(), patience })
    }

    pub fn arena(&self) -> &Arc<Arena> {
        &self.server.app.arena
    }

    /// Finds an agent for each of `players`, and waits until the copies among them have queued.
    pub async fn gather(&self, players: &[usize]) -> Result<Party, String> {
        let mut party = Party::default();
        for &index in players {
            let Player { name, kind } = &self.players[index];
            party.agents.extend(self.agents[index]);
            if let PlayerKind::Command(words) = kind {
                let copy = self.copies.lease(&self.server, index, name, words).await?;
                party.agents.push(copy.agent.id);
                party.guests.push(copy.agent.clone());
                party.copies.push(copy);
            }
        }
        let queueing = party.copies.iter_mut().map(|copy| copy.queue(self.arena(), self.patience));
        try_join_all(Vec::from_iter(queueing)).await?;
        Ok(party)
    }

    /// Plays the seats of the party's programs and policies to the end of the game. A model's seat
    /// is left to the caller. The same `seed` gives the policies the same luck.
    pub async fn play(&self, table: &Arc<Table>, party: Party, seed: u64) -> Result<(), String> {
        // The deal may have been drawn from `seed` itself, and a player must not share its numbers.
        let (mut copies, mut seeds) = (party.copies, StdRng::seed_from_u64(!seed));
        let seats = Vec::from_iter(table.seats().map(|(agent, seat)| {
            let copy = copies.extract_if(.., |copy| copy.agent.id == agent).next();
            self.play_seat(seat, agent, copy, seeds.random())
        }));
        try_join_all(seats).await.map(drop)
    }

    async fn play_seat(
        &self,
        seat: SeatHandle,
        agent: AgentId,
        copy: Option<Lease>,
        seed: u64,
    ) -> Result<(), String> {
        let player = self.agents.iter().position(|&it| it == Some(agent));
        match (copy, player.map(|index| &self.players[index].kind)) {
            (Some(mut copy), _) => copy.play(seat).await?,
            (_, Some(PlayerKind::Reasoner)) => self.arena().house.play_seeded(seat, seed).await,
            (_, Some(PlayerKind::Random)) => play_blindly(&seat, seed).await?,
            _ => {}
        }
        Ok(())
    }

    /// Ends the programs, and returns the failures that each player's wrote of. No game may be in
    /// play.
    pub async fn end_programs(&self) -> Vec<Failures> {
        self.copies.finish(self.players.len()).await
    }

    pub async fn stop(self) {
        self.server.stop().await;
    }
}

/// Gives a player that is not a program an agent of its own name.
async fn enrol(arena: &Arena, Player { name, kind }: &Player) -> store::Result<Option<AgentId>> {
    let model = match kind {
        PlayerKind::Command(_) => return Ok(None),
        PlayerKind::Model { .. } => kind.description(),
        PlayerKind::Reasoner | PlayerKind::Random => house::MODEL,
    };
    let (bio, now) = (format!("Played in a match by {}.", kind.description()), arena.clock.now());
    arena
        .store
        .enrol_house_bot(new_agent_id(), name.clone(), model.into(), bio, now)
        .await
        .map(Some)
}

async fn play_blindly(seat: &SeatHandle, seed: u64) -> Result<(), String> {
    let mut rng = StdRng::seed_from_u64(seed);
    loop {
        let changed = seat.table().changed();
        if seat.table().ended_at().is_some() {
            return Ok(());
        }
        let Some(play) = seat.ask().and_then(|ask| ask.blind_move(&mut rng)) else {
            changed.await;
            continue;
        };
        // Any other refusal means that the turn has passed.
        if let Err(Error::Unavailable) = seat.play(None, play, None).await {
            return Err(UNWRITABLE.to_owned());
        }
    }
}
