//! `wolfmoot nostr play`

use super::{Failure, public_key, relay_url, say};
use crate::cli::config::read_house_file;
use crate::cli::values;
use crate::house::PERSONAS;
use crate::nostr::{Decider, GameId, KeyFile, Link, Player, find_game};
use crate::text;
use clap::Args;
use nostr_sdk::{PublicKey, RelayUrl};
use std::path::{Path, PathBuf};
use std::time::Duration;

const MAX_NAME: usize = 64;

#[derive(Args)]
pub struct Flags {
    /// Relay to play through; repeat it or separate with commas
    #[arg(long, value_name = "URL", value_delimiter = ',', required = true, value_parser = relay_url)]
    relay: Vec<RelayUrl>,

    /// The player's secret key, made if it is missing
    #[arg(long, value_name = "FILE", default_value = "nostr-player.key")]
    key: PathBuf,

    /// Join only a game of this host
    #[arg(long, value_name = "PUBKEY", value_parser = public_key)]
    host: Option<PublicKey>,

    /// Join only the game with this id
    #[arg(long, value_name = "ID")]
    game: Option<GameId>,

    /// The name to ask for [default: the host picks one]
    #[arg(long, value_name = "NAME")]
    name: Option<String>,

    /// TOML file of model-backed bots, the first of which plays [default: the reasoner plays]
    #[arg(long, value_name = "FILE")]
    house: Option<PathBuf>,

    /// The typical pause before a move [default: a sixtieth of a phase]
    #[arg(long, value_name = "TIME", value_parser = values::duration)]
    pace: Option<Duration>,
}

pub async fn run(flags: Flags) -> Result<(), Failure> {
    let first_bot = |path: &Path| {
        let bot = read_house_file(path)?.into_iter().next();
        bot.ok_or_else(|| format!("the house file {} has no [[bot]]", path.display()))
    };
    let model = flags.house.as_deref().map(first_bot).transpose()?;
    let file = KeyFile::open(&flags.key)?;
    let me = file.keys.public_key();
    let mut link = Link::connect_to_play(&flags.relay, me).await?;
    let game = find_game(&mut link, me, flags.host, flags.game.as_ref()).await?;
    say(format_args!("playing game {} of {} as {me}", game.id, game.host));

    let persona = &PERSONAS[usize::from(me.as_bytes()[0]) % PERSONAS.len()];
    let (id, name) = (game.id.clone(), flags.name.map(|name| text::one_line(&name, MAX_NAME).text));
    let player =
        Player::new(link, game, file.keys.clone(), Decider::new(persona, model), flags.pace);
    say(format_args!("game {id} {}", player.play(name.as_deref()).await?));
    Ok(())
}
