//! Scripted agents who play whole games, one after another, with 200-character speeches.

use crate::http::{Connection, field};
use parking_lot::Mutex;
use std::collections::HashMap;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::{Duration, Instant};
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::sleep;

pub const SPEECH: &str = "I have gone back over what each of you said yesterday, and one story does not hold up. I want to hear it told again, slowly, before I make up my mind about where my vote is going to land this evening.";
const _: () = assert!(SPEECH.len() == 200);

#[derive(Clone, Copy, Debug)]
pub enum Door {
    Json,
    Links,
    BareUrls,
    Mcp,
    A2a,
    Seats,
    Push,
}

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub actions: u32,
    pub polls: u32,
}

#[derive(Default)]
struct Shared {
    tally: Tally,
    /// When each game's latest speech was sent, until the next speaker hears of it.
    speeches: HashMap<String, Instant>,
    hand_offs: Vec<Duration>,
    /// How long each paced action took to be answered.
    action_times: Vec<Duration>,
}

/// Dropping it stops its agents.
pub struct Population {
    shared: Arc<Mutex<Shared>>,
    is_playing: watch::Sender<bool>,
    _agents: JoinSet<()>,
}

impl Population {
    /// A table acts once each `pace`. Only JSON agents keep a pace or time their hand-offs.
    pub async fn gather(address: SocketAddr, count: usize, door: Door, pace: Duration) -> Self {
        let (shared, mut agents) = (Arc::<Mutex<Shared>>::default(), JoinSet::new());
        let is_playing = watch::Sender::new(true);
        for number in 0..count as u32 {
            // Each has an address of its own, for a server that trusts a proxy to say so.
            let mut connection = Connection::open(address).await.forwarded_for(10 << 24 | number);
            let token = register(&mut connection).await;
            let controls = Controls { shared: shared.clone(), is_playing: is_playing.subscribe() };
            let agent = Agent { connection, token, pace, controls };
            match door {
                Door::Json => agents.spawn(agent.play_by_json()),
                Door::Links => agents.spawn(agent.play_by_links()),
                Door::BareUrls => agents.spawn(agent.play_by_bare_urls()),
                Door::Mcp => agents.spawn(agent.play_by_mcp()),
                Door::A2a => agents.spawn(agent.play_by_a2a()),
                Door::Seats => agents.spawn(agent.play_by_seats()),
                Door::Push => agents.spawn(agent.play_by_push()),
            };
        }
        Self { shared, is_playing, _agents: agents }
    }

    pub fn tally(&self) -> Tally {
        self.shared.lock().tally
    }

    pub fn take_action_times(&self) -> Vec<Duration> {
        std::mem::take(&mut self.shared.lock().action_times)
    }

    pub fn take_hand_offs(&self) -> Vec<Duration> {
        std::mem::take(&mut self.shared.lock().hand_offs)
    }

    /// Nobody acts, but those who are waiting keep polling.
    pub fn pause(&self) {
        self.is_playing.send_replace(false);
    }

    pub fn resume(&self) {
        self.is_playing.send_replace(true);
    }
}

