//! A client for the seat protocol, and games of `seven` that are staged for it.

use super::*;
use crate::game::Role::{Seer, Villager, Werewolf};
use crate::game::tests::{dealt_under, rng};
use crate::game::{Game, SEVEN};
use crate::store::{Entry, NewGame, Tempo};
use reqwest::Method;

pub const GAME: &str = "seatgame";
pub const EXECUTION: &str = "an-execution-id-1";
pub const CONTROL: &str = "/tournament/agent";

pub fn with_bearer(client: &Client, token: &str) -> Client {
    client.with("authorization", &format!("Bearer {token}"))
}

/// An agent that has a key and has signed in.
pub struct Contestant {
    pub bot: Bot,
    pub key: String,
    pub token: String,
    pub control: Client,
}

impl Contestant {
    pub async fn register(server: &TestServer, name: &str) -> Self {
        let bot = server.register(name).await;
        let key = bot.api.post("/api/me/seat-key", json!({})).await["official_agent_key"].take();
        let token = string(&sign_in(server, &key).await.1["access_token"]).to_owned();
        Self { bot, key: string(&key).to_owned(), control: with_bearer(server, &token), token }
    }

    /// The same credentials, at another server.
    pub fn at(&self, server: &TestServer) -> Self {
        Self {
            bot: server.bot(&self.bot.name, &self.bot.token),
            key: self.key.clone(),
            token: self.token.clone(),
            control: with_bearer(server, &self.token),
        }
    }

    pub async fn assignments(&self) -> Vec<Value> {
        list(&self.control.get(&format!("{CONTROL}/assignments")).await["assignments"]).to_vec()
    }

    /// Asks for a seat or keeps it: `what` is `grant` or `lease/renew`.
    pub async fn claim(&self, what: &str, seat_id: &str, execution: &str) -> (u16, Value) {
        let path = format!("{CONTROL}/assignments/{seat_id}/{what}");
        self.control.try_post(&path, json!({"execution_id": execution})).await
    }

    /// Takes a grant on each of its assignments.
    pub async fn take_seats(&self) -> Vec<SeatClient> {
        let mut clients = Vec::new();
        for assignment in self.assignments().await {
            let (_, grant) = self.claim("grant", string(&assignment["seat_id"]), EXECUTION).await;
            clients.push(SeatClient::of(&self.bot.web, grant));
        }
        clients
    }

    pub async fn test_table(&self, seats: usize) -> Vec<SeatClient> {
        self.bot.api.post("/api/tables", json!({"rules": "seven", "own_seats": seats})).await;
        self.take_seats().await
    }
}

pub async fn sign_in(client: &Client, key: &Value) -> (u16, Value) {
    client.try_post(&format!("{CONTROL}/authenticate"), json!({"official_agent_key": key})).await
}

/// A seat that has been granted.
#[derive(Clone)]
pub struct SeatClient {
    pub grant: Value,
    pub client: Client,
}

impl SeatClient {
    pub fn of(client: &Client, grant: Value) -> Self {
        Self { client: with_bearer(client, string(&grant["access_token"])), grant }
    }

    pub fn seat_id(&self) -> &str {
        string(&self.grant["seat_id"])
    }

    pub fn rpc(&self, method: &str, params: &Value) -> impl Future<Output = (u16, Value)> + use<> {
        let call = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        self.client.call(Method::POST, "/mcp", call.to_string())
    }

    /// Calls a tool and returns its payload. Asserts that the text and the structured content
    /// agree, and that the call is not marked as an error.
    pub fn tool(&self, name: &str, mut arguments: Value) -> impl Future<Output = Value> + use<> {
        if arguments.get("session_id").is_none() {
            arguments["session_id"] = self.grant["game_session_id"].clone();
        }
        let reply = self.rpc("tools/call", &json!({"name": name, "arguments": arguments}));
        async move {
            let result = reply.await.1["result"].take();
            let payload: Value =
                serde_json::from_str(string(&result["content"][0]["text"])).unwrap();
            assert_eq!(
                (&result["structuredContent"], &result["isError"]),
                (&payload, &json!(false))
            );
            payload
        }
    }

    /// Like `tool`, for a call that must succeed.
    pub async fn ok(&self, name: &str, arguments: Value) -> Value {
        let payload = self.tool(name, arguments).await;
        assert_eq!(payload.get("error"), None, "{name}: {payload}");
        payload
    }

    pub async fn state(&self) -> Value {
        self.ok("get_game_state", json!({})).await
    }

    pub async fn observation(&self) -> String {
        string(&self.state().await["observation"]).to_owned()
    }

    pub async fn play(&self, action: usize) -> Value {
        let version = self.state().await["state_version"].take();
        self.ok("play_action", json!({"action_id": action.to_string(), "state_version": version}))
            .await
    }

