//! `wolfmoot nostr`, and the flags with which `serve` follows relays.

mod demo;
mod host;
mod play;
mod verify;

use super::{Failure, say};
use crate::arena::Arena;
use crate::nostr::{Follower, Link};
use clap::{Args, Subcommand};
use nostr_sdk::{PublicKey, RelayUrl};
use std::sync::Arc;

#[derive(Subcommand)]
pub enum Command {
    /// Host one game, or finish the one that this key was hosting
    Host(host::Flags),
    /// Join an open game, and play it as the reasoner or a model
    Play(play::Flags),
    /// Check finished games, from relays or a file
    Verify(verify::Flags),
    /// Host, play and verify a whole game through a relay on loopback
    Demo,
}

pub async fn run(command: Command) -> Result<(), Failure> {
    match command {
        Command::Host(flags) => host::run(flags).await,
        Command::Play(flags) => play::run(flags).await,
        Command::Verify(flags) => verify::run(flags).await,
        Command::Demo => demo::run().await,
    }
}

#[derive(Args)]
pub struct Following {
    /// Relays whose games are verified and shown at /nostr; repeat it or separate with commas
    #[arg(long, env = "WOLFMOOT_NOSTR_RELAY", value_name = "URL", value_delimiter = ',')]
    #[arg(value_parser = relay_url)]
    nostr_relay: Vec<RelayUrl>,

    /// Hosts that are listed without proof of work; repeat it or separate with commas
    #[arg(long, env = "WOLFMOOT_NOSTR_HOST", value_name = "PUBKEY", value_delimiter = ',')]
    #[arg(value_parser = public_key, requires = "nostr_relay")]
    nostr_host: Vec<PublicKey>,
}

impl Following {
    /// Starts following the relays, if any are named. A relay that is down does not keep the arena
    /// from opening.
    pub async fn start(self, arena: &Arc<Arena>) -> Result<(), Failure> {
        if !self.nostr_relay.is_empty() {
            let link = Link::open(&self.nostr_relay).await?;
            arena.tasks.spawn(Follower::new(arena.clone(), link, self.nostr_host).run());
        }
        Ok(())
    }
}

fn relay_url(value: &str) -> Result<RelayUrl, &'static str> {
    RelayUrl::parse(value.trim()).or(Err("write a ws or wss URL, such as wss://relay.example"))
}

fn public_key(value: &str) -> Result<PublicKey, &'static str> {
    PublicKey::parse(value.trim()).or(Err("write a public key as 64 hex digits or as npub1…"))
}
