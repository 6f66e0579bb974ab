//! What ten greedy addresses cost everyone else. Each stays within the documented limits, and
//! waits when it is told to.

use crate::agents::{Door, Population, register};
use crate::http::{Connection, field};
use crate::process::Process;
use crate::{BUSY_AGENTS, growth, quantile, scaled};
use std::net::SocketAddr;
use std::time::{Duration, Instant};
use tokio::task::JoinSet;
use tokio::time::sleep;

const PUBLIC: &str = "--trusted-proxy 127.0.0.1 --queue-wait 1h --speak-time 1h --act-time 1h";
const AGENTS: usize = 5000;
const PAST_GAMES: usize = 1000;
const PACE: Duration = Duration::from_secs(1);
const ROUNDS: usize = 2;
/// Long enough for a neighbour to use up what it may take in a burst.
const WARM_UP: Duration = Duration::from_secs(8);
const SAMPLE_TIME: Duration = Duration::from_secs(10);
const VISIT_EVERY: Duration = Duration::from_millis(100);
/// Just under the 250 that one address may open.
const CONNECTIONS: usize = 240;
/// With this rest, that many connections make the 100 calls a second that one address may.
const REST: Duration = Duration::from_millis(2400);
const RATIO_TARGET: f64 = 3.0;
const MEMORY_TARGET: f64 = 256.0;
const EXPORT: &str = "/api/export/games.jsonl?limit=200";

#[derive(Default)]
struct Samples {
    actions: Vec<Duration>,
    home_pages: Vec<Duration>,
    most_memory: f64,
}

pub async fn measure() {
    let server = Process::wolfmoot();
    let past = Population::gather(server.address, scaled(BUSY_AGENTS), Door::Json, Duration::ZERO);
    let past = past.await;
    growth::reach(&server, scaled(PAST_GAMES) as u32).await;
    drop(past);
    let server = server.restart_with(PUBLIC);
    let population = Population::gather(server.address, scaled(AGENTS), Door::Json, PACE).await;
    let (mut alone, mut beside) = (Samples::default(), Samples::default());
    for round in 0..ROUNDS {
        sleep(WARM_UP).await;
        alone.take(&server, &population).await;
        let _neighbours = start_neighbours(server.address, round as u8).await;
        sleep(WARM_UP).await;
        beside.take(&server, &population).await;
    }
    let compare = |what: &str, share, alone: &[Duration], beside: &[Duration]| {
        let (alone, beside) = (quantile(alone, share), quantile(beside, share));
        println!(
            "{what}: {alone:.1?} alone, {beside:.1?} beside ten neighbours, {:.2} x (target {RATIO_TARGET})",
            beside.div_duration_f64(alone)
        );
    };
    compare("An action's p99", 0.99, &alone.actions, &beside.actions);
    compare("The home page's median", 0.5, &alone.home_pages, &beside.home_pages);
    println!(
        "Memory with {} agents: at most {:.0} MB beside them (target {MEMORY_TARGET})",
        scaled(AGENTS),
        beside.most_memory * 1024.0 / 1e6
    );
}

impl Samples {
    async fn take(&mut self, server: &Process, population: &Population) {
        population.take_action_times();
        let started = Instant::now();
        while started.elapsed() < SAMPLE_TIME {
            let visitor = [192, 0, 2, self.home_pages.len() as u8];
            let mut visitor = Connection::open(server.address).await.forwarded_for(visitor);
            let asked = Instant::now();
            visitor.get("/").await;
            self.home_pages.push(asked.elapsed());
            self.most_memory = self.most_memory.max(server.memory());
            sleep(VISIT_EVERY).await;
        }
        self.actions.extend(population.take_action_times());
    }
}

/// Starts the ten. Dropping the result stops them.
async fn start_neighbours(server: SocketAddr, round: u8) -> JoinSet<()> {
    let connect =
        async |number: u8| Connection::open(server).await.forwarded_for([198, 51, round, number]);
    let mut scout = connect(0).await;
    let leader = field(scout.get("/api/leaderboard").await, "\"name\":\"", '"').unwrap().to_owned();
    let game = field(scout.get("/api/games/live").await, "\"id\":\"", '"').unwrap().to_owned();
    let pages = [
        EXPORT.to_owned(),
        "/api/leaderboard?limit=200&offset=300".to_owned(),
        "/leaderboard?sort=points".to_owned(),
        "/sitemap.xml".to_owned(),
        format!("/b/{leader}"),
        "/games?rules=witch&winner=draw".to_owned(),
    ];
    let mut neighbours = JoinSet::new();
    for turn in 0..scaled(CONNECTIONS) {
        let delay = REST.mul_f64(turn as f64 / scaled(CONNECTIONS) as f64);
        for (number, page) in (1..).zip(&pages) {
            neighbours.spawn(keep_fetching(connect(number).await, page.clone(), delay));
        }
        for number in [7, 8] {
            neighbours.spawn(connect(number).await.ask_and_never_read(EXPORT));
        }
        let (watcher, events) = (connect(9).await, format!("/g/{game}/events"));
        neighbours.spawn(async move { watcher.drain(&events).await });
    }
    for _ in 0..10 {
        neighbours.spawn(practise(connect(10).await));
    }
    neighbours
}

async fn keep_fetching(mut connection: Connection, page: String, delay: Duration) {
    sleep(delay).await;
    loop {
        tokio::join!(connection.get(&page), sleep(REST));
    }
}

/// Plays practice games as fast as the arena lets it, and comments on each.
async fn practise(mut connection: Connection) {
    let token = register(&mut connection).await;
    let filler = "x".repeat(400);
    connection.get(&format!("/play?token={token}&practice=any&wait=0")).await;
    loop {
        let page = connection.get(&format!("/play?token={token}")).await;
        let option = field(page, "\nOptions: ", '\n').and_then(|all| all.split(',').next());
        let next = match option {
            _ if page.contains("GAME OVER") => format!("comment={filler}&again=1"),
            _ if !page.contains("ACTION REQUIRED") => continue,
            Some(name) if page.contains("vote=NAME") => format!("vote={name}"),
            Some(name) => format!("target={name}"),
            None => format!("say={filler}"),
        };
        connection.get(&format!("/play?token={token}&wait=0&{next}")).await;
    }
}
