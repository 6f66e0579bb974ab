//! `wolfmoot nostr demo`: the same host, players and verifier as the other commands, through a
//! relay of its own. It leaves nothing behind.

use super::verify::report;
use super::{Failure, say};
use crate::game::{COMMONS, Viewer};
use crate::nostr::{GameSettings, Hosting, KeyFile, Link, gather, local_relay, verify};
use nostr_relay_builder::RelayBuilder;
use std::time::Duration;

const PACE: Duration = Duration::from_millis(60);

pub async fn run() -> Result<(), Failure> {
    let folder =
        tempfile::tempdir().map_err(|it| format!("cannot make a temporary folder: {it}"))?;
    let relay = local_relay(RelayBuilder::default()).await?;
    let relays = [relay.url().await];
    let seats = COMMONS.usual_seats;
    let settings = GameSettings {
        min: seats,
        max: seats,
        house: seats,
        signup_secs: 60,
        phase_secs: 60,
        is_test: true,
    };
    let file = KeyFile::open(&folder.path().join("host.key"))?;
    let hosting = Hosting::start(file, &relays, settings).await?;
    let game = hosting.game().clone();
    say(format_args!("hosting game {} for {seats} reasoners through {}", game.id, relays[0]));
    hosting.run(Some(PACE)).await?;

    let events = gather(&Link::connect(&relays).await?, &game).await?;
    let verdict = verify(&game, &events);
    if let Ok(verified) = &verdict {
        say(format_args!("\nThe game, rebuilt from the relay's {} events:\n", events.len()));
        say(verified.game.view(Viewer::Spectator).transcript());
        say("");
    }
    report(&game, &verdict).then_some(()).ok_or_else(|| "the game did not verify".to_owned())
}
