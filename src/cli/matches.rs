//! `wolfmoot match`: ranks models and bots by playing them against each other.

use super::config::read_match_file;
use super::serve::stop_signal;
use super::{Failure, cannot_write, values};
use crate::lab::matches::Match;
use clap::{Args, value_parser};
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

#[derive(Args)]
pub struct Flags {
    /// TOML file that names the players
    file: PathBuf,

    /// Folder for the report, the data and the games. A match that is there already goes on
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    /// The most games to play in all. A player who is added also catches up on the deals so far
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = value_parser!(u32).range(1..=100_000))]
    games: u32,

    /// The same seed gives the same deals
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,

    /// How many games run at once
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u32).range(1..=64))]
    jobs: u32,

    /// The most to spend on models, earlier runs into the same folder included
    #[arg(long, value_name = "DOLLARS", value_parser = dollars)]
    budget: Option<f64>,

    /// How long a player may take over a move, and a bot to queue for a game
    #[arg(long, value_name = "TIME", default_value = "10m", value_parser = values::deadline)]
    patience: Duration,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

fn dollars(value: &str) -> Result<f64, &'static str> {
    let amount = value.trim().trim_start_matches('$').parse().ok();
    let amount = amount.filter(|amount: &f64| amount.is_finite() && *amount > 0.0);
    amount.ok_or("write an amount above 0, such as 5 or 0.50")
}

pub async fn run(flags: Flags) -> Result<(), Failure> {
    let interrupted = stop_signal()?;
    let planned = Match {
        field: read_match_file(&flags.file)?,
        folder: flags.out,
        games: flags.games as usize,
        seed: flags.seed,
        jobs: flags.jobs as usize,
        budget: flags.budget,
        patience: flags.patience,
    };
    let report = planned.run(interrupted).await?;
    let text = if flags.json { format!("{}\n", report.json()) } else { report.text().to_string() };
    std::io::stdout().write_all(text.as_bytes()).map_err(cannot_write)?;
    eprintln!("The report is {}", planned.folder.join("index.html").display());
    report.failure().map_or(Ok(()), |failure| Err(failure.to_owned()))
}