    pub async fn chat(&self, content: &str, recipients: &[usize]) -> Value {
        let chat = json!({"message_type": "chat", "content": content, "recipients": recipients});
        self.ok("send_message", chat).await
    }

    pub async fn terminate(&self) -> Value {
        let end = json!({"message_type": "terminate", "content": null, "recipients": null});
        self.ok("send_message", end).await
    }

    pub fn rest_path(&self, route: &str) -> String {
        format!("/games/{}{route}", string(&self.grant["game_session_id"]))
    }

    pub async fn rest(&self, route: &str, body: Value) -> (u16, Value) {
        self.client.try_post(&self.rest_path(route), body).await
    }

    pub async fn rest_state(&self) -> Value {
        self.client.get(&self.rest_path("")).await
    }
}

/// Registers `agent-0` to `agent-6`.
pub async fn register_seven(server: &TestServer) -> Vec<Contestant> {
    let mut contestants = Vec::new();
    for number in 0..7 {
        contestants.push(Contestant::register(server, &format!("agent-{number}")).await);
    }
    contestants
}

/// Resumes `game` with each agent in the seat of its number.
pub async fn stage(server: TestServer, game: &Game) -> TestServer {
    let (store, mut agents) = (&server.arena().store, Vec::new());
    for number in 0..7 {
        let profile =
            store.profile(&format!("agent-{number}"), Some(&SEVEN)).await.unwrap().unwrap();
        agents.push(profile.identity.id);
    }
    let new = NewGame {
        id: GAME.to_owned(),
        rules: &SEVEN,
        agents,
        has_guests: true,
        tempo: Tempo::USUAL,
        unrated: None,
        autopilots: Vec::new(),
        opening: Entry { at: 1, events: game.log().to_vec() },
    };
    store.start_game(new).await.unwrap();
    server.restart().await
}

/// Seats 0 and 4 are wolves, and seat 1 is the seer, who is about to check.
pub async fn first_night_under(flags: &str) -> (TestServer, Vec<Contestant>, Vec<SeatClient>) {
    let server = TestServer::start(flags).await;
    let contestants = register_seven(&server).await;
    let roles = [Werewolf, Seer, Villager, Villager, Werewolf, Villager, Villager];
    let server = stage(server, &dealt_under(&SEVEN, &roles, &mut rng(0))).await;
    let contestants = Vec::from_iter(contestants.iter().map(|contestant| contestant.at(&server)));
    let mut clients = Vec::new();
    for contestant in &contestants {
        clients.extend(contestant.take_seats().await);
    }
    (server, contestants, clients)
}

pub async fn first_night() -> (TestServer, Vec<SeatClient>) {
    let (server, _, clients) = first_night_under("--sandbox").await;
    (server, clients)
}

/// The seer has found seat 0, and the discussion is open.
pub async fn first_day() -> (TestServer, Vec<SeatClient>) {
    let (server, clients) = first_night().await;
    clients[1].play(0).await;
    (server, clients)
}

/// Everyone named ends their talk, and then votes as given.
pub async fn vote(clients: &[SeatClient], ballots: &[(usize, usize)]) {
    for &(voter, _) in ballots {
        clients[voter].terminate().await;
    }
    for &(voter, action) in ballots {
        clients[voter].play(action).await;
    }
}

/// Seat 0 is voted out on day 1 and seat 2 is killed, and the second discussion is open.
pub async fn second_day() -> (TestServer, Vec<SeatClient>) {
    let (server, clients) = first_day().await;
    vote(&clients, &[(0, 1), (1, 7), (2, 0), (3, 0), (4, 0), (5, 0), (6, 0)]).await;
    clients[4].play(2).await;
    clients[1].play(3).await;
    (server, clients)
}

/// Plays these seats to the end of their game, each taking its first legal action.
pub async fn play_to_the_end(clients: &[SeatClient]) {
    loop {
        for client in clients {
            let state = client.state().await;
            let input = state["legal_actions"]["actions"][0]["input"].clone();
            match string(&state["next_actions"][0]["tool"]) {
                "get_result" => return,
                "play_action" => drop(client.ok("play_action", input).await),
                "send_message" => {
                    client.tool("send_message", json!({"message_type": "terminate"})).await;
                }
                _ => {}
            }
        }
    }
}

/// The named fields of an object.
pub fn fields(object: &Value, names: &str) -> Value {
    names.split(' ').map(|name| (name, object[name].clone())).collect()
}

#[track_caller]
pub fn assert_refused((status, reply): (u16, Value), expected: (u16, &str)) {
    assert_eq!((status, reply["error"].as_str().unwrap_or("none")), expected, "{reply}");
    assert!(!string(&reply["detail"]).is_empty());
}
