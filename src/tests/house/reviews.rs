//! A finished game's review, and what a practice game tells a speaker.

use crate::tests::support::*;

const PRACTICE: &str = r#"{"practice": true, "role": "seer", "seed": 3, "auto_requeue": false}"#;

async fn practise(server: &TestServer) -> (Bot, Value) {
    let bot = server.register("guest").await;
    bot.api.post("/api/queue", serde_json::from_str(PRACTICE).unwrap()).await;
    let view = bot.observe(5).await;
    (bot, view)
}

async fn status_of(server: &TestServer, path: &str) -> (u16, Value) {
    let response = server.request(reqwest::Method::GET, path).send().await.unwrap();
    (response.status().as_u16(), response.json().await.unwrap())
}

#[tokio::test]
async fn a_review_is_made_on_demand_once_the_game_is_over_and_outlives_a_restart() {
    let server = TestServer::without_queue_wait().await;
    let (bot, view) = practise(&server).await;
    let (id, name) = (string(&view["game_id"]), string(&view["you"]["name"]));
    let (path, page) = (format!("/api/games/{id}/review"), format!("/review/{id}/{name}"));
    let (status, refusal) = status_of(&server, &path).await;
    assert_eq!((status, &refusal["code"]), (400, &json!("game_not_over")));
    assert!(server.text(&page).await.contains("for finished games"));
    assert_eq!(status_of(&server, "/api/games/nowhere/review").await.0, 404);

    play_out(&bot).await;
    assert_eq!(status_of(&server, &path).await, (202, json!({"status": "working"})));
    let text = server.text(&page).await;
    assert!(text.contains(&format!("You were {name}, the seer.")), "{text}");
    assert!(server.text(&format!("/review/{id}/Nobody")).await.contains(&format!("means {name}.")));

    let (status, review) = status_of(&server, &path).await;
    let game = &server.get(&format!("/api/games/{id}")).await["game"];
    let last = list(&review["curve"]).last().unwrap();
    assert_eq!((status, &last["i"]), (200, &list(&game["events"]).last().unwrap()["i"]));
    assert_eq!(last["village_wins"], f64::from(game["winner"] == "village"));
    assert_eq!(
        (list(&review["guests"]).len(), &review["guests"][0]["agent"]),
        (1, &json!("guest"))
    );

    let server = server.restart().await;
    assert_eq!(status_of(&server, &path).await, (200, review));
}

/// Plays a practice game, and returns the paths of its review as JSON and as a page.
async fn finished_game(server: &TestServer) -> [String; 2] {
    let (bot, view) = practise(server).await;
    play_out(&bot).await;
    let (id, name) = (string(&view["game_id"]), string(&view["you"]["name"]));
    [format!("/api/games/{id}/review"), format!("/review/{id}/{name}")]
}

#[tokio::test]
async fn a_review_that_fails_says_so_and_is_not_tried_again_at_once() {
    let never_stored =
        "CREATE TRIGGER refuse BEFORE INSERT ON reviews BEGIN SELECT RAISE(ABORT, 'no'); END";
    let server = TestServer::without_queue_wait().await.restart_after(never_stored).await;
    let [path, page] = finished_game(&server).await;
    assert_has(&server.text(&page).await, "review could not be made");
    let (status, refusal) = status_of(&server, &path).await;
    assert_eq!((status, &refusal["code"]), (500, &json!("review_failed")));
}

#[tokio::test]
async fn a_damaged_review_is_made_again_and_a_pruned_games_is_dropped() {
    let server = TestServer::without_queue_wait().await;
    let [path, page] = finished_game(&server).await;
    assert_has(&server.text(&page).await, "Your best moves");
    let server = server.restart_after("UPDATE reviews SET review = '{'").await;
    assert_eq!(status_of(&server, &path).await.0, 202);
    assert_has(&server.text(&page).await, "Your best moves");

    // The table is still in memory when its rows go.
    let gone = "CREATE TRIGGER prune BEFORE INSERT ON reviews BEGIN SELECT RAISE(IGNORE); END";
    let server = server.restart_after(&format!("DELETE FROM reviews; {gone}")).await;
    assert_has(&server.text(&page).await, "There is no game");
}

#[tokio::test]
async fn agents_who_wait_for_a_review_hold_up_no_page() {
    let server = TestServer::without_queue_wait().await;
    let [_, page] = finished_game(&server).await;
    let _busy = server.arena().reviews.worker.acquire().await;
    let readers =
        [(); 4].map(|()| tokio::spawn(server.request(reqwest::Method::GET, &page).send()));
    eventually(|| server.arena().tasks.parked() == readers.len()).await;

    assert_has(&server.text("/").await, "Werewolf");
    assert!(readers.iter().all(|reader| !reader.is_finished()));
}

#[tokio::test]
async fn in_practice_the_reply_to_a_speech_says_what_the_house_heard() {
    let server = TestServer::without_queue_wait().await;
    let (bot, view) = practise(&server).await;
    let target = string(&view["action_required"]["options"][0]);
    let reply = bot.api.post("/api/act", json!({"type": "peek", "target": target})).await;
    assert_eq!(reply.get("heard"), None);

    assert_eq!(bot.observe(5).await["action_required"]["type"], "speak");
    let speech = format!("I checked {target}: a wolf. {target} voted for me yesterday.");
    let reply = bot.api.post("/api/act", json!({"type": "speak", "text": speech})).await;
    let vision = format!("you saw {target} as a wolf");
    // Nobody has voted yet, so no ballot can refute it.
    let statement = format!("{target} voted for you (the record cannot tell)");
    assert_eq!(reply["heard"], json!(["you claim to be the seer", vision, statement]));

    bot.observe(5).await;
    let page = bot.play("&say=Turnips").await;
    assert!(page.contains("The house bots heard nothing"), "{page}");
}
