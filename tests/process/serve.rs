//! `serve`: its flags, its failures to start, and signals.

use crate::support::*;
use serde_json::json;
use tempfile::TempDir;

async fn complaint(folder: &TempDir, arguments: &str) -> String {
    let output = wolfmoot(folder.path(), arguments).output().await.unwrap();
    let complaint = String::from_utf8(output.stderr).unwrap();
    assert!(!output.status.success() && output.stdout.is_empty(), "{arguments}");
    assert_eq!(complaint.lines().count(), 1, "{complaint}");
    complaint
}

#[tokio::test]
async fn a_server_that_cannot_start_says_why_in_one_line() {
    let folder = TempDir::new().unwrap();
    let running = Server::start(folder.path(), "").await;
    std::fs::write(folder.path().join("notes.txt"), "This is no database. ".repeat(50)).unwrap();
    let busy =
        format!("--db other.db --listen {}", running.client.base.strip_prefix("http://").unwrap());
    let cases = [
        (busy.as_str(), "cannot listen on 127.0.0.1:"),
        ("--listen 127.0.0.1:0", "another wolfmoot server is using it"),
        ("--listen 127.0.0.1:0 --db missing/w.db", "cannot use the database missing/w.db"),
        ("--listen 127.0.0.1:0 --db notes.txt", "not a database"),
        ("--queue-wait 5", "such as 250ms"),
        ("--act-time 0s", "longer than 0s"),
        ("--public-url arena.example", "https://arena.example"),
        ("serve --sandbx", "--sandbox"),
    ];
    for (arguments, cause) in cases {
        let complaint = complaint(&folder, arguments).await;
        assert!(complaint.contains(cause), "{complaint}");
    }
}

#[tokio::test]
async fn it_serves_by_default_and_takes_flags_from_the_environment() {
    let folder = TempDir::new().unwrap();
    let mut command = wolfmoot(folder.path(), "");
    command
        .env("WOLFMOOT_LISTEN", "127.0.0.1:0")
        .env("WOLFMOOT_DB", "env.db")
        .env("WOLFMOOT_SANDBOX", "1");
    let server = Server::spawn(command).await;
    let health =
        server.client.http.get(format!("{}/healthz", server.client.base)).send().await.unwrap();
    assert_eq!(health.status(), 200);
    assert!(folder.path().join("env.db").exists());
}

#[cfg(unix)]
#[tokio::test]
async fn a_signal_answers_parked_polls_and_stops_cleanly() {
    for signal in ["TERM", "INT"] {
        let folder = TempDir::new().unwrap();
        let server = Server::start(folder.path(), "--queue-wait 1h").await;
        let client = server.client.clone();
        let token = client.register("sleeper").await;
        let poll =
            tokio::spawn(client.http.get(format!("{}/play?token={token}", client.base)).send());
        while client.get("/api/stats").await.unwrap()["queued"] != json!(1) {}
        assert!(server.signal(signal).await.success());
        assert!(poll.await.unwrap().unwrap().text().await.unwrap().contains("in the queue"));
        assert!(!folder.path().join("wolfmoot.db-wal").exists());
    }
}

#[tokio::test]
async fn a_proxy_that_is_not_trusted_is_warned_of_once() {
    for (flags, warnings) in [("", 0), ("--trusted-proxy 192.0.2.1", 1)] {
        let (folder, log) = (TempDir::new().unwrap(), tempfile::NamedTempFile::new().unwrap());
        let command = wolfmoot(folder.path(), &format!("--listen 127.0.0.1:0 {flags}"));
        let server = Server::spawn_logging(command, log.reopen().unwrap().into()).await;
        for _ in 0..2 {
            let request = server.client.http.get(format!("{}/healthz", server.client.base));
            request.header("x-forwarded-for", "203.0.113.7").send().await.unwrap();
        }
        let log = std::fs::read_to_string(log).unwrap();
        assert_eq!(log.matches("127.0.0.1 sent X-Forwarded-For").count(), warnings, "{log}");
    }
}
