//! `wolfmoot sim`: plays games between built-in policies, with no server.

use super::{Failure, unless_reader_left, values};
use crate::game::{Rules, Side, Viewer};
use crate::house::{Policy, play_game};
use crate::rating::Share;
use clap::{Args, value_parser};
use indicatif::ProgressBar;
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use serde_json::json;
use std::io::{self, Write};
use std::time::Instant;

#[derive(Args)]
pub struct Flags {
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..))]
    games: u32,

    /// The same seed gives the same games
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,

    /// Who plays the village
    #[arg(long, value_name = "POLICY", default_value = "reasoner")]
    village: Policy,

    /// Who plays the wolves
    #[arg(long, value_name = "POLICY", default_value = "reasoner")]
    wolves: Policy,

    /// A ruleset's name, or its file
    #[arg(long, value_name = "R", default_value = "town", value_parser = values::rules)]
    rules: &'static Rules,

    /// The size of the table, where the ruleset allows several [default: its usual size]
    #[arg(long, value_name = "N")]
    seats: Option<usize>,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,

    /// Print every transcript; with --json they go to stderr
    #[arg(long)]
    show: bool,
}

pub fn run(flags: &Flags) -> Result<(), Failure> {
    simulate(flags, flags.rules.size_or_usual(flags.seats)?).or_else(unless_reader_left)
}

fn simulate(flags: &Flags, seats: usize) -> io::Result<()> {
    let mut out = io::stdout().lock();
    let progress =
        if flags.show { ProgressBar::hidden() } else { ProgressBar::new(flags.games.into()) };
    let mut seeds = SmallRng::seed_from_u64(flags.seed);
    let (mut wolf_wins, mut village_wins) = (0, 0);
    let started = Instant::now();
    for number in 1..=flags.games {
        let game = play_game(
            flags.rules,
            seats,
            [flags.village, flags.wolves],
            seeds.random(),
            flags.show,
        );
        wolf_wins += u32::from(game.winner().is_some_and(|winner| winner.is(Side::Wolves)));
        village_wins += u32::from(game.winner().is_some_and(|winner| winner.is(Side::Village)));
        progress.inc(1);
        if flags.show {
            let sink: &mut dyn Write = if flags.json { &mut io::stderr() } else { &mut out };
            writeln!(sink, "Game {number}\n{}\n", game.view(Viewer::Spectator).transcript())?;
        }
    }
    progress.finish_and_clear();

    let (games, speed) = (flags.games, f64::from(flags.games) / started.elapsed().as_secs_f64());
    if flags.json {
        let result = json!({"games": games, "wolf_wins": wolf_wins, "village_wins": village_wins, "games_per_second": speed});
        return writeln!(out, "{result}");
    }
    writeln!(out, "village wins  {}", Share { count: village_wins, of: games })?;
    writeln!(out, "wolves win    {}", Share { count: wolf_wins, of: games })?;
    writeln!(out, "{games} games at {speed:.0} games/s; intervals are 95%")
}
