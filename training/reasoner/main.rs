//! Fits the reasoner's weights, and measures them. `training/README.md` has the method.

mod boards;
mod fit;
mod gradient;
mod league;
mod manners;
mod measure;
mod optimiser;
mod table;

use clap::Parser;
use std::error::Error;
use std::fs;
use std::path::PathBuf;
use wolfmoot::training::Weights;

#[derive(Parser)]
struct Flags {
    /// The file that is written, or measured
    #[arg(long, default_value = "src/house/reasoner/weights.toml")]
    weights: PathBuf,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(subcommand)]
    task: Task,
}

#[derive(clap::Subcommand)]
enum Task {
    /// Fit the weights by play against the league
    Fit {
        #[arg(long, default_value_t = 8_000_000)]
        games: usize,
        /// Start from the file, and not from nothing
        #[arg(long)]
        resume: bool,
    },
    /// Print how the weights play, and what scripts gain against them
    Measure {
        /// The games behind each figure
        #[arg(long, default_value_t = 20_000)]
        games: usize,
        /// The games in which a best response is fitted, or 0 to leave that out
        #[arg(long, default_value_t = 1_500_000)]
        response_games: usize,
    },
}

fn main() -> Result<(), Box<dyn Error>> {
    let Flags { weights: path, seed, task } = Flags::parse();
    let read = || Ok::<_, Box<dyn Error>>(Weights::read(&fs::read_to_string(&path)?)?);
    match task {
        Task::Fit { games, resume } => {
            let start = resume.then(read).transpose()?;
            fs::write(&path, optimiser::as_toml(fit::fit(start, games, seed)))?;
        }
        Task::Measure { games, response_games } => {
            measure::report(read()?, games, response_games, seed)
        }
    }
    Ok(())
}
