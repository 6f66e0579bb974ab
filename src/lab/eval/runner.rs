//! Plays one copy of a contestant through its share of the deals, in an arena of its own.
//!
//! Bots register a fixed name and keep its token under `HOME`, so copies can share neither.

use super::bot::Bot;
use super::report::{Played, Series};
use crate::arena::{
    AgentLocation, Applicant, EvalScript, Practice, QueueRequest, SeatHandle, Settings, Timing,
};
use crate::game::Rules;
use crate::moderation::Blocklist;
use crate::server::{Config, Server};
use indicatif::ProgressBar;
use std::collections::VecDeque;
use std::net::Ipv4Addr;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;
use tempfile::TempDir;
use tokio::sync::mpsc;
use tokio::time::timeout;

/// A bot that misses this many turns in a row has hung.
const MISSES_UNTIL_HUNG: usize = 3;

pub enum Contestant {
    Command(Vec<String>),
    Reasoner,
}

pub struct Runner<'a> {
    pub label: &'static str,
    pub contestant: Contestant,
    pub rules: &'static Rules,
    pub patience: Duration,
    pub transcripts: Option<&'a Path>,
    pub progress: &'a ProgressBar,
}

/// One copy's own server and home folder.
struct Sandbox {
    server: Server,
    token: String,
    home: TempDir,
    games_dealt: AtomicUsize,
}

impl Runner<'_> {
    /// `first` is the number of games before this share.
    pub async fn play(&self, first: usize, deals: &[Practice]) -> Result<Series, String> {
        let home =
            TempDir::new().map_err(|error| format!("cannot make a temporary folder: {error}"))?;
        let (seats, dealt) = mpsc::channel(deals.len());
        let script =
            EvalScript { rules: self.rules, deals: VecDeque::from(deals.to_vec()).into(), seats };
        let server = Server::start(self.config(home.path(), script)).await?;
        let applicant = Applicant {
            name: "under-test".to_owned(),
            owner: None,
            model: None,
            referrer: None,
            invite: None,
            address: Ipv4Addr::LOCALHOST.into(),
        };
        let token = server
            .app
            .arena
            .registrar
            .register(applicant, "")
            .await
            .map_err(|error| error.to_string())?
            .token;
        let sandbox = Sandbox { server, token, home, games_dealt: 0.into() };

        let mut bot = None;
        let outcome = tokio::select! {
            biased;
            games = self.watch(&sandbox, dealt, first..first + deals.len()) => games,
            Err(failure) = self.keep_playing(&sandbox, &mut bot) => Err(failure),
        };
        let last_words = match bot {
            Some(bot) => bot.last_words().await,
            None => String::new(),
        };
        let refused = sandbox.server.app.arena.play.refused_moves();
        sandbox.server.stop().await;
        outcome.map(|games| Series { games, refused }).map_err(|failure| {
            match last_words.as_str() {
                "" => format!("the {} {failure}", self.name()),
                words => format!("the {} {failure}. The end of its stderr:\n{words}", self.name()),
            }
        })
    }

    /// A throw-away server on loopback, which reads nothing from the environment.
    fn config(&self, folder: &Path, script: EvalScript) -> Config {
        let time = Some(self.patience);
        Config {
            listen: (Ipv4Addr::LOCALHOST, 0).into(),
            db: folder.join("arena.db"),
            arena: Settings {
                queue_wait: Duration::ZERO,
                joins_per_day: None,
                seats_per_address: None,
                bounds: crate::arena::Bounds::NONE,
                timing: Timing { speak_time: time, act_time: time, arrival_time: time },
                self_save: true,
                house_pace: Duration::ZERO,
                models: Vec::new(),
                has_exhibitions: false,
                blocklist: Blocklist::built_in(),
                seed: None,
                eval_script: Some(script),
            },
            public_url: None,
            trusted_proxies: Vec::new(),
            admin_key: None,
            allows_private_endpoints: true,
        }
    }

    fn name(&self) -> &'static str {
        if self.label == "other" { "other bot" } else { self.label }
    }

    /// Returns only on failure. A bot that plays and then exits cleanly is started again.
    async fn keep_playing(&self, sandbox: &Sandbox, bot: &mut Option<Bot>) -> Result<(), String> {
        let Contestant::Command(words) = &self.contestant else {
            return play_as_reasoner(sandbox).await.map_err(|error| format!("failed: {error}"));
        };
        let url = sandbox.server.app.origin.default_base();
        loop {
            let games_before = sandbox.games_dealt.load(Relaxed);
            let started = Bot::start(words, sandbox.home.path(), &url, &sandbox.token);
            let running = bot.insert(
                started.map_err(|error| format!("cannot be started: {}: {error}", words[0]))?,
            );
            match running.exit().await.map_err(|error| format!("was lost: {error}"))? {
                status if !status.success() => return Err(format!("crashed ({status})")),
                _ if sandbox.games_dealt.load(Relaxed) == games_before => {
                    return Err("exited without playing".to_owned());
                }
                _ => {}
            }
        }
    }

    async fn watch(
        &self,
        sandbox: &Sandbox,
        mut dealt: mpsc::Receiver<SeatHandle>,
        numbers: std::ops::Range<usize>,
    ) -> Result<Vec<Played>, String> {
        let (mut games, mut misses_before) = (Vec::new(), 0);
        for number in numbers {
            let seat = timeout(self.patience, dealt.recv()).await.ok().flatten();
            let seat =
                seat.ok_or_else(|| format!("hung: it did not queue within {:?}", self.patience))?;
            sandbox.games_dealt.fetch_add(1, Relaxed);
            misses_before = loop {
                let changed = seat.table().changed();
                let misses = seat
                    .answers()
                    .iter()
                    .fold(misses_before, |run, answer| if answer.missed { run + 1 } else { 0 });
                if misses >= MISSES_UNTIL_HUNG {
                    return Err(format!("hung: it missed {misses} turns in a row"));
                }
                match seat.table().ended_at() {
                    Some(_) => break misses,
                    None => changed.await,
                }
            };
            games.extend(Played::at(&seat));
            self.save_transcript(number + 1, &seat)?;
            self.progress.inc(1);
        }
        Ok(games)
    }

    fn save_transcript(&self, number: usize, seat: &SeatHandle) -> Result<(), String> {
        let Some(folder) = self.transcripts else { return Ok(()) };
        let name = seat
            .look(|table_view| table_view.view.own_player().map_or("", |own| own.name).to_owned());
        let lines: String = seat.table().look(|table_view| {
            table_view.view.lines.iter().map(|line| format!("{}\n", line.quoted())).collect()
        });
        let file = folder.join(format!("{number:04}-{}.txt", self.label));
        std::fs::write(&file, format!("The {} plays {name}.\n{lines}", self.name()))
            .map_err(|error| format!("played, but {} cannot be written: {error}", file.display()))
    }
}

async fn play_as_reasoner(sandbox: &Sandbox) -> crate::arena::Result<()> {
    let arena = &sandbox.server.app.arena;
    let agent = arena.registrar.authenticate(&sandbox.token).await?;
    loop {
        arena.matchmaker.enqueue(&agent, QueueRequest::default()).await?;
        if let AgentLocation::Table(seat) =
            arena.play.wait(&agent, Duration::from_secs(1).into()).await
        {
            arena.house.play_as_reasoner(seat).await;
        }
    }
}