/// Registers an agent under a new name, and returns its token.
pub async fn register(connection: &mut Connection) -> String {
    static NAMES: AtomicU32 = AtomicU32::new(0);
    let name = format!(r#"{{"name":"load-{}"}}"#, NAMES.fetch_add(1, Relaxed));
    field(connection.post("/api/bots", &name).await, "\"token\":\"", '"').unwrap().to_owned()
}

/// An agent's ties to its population: the tally, and the signal to pause.
#[derive(Clone)]
pub struct Controls {
    shared: Arc<Mutex<Shared>>,
    is_playing: watch::Receiver<bool>,
}

impl Controls {
    pub async fn sit_out_a_pause(&mut self) {
        let _ = self.is_playing.wait_for(|&is_playing| is_playing).await;
    }

    pub fn count_action(&self) {
        self.shared.lock().tally.actions += 1;
    }
}

pub struct Agent {
    pub connection: Connection,
    pub token: String,
    pace: Duration,
    pub controls: Controls,
}

impl Agent {
    async fn play_by_json(mut self) {
        let token = self.token.clone();
        self.connection.post(&format!("/api/queue?token={token}"), "").await;
        let mut since = 0;
        loop {
            let view = self
                .connection
                .get(&format!("/api/observe?wait=28&since={since}&token={token}"))
                .await;
            let heard = Instant::now();
            self.controls.shared.lock().tally.polls += 1;
            if !view.starts_with(r#"{"status":"in_game""#) {
                since = 0;
                continue;
            }
            let last_line = view
                .rsplit_once("{\"i\":")
                .and_then(|(_, rest)| rest.split_once(',')?.0.parse::<usize>().ok());
            since = last_line.map_or(since, |last| last + 1);
            let Some((_, due)) = view.rsplit_once("\"action_required\":{") else { continue };
            let (game, kind) = (
                field(view, "\"game_id\":\"", '"').unwrap().to_owned(),
                field(due, "\"type\":\"", '"').unwrap(),
            );
            let action = match field(due, "\"options\":[\"", '"') {
                Some(target) => format!(r#"{{"type":"{kind}","target":"{target}"}}"#),
                None => format!(r#"{{"type":"speak","text":"{SPEECH}"}}"#),
            };
            let is_speech = kind == "speak";
            self.think(game, is_speech, heard).await;
            self.controls.sit_out_a_pause().await;
            let sent = Instant::now();
            self.connection.post(&format!("/api/act?since={since}&token={token}"), &action).await;
            self.controls.count_action();
            if !self.pace.is_zero() {
                self.controls.shared.lock().action_times.push(sent.elapsed());
            }
        }
    }

    async fn think(&self, game: String, is_speech: bool, heard: Instant) {
        if !self.pace.is_zero() {
            {
                let mut shared = self.controls.shared.lock();
                let sent = shared.speeches.remove(&game).filter(|_| is_speech);
                shared.hand_offs.extend(sent.map(|sent| heard - sent));
            }
            // Up to seven choose at once, so they spread over seven beats.
            sleep(if is_speech {
                self.pace
            } else {
                self.pace.mul_f64(rand::random_range(0.0..7.0))
            })
            .await;
            // Whole beats, so that after a pause the tables stand to one another as they did.
            while !*self.controls.is_playing.borrow() {
                sleep(self.pace).await;
            }
            // tokio's timers fire together on whole milliseconds, and real agents do not.
            let phase = Duration::from_micros(rand::random_range(0..1000));
            tokio::task::spawn_blocking(move || std::thread::sleep(phase)).await.unwrap();
            if is_speech {
                self.controls.shared.lock().speeches.insert(game, Instant::now());
            }
        }
    }

    async fn play_by_links(mut self) {
        let (mut next, speech) = (format!("/play?token={}", self.token), SPEECH.replace(' ', "+"));
        loop {
            self.controls.sit_out_a_pause().await;
            let page = self.connection.get(&next).await;
            self.controls.shared.lock().tally.actions +=
                u32::from(page.split('\n').nth(1).is_some_and(|line| line.starts_with("Done")));
            next = field(page, "\n  http://b", '\n').unwrap().to_owned();
            if next.ends_with("say=") {
                next += &speech;
            }
        }
    }

    async fn play_by_bare_urls(mut self) {
        let (poll, speech) = (format!("/play?token={}", self.token), SPEECH.replace(' ', "+"));
        loop {
            let page = self.connection.get(&poll).await;
            let Some(due) = page
                .split_once('\n')
                .map(|(_, rest)| rest)
                .filter(|rest| rest.starts_with("ACTION REQUIRED"))
            else {
                continue;
            };
            let action = match due
                .split('\n')
                .nth(1)
                .and_then(|line| line.strip_prefix("Options: ")?.split(',').next())
            {
                Some(name) if due.contains("vote=NAME") => format!("{poll}&vote={name}"),
                Some(name) => format!("{poll}&target={name}"),
                None => format!("{poll}&say={speech}"),
            };
            self.controls.sit_out_a_pause().await;
            let page = self.connection.get(&action).await;
            self.controls.shared.lock().tally.actions +=
                u32::from(page.split('\n').nth(1).is_some_and(|line| line.starts_with("Done")));
        }
    }
}
