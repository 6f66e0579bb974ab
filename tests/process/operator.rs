//! `admin`, `backup`, databases that are refused, and what the logs hold.

use crate::support::*;
use serde_json::json;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{Connection, SqliteConnection};
use std::fs::{self, File};
use tempfile::TempDir;

#[tokio::test]
async fn admin_commands_reach_the_server_and_fail_in_one_line() {
    let folder = TempDir::new().unwrap();
    let folder = folder.path();
    let server = Server::start(folder, &format!("--queue-wait 0s --admin-key {ADMIN_KEY}")).await;
    let (client, admin) = (&server.client, format!("admin --url {}", server.client.base));
    let token = client.register("pest").await;
    client.post(&format!("/api/queue?token={token}"), json!({})).await.unwrap();
    let me = format!("/api/me?token={token}");
    let game = loop {
        if let Some(game) = client.get(&me).await.unwrap()["current_game"].as_str() {
            break game.to_owned();
        }
    };
    assert!(output_of(folder, &format!("{admin} tables")).await.contains(&game));
    assert_eq!(
        output_of(folder, &format!("{admin} void {game}")).await,
        format!("game {game} is void\n")
    );
    let comments = format!("/api/games/{game}/comments?token={token}");
    client.post(&comments, json!({"text": "Boo."})).await.unwrap();
    assert_eq!(
        output_of(folder, &format!("{admin} delete-comment 1")).await,
        "deleted comment 1\n"
    );
    assert!(output_of(folder, &format!("{admin} retire pest")).await.contains("as retired-"));
    assert_eq!(output_of(folder, &format!("{admin} rerate")).await, "games rerated: 0\n");

    let keyless = Server::start(folder, "--db keyless.db").await;
    for (arguments, cause) in [
        (format!("{admin} tables"), "no admin key"),
        (format!("{admin} tables --admin-key wrong"), "missing or wrong"),
        (format!("{admin} --admin-key {ADMIN_KEY} retire \x1b[2J/\x07"), "There is no agent"),
        (format!("{admin} --admin-key {ADMIN_KEY} delete-comment 1"), "There is no comment"),
        (
            format!("admin --url {} --admin-key {ADMIN_KEY} rerate", keyless.client.base),
            "no admin routes",
        ),
        ("--listen 127.0.0.1:0 --admin-key clé".to_owned(), "must be ASCII"),
    ] {
        assert_refused(folder, &arguments, cause).await;
    }
    for help in ["--help", "admin --help"] {
        let help = output_of(folder, help).await;
        assert!(help.contains("WOLFMOOT_ADMIN_KEY") && !help.contains(ADMIN_KEY));
    }
}

#[tokio::test]
async fn a_backup_of_a_running_server_can_be_served() {
    let folder = TempDir::new().unwrap();
    let folder = folder.path();
    assert_refused(folder, "backup copy.db", "no such database").await;
    assert_eq!(fs::read_dir(folder).unwrap().count(), 0);

    let server = Server::start(folder, "").await;
    let token = server.client.register("early").await;
    output_of(folder, "backup copy.db").await;
    server.client.register("late").await;
    let copy = fs::read(folder.join("copy.db")).unwrap();
    assert_refused(folder, "backup copy.db", "exists already").await;
    assert!(fs::read(folder.join("copy.db")).unwrap() == copy);

    let restored = Server::start(folder, "--db copy.db").await;
    let me = restored.client.get(&format!("/api/me?token={token}")).await.unwrap();
    assert_eq!(me["name"], "early");
    assert_eq!(restored.client.get("/api/stats").await.unwrap()["bots"], 1);
}

#[tokio::test]
async fn a_newer_or_foreign_database_is_refused_untouched() {
    let folder = TempDir::new().unwrap();
    let folder = folder.path();
    Server::start(folder, "--db newer.db").await.kill().await;
    for (name, change, cause) in [
        ("newer.db", "UPDATE _sqlx_migrations SET version = version + 9000", "a newer wolfmoot"),
        ("foreign.db", "CREATE TABLE recipes (name TEXT)", "another program"),
    ] {
        let path = folder.join(name);
        let options = SqliteConnectOptions::new().filename(&path).create_if_missing(true);
        let mut db = SqliteConnection::connect_with(&options).await.unwrap();
        sqlx::query(change).execute(&mut db).await.unwrap();
        db.close().await.unwrap();
        let bytes = fs::read(&path).unwrap();
        assert_refused(folder, &format!("--listen 127.0.0.1:0 --db {name}"), cause).await;
        assert_refused(folder, &format!("backup copy.db --db {name}"), cause).await;
        assert!(fs::read(&path).unwrap() == bytes, "{name} changed");
    }
}

#[tokio::test]
async fn the_fullest_logs_hold_no_token_and_no_admin_key() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("log");
    let log = || File::options().create(true).append(true).open(&path).unwrap();
    let tracing = |arguments: &str| {
        let mut command = wolfmoot(folder.path(), arguments);
        command.env("WOLFMOOT_LOG", "trace").env("WOLFMOOT_ADMIN_KEY", ADMIN_KEY);
        command
    };
    let server = Server::spawn_logging(tracing("--listen 127.0.0.1:0"), log().into()).await;
    let (client, token) = (&server.client, server.client.register("talker").await);
    let url = |path: &str| format!("{}{path}", client.base);
    let rpc =
        |method, params| json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
    let tool = rpc("tools/call", json!({"name": "me", "arguments": {"token": token}}));
    for (request, answer) in [
        (client.http.get(url("/join?name=fetcher")), "lt_"),
        (client.http.get(url(&format!("/api/me?token={token}"))), "talker"),
        (client.http.post(url("/mcp")).json(&tool), "talker"),
        (client.http.get(url("/metrics")).bearer_auth(ADMIN_KEY), "wolfmoot_live_tables"),
        (client.http.post(url("/api/me/token")).bearer_auth(&token), "lt_"),
    ] {
        let reply = request.send().await.unwrap().text().await.unwrap();
        assert!(reply.contains(answer), "{reply}");
    }
    let mut retire = tracing(&format!("admin --url {} retire talker", client.base));
    assert!(retire.stdout(log()).stderr(log()).status().await.unwrap().success());
    server.kill().await;

    let log = fs::read_to_string(&path).unwrap();
    assert!(log.contains("DEBUG") && log.contains("the operator retired an agent"));
    let has_token = |line: &str| {
        line.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word.starts_with("lt_"))
    };
    assert_eq!(
        log.lines()
            .find(|line| has_token(line) || line.contains(&token) || line.contains(ADMIN_KEY)),
        None
    );
}
