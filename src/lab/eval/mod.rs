//! Measures a user's own, unchanged bot on a fixed series of deals.

mod fate;
mod luck;
mod report;
mod runner;

pub use report::Report;

use super::bot;
use crate::arena::Practice;
use crate::game::Rules;
use futures_util::future::try_join_all;
use indicatif::ProgressBar;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use report::Series;
use runner::{Contestant, Runner};
use std::path::Path;
use std::time::Duration;

pub struct Evaluation<'a> {
    pub rules: &'static Rules,
    pub games: u32,
    /// The same seed gives the same deals.
    pub seed: u64,
    /// How many copies of a bot run at once.
    pub jobs: u32,
    /// How long a bot may take to queue for a game, and over a move.
    pub patience: Duration,
    /// The bot's program and its arguments.
    pub command: &'a [String],
    /// A shell command for a second bot.
    pub other: Option<&'a str>,
    /// How many pairs of rollouts judge each of a bot's moves. With none, luck is not taken out.
    pub rollouts: u32,
    /// A folder for each game's transcript.
    pub transcripts: Option<&'a Path>,
}

impl Evaluation<'_> {
    /// Plays the deals with each bot and then with the reasoner. Dropping it ends the bots.
    pub async fn run(&self) -> Result<Report, String> {
        let mut seeds = StdRng::seed_from_u64(self.seed);
        let roles =
            self.rules.deal(self.rules.usual_seats).iter().cycle().take(self.games as usize);
        let deals: Vec<_> =
            roles.map(|&role| Practice { role: Some(role), seed: Some(seeds.random()) }).collect();
        let progress =
            ProgressBar::new(u64::from(self.games) * (2 + u64::from(self.other.is_some())));
        let series = async |label: &'static str, contestant: Contestant| {
            let share = deals.len().div_ceil(self.jobs as usize);
            let runner = Runner {
                label,
                contestant,
                rules: self.rules,
                patience: self.patience,
                transcripts: self.transcripts,
                progress: &progress,
            };
            let copies = deals
                .chunks(share)
                .enumerate()
                .map(|(copy, deals)| runner.play(copy * share, deals));
            try_join_all(copies).await.map(Series::from_iter)
        };
        let mut bot = series("bot", Contestant::Command(self.command.to_vec())).await?;
        let mut other = match self.other {
            Some(command) => {
                Some(series("other", Contestant::Command(bot::in_shell(command))).await?)
            }
            None => None,
        };
        let reasoner = series("reasoner", Contestant::Reasoner).await?;
        progress.finish_and_clear();
        for series in std::iter::once(&mut bot).chain(&mut other) {
            series.worths = luck::worths(&series.seats, self.rollouts, self.seed).await;
        }
        Ok(Report { bot, other, reasoner })
    }
}
