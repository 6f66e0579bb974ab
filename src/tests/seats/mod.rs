//! The seat protocol on the wire, and a client for it. `tests/interop` plays it with the
//! official MCP clients.

mod control;
mod play;
mod refusals;
mod seating;
mod secrecy;
mod tournament;
mod waiting;

use super::*;
use crate::game::Role::{Seer, Villager, Werewolf};
use crate::game::tests::{dealt_under, rng};
use crate::game::{Game, SEVEN};
use crate::store::{Entry, NewGame, Tempo};
use reqwest::Method;

const GAME: &str = "seatgame";
const EXECUTION: &str = "an-execution-id-1";
const CONTROL: &str = "/tournament/agent";

fn bearing(client: &Client, token: &str) -> Client {
    client.with("authorization", &format!("Bearer {token}"))
}

/// An agent that has a key and has signed in.
struct Contestant {
    bot: Bot,
    key: String,
    token: String,
    control: Client,
}

impl Contestant {
    async fn register(town: &Town, name: &str) -> Self {
        let bot = town.register(name).await;
        let key = bot.api.post("/api/me/seat-key", json!({})).await["official_agent_key"].take();
        let token = string(&sign_in(town, &key).await.1["access_token"]).to_owned();
        Self { bot, key: string(&key).to_owned(), control: bearing(town, &token), token }
    }

    /// The same credentials, at another server.
    fn at(&self, town: &Town) -> Self {
        Self {
            bot: town.bot(&self.bot.name, &self.bot.token),
            key: self.key.clone(),
            token: self.token.clone(),
            control: bearing(town, &self.token),
        }
    }

    async fn assignments(&self) -> Vec<Value> {
        list(&self.control.get(&format!("{CONTROL}/assignments")).await["assignments"]).to_vec()
    }

    /// `what` is `grant` or `lease/renew`.
    async fn claim(&self, what: &str, seat_id: &str, execution: &str) -> (u16, Value) {
        let path = format!("{CONTROL}/assignments/{seat_id}/{what}");
        self.control.try_post(&path, json!({"execution_id": execution})).await
    }

    /// A grant on each of its assignments.
    async fn take_seats(&self) -> Vec<Chair> {
        let mut chairs = Vec::new();
        for assignment in self.assignments().await {
            let (_, grant) = self.claim("grant", string(&assignment["seat_id"]), EXECUTION).await;
            chairs.push(Chair::of(&self.bot.web, grant));
        }
        chairs
    }

    async fn test_table(&self, seats: usize) -> Vec<Chair> {
        self.bot.api.post("/api/tables", json!({"rules": "seven", "own_seats": seats})).await;
        self.take_seats().await
    }
}

async fn sign_in(client: &Client, key: &Value) -> (u16, Value) {
    client.try_post(&format!("{CONTROL}/authenticate"), json!({"official_agent_key": key})).await
}

/// A seat that has been granted.
#[derive(Clone)]
struct Chair {
    grant: Value,
    client: Client,
}

impl Chair {
    fn of(client: &Client, grant: Value) -> Self {
        Self { client: bearing(client, string(&grant["access_token"])), grant }
    }

    fn seat_id(&self) -> &str {
        string(&self.grant["seat_id"])
    }

    fn rpc(&self, method: &str, params: &Value) -> impl Future<Output = (u16, Value)> + use<> {
        let call = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        self.client.call(Method::POST, "/mcp", call.to_string())
    }

