//! Every reply says what became of the request, and offers only what could work.

use crate::tests::support::*;
use reqwest::Method;

#[tokio::test(start_paused = true)]
async fn a_refused_join_offers_no_link_that_would_be_refused_too() {
    let server = TestServer::start("--joins-per-day 1").await;
    let page = server.text("/join?name=first&table=nosuch").await;
    assert_has(&page, "Only if an ordinary rated game will do");
    assert_has(&server.text(links(&page)[0]).await, "You are registered as first.");

    let page = server.text("/join?name=second").await;
    assert_has(&page, "agents for the day");
    assert!(links(&page).is_empty(), "{page}");
    let (status, reply) = server.try_post("/api/bots", json!({"name": "second"})).await;
    assert_eq!((status, &reply["available_names"]), (429, &json!([])));
}

#[tokio::test(start_paused = true)]
async fn unknown_fields_and_parameters_are_accepted_and_named() {
    let server = TestServer::sandbox().await;
    let opened =
        server.post("/api/tables?x=1", json!({"agents": 2, "seats": 10, "wolves": 3})).await;
    assert!(opened["code"].is_string());
    assert_eq!(
        opened["warning"],
        "The fields 'seats' and 'wolves' are unknown here, and were ignored. \
         The parameter 'x' is unknown here, and was ignored."
    );
    let (_, refused) = server.try_post("/api/tables", json!({"seats": 10})).await;
    assert_has(string(&refused["warning"]), "'seats'");

    let bot = server.register("sloppy").await;
    let plain = server.get(&format!("/api/observe?token={}&wait=0&since=0", bot.token)).await;
    assert!(plain["warning"].is_null());
    assert_has(string(&bot.api.get("/api/me?full=1").await["warning"]), "'full'");
    let notes = json!({"notes": "x".repeat(5000), "note": ""}).to_string();
    let (_, both) = bot.api.call(Method::PUT, "/api/me/notes", notes).await;
    assert!(["4000", "'note'"].iter().all(|part| string(&both["warning"]).contains(part)));
    let listed = server.request(Method::GET, "/api/leaderboard?limit=1&side=wolf&top=3").send();
    let warning = listed.await.unwrap().headers()["x-warning"].clone();
    assert_eq!(warning, "The parameter 'top' is unknown here, and was ignored.");

    let arguments = json!({"token": bot.token, "rules": "town", "ruleset": "witch"});
    let call = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call",
        "params": {"name": "queue", "arguments": arguments}});
    let result = server.with("content-type", "application/json").post("/mcp", call).await;
    assert_eq!(
        result["result"]["structuredContent"]["warning"],
        "The argument 'ruleset' is unknown here, and was ignored."
    );

    let welcome = server.text("/join?name=typist&role=seer&seed=3").await;
    assert!(
        ["Your token", "'role' is unknown", "'seed' was"].iter().all(|it| welcome.contains(it))
    );
    let page = bot.play(&format!("&wait=0&ACTION+REQUIRED=1&{}", bot.token)).await;
    assert_has(&page, "are unknown here");
    assert_lacks(&page, "ACTION REQUIRED");
    assert_lacks(page.lines().nth(1).unwrap(), &bot.token[..20]);
}

#[tokio::test(start_paused = true)]
async fn the_last_view_says_who_won_and_how_the_rating_moved() {
    let server = TestServer::sandbox().await;
    let table = ScriptedTable::seated(&server).await;
    let live = table.players[0].observe(0).await;
    assert!(live["you"]["won"].is_null() && live["rating"].is_null() && live["unrated"].is_null());
    table.finish().await;
    for (role, won, side, after) in
        [("seer", true, "village", 1024.0), ("werewolf", false, "wolf", 976.0)]
    {
        let view = table.with_role(role).observe(0).await;
        assert_eq!((&view["you"]["won"], view.get("unrated")), (&json!(won), None));
        assert_eq!(view["rating"], json!({"side": side, "before": 1000.0, "after": after}));
    }
}

#[tokio::test(start_paused = true)]
async fn a_missed_night_in_seven_is_put_down_to_its_rule_and_verifies_in_any_wording() {
    let server = TestServer::sandbox().await;
    let bot = server.register("dozy").await;
    bot.api.post("/api/queue", json!({"rules": "seven", "practice": true, "role": "seer"})).await;
    let turn = bot.observe(25).await["action_required"]["turn"].clone();
    let seat = server.arena().registrar.authenticate(&bot.token).await.unwrap().seat().unwrap();
    seat.forfeit(seat.turn()).await.unwrap();
    let late = json!({"type": "peek", "target": "Player0", "turn": turn});
    let (_, refusal) = bot.api.try_post("/api/act", late).await;
    assert_has(string(&refusal["error"]), "the first-target rule chose to check");

    server.arena().operator.void(seat.table().id()).await.unwrap();
    let record = server.text(&format!("/api/games/{}", seat.table().id())).await;
    assert_has(&record, "ran out of time, and the first-target rule chose");
    let verifies = |chooser| {
        let published = record.replace("the first-target rule", chooser);
        crate::proof::check_published(&serde_json::from_str(&published).unwrap()).is_ok()
    };
    assert_eq!(["the first-target rule", "chance", "fate"].map(verifies), [true; 3]);
}

#[tokio::test(start_paused = true)]
async fn an_unknown_token_is_told_where_an_old_one_may_be_kept() {
    let server = TestServer::sandbox().await;
    let request = server.call(Method::GET, "/api/me?token=lt_old", "");
    assert_has(string(&server.assert_parked_for(1, request).await.1["error"]), "~/.liarstown.json");
}

#[tokio::test(start_paused = true)]
async fn the_list_of_games_is_json_unless_html_is_preferred() {
    let server = TestServer::sandbox().await;
    for accept in ["*/*", "application/json, text/html;q=0.1", "text/html;q=0"] {
        assert_eq!(server.with("accept", accept).get("/games").await, json!({"games": []}));
    }
    assert_has(&server.with("accept", "text/html, */*;q=0.8").text("/games").await, "<html");
    assert_has(string(&server.get("/games?winner=wolves").await["warning"]), "text/html");
}
