//! `wolfmoot nostr verify`: prints a verdict for each game.

use super::{Failure, public_key, relay_url, say};
use crate::cli::source;
use crate::game::Viewer;
use crate::nostr::{
    GameId, GameRef, Link, Verified, VerifyError, games_in, games_on, gather, is_sound, verify,
};
use clap::{ArgGroup, Args};
use nostr_sdk::{Event, PublicKey, RelayUrl};
use serde_json::value::RawValue;
use std::path::PathBuf;

#[derive(Args)]
#[command(group(ArgGroup::new("source").required(true).args(["relay", "file"])))]
pub struct Flags {
    /// A JSON array of events; - reads standard input
    #[arg(value_name = "FILE")]
    file: Option<String>,

    /// Relay to read from; repeat it or separate with commas
    #[arg(long, value_name = "URL", value_delimiter = ',', value_parser = relay_url)]
    relay: Vec<RelayUrl>,

    /// Check only the games of this host
    #[arg(long, value_name = "PUBKEY", value_parser = public_key)]
    host: Option<PublicKey>,

    /// Check only the game with this id
    #[arg(long, value_name = "ID")]
    game: Option<GameId>,

    /// Write the events that were fetched to a file that can be verified later
    #[arg(long, value_name = "FILE", conflicts_with = "file")]
    save: Option<PathBuf>,
}

pub async fn run(flags: Flags) -> Result<(), Failure> {
    let verdicts = match &flags.file {
        Some(file) => from_file(file, &flags).await?,
        None => from_relays(&flags).await?,
    };
    match (verdicts.len(), verdicts.iter().filter(|&&is_verified| !is_verified).count()) {
        (0, _) => Err("there is no such game among these events".to_owned()),
        (_, 0) => Ok(()),
        (count, unverified) => Err(format!("{unverified} of {count} games did not verify")),
    }
}

async fn from_file(file: &str, flags: &Flags) -> Result<Vec<bool>, Failure> {
    let unreadable = |why| format!("cannot verify {file}: {why}");
    let input = source::read(file).await.map_err(unreadable)?;
    let entries: Vec<&RawValue> = serde_json::from_str(&input)
        .map_err(|it| unreadable(format!("it is no JSON array of events (line {})", it.line())))?;
    let events = entries.iter().filter_map(|entry| serde_json::from_str(entry.get()).ok());
    let events: Vec<Event> = events.filter(is_sound).collect();
    if events.len() < entries.len() {
        let ignored = entries.len() - events.len();
        tracing::warn!("ignored {ignored} events that are forged, malformed or too large");
    }
    let is_wanted = |game: &&GameRef| {
        flags.host.is_none_or(|host| host == game.host)
            && flags.game.as_ref().is_none_or(|id| *id == game.id)
    };
    let games = games_in(&events);
    Ok(games.iter().filter(is_wanted).map(|game| report(game, &verify(game, &events))).collect())
}

async fn from_relays(flags: &Flags) -> Result<Vec<bool>, Failure> {
    let link = Link::connect(&flags.relay).await?;
    let (mut verdicts, mut saved) = (Vec::new(), Vec::new());
    for game in games_on(&link, flags.host, flags.game.as_ref()).await? {
        let events = gather(&link, &game).await?;
        verdicts.push(report(&game, &verify(&game, &events)));
        saved.extend(events.into_iter().filter(|_| flags.save.is_some()));
    }
    link.close().await;
    if let Some(path) = flags.save.as_ref().filter(|_| !saved.is_empty()) {
        let json = serde_json::to_vec(&saved).map_err(std::io::Error::from);
        let written = json.and_then(|json| std::fs::write(path, json));
        written.map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    }
    Ok(verdicts)
}

/// Prints the verdict, and returns whether it is `verified`.
pub fn report(game: &GameRef, verdict: &Result<Verified, VerifyError>) -> bool {
    let GameRef { host, id } = game;
    match verdict {
        Err(error) => say(format_args!("{id} {error} (host {host})")),
        Ok(verified) => {
            let ending = verified.game.view(Viewer::Spectator).ending();
            let test = if verified.is_test { "a test game, " } else { "" };
            let seats = verified.players.len();
            say(format_args!("{id} verified: {test}{seats} players. {ending} (host {host})"));
            verified.warnings.iter().for_each(|it| say(format_args!("{id} warning: {it}")));
        }
    }
    verdict.is_ok()
}
