//! `wolfmoot eval`: measures a user's own, unchanged bot on a fixed series of deals.

use super::serve::stop_signal;
use super::{Failure, cannot_write, values};
use crate::arena::Practice;
use crate::game::{Role, Rules};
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

    /// The size of the table, where the ruleset allows several [default: its usual size]
    #[arg(long, value_name = "N")]
    seats: Option<usize>,

    /// Deal the bot this role in every game
    #[arg(long, value_name = "ROLE")]
    role: Option<String>,

    /// How many games run at once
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
    let interrupted = stop_signal()?;
    let (seats, role) = table(&flags)?;
    if let Some(folder) = &flags.transcripts {
        std::fs::create_dir_all(folder)
            .map_err(|error| format!("cannot create {}: {error}", folder.display()))?;
    }
    let evaluation = Evaluation {
        rules: flags.rules,
        seats,
        role,
        games: flags.games as usize,
        seed: flags.seed,
        jobs: flags.jobs as usize,
        patience: flags.patience,
        command: &flags.command,
        other: flags.vs.as_deref(),
        rollouts: flags.rollouts,
        transcripts: flags.transcripts.as_deref(),
    };
    let report = evaluation.run(interrupted).await?;
    report.warnings().iter().for_each(|warning| eprintln!("{warning}"));
    let text = if flags.json { format!("{}\n", report.json()) } else { report.to_string() };
    std::io::stdout().write_all(text.as_bytes()).map_err(cannot_write)?;
    report.failure.map_or(Ok(()), Err)
}

/// The size of the table and the bot's role. A role that the usual table lacks gets a larger one.
fn table(Flags { rules, seats, role, .. }: &Flags) -> Result<(usize, Option<Role>), Failure> {
    let practice = Practice::named(role.as_deref().unwrap_or_default(), None, rules);
    let practice = practice.map_err(|error| error.to_string())?;
    let seats = rules.size_or_usual(seats.or(Some(practice.seats(rules))))?;
    match practice.role.filter(|role| !rules.deal(seats).contains(role)) {
        Some(role) => Err(format!("{} has no {} at {seats} seats", rules.name, role.word())),
        None => Ok((seats, practice.role)),
    }
}
