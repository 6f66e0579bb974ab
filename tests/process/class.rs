//! A teacher's commands, and what the log tells the teacher.

use crate::support::*;
use serde_json::json;
use std::fs::{self, File};
use tempfile::TempDir;

#[tokio::test]
async fn the_log_names_the_flag_once_and_an_invite_lets_the_class_in() {
    let folder = TempDir::new().unwrap();
    let (folder, log) = (folder.path(), folder.path().join("log"));
    File::create(folder.join("wolfmoot.db")).unwrap();
    let flags = format!("--listen 127.0.0.1:0 --joins-per-day 1 --admin-key {ADMIN_KEY}");
    let logged = File::create(&log).unwrap().into();
    let server = Server::spawn_logging(wolfmoot(folder, &flags), logged).await;
    let (client, admin) = (&server.client, format!("admin --url {}", server.client.base));
    client.register("first").await;
    let join = async |name: &str, code: &str| {
        client.post("/api/bots", json!({"name": name, "invite": code})).await.unwrap()
    };
    for name in ["second", "third"] {
        assert_eq!(join(name, "").await["code"], "too_many_joins");
    }

    let printed = output_of(folder, &format!("{admin} invite --agents 2 --label Year-9")).await;
    let (code, invitation) = printed.split_once('\n').unwrap();
    assert!(invitation.contains(&format!("{}/join?invite={code}", client.base)));
    assert_eq!(join("second", code).await["name"], "second");
    output_of(folder, &format!("{admin} revoke-invite {code}")).await;
    assert_eq!(join("third", code).await["code"], "bad_invite");
    let token = output_of(folder, &format!("{admin} token second")).await;
    let me = client.get(&format!("/api/me?token={}", token.trim())).await.unwrap();
    assert_eq!(me["name"], "second");
    assert_eq!(
        output_of(folder, &format!("{admin} prune --keep-days 1")).await,
        "games deleted: 0\n"
    );

    let log = fs::read_to_string(log).unwrap();
    assert_eq!(log.matches("--joins-per-day raises the limit").count(), 1, "{log}");
    assert!(log.contains("wolfmoot.db exists but is empty"), "{log}");
    assert!(!log.contains(code) && !log.contains(token.trim()), "{log}");
}

#[tokio::test]
async fn a_closed_arena_needs_an_admin_key() {
    let folder = TempDir::new().unwrap();
    assert_refused(folder.path(), "--listen 127.0.0.1:0 --invite-only", "needs --admin-key").await;
}
