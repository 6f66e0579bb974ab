//! What the commonest game costs: one guest among seven house bots.

use crate::agents::SPEECH;
use crate::http::{Connection, field};
use crate::process::Process;
use std::net::SocketAddr;

const GAMES: u32 = 300;
const TABLES: u32 = 500;

pub async fn measure() {
    let server = Process::wolfmoot();
    let mut guest = Guest::register(server.address, 0).await;
    guest.play(1).await;
    let before = server.cpu();
    for seed in 0..GAMES {
        guest.sit_down(seed).await;
        while guest.act().await {}
    }
    println!("A lone guest's game: {:.2?} of CPU", (server.cpu() - before) / GAMES);

    // Each guest stops in the first day's talk, by when the bots have read the table.
    let (server, mut guests) = (Process::wolfmoot(), Vec::new());
    Guest::register(server.address, 0).await.play(20).await;
    let empty = server.memory();
    for seed in 1..=TABLES {
        let mut guest = Guest::register(server.address, seed).await;
        guest.sit_down(seed).await;
        guest.act().await;
        guests.push(guest);
    }
    let each = (server.memory() - empty) / f64::from(TABLES);
    println!("A table of house bots, its guest included: {each:.0} KiB");
}

struct Guest {
    connection: Connection,
    token: String,
}

impl Guest {
    async fn register(address: SocketAddr, number: u32) -> Self {
        let mut connection = Connection::open(address).await;
        let reply = connection.post("/api/bots", &format!(r#"{{"name":"lone-{number}"}}"#)).await;
        let token = field(reply, "\"token\":\"", '"').unwrap().to_owned();
        Self { connection, token }
    }

    async fn play(&mut self, games: u32) {
        for seed in 0..games {
            self.sit_down(seed).await;
            while self.act().await {}
        }
    }

    /// Asks for a practice game, in which the house does not pause.
    async fn sit_down(&mut self, seed: u32) {
        let request = format!(r#"{{"practice":true,"seed":{seed},"auto_requeue":false}}"#);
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
                None => format!(r#"{{"type":"speak","text":"{SPEECH}"}}"#),
            };
            let reply = self.connection.post(&act, &action).await;
            return !reply.contains(r#""status":"ended""#);
        }
    }
}