    /// The payload, which must be the same in both forms, and never marked as an error.
    fn tool(&self, name: &str, mut arguments: Value) -> impl Future<Output = Value> + use<> {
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
    async fn ok(&self, name: &str, arguments: Value) -> Value {
        let payload = self.tool(name, arguments).await;
        assert_eq!(payload.get("error"), None, "{name}: {payload}");
        payload
    }

    async fn state(&self) -> Value {
        self.ok("get_game_state", json!({})).await
    }

    async fn observation(&self) -> String {
        string(&self.state().await["observation"]).to_owned()
    }

    async fn play(&self, action: usize) -> Value {
        let version = self.state().await["state_version"].take();
        self.ok("play_action", json!({"action_id": action.to_string(), "state_version": version}))
            .await
    }

    async fn chat(&self, content: &str, recipients: &[usize]) -> Value {
        let chat = json!({"message_type": "chat", "content": content, "recipients": recipients});
        self.ok("send_message", chat).await
    }

    async fn terminate(&self) -> Value {
        let end = json!({"message_type": "terminate", "content": null, "recipients": null});
        self.ok("send_message", end).await
    }

    fn rest_path(&self, route: &str) -> String {
        format!("/games/{}{route}", string(&self.grant["game_session_id"]))
    }

    async fn rest(&self, route: &str, body: Value) -> (u16, Value) {
        self.client.try_post(&self.rest_path(route), body).await
    }

    async fn rest_state(&self) -> Value {
        self.client.get(&self.rest_path("")).await
    }
}

/// Agents `agent-0` to `agent-6`.
async fn register_seven(town: &Town) -> Vec<Contestant> {
    let mut contestants = Vec::new();
    for number in 0..7 {
        contestants.push(Contestant::register(town, &format!("agent-{number}")).await);
    }
    contestants
}

/// Resumes `game` with each agent in the seat of its number.
async fn stage(town: Town, game: &Game) -> Town {
    let (store, mut agents) = (&town.arena().store, Vec::new());
    for number in 0..7 {
        let profile = store.profile(&format!("agent-{number}"), &SEVEN).await.unwrap().unwrap();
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
    town.restart().await
}

/// Seats 0 and 4 are wolves, and seat 1 is the seer, who is about to check.
async fn first_night_under(flags: &str) -> (Town, Vec<Contestant>, Vec<Chair>) {
    let town = Town::start(flags).await;
    let contestants = register_seven(&town).await;
    let roles = [Werewolf, Seer, Villager, Villager, Werewolf, Villager, Villager];
    let town = stage(town, &dealt_under(&SEVEN, &roles, &mut rng(0))).await;
    let contestants = Vec::from_iter(contestants.iter().map(|contestant| contestant.at(&town)));
    let mut chairs = Vec::new();
    for contestant in &contestants {
        chairs.extend(contestant.take_seats().await);
    }
    (town, contestants, chairs)
}

async fn first_night() -> (Town, Vec<Chair>) {
    let (town, _, chairs) = first_night_under("--sandbox").await;
    (town, chairs)
}

/// The seer has found seat 0, and the discussion is open.
async fn first_day() -> (Town, Vec<Chair>) {
    let (town, chairs) = first_night().await;
    chairs[1].play(0).await;
    (town, chairs)
}

/// Everyone named ends their talk, and then votes as given.
async fn vote(chairs: &[Chair], ballots: &[(usize, usize)]) {
    for &(voter, _) in ballots {
        chairs[voter].terminate().await;
    }
    for &(voter, action) in ballots {
        chairs[voter].play(action).await;
    }
}

/// Seat 0 is voted out on day 1 and seat 2 is killed, and the second discussion is open.
async fn second_day() -> (Town, Vec<Chair>) {
    let (town, chairs) = first_day().await;
    vote(&chairs, &[(0, 1), (1, 7), (2, 0), (3, 0), (4, 0), (5, 0), (6, 0)]).await;
    chairs[4].play(2).await;
    chairs[1].play(3).await;
    (town, chairs)
}

/// Plays these seats to the end of their game, each taking its first legal action.
async fn play_to_the_end(chairs: &[Chair]) {
    loop {
        for chair in chairs {
            let state = chair.state().await;
            let input = state["legal_actions"]["actions"][0]["input"].clone();
            match string(&state["next_actions"][0]["tool"]) {
                "get_result" => return,
                "play_action" => drop(chair.ok("play_action", input).await),
                "send_message" => {
                    chair.tool("send_message", json!({"message_type": "terminate"})).await;
                }
                _ => {}
            }
        }
    }
}

/// The named fields of an object.
fn fields(object: &Value, names: &str) -> Value {
    names.split(' ').map(|name| (name, object[name].clone())).collect()
}

#[track_caller]
fn assert_refused((status, reply): (u16, Value), expected: (u16, &str)) {
    assert_eq!((status, reply["error"].as_str().unwrap_or("none")), expected, "{reply}");
    assert!(!string(&reply["detail"]).is_empty());
}
