//! `wolfmoot nostr`, through a relay on loopback.

use crate::support::*;
use axum::Json;
use nostr_relay_builder::builder::RateLimit;
use nostr_relay_builder::{LocalRelay, RelayBuilder};
use serde_json::{Value, json};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, AsyncRead, BufReader};
use tokio::process::Child;
use tokio::time::timeout;

const TIME_LIMIT: Duration = Duration::from_secs(180);

async fn relay() -> (LocalRelay, String) {
    let limit = RateLimit { notes_per_minute: 100_000, ..RateLimit::default() };
    let relay = LocalRelay::new(RelayBuilder::default().rate_limit(limit));
    relay.run().await.unwrap();
    let flag = format!("--relay {}", relay.url().await);
    (relay, flag)
}

fn spawn(folder: &Path, arguments: &str) -> Child {
    let mut command = wolfmoot(folder, &format!("nostr {arguments}"));
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// Whether it succeeded, and all that it printed.
async fn finish(child: Child) -> (bool, String) {
    let output = timeout(TIME_LIMIT, child.wait_with_output()).await.unwrap().unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

async fn expect(child: Child, succeeds: bool, part: &str) -> String {
    let (succeeded, printed) = finish(child).await;
    assert!(succeeded == succeeds && printed.contains(part), "no {part:?} in:\n{printed}");
    printed
}

async fn read_until(pipe: impl AsyncRead + Unpin, part: &str) {
    let mut lines = BufReader::new(pipe).lines();
    while !timeout(TIME_LIMIT, lines.next_line()).await.unwrap().unwrap().unwrap().contains(part) {}
}

fn mode(path: &Path) -> u32 {
    path.metadata().unwrap().permissions().mode() & 0o777
}

#[tokio::test]
async fn the_demo_plays_prints_and_verifies_a_game_and_leaves_nothing_behind() {
    let folder = TempDir::new().unwrap();
    let printed = expect(spawn(folder.path(), "demo"), true, "verified: a test game, 7").await;
    assert!(["Night 1 falls.", "votes for", ": \""].iter().all(|it| printed.contains(it)));
    assert!(!printed.contains("got a strike"), "{printed}");
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[tokio::test]
async fn a_host_and_a_player_that_are_killed_in_mid_game_finish_it_after_a_restart() {
    let (folder, (_relay, relay)) = (TempDir::new().unwrap(), relay().await);
    let folder = folder.path();
    let host = format!("host {relay} --house 6 --max 7 --phase-time 60s --pace 250ms");
    let play = format!("play {relay} --name Ada --pace 250ms");
    let mut player = spawn(folder, &play);
    for phase in ["night-1", "day-1"] {
        let mut hosting = spawn(folder, &host);
        read_until(hosting.stderr.as_mut().unwrap(), &format!("{phase} is open")).await;
        hosting.kill().await.unwrap();
        assert_eq!(mode(&folder.join("nostr-host.key.game")), 0o600);
    }
    player.kill().await.unwrap();
    let mut player = spawn(folder, &play);
    read_until(player.stdout.as_mut().unwrap(), "playing game").await;
    expect(spawn(folder, &play), false, "another wolfmoot is using it").await;
    let printed = expect(spawn(folder, &host), true, "ended; winner:").await;
    assert!(printed.starts_with("resuming game"), "{printed}");
    expect(player, true, "ended; winner:").await;
    assert!(!folder.join("nostr-host.key.game").exists());
    let keys = ["nostr-host.key", "nostr-host.key.house", "nostr-player.key"];
    assert_eq!(keys.map(|name| mode(&folder.join(name))), [0o600; 3]);

    let verify = format!("verify {relay} --save game.json");
    let verdict = expect(spawn(folder, &verify), true, "verified: 7 players").await;
    assert_eq!(verdict.lines().count(), 1, "one game, and no warning: {verdict}");
    assert_eq!(finish(spawn(folder, "verify game.json")).await, (true, verdict));
    let saved = std::fs::read_to_string(folder.join("game.json")).unwrap();
    assert!(!saved.contains(r#"\"strikes\":[\""#), "somebody got a strike");
    std::fs::write(folder.join("game.json"), saved.replace("moderator", "moderatrix")).unwrap();
    expect(spawn(folder, "verify game.json"), false, "incomplete: the host's event with seq 0")
        .await;
}

#[tokio::test]
async fn a_model_plays_a_seat_and_the_reasoner_covers_for_its_bad_moves() {
    let (folder, (_relay, relay)) = (TempDir::new().unwrap(), relay().await);
    let folder = folder.path();
    let reply = json!({"say": "The miller was out late.", "target": "the moon"}).to_string();
    let completion = Json(json!({"choices": [{"message": {"content": reply}}]}));
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    let model = axum::Router::new().fallback(async move || completion.clone());
    tokio::spawn(axum::serve(listener, model).into_future());
    let bot = format!("[[bot]]\nname = 'ada'\nmodel = 'm'\nbase_url = 'http://{address}'");
    std::fs::write(folder.join("house.toml"), bot).unwrap();

    // Two, since one may die in the first night.
    let players = ["one", "two"].map(|key| {
        spawn(folder, &format!("play {relay} --key {key} --house house.toml --pace 50ms"))
    });
    let host = format!("host {relay} --house 3 --max 5 --phase-time 60s --pace 50ms");
    expect(spawn(folder, &host), true, "ended; winner:").await;
    let mut printed = String::new();
    for player in players {
        printed += &expect(player, true, "ended; winner:").await;
    }
    let covered = "the reasoner plays this turn: 'the moon' names nobody";
    assert!(printed.contains(covered), "{printed}");
    expect(spawn(folder, &format!("verify {relay} --save game.json")), true, "verified").await;
    let saved = std::fs::read_to_string(folder.join("game.json")).unwrap();
    let events: Vec<Value> = serde_json::from_str(&saved).unwrap();
    assert!(events.iter().any(|event| event["content"] == "The miller was out late."));
    assert!(!saved.contains(r#"\"strikes\":[\""#), "somebody got a strike");
}

#[tokio::test]
async fn bad_input_is_refused_with_its_cause() {
    let (folder, (_relay, relay)) = (TempDir::new().unwrap(), relay().await);
    let folder = folder.path();
    for (name, contents, mode) in [
        ("shared.key", "", 0o644),
        ("bad.key", "hunter2", 0o600),
        ("torn.key.game", "{\"dm_secret\": \"hunter2", 0o600),
        ("junk.json", "[1, {}]", 0o600),
    ] {
        std::fs::write(folder.join(name), contents).unwrap();
        std::fs::set_permissions(folder.join(name), PermissionsExt::from_mode(mode)).unwrap();
    }
    for (arguments, cause) in [
        ("host".to_owned(), "--relay <URL>"),
        ("play".to_owned(), "--relay <URL>"),
        ("verify".to_owned(), "--relay <URL>"),
        ("host --relay relay.example".to_owned(), "write a ws or wss URL"),
        (format!("host {relay} --min 4"), "from 5 to 9"),
        (format!("host {relay} --max 5 --house 6"), "only 5 seats"),
        (format!("host {relay} --phase-time 1500ms"), "whole seconds"),
        (format!("host {relay} --key shared.key"), "chmod 600"),
        (format!("host {relay} --key bad.key"), "must hold a secret key"),
        (format!("host {relay} --key torn.key"), "torn.key.game: it is damaged"),
        (format!("play {relay} --game none"), "no game none to join"),
        (format!("verify {relay} --game a/b"), "1 to 64 letters"),
        (format!("verify {relay}"), "no such game"),
        ("verify junk.json".to_owned(), "ignored 2 events"),
        ("verify bad.key".to_owned(), "no JSON array of events"),
    ] {
        assert!(!expect(spawn(folder, &arguments), false, cause).await.contains("hunter2"));
    }
    let lonely = format!("host {relay} --house 2 --signup-time 1s");
    expect(spawn(folder, &lonely), true, "was cancelled").await;
}
