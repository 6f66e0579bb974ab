//! What the commonest game costs: one guest among seven house bots.

use crate::agents::{SPEECH, register};
use crate::http::{Connection, field};
use crate::process::Process;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

const GAMES: u32 = 300;
const TABLES: u32 = 500;
const HOME: [u8; 4] = [192, 0, 2, 1];

pub async fn measure() {
    let server = Process::wolfmoot();
    let mut guest = Guest::register(server.address, HOME).await;
    guest.play(GAMES).await;
    guest.speech_times.clear();
    let before = server.cpu_in_all();
    for seed in 0..GAMES {
        guest.play(seed).await;
    }
    println!(
        "A lone guest's game: {:.2?} of CPU, with {:.1} speeches heard",
        (server.cpu_in_all() - before) / GAMES,
        guest.speech_times.len() as f64 / f64::from(GAMES)
    );

    // Each guest stops in the first day's talk, by when the bots have read the table.
    let (server, mut guests) = (Process::wolfmoot(), Vec::new());
    let mut first = Guest::register(server.address, HOME).await;
    for seed in 0..20 {
        first.play(seed).await;
    }
    let empty = server.memory();
    for seed in 1..=TABLES {
        let mut guest = Guest::register(server.address, HOME).await;
        guest.sit_down(seed).await;
        guest.act().await;
        guests.push(guest);
    }
    let each = (server.memory() - empty) / f64::from(TABLES);
    println!("A table of house bots, its guest included: {each:.0} KiB");
}

pub struct Guest {
    connection: Connection,
    token: String,
    pub rules: &'static str,
    /// Writes its speech, given its view.
    pub speech: fn(&str) -> String,
    /// How long the reply to each of its speeches took.
    pub speech_times: Vec<Duration>,
}

impl Guest {
    pub async fn register(server: SocketAddr, address: [u8; 4]) -> Self {
        let mut connection = Connection::open(server).await.forwarded_for(address);
        let token = register(&mut connection).await;
        Self {
            connection,
            token,
            rules: "town",
            speech: |_| SPEECH.into(),
            speech_times: Vec::new(),
        }
    }

    pub async fn play(&mut self, seed: u32) {
        self.sit_down(seed).await;
        while self.act().await {}
    }

    /// Asks for a practice game, in which the house does not pause.
    async fn sit_down(&mut self, seed: u32) {
        let rules = self.rules;
        let request =
            format!(r#"{{"practice":true,"rules":"{rules}","seed":{seed},"auto_requeue":false}}"#);
        self.connection.post(&format!("/api/queue?token={}", self.token), &request).await;
    }

    /// Waits for its turn and takes the first option. It returns false once the game has ended.
    async fn act(&mut self) -> bool {
        let (observe, act) = ["observe?wait=28&", "act?"]
            .map(|call| format!("/api/{call}token={}", self.token))
            .into();
        loop {
            let view = self.connection.get(&observe).await;
            if view.starts_with(r#"{"status":"ended""#) || view.starts_with(r#"{"status":"idle""#) {
                return false;
            }
            let Some((_, due)) = view.rsplit_once("\"action_required\":{") else { continue };
            let kind = field(due, "\"type\":\"", '"').unwrap();
            let action = match field(due, "\"options\":[\"", '"') {
                Some(target) => format!(r#"{{"type":"{kind}","target":"{target}"}}"#),
                None => format!(r#"{{"type":"speak","text":"{}"}}"#, (self.speech)(view)),
            };
            let sent = Instant::now();
            let reply = self.connection.post(&act, &action).await;
            self.speech_times.extend(reply.contains(r#""heard":["#).then(|| sent.elapsed()));
            return !reply.contains(r#""status":"ended""#);
        }
    }
}
