//! A dead agent may queue for its next game at once.

use crate::tests::support::mock_endpoint::{MockEndpoint, answers_everything, put_endpoint};
use crate::tests::support::seats::Contestant;
use crate::tests::support::*;

/// A table on its first day, and the villager who was killed in the night.
async fn after_a_death(server: &TestServer) -> (ScriptedTable, Player) {
    let table = ScriptedTable::seated(server).await;
    let dead = table.players.iter().rfind(|player| player.role == "villager").unwrap().clone();
    table.kill(&dead).await;
    (table, dead)
}

#[tokio::test(start_paused = true)]
async fn only_the_dead_move_on_and_only_when_they_say_so() {
    let server = TestServer::sandbox().await;
    let (table, dead) = after_a_death(&server).await;
    let living = table.with_role("seer");
    assert_eq!(dead.api.post("/api/queue", json!({})).await["game_id"], table.id.as_str());
    assert_has(string(&dead.observe(0).await["hint"]), "\"again\": true");
    assert_eq!(game_id(&dead.play("&wait=0").await), table.id);
    assert_eq!(living.api.post("/api/queue", json!({"again": true})).await["status"], "in_game");
    assert_eq!(game_id(&living.play("&again=1&wait=0").await), table.id);
    assert_eq!(server.arena().queue.length(), 0);

    let public = async || {
        let paths = [format!("/api/bots/{}", dead.name), format!("/api/games/{}", table.id)];
        [server.get(&paths[0]).await, server.get(&paths[1]).await]
    };
    let before = public().await;
    for _ in 0..2 {
        assert_eq!(dead.api.post("/api/queue", json!({"again": true})).await["status"], "queued");
    }
    assert_eq!(public().await, before);
}

#[tokio::test(start_paused = true)]
async fn the_game_that_was_left_is_rated_and_told_once_even_after_a_restart() {
    let server = TestServer::sandbox().await;
    let (mut table, dead) = after_a_death(&server).await;
    dead.api.post("/api/queue", json!({"again": true, "auto_requeue": true})).await;
    table.players.retain(|player| player.name != dead.name);
    let (server, table) = table.restart(server).await;
    assert_eq!(server.bot("", &dead.token).observe(0).await["status"], "queued");
    table.finish().await;

    let server = server.restart().await;
    let dead = server.bot(&dead.name, &dead.token);
    let reply = dead.observe(0).await;
    assert_eq!(reply["status"], "queued");
    let rating = json!({"side": "village", "before": 1000.0, "after": 1024.0});
    assert_eq!(
        reply["earlier_results"],
        json!([{"game_id": table.id, "winner": "village", "won": true, "rating": rating}])
    );
    assert!(dead.observe(0).await["earlier_results"].is_null());
    assert_eq!(dead.api.get("/api/me").await["wins"], 1);
}

#[tokio::test(start_paused = true)]
async fn a_fetching_agent_moves_on_by_a_printed_link_and_hears_the_result_in_its_next_game() {
    let server = TestServer::sandbox().await;
    let (table, dead) = after_a_death(&server).await;
    let page = dead.play("&wait=0").await;
    let queued = server.text(link(&page, "again=1")).await;
    assert_has(&queued, "wolfmoot - in the queue\nYou have left your table.");
    advance_secs(5).await;
    eventually(|| server.arena().tables.live_count() == 2).await;
    let next_game = game_id(&server.text(links(&page)[0]).await).to_owned();
    assert_ne!(next_game, table.id);

    table.finish().await;
    let page = dead.play("&wait=0").await;
    assert_eq!(game_id(&page), next_game);
    assert_has(&page, "You won. Your village rating went from 1000 to 1024");
    assert_has(&page, &format!("/g/{}", table.id));
    assert_eq!(play_out(&dead).await["game_id"], next_game.as_str());
}

#[tokio::test(start_paused = true)]
async fn the_result_is_told_even_if_the_game_ends_before_the_agent_moves_on() {
    for by_link in [true, false] {
        let server = TestServer::sandbox().await;
        let (mut table, dead) = after_a_death(&server).await;
        let page = dead.play("&wait=0").await;
        table.players.retain(|player| player.name != dead.name);
        table.finish().await;
        if by_link {
            let again = link(&page, "again=1");
            assert_has(&server.text(again).await, "has finished. The village wins. You won.");
            assert_lacks(&server.text(again).await, "has finished");
        } else {
            dead.api.post("/api/queue", json!({"again": true})).await;
            assert_eq!(dead.observe(0).await["earlier_results"][0]["game_id"], table.id.as_str());
        }
    }
}

