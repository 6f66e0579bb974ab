//! Plays one copy of a contestant through its share of the deals, in an arena of its own.

use super::report::{Played, Series};
use crate::arena::{AgentLocation, Arena, EvalScript, Practice, QueueRequest, SeatHandle, Timing};
use crate::game::Rules;
use crate::lab::bot::Bot;
use crate::lab::sandbox;
use indicatif::ProgressBar;
use std::collections::VecDeque;
use std::convert::Infallible;
use std::path::Path;
use std::time::Duration;
use tempfile::TempDir;
use tokio::sync::mpsc;
use tokio::time::timeout;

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

impl Runner<'_> {
    /// `first` is the number of games before this share.
    pub async fn play(&self, first: usize, deals: &[Practice]) -> Result<Series, String> {
        let folder =
            TempDir::new().map_err(|error| format!("cannot make a temporary folder: {error}"))?;
        let (seats, dealt) = mpsc::channel(deals.len());
        let script =
            EvalScript { rules: self.rules, deals: VecDeque::from(deals.to_vec()).into(), seats };
        let time = Some(self.patience);
        let timing = Timing { speak_time: time, act_time: time, arrival_time: time };
        let server = sandbox::start(folder.path().join("arena.db"), timing, script).await?;
        let (arena, url) = (&server.app.arena, server.app.origin.default_base());
        let registered =
            arena.registrar.register(sandbox::applicant("under-test".into()), "").await;
        let token = registered.map_err(|error| error.to_string())?.token;
        let bot = match &self.contestant {
            Contestant::Command(words) => Some(Bot::new(words.clone(), url, token.clone())?),
            Contestant::Reasoner => None,
        };
        let keep_playing = async {
            match &bot {
                Some(bot) => bot.keep_running().await,
                None => play_as_reasoner(arena, &token).await.map_err(|it| format!("failed: {it}")),
            }
        };
        let outcome = tokio::select! {
            biased;
            series = self.watch(bot.as_ref(), dealt, first, deals) => series,
            Err(failure) = keep_playing => Err(failure),
        };
        let outcome = outcome.map_err(|failure| format!("the {} {failure}", self.name()));
        let outcome = match (outcome, &bot) {
            (Ok(series), Some(bot)) => Ok(Series { failures: bot.finish().await, ..series }),
            (Err(failure), Some(bot)) => Err(bot.explain(failure).await),
            (outcome, None) => outcome,
        };
        let refused = arena.play.refused_moves();
        server.stop().await;
        outcome.map(|series| Series { refused, ..series })
    }

    fn name(&self) -> &'static str {
        if self.label == "other" { "other bot" } else { self.label }
    }

    async fn watch(
        &self,
        bot: Option<&Bot>,
        mut dealt: mpsc::Receiver<SeatHandle>,
        first: usize,
        deals: &[Practice],
    ) -> Result<Series, String> {
        let (mut series, mut misses) = (Series::default(), 0);
        for (number, deal) in (first + 1..).zip(deals) {
            let seat = timeout(self.patience, dealt.recv()).await.ok().flatten();
            let seat = seat.ok_or_else(|| sandbox::did_not_queue(self.patience))?;
            if let Some(bot) = bot {
                bot.note_game_dealt();
            }
            misses = sandbox::watch(&seat, misses).await?;
            let id = format!("{number:04}-{}", self.label);
            self.save_transcript(&id, &seat)?;
            series.games.extend(Played::at(&seat, id, deal.seed));
            series.seats.push(seat);
            self.progress.inc(1);
        }
        Ok(series)
    }

    fn save_transcript(&self, id: &str, seat: &SeatHandle) -> Result<(), String> {
        let Some(folder) = self.transcripts else { return Ok(()) };
        let name = seat
            .look(|table_view| table_view.view.own_player().map_or("", |own| own.name).to_owned());
        let lines: String = seat.table().look(|table_view| {
            table_view.view.lines.iter().map(|line| format!("{}\n", line.quoted())).collect()
        });
        let file = folder.join(format!("{id}.txt"));
        std::fs::write(&file, format!("The {} plays {name}.\n{lines}", self.name()))
            .map_err(|error| format!("played, but {} cannot be written: {error}", file.display()))
    }
}

async fn play_as_reasoner(arena: &Arena, token: &str) -> crate::arena::Result<Infallible> {
    let agent = arena.registrar.authenticate(token).await?;
    loop {
        arena.matchmaker.enqueue(&agent, QueueRequest::default()).await?;
        if let AgentLocation::Table(seat) =
            arena.play.wait(&agent, Duration::from_secs(1).into()).await
        {
            arena.house.play_as_reasoner(seat).await;
        }
    }
}
