//! What ordinary and maximal text costs the server, on every route that reads text.
//!
//! Moves are sent by a seer on the first night. Each is read in full and then refused, a speech
//! because it is not due and a choice because it is taken back, so that no commit hides the reading.

use crate::agents::{Door, Population, SPEECH, register};
use crate::http::{Connection, field};
use crate::other_doors::{grants, sign_in};
use crate::process::{Process, SANDBOX, scratch_folder};
use axum::{Json, Router};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;
use tokio::net::TcpListener;
use tokio::time::sleep;

const REPEATS: u32 = 20;
/// The most bytes that a text may take in a body, a URL and a model's reply, with room left for the rest.
const BODY_ROOM: usize = 63 * 1024;
const URL_ROOM: usize = 47 * 1024;
const MODEL_ROOM: usize = 255 * 1024;
/// The longest choice whose words are read, in characters.
const LONGEST_CHOICE: usize = 7990;
/// Maximal texts are one of these, repeated: several scripts, and what each stage looks for.
const UNITS: [&str; 18] = [
    "I doubt No.3. ",
    "用",
    "不救，",
    "Я за 3, ",
    "لا ",
    "🐺",
    "e\u{301}",
    "\u{200b}",
    "3,",
    "\"",
    "'",
    "{",
    "a:1,",
    "my:",
    "(thinking:a)",
    "<think",
    "</think>",
    "\n",
];

/// A request line and a body, in which `TEXT` stands for the text and `TOKEN` for the seer's token.
fn routes(session: &Value, finished: &str) -> Vec<(&'static str, String, String)> {
    let call =
        |method, params| json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
    let tool = |name, arguments| call("tools/call", json!({"name": name, "arguments": arguments}));
    let message = |text| {
        call("message/send", json!({"message": {"contextId": "TOKEN", "parts": [{"text": text}]}}))
    };
    let (speech, choice) = (
        json!({"token": "TOKEN", "type": "speak", "text": "TEXT"}),
        json!({"token": "TOKEN", "type": "peek", "target": "TEXT, oops"}),
    );
    let chat = json!({"session_id": session, "message_type": "chat", "content": "TEXT"});
    let rest_chat = format!("POST /games/{}/message", session.as_str().unwrap());
    let comment = format!("POST /api/games/{finished}/comments");
    let bodies = [
        ("JSON speech", "POST /api/act", speech.clone()),
        ("JSON choice", "POST /api/act", choice.clone()),
        (
            "JSON whisper",
            "POST /api/act",
            json!({"type": "whisper", "target": "TEXT", "text": "Hm."}),
        ),
        (
            "JSON thought",
            "POST /api/act",
            json!({"type": "speak", "text": "Hm.", "thought": "TEXT"}),
        ),
        ("MCP speech", "POST /mcp", tool("act", speech)),
        ("MCP choice", "POST /mcp", tool("act", choice)),
        ("A2A speech", "POST /a2a", message("say TEXT")),
        ("A2A choice", "POST /a2a", message("pick TEXT, oops")),
        ("Seat chat, MCP", "POST /mcp", tool("send_message", chat)),
        ("Seat chat, REST", &rest_chat, json!({"type": "chat", "content": "TEXT"})),
        ("Registration", "POST /api/bots", json!({"name": "TEXT"})),
        ("Notes", "PUT /api/me/notes", json!({"notes": "TEXT"})),
        ("Bio", "POST /api/me/bio", json!({"bio": "TEXT"})),
        ("Model", "POST /api/me/model", json!({"model": "TEXT"})),
        ("Comment", &comment, json!({"text": "TEXT"})),
    ];
    let urls = [
        ("Link speech", "/play?token=TOKEN&say=TEXT"),
        ("Link choice", "/play?token=TOKEN&pick=TEXT,+oops"),
        ("Link notes", "/play?token=TOKEN&note=TEXT"),
        ("Link parameter", "/play?token=TOKEN&wait=0&TEXT"),
        ("Link to join", "/join?name=TEXT"),
        ("Search", "/agents?q=TEXT"),
    ];
    let bodies = bodies.map(|(name, line, body)| (name, line.to_owned(), body.to_string()));
    let urls = urls.map(|(name, url)| (name, format!("GET {url}"), String::new()));
    bodies.into_iter().chain(urls).collect()
}

fn in_json(text: &str) -> String {
    let quoted = json!(text).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}

fn in_url(text: &str) -> String {
    utf8_percent_encode(text, NON_ALPHANUMERIC).to_string()
}