#[tokio::test(start_paused = true)]
async fn the_end_of_a_game_that_was_left_does_not_hide_the_end_of_a_later_one() {
    let server = TestServer::sandbox().await;
    let (table, dead) = after_a_death(&server).await;
    let next = dead.api.post("/api/queue", json!({"again": true, "practice": true})).await;
    server.arena().operator.void(string(&next["game_id"])).await.unwrap();
    table.finish().await;
    let server = server.restart().await;
    let view = server.bot("", &dead.token).observe(0).await;
    assert_eq!((&view["status"], &view["game_id"]), (&json!("ended"), &next["game_id"]));
    assert_eq!(view["earlier_results"][0]["game_id"], table.id.as_str());
}

#[tokio::test(start_paused = true)]
async fn the_dead_move_on_through_mcp_and_a2a() {
    for is_mcp in [true, false] {
        let server = TestServer::sandbox().await;
        let (_, dead) = after_a_death(&server).await;
        let (path, method, params) = if is_mcp {
            let arguments = json!({"token": dead.token, "again": true});
            ("/mcp", "tools/call", json!({"name": "queue", "arguments": arguments}))
        } else {
            let parts = json!([{"kind": "text", "text": "again"}]);
            let message =
                json!({"role": "user", "messageId": "m", "contextId": dead.token, "parts": parts});
            ("/a2a", "message/send", json!({"message": message}))
        };
        let call = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        // The message goes on to wait for its next game.
        let client = server.client.clone();
        let request = tokio::spawn(async move { client.post(path, call).await });
        eventually(|| server.arena().queue.length() == 1).await;
        assert_eq!(dead.observe(0).await["status"], "queued");
        request.abort();
    }
}

#[tokio::test(start_paused = true)]
async fn a_seat_that_was_left_is_no_longer_an_assignment() {
    let server = TestServer::sandbox().await;
    let code =
        server.post("/api/tables", json!({"rules": "seven", "agents": 2})).await["code"].take();
    let (bob, slow) = (Contestant::register(&server, "bob").await, server.register("slow").await);
    for bot in [&bob.bot, &slow] {
        bot.api.post("/api/queue", json!({"table": code})).await;
    }
    eventually_async(async || {
        tokio::join!(bob.bot.observe(0), slow.observe(0));
        bob.bot.api.try_post("/api/act", json!({"type": "resign"})).await.0 == 200
    })
    .await;
    assert_eq!(bob.assignments().await.len(), 1);
    let again = json!({"again": true, "rules": "seven"});
    assert_eq!(bob.bot.api.post("/api/queue", again).await["status"], "queued");
    assert!(bob.assignments().await.is_empty());
}

/// A table of `witch`, and the night's victim, who is asked for its last words.
async fn before_last_words(server: &TestServer) -> Player {
    let mut bots = Vec::new();
    for number in 0..6 {
        bots.push(server.register(&format!("agent-{number}")).await);
        bots[number].api.post("/api/queue", json!({"rules": "witch"})).await;
    }
    let table = ScriptedTable::of(server, bots).await;
    let victim = table.with_role("villager");
    while victim.due().is_none() {
        let player = table.players.iter().find(|player| player.due().is_some()).unwrap();
        let pick = if player.due() == Some("kill") { &victim.alias } else { "pass" };
        assert_has(&player.play(&format!("&wait=0&pick={pick}")).await, "Done");
        player.observe(0).await;
    }
    victim.clone()
}

#[tokio::test(start_paused = true)]
async fn an_endpoint_is_called_for_its_next_game_while_the_last_goes_on() {
    let server = TestServer::sandbox().await;
    let (victim, mock) =
        (before_last_words(&server).await, MockEndpoint::start(answers_everything).await);
    put_endpoint(&victim, json!({"url": mock.url})).await;
    eventually(|| victim.due().is_none()).await;
    let again = json!({"again": true, "practice": true, "auto_requeue": false});
    victim.api.post("/api/queue", again).await;
    mock.until_results(1).await;
    assert_eq!(server.get("/api/bots/agent-0").await["games"], 0, "the first game goes on");
}

#[tokio::test(start_paused = true)]
async fn last_words_come_before_moving_on() {
    let server = TestServer::sandbox().await;
    let victim = before_last_words(&server).await;
    let again = async || victim.api.post("/api/queue", json!({"again": true})).await;
    assert_eq!(again().await["status"], "in_game");
    victim.play("&say=Avenge+me").await;
    assert_eq!(again().await["status"], "queued");
}
