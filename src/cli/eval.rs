//! `wolfmoot eval`: measures a user's own, unchanged bot on a fixed series of deals.

use super::serve::stop_signal;
use super::{Failure, values};
use crate::game::Rules;
use crate::house::USUAL_ROLLOUTS;
use crate::lab::eval::Evaluation;
use clap::{Args, value_parser};
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

#[derive(Args)]
pub struct Flags {
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = value_parser!(u32).range(1..=100_000))]
    games: u32,

    /// The same seed gives the same deals
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,

    /// A ruleset's name or its file, whichever one the bot queues for
    #[arg(long, value_name = "R", default_value = "town", value_parser = values::rules)]
    rules: &'static Rules,

    /// How many copies of the bot run at once
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u32).range(1..=64))]
    jobs: u32,

    /// A shell command for a second bot, to play the same deals
    #[arg(long, value_name = "COMMAND")]
    vs: Option<String>,

    /// How long a bot may take to queue for a game, and over a move
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = values::deadline)]
    patience: Duration,

    /// How often to play out each of the bot's moves, to take luck out of the verdict; 0 skips that
    #[arg(long, value_name = "N", default_value_t = USUAL_ROLLOUTS, value_parser = value_parser!(u32).range(0..=10_000))]
    rollouts: u32,

    /// Print the result, with every game, as JSON
    #[arg(long)]
    json: bool,

    /// Save each game's transcript in this folder
    #[arg(long, value_name = "DIR")]
    transcripts: Option<PathBuf>,

    /// The bot, after `--`. It finds the arena in WOLFMOOT_URL and a token in WOLFMOOT_TOKEN
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<String>,
}

pub async fn run(flags: Flags) -> Result<(), Failure> {
    let interrupted =
        stop_signal().map_err(|error| format!("cannot listen for signals: {error}"))?;
    if let Some(folder) = &flags.transcripts {
        std::fs::create_dir_all(folder)
            .map_err(|error| format!("cannot create {}: {error}", folder.display()))?;
    }
    let evaluation = Evaluation {
        rules: flags.rules,
        games: flags.games,
        seed: flags.seed,
        jobs: flags.jobs,
        patience: flags.patience,
        command: &flags.command,
        other: flags.vs.as_deref(),
        rollouts: flags.rollouts,
        transcripts: flags.transcripts.as_deref(),
    };
    let report = tokio::select! {
        report = evaluation.run() => report?,
        () = interrupted => return Err("interrupted".to_owned()),
    };
    report.warnings().for_each(|warning| eprintln!("{warning}"));
    let text = if flags.json { format!("{}\n", report.json()) } else { report.to_string() };
    std::io::stdout()
        .write_all(text.as_bytes())
        .map_err(|error| format!("cannot write the result: {error}"))
}
