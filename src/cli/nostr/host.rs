//! `wolfmoot nostr host`

use super::{Failure, relay_url, say};
use crate::cli::values;
use crate::game::COMMONS;
use crate::nostr::{GameSettings, Hosting, KeyFile, profile};
use clap::Args;
use nostr_sdk::{RelayUrl, Timestamp};
use std::path::PathBuf;
use std::time::Duration;

const MAX_NAME: usize = 64;

#[derive(Args)]
pub struct Flags {
    /// Relay to play through; repeat it or separate with commas
    #[arg(long, value_name = "URL", value_delimiter = ',', required = true, value_parser = relay_url)]
    relay: Vec<RelayUrl>,

    /// The host's secret key, made if it is missing. The running game is kept in FILE.game
    #[arg(long, value_name = "FILE", default_value = "nostr-host.key")]
    key: PathBuf,

    /// Seats for built-in reasoners
    #[arg(long, value_name = "N", default_value_t = 0)]
    house: usize,

    /// With fewer players the game is cancelled
    #[arg(long, value_name = "N", default_value_t = COMMONS.fewest_seats())]
    min: usize,

    /// With this many players it starts at once
    #[arg(long, value_name = "N", default_value_t = COMMONS.seats())]
    max: usize,

    /// How long signups are taken
    #[arg(long, value_name = "TIME", default_value = "30m", value_parser = whole_seconds)]
    signup_time: u64,

    /// The longest that a night or a day lasts
    #[arg(long, value_name = "TIME", default_value = "30m", value_parser = whole_seconds)]
    phase_time: u64,

    /// A house bot's typical pause [default: a sixtieth of a phase]
    #[arg(long, value_name = "TIME", value_parser = values::duration)]
    pace: Option<Duration>,

    /// Mark it as a test game, which counts on no board
    #[arg(long)]
    test: bool,

    /// Also replace this key's profile with one that has the proof of work to be listed by sites
    #[arg(long, value_name = "NAME")]
    register: Option<String>,
}

fn whole_seconds(value: &str) -> Result<u64, &'static str> {
    let time = values::deadline(value)?;
    let is_whole = time.subsec_nanos() == 0;
    is_whole.then_some(time.as_secs()).ok_or("Nostr counts whole seconds; write 45s or 2m")
}

impl Flags {
    fn settings(&self) -> Result<GameSettings, Failure> {
        let Self { min, max, house, .. } = *self;
        let sizes = COMMONS.fewest_seats()..=COMMONS.seats();
        if !sizes.contains(&min) || !sizes.contains(&max) || min > max {
            let (fewest, most) = sizes.into_inner();
            return Err(format!("--min and --max must be from {fewest} to {most}, in that order"));
        } else if house > max {
            return Err(format!("--house is {house}, but the table has only {max} seats"));
        } else if self.register.as_ref().is_some_and(|name| name.len() > MAX_NAME) {
            return Err(format!("the name after --register is at most {MAX_NAME} bytes"));
        }
        let (signup_secs, phase_secs) = (self.signup_time, self.phase_time);
        Ok(GameSettings { min, max, signup_secs, phase_secs, is_test: self.test, house })
    }
}

pub async fn run(flags: Flags) -> Result<(), Failure> {
    let (settings, file) = (flags.settings()?, KeyFile::open(&flags.key)?);
    let profile = flags.register.map(|name| {
        tracing::info!("computing the profile's proof of work");
        profile(&file.keys, &name, Timestamp::now().as_secs())
    });
    let mut hosting = Hosting::start(file, &flags.relay, settings).await?;
    profile.into_iter().for_each(|profile| hosting.offer(profile));
    let game = hosting.game().clone();
    let verb = if hosting.is_resumed { "resuming" } else { "hosting" };
    say(format_args!("{verb} game {} as {}", game.id, game.host));
    match hosting.run(flags.pace).await? {
        Some(winner) => say(format_args!("game {} ended; winner: {}", game.id, winner.word())),
        None => say(format_args!("game {} was cancelled: too few players came", game.id)),
    }
    Ok(())
}
