//! `wolfmoot eval`: measures a user's own, unchanged bot on a fixed series of deals.

mod bench;
mod bot;
mod report;

use super::serve::stop_signal;
use super::{Failure, values};
use crate::arena::Practice;
use crate::game::Rules;
use bench::{Bench, Contestant};
use clap::{Args, value_parser};
use futures_util::future::try_join_all;
use indicatif::ProgressBar;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use report::{Report, Series};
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

    /// The ruleset, whichever one the bot queues for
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
    // Dropping the evaluation ends its bots.
    let report = tokio::select! {
        report = evaluate(&flags) => report?,
        () = interrupted => return Err("interrupted".to_owned()),
    };
    let text = if flags.json { format!("{}\n", report.json()) } else { report.to_string() };
    std::io::stdout()
        .write_all(text.as_bytes())
        .map_err(|error| format!("cannot write the result: {error}"))
}

async fn evaluate(flags: &Flags) -> Result<Report, Failure> {
    let mut seeds = StdRng::seed_from_u64(flags.seed);
    let roles = flags.rules.deal(flags.rules.usual_seats).iter().cycle().take(flags.games as usize);
    let deals: Vec<_> =
        roles.map(|&role| Practice { role: Some(role), seed: Some(seeds.random()) }).collect();
    let progress = ProgressBar::new(u64::from(flags.games) * (2 + u64::from(flags.vs.is_some())));
    let series = async |label: &'static str, contestant: Contestant| {
        let share = deals.len().div_ceil(flags.jobs as usize);
        let bench = Bench {
            label,
            contestant,
            rules: flags.rules,
            patience: flags.patience,
            transcripts: flags.transcripts.as_deref(),
            progress: &progress,
        };
        let copies =
            deals.chunks(share).enumerate().map(|(copy, deals)| bench.play(copy * share, deals));
        try_join_all(copies).await.map(Series::from_iter)
    };
    let bot = series("bot", Contestant::Command(flags.command.clone())).await?;
    let other = match &flags.vs {
        Some(command) => Some(series("other", Contestant::Command(bot::in_shell(command))).await?),
        None => None,
    };
    let reasoner = series("reasoner", Contestant::Reasoner).await?;
    progress.finish_and_clear();
    Ok(Report { bot, other, reasoner })
}
