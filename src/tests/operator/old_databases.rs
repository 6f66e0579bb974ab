//! Every database in `tests/fixtures` opens whole. `make.py` there writes one.

use crate::tests::support::*;
use std::path::Path;

/// A later version may add fields, but not change or drop one.
fn assert_keeps(now: &Value, then: &Value, place: &str) {
    match then {
        Value::Object(fields) => {
            fields
                .iter()
                .for_each(|(key, then)| assert_keeps(&now[key], then, &format!("{place}.{key}")));
        }
        Value::Array(items) => {
            assert_eq!(list(now).len(), items.len(), "{place}");
            for (index, then) in items.iter().enumerate() {
                assert_keeps(&now[index], then, &format!("{place}[{index}]"));
            }
        }
        _ => assert_eq!(now, then, "{place}"),
    }
}

async fn check(database: &Path) {
    let kept = std::fs::read(database.with_extension("json")).unwrap();
    let kept: Value = serde_json::from_slice(&kept).unwrap();
    let folder = std::sync::Arc::new(tempfile::TempDir::new().unwrap());
    std::fs::copy(database, folder.path().join("arena.db")).unwrap();
    let server = TestServer::start_in(folder, "--sandbox --public-url http://arena.test").await;

    for (path, then) in kept["replies"].as_object().unwrap() {
        assert_keeps(&server.get(path).await, then, path);
    }
    for (path, parts) in kept["pages"].as_object().unwrap() {
        let page = server.html(path).await;
        list(parts).iter().for_each(|part| assert_has(&page, string(part)));
    }
    for game in list(&server.get("/api/games/recent").await) {
        assert_has(&server.html(&format!("/g/{}", string(&game["id"]))).await, ">Verified<");
        let game = server.get(&format!("/api/games/{}", string(&game["id"]))).await;
        for thought in list(&game["game"]["record"]).iter().filter_map(|it| it.get("thought")) {
            let was_marked = string(&thought["text"]).starts_with("The built-in reasoner played");
            assert_eq!(thought["stand_in"] == true, was_marked, "{thought}");
        }
    }
    let key = json!({"official_agent_key": kept["seat_key"]});
    assert_eq!(server.try_post("/tournament/agent/authenticate", key).await.0, 200);
    let finished = play_out(&server.bot("keeper", string(&kept["token"]))).await;
    assert_eq!(finished["game_id"], kept["live_game"]);
}

#[tokio::test(start_paused = true)]
async fn every_kept_database_opens_whole_and_its_live_game_plays_on() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures")).unwrap();
    let mut databases: Vec<_> = folder.map(|file| file.unwrap().path()).collect();
    databases.retain(|path| path.extension().is_some_and(|extension| extension == "db"));
    assert!(!databases.is_empty());
    for database in databases {
        check(&database).await;
    }
}
