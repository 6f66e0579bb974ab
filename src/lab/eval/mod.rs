//! Measures a user's own, unchanged bot on a fixed series of deals.

mod difference;
mod fate;
mod played;
mod report;
mod table;

pub use report::Report;

use super::player::{Player, PlayerKind};
use super::runner::{INTERRUPTED, Runner};
use crate::arena::{GameKind, Practice, SeatHandle, Timing};
use crate::game::{Role, Rules};
use futures_util::{StreamExt, TryStreamExt, stream};
use indicatif::ProgressBar;
use played::Played;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use report::{OTHER, REASONER};
use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::Path;
use std::thread::available_parallelism;
use std::time::Duration;
use tempfile::TempDir;
use tokio::sync::Semaphore;

pub struct Evaluation<'a> {
    pub rules: &'static Rules,
    pub seats: usize,
    /// The bot's role in every game. With none, roles come in their true proportion.
    pub role: Option<Role>,
    pub games: usize,
    /// The same seed gives the same deals.
    pub seed: u64,
    /// How many games run at once.
    pub jobs: usize,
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

#[derive(Clone, Copy)]
struct Deal {
    /// From 1.
    number: usize,
    role: Role,
    seed: u64,
}

impl Evaluation<'_> {
    /// Plays each deal with each bot and with the reasoner. A run that fails or is `interrupted`
    /// still reports, unless it has not finished its first deal.
    pub async fn run(&self, interrupted: impl Future<Output = ()>) -> Result<Report, String> {
        let folder =
            TempDir::new().map_err(|error| format!("cannot make a temporary folder: {error}"))?;
        let (database, time) = (folder.path().join("arena.db"), Some(self.patience));
        let timing = Timing { speak_time: time, act_time: time, arrival_time: time };
        let runner =
            Runner::start(database, self.rules, self.players(), timing, self.patience).await?;
        let mut finished = BTreeMap::new();
        let failure = tokio::select! {
            outcome = self.play_deals(&runner, &mut finished) => outcome.err(),
            () = interrupted => Some(INTERRUPTED.to_owned()),
        };
        let complaints = runner.end_programs().await;
        runner.stop().await;

        // The games that end first are no fair sample, so the series stops at its first gap.
        let deals = Vec::from_iter((1..).map_while(|number| finished.remove(&number)));
        match failure {
            Some(failure) if deals.is_empty() => Err(failure),
            _ => Ok(Report::new(self.players(), deals, complaints, failure)),
        }
    }

    fn players(&self) -> Vec<Player> {
        let bot = ("bot", PlayerKind::Command(self.command.to_vec()));
        let other = self.other.map(|command| (OTHER, PlayerKind::in_shell(command)));
        let all = [bot].into_iter().chain(other).chain([(REASONER, PlayerKind::Reasoner)]);
        all.map(|(name, kind)| Player { name: name.to_owned(), kind }).collect()
    }

    async fn play_deals(
        &self,
        runner: &Runner,
        finished: &mut BTreeMap<usize, Vec<Played>>,
    ) -> Result<(), String> {
        let roles = self.rules.deal(self.seats).iter().cycle().zip(1..=self.games);
        let mut seeds = StdRng::seed_from_u64(self.seed);
        let deals = roles.map(|(&role, number)| Deal {
            number,
            role: self.role.unwrap_or(role),
            seed: seeds.random(),
        });
        let (tables, progress) = (Semaphore::new(self.jobs), ProgressBar::new(self.games as u64));
        // Deals beyond the jobs are those whose rollouts run while later ones are played.
        let mut played = stream::iter(deals)
            .map(|deal| self.play_deal(runner, &tables, deal))
            .buffer_unordered(self.jobs + available_parallelism().map_or(1, NonZero::get));
        while let Some((number, games)) = played.try_next().await? {
            finished.insert(number, games);
            progress.inc(1);
        }
        Ok(())
    }

    /// Has each player play the deal in turn, and then judges their games.
    async fn play_deal(
        &self,
        runner: &Runner,
        tables: &Semaphore,
        deal: Deal,
    ) -> Result<(usize, Vec<Played>), String> {
        let practice = Practice { role: Some(deal.role), seed: Some(deal.seed) };
        let (permit, mut seats) = (tables.acquire().await, Vec::new());
        for index in 0..self.players().len() {
            let (party, launcher) = (runner.gather(&[index]).await?, &runner.arena().launcher);
            let (kind, agent) = (GameKind::Practice(self.rules, practice), party.agents[0]);
            let (game, rng) = launcher.draw_with_house(&kind, self.seats, &[agent]);
            let table = launcher.arrange(game, rng, &[agent], &party.guests).await;
            let table = table.map_err(|error| error.to_string())?;
            runner.play(&table, party, deal.seed).await?;
            seats.extend(table.seat_of(agent));
        }
        drop(permit);

        let seed = practice.seed.filter(|_| practice.seats(self.rules) == self.seats);
        let mut games = Vec::new();
        for (Player { name, .. }, seat) in self.players().iter().zip(&seats) {
            let id = format!("{:04}-{name}", deal.number);
            self.save_transcript(&id, name, seat)?;
            let mut game = Played::at(seat, id, seed).ok_or("the arena stopped during a game")?;
            if name != REASONER {
                game.judge_moves(seat, self.rollouts, deal.seed).await;
            }
            games.push(game);
        }
        Ok((deal.number, games))
    }

    fn save_transcript(&self, id: &str, player: &str, seat: &SeatHandle) -> Result<(), String> {
        let Some(folder) = self.transcripts else { return Ok(()) };
        let player = if player == OTHER { "other bot" } else { player };
        let text = seat.table().look(|table_view| {
            let (view, name) = (&table_view.view, table_view.view.name(seat.seat()));
            format!("The {player} plays {name}.\n{}\n", view.transcript())
        });
        let file = folder.join(format!("{id}.txt"));
        std::fs::write(&file, text).map_err(|it| format!("cannot write {}: {it}", file.display()))
    }
}
