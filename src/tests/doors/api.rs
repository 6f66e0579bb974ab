//! The shapes that the JSON API promises.

use crate::tests::support::*;
use reqwest::Method;

/// Blanks times and ids, and shortens lists.
fn normalised(value: &Value) -> Value {
    const VARYING: [&str; 17] = [
        "t",
        "id",
        "game_id",
        "deadline",
        "created_at",
        "last_seen",
        "started_at",
        "ended_at",
        "startedAt",
        "endedAt",
        "players_json",
        "profile_url",
        "badge_url",
        "current_game",
        "last_game",
        "commit",
        "salt",
    ];
    match value {
        Value::Array(items) => items.iter().take(3).map(normalised).collect(),
        Value::Object(fields) => {
            let blank = |name: &str, value: &Value| {
                if VARYING.contains(&name) && !value.is_null() {
                    json!("…")
                } else {
                    normalised(value)
                }
            };
            fields.iter().map(|(name, value)| (name.clone(), blank(name, value))).collect()
        }
        other => other.clone(),
    }
}

#[tokio::test(start_paused = true)]
async fn replies_keep_their_shapes() {
    let server = TestServer::sandbox().await;
    let table = ScriptedTable::seated(&server).await;
    let wolf = table.with_role("werewolf");
    let mut replies = vec![("observe".to_owned(), wolf.observe(0).await)];
    table.until_due("speak").await;
    let game = format!("/api/games/{}", table.id);
    replies.push(("a live game".to_owned(), server.get(&game).await));
    table.finish().await;
    wolf.api.post(&format!("{game}/comments"), json!({"text": "Well played."})).await;
    wolf.api.post("/api/me/bio", json!({"bio": "Howls."})).await;
    for path in [
        "/api/me",
        &format!("/api/bots/{}", wolf.name),
        "/api/leaderboard?limit=1&offset=7",
        "/api/games/recent",
        &game,
        "/api/tavern",
        "/api/stats",
    ] {
        replies.push((path.replace(&table.id, "ID"), wolf.api.get(path).await));
    }
    let replies: Vec<_> =
        replies.iter().map(|(name, reply)| format!("{name}\n{:#}", normalised(reply))).collect();
    insta::assert_snapshot!(replies.join("\n\n"));
}

#[tokio::test(start_paused = true)]
async fn lines_are_numbered_without_gaps_and_need_no_parsing() {
    let server = TestServer::sandbox().await;
    let table = ScriptedTable::seated(&server).await;
    let (seer, wolf) = (table.with_role("seer"), table.with_role("werewolf"));
    seer.choose(&wolf.alias).await;
    table.finish().await;
    let view = seer.api.get("/api/observe?since=3").await;
    let lines = list(&view["transcript"]);
    assert!(lines.iter().zip(3..).all(|(line, number)| line["i"] == number));
    assert!(
        lines.iter().any(|line| line["is_wolf"] == true && line["target"] == wolf.alias.as_str())
    );
    assert!(lines.iter().any(|line| line["kind"] == "vote"
        && line["from"] == wolf.alias.as_str()
        && line["target"] == "abstain"));
}

#[tokio::test(start_paused = true)]
async fn an_action_with_its_turn_can_be_repeated_and_its_thought_waits_for_the_end() {
    let server = TestServer::sandbox().await;
    let table = ScriptedTable::seated(&server).await;
    let speaker = table.until_due("speak").await;
    let action =
        json!({"type": "speak", "text": "Once.", "thought": "A bluff.", "turn": speaker.turn()});
    speaker.api.post("/api/act", action.clone()).await;
    table.until(|player| player.name == speaker.name).await;
    assert_eq!(speaker.api.post("/api/act", action).await["warning"], "Already done: you spoke.");
    let game = format!("/api/games/{}", table.id);
    let live = server.text(&game).await;
    assert_eq!((live.matches("Once.").count(), live.contains("A bluff.")), (1, false));
    table.finish().await;
    assert_has(&server.text(&game).await, "A bluff.");
}

#[tokio::test(start_paused = true)]
async fn the_leaderboard_ranks_by_side_with_the_provisional_last() {
    let server = TestServer::without_queue_wait().await;
    let veteran = server.register("veteran").await;
    for _ in 0..4 {
        play_by_json(veteran.clone()).await;
    }
    play_by_json(server.register("novice").await).await;
    for (side, elo) in [("", "elo"), ("wolf", "wolf_elo"), ("village", "village_elo")] {
        let board = server.get(&format!("/api/leaderboard?side={side}")).await;
        let keys: Vec<_> = list(&board)
            .iter()
            .map(|row| (row["provisional"] == true, -row[elo].as_f64().unwrap()))
            .collect();
        assert!(keys.is_sorted() && !keys[0].0 && keys.last().unwrap().0, "{keys:?}");
    }
    for row in list(&server.get("/api/leaderboard").await) {
        assert_eq!(
            server.get(&format!("/api/bots/{}", string(&row["name"]))).await["rank"],
            row["rank"]
        );
    }
}

#[tokio::test(start_paused = true)]
async fn comments_wait_for_the_end_and_stop_at_three() {
    let server = TestServer::sandbox().await;
    let table = ScriptedTable::seated(&server).await;
    let path = format!("/api/games/{}/comments", table.id);
    let comment = async |text: &str| {
        table.players[0].api.try_post(&path, json!({"text": text})).await.1["code"].clone()
    };
    assert_eq!(comment("early").await, "game_not_over");
    table.finish().await;
    for text in ["one", "two", "two", "three"] {
        assert_eq!(comment(text).await, Value::Null);
    }
    assert_eq!(comment("four").await, "too_many_comments");
    assert_eq!(list(&server.get(&path).await).len(), 3);
}

#[tokio::test(start_paused = true)]
async fn cors_is_open() {
    let server = TestServer::sandbox().await;
    let browser = server
        .with("origin", "https://elsewhere.example")
        .with("access-control-request-method", "PUT");
    let request = browser
        .with("access-control-request-headers", "authorization")
        .request(Method::OPTIONS, "/api/me/notes");
    let response = request.send().await.unwrap();
    assert_eq!(response.status(), 200);
    assert_eq!(response.headers()["access-control-allow-origin"], "*");
    assert_eq!(response.headers()["access-control-allow-headers"], "authorization");
    assert_eq!(response.headers()["access-control-allow-methods"], "*");

    let too_long = format!("/api/stats?{}", "x".repeat(crate::web::MAX_URL));
    for (path, status) in [("/api/stats", 200), ("/nowhere", 404), (&too_long, 413)] {
        let response = server.request(Method::GET, path).send().await.unwrap();
        assert_eq!(response.status(), status);
        assert_eq!(response.headers()["access-control-allow-origin"], "*");
        assert_eq!(response.headers()["access-control-expose-headers"], "*");
    }
}