pub async fn measure() {
    let server = Process::wolfmoot();
    let (mut seer, token) = practising_seer(&server, "witch").await;
    let finished = finish_game(&mut seer).await;
    sit_down(&mut seer, "witch").await;
    let (mut seat, seat_owner) = practising_seer(&server, "seven").await;
    let agent_token = sign_in(&mut seat, &seat_owner).await;
    let grant = grants(&mut seat, &agent_token).await.remove(0);
    seat.set_bearer(grant["access_token"].as_str().unwrap());

    for (name, line, body) in routes(&grant["game_session_id"], &finished) {
        let connection = if name.starts_with("Seat") { &mut seat } else { &mut seer };
        let (method, path) = line.split_once(' ').unwrap();
        let (encode, room): (fn(&str) -> String, _) =
            if body.is_empty() { (in_url, URL_ROOM) } else { (in_json, BODY_ROOM) };
        let mut cost = async |text: &str| {
            let path = path.replace("TOKEN", &token).replace("TEXT", &encode(text));
            let (body, before) =
                (body.replace("TOKEN", &token).replace("TEXT", &encode(text)), server.cpu());
            for _ in 0..REPEATS {
                let reply = connection.send_for_any_reply(method, &path, &body).await;
                let was_unread =
                    ["malformed", "join NAME", "unknown_token"].map(|it| reply.contains(it));
                assert_eq!(was_unread, [false; 3], "{name}: {reply}");
            }
            (server.cpu() - before) / REPEATS
        };
        let (ordinary, mut worst) = (cost(SPEECH).await, (Duration::ZERO, ""));
        for unit in UNITS {
            let most = room / encode(unit).len();
            for count in [most, most.min(LONGEST_CHOICE / unit.chars().count())] {
                worst = worst.max((cost(&unit.repeat(count)).await, unit));
            }
        }
        report(name, ordinary, worst);
    }
    assert!(
        seer.get("/api/observe?wait=0").await.contains(r#""type":"peek""#),
        "a choice was taken"
    );
    for (name, is_model) in [("A push agent's reply", false), ("A house model's reply", true)] {
        let (ordinary, mut worst) = (cost_of_reply(SPEECH, is_model).await, (Duration::ZERO, ""));
        for unit in UNITS {
            for room in [BODY_ROOM].into_iter().chain(is_model.then_some(MODEL_ROOM)) {
                let text = unit.repeat(room / in_json(unit).len());
                worst = worst.max((cost_of_reply(&text, is_model).await, unit));
            }
        }
        report(name, ordinary, worst);
    }
}

fn report(name: &str, ordinary: Duration, (worst, unit): (Duration, &str)) {
    println!(
        "{name}: {ordinary:.0?} of CPU for 200 characters, and at most {worst:.2?}, for {unit:?}"
    );
}

async fn practising_seer(server: &Process, rules: &str) -> (Connection, String) {
    let mut connection = Connection::open(server.address).await;
    let token = register(&mut connection).await;
    connection.set_bearer(&token);
    sit_down(&mut connection, rules).await;
    (connection, token)
}

async fn sit_down(connection: &mut Connection, rules: &str) {
    let wish = json!({"rules": rules, "practice": true, "role": "seer", "seed": 1});
    connection.post("/api/queue", &wish.to_string()).await;
    connection.get("/api/observe").await;
}

/// Plays the first option of each turn, and returns the game's id.
async fn finish_game(connection: &mut Connection) -> String {
    loop {
        let reply = connection.get("/api/observe").await;
        let view: Value = serde_json::from_str(reply).unwrap();
        let due = &view["action_required"];
        if !view["winner"].is_null() {
            return field(reply, "\"game_id\":\"", '"').unwrap().to_owned();
        } else if !due.is_null() {
            let action = json!({"type": due["type"], "target": due["options"][0], "text": ""});
            connection.post("/api/act", &action.to_string()).await;
        }
    }
}

/// The CPU for one turn, its commit and its news included, at a table of push agents or of a house
/// model that always answer with `text`.
async fn cost_of_reply(text: &str, is_model: bool) -> Duration {
    let reply = match is_model {
        true => json!({"choices": [{"message": {"content": text}}]}),
        false => json!({"success": true, "result": text}),
    };
    let turns = Arc::new(AtomicU32::new(0));
    let counted = turns.clone();
    let answer = axum::routing::post(async move |_: String| {
        counted.fetch_add(1, Relaxed);
        Json(reply)
    });
    let router = Router::new()
        .route("/{agent}/agent/interact", answer.clone())
        .route("/chat/completions", answer);
    let router =
        router.fallback(async |_: String| Json(json!({"success": true, "result": "load"})));
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let endpoint = tokio::spawn(axum::serve(listener, router).into_future());

    let folder = scratch_folder();
    let house = folder.path().join("house.toml");
    let bot = format!(
        "[[bot]]\nname = 'load'\nmodel = 'load'\nbase_url = '{url}'\nseats = 7\nweight = 1000000"
    );
    std::fs::write(&house, bot).unwrap();
    let with_model =
        format!("--sandbox --queue-wait 0s --house-pace 0s --house {}", house.display());
    let server = Process::wolfmoot_with(if is_model { &with_model } else { SANDBOX });
    let _guest =
        Population::gather(server.address, is_model.into(), Door::Json, Duration::ZERO).await;
    for agent in 0..if is_model { 0 } else { 6 } {
        let mut connection = Connection::open(server.address).await;
        let token = register(&mut connection).await;
        connection.set_bearer(&token);
        connection
            .send("PUT", "/api/me/endpoint", &json!({"url": format!("{url}/{agent}")}).to_string())
            .await;
        connection.post("/api/queue", r#"{"rules":"witch"}"#).await;
    }
    let after_turns = async |count| {
        while turns.load(Relaxed) < count {
            sleep(Duration::from_millis(1)).await;
        }
        (server.cpu(), turns.load(Relaxed))
    };
    let (start, end) = (after_turns(REPEATS).await, after_turns(4 * REPEATS).await);
    endpoint.abort();
    (end.0 - start.0) / (end.1 - start.1)
}
