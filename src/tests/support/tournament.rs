//! A tournament as its organiser runs it.

use super::*;

pub struct TestTournament {
    pub id: String,
    pub bots: Vec<Bot>,
    admin: Client,
}

impl TestTournament {
    /// Creates a tournament and enters this many new agents.
    pub async fn open(
        server: &TestServer,
        admin: &Client,
        mut plan: Value,
        entrants: usize,
    ) -> Self {
        plan["name"] = plan.get("name").cloned().unwrap_or(json!("The Cup"));
        let id = string(&admin.post("/admin/tournaments", plan).await["id"]).to_owned();
        let mut tournament = Self { id, bots: Vec::new(), admin: admin.clone() };
        for number in 0..entrants {
            let bot = server.register(&format!("agent-{number}")).await;
            bot.api.post(&tournament.entry(), json!({})).await;
            tournament.bots.push(bot);
        }
        tournament
    }

    pub async fn started(
        server: &TestServer,
        admin: &Client,
        plan: Value,
        entrants: usize,
    ) -> Self {
        let tournament = Self::open(server, admin, plan, entrants).await;
        assert_eq!(tournament.order("start", json!({})).await.0, 200);
        tournament
    }

    pub fn entry(&self) -> String {
        format!("/api/tournaments/{}/entry", self.id)
    }

    pub fn path(&self) -> String {
        format!("/tournaments/{}", self.id)
    }

    /// Sends one of the organiser's commands, such as `start` or `cancel`.
    pub async fn order(&self, order: &str, body: Value) -> (u16, Value) {
        self.admin.try_post(&format!("/admin{}/{order}", self.path()), body).await
    }

    pub async fn state(&self) -> Value {
        self.admin.get(&self.path()).await
    }

    /// Waits until the JSON `pointer` leads to something in the state, and returns the state.
    pub async fn state_once_set(&self, pointer: &str) -> Value {
        let started = std::time::Instant::now();
        loop {
            let state = self.state().await;
            if state.pointer(pointer).is_some_and(|found| !found.is_null()) {
                return state;
            }
            assert!(started.elapsed().as_secs() < 60, "no {pointer} in {state}");
        }
    }

    /// The id of a table's first game or of a replay, once it is dealt.
    pub async fn game(&self, round: usize, table: usize, replay: usize) -> String {
        let pointer = format!("/rounds/{round}/tables/{table}/games/{replay}");
        string(self.state_once_set(&pointer).await.pointer(&pointer).unwrap()).to_owned()
    }

    pub async fn void(&self, game: &str) {
        self.admin.post(&format!("/admin/games/{game}/void"), json!({})).await;
    }

    pub async fn restart(self, server: TestServer, key: &str) -> (TestServer, Self) {
        let server = server.restart().await;
        let bots = self.bots.iter().map(|bot| server.bot(&bot.name, &bot.token)).collect();
        let admin = server.with("x-admin-key", key);
        (server, Self { bots, admin, ..self })
    }
}
