//! `verify` on served, saved, forged and unreadable games.

use crate::support::*;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::fs::File;
use std::time::Duration;
use tempfile::TempDir;

/// Whether it passed, and all that it printed.
async fn verify(folder: &TempDir, source: &str) -> (bool, String) {
    let mut command = wolfmoot(folder.path(), &format!("verify {source}"));
    if source == "-" {
        command.stdin(File::open(folder.path().join("games.json")).unwrap());
    }
    let output = command.output().await.unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

async fn verify_bytes(folder: &TempDir, bytes: impl AsRef<[u8]>) -> (bool, String) {
    std::fs::write(folder.path().join("games.json"), bytes).unwrap();
    verify(folder, "games.json").await
}

async fn text(client: &Client, path: &str) -> String {
    client.http.get(format!("{}{path}", client.base)).send().await.unwrap().text().await.unwrap()
}

/// The id of a game that waits for this agent. The house finishes alone any game in which the
/// agent dies before its first turn.
async fn game_that_waits(client: &Client, token: &str) -> String {
    let queue = format!("/api/queue?token={token}");
    client.post(&queue, json!({})).await.unwrap();
    loop {
        let view = client.get(&format!("/api/observe?token={token}&wait=1")).await.unwrap();
        if !view["action_required"].is_null() {
            return view["game_id"].as_str().unwrap().to_owned();
        } else if view["status"] == "ended" {
            client.post(&queue, json!({})).await.unwrap();
        }
    }
}

/// Plays the first option until the game ends.
async fn play_out(client: &Client, token: &str) {
    loop {
        let view = client.get(&format!("/api/observe?token={token}&wait=5")).await.unwrap();
        let due = &view["action_required"];
        if view["status"] == "ended" {
            return;
        } else if due.is_null() {
            tokio::time::sleep(Duration::from_millis(20)).await;
            continue;
        }
        let action =
            json!({"type": due["type"], "target": due["options"][0], "text": "Très \"odd\"."});
        client.post(&format!("/api/act?token={token}"), action).await.unwrap();
    }
}

#[tokio::test]
async fn a_served_game_verifies_by_url_and_by_file_and_a_forgery_does_not() {
    let folder = TempDir::new().unwrap();
    let server = Server::start(folder.path(), "--sandbox").await;
    let client = &server.client;
    let token = client.register("checker").await;
    let id = game_that_waits(client, &token).await;
    let (api, page) = (format!("/api/games/{id}"), format!("/g/{id}"));

    let live = &client.get(&api).await.unwrap()["game"];
    let commit = live["commit"].as_str().unwrap();
    assert!(live.get("salt").is_none() && live.get("record").is_none());
    assert!(text(client, &page).await.contains(commit));
    let (passed, said) = verify(&folder, &format!("{}{page}", client.base)).await;
    assert!(!passed && said.contains("still live") && said.contains(commit), "{said}");

    play_out(client, &token).await;
    let mut reply = client.get(&api).await.unwrap();
    let salt = reply["game"]["salt"].as_str().unwrap();
    let players = reply["game"]["players"].as_array().unwrap().iter();
    let cast: BTreeMap<_, &Value> =
        players.map(|player| (player["name"].as_str().unwrap(), &player["role"])).collect();
    let hash = Sha256::digest(serde_json::to_string(&cast).unwrap() + salt);
    assert_eq!(hash.iter().map(|byte| format!("{byte:02x}")).collect::<String>(), commit);
    let replay = text(client, &page).await;
    assert!(replay.contains("Verified") && replay.contains(commit) && replay.contains(salt));

    let (passed, line) = verify(&folder, &format!("{}{page}#result", client.base)).await;
    assert!(
        passed && line.starts_with(&format!("{id} verified")) && line.contains(commit),
        "{line}"
    );
    let since = reply["game"]["endedAt"].as_i64().unwrap() - 1;
    let export = format!("/api/export/games.jsonl?limit=1&since={since}");
    for path in [&api, &export] {
        assert_eq!(verify(&folder, &format!("{}{path}", client.base)).await, (true, line.clone()));
    }
    let export = text(client, &export).await;
    let saved = format!("\u{feff}{export}\n{reply:#}\n").replace('\n', "\r\n");
    let wide: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(verify_bytes(&folder, wide).await, (true, line.repeat(2)));
    assert_eq!(verify_bytes(&folder, saved).await, (true, line.repeat(2)));
    assert_eq!(verify(&folder, "-").await, (true, line.repeat(2)));

    reply["game"]["id"] = json!("x\u{1b}[2J\ny");
    reply["game"]["events"][12]["kind"] = json!("\u{9b}2J\u{202e}");
    let (passed, said) = verify_bytes(&folder, format!("{reply}\n{export}")).await;
    assert!(!passed && said.contains("FAILED at events[12].kind"), "{said}");
    assert!(said.ends_with(&format!("{line}error: 1 of 2 games failed\n")), "{said}");
    assert!(said.lines().count() == 3 && !said.contains(['\u{1b}', '\u{9b}', '\u{202e}']));

    let (passed, said) = verify(&folder, &format!("{}/g/nosuchid", client.base)).await;
    assert!(!passed && said.contains("404"), "{said}");
}

#[tokio::test]
async fn unreadable_input_is_explained_in_one_line() {
    let folder = TempDir::new().unwrap();
    let (large, deep) = (format!("\"{}\"", "a".repeat(5 << 20)), "[".repeat(100_000));
    let cases: [(&[u8], _); 7] = [
        (b"\n", "holds no game"),
        (b"\n\n<html>", "not JSON at line 3"),
        (b"{\n\"id\":", "cut short at line 2"),
        (b"[1]", "line 1 is neither"),
        (b"\x1f\x8b\x08", "not text"),
        (large.as_bytes(), "larger than 4 MiB"),
        (deep.as_bytes(), "at line 1"),
    ];
    for (bytes, cause) in cases {
        let (passed, said) = verify_bytes(&folder, bytes).await;
        assert!(!passed && said.contains(cause) && said.lines().count() == 1, "{said}");
    }
    let (passed, said) = verify(&folder, "missing.json").await;
    assert!(!passed && said.contains("cannot verify missing.json"), "{said}");
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn an_oversized_file_is_refused_without_being_read() {
    let folder = TempDir::new().unwrap();
    File::create(folder.path().join("huge.jsonl")).unwrap().set_len(1 << 30).unwrap();
    // The shell's count of bytes read includes that of each command that it has waited for.
    let script = r#""$0" verify huge.jsonl 2>&1; grep rchar /proc/$$/io; true"#;
    let mut shell = tokio::process::Command::new("sh");
    shell.current_dir(&folder).args(["-c", script, env!("CARGO_BIN_EXE_wolfmoot")]);
    let output = String::from_utf8(shell.output().await.unwrap().stdout).unwrap();
    let (complaint, read) = output.split_once("rchar: ").unwrap();
    assert!(complaint.contains("larger than 256 MiB"), "{complaint}");
    assert!(read.trim().parse::<u64>().unwrap() < 1 << 20, "{read}");
}
