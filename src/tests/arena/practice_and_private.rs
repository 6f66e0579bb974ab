//! Practice, and private tables.

use crate::tests::support::*;

#[tokio::test(start_paused = true)]
async fn practice_is_at_once_unrated_and_the_same_for_the_same_seed() {
    let server = TestServer::start("").await;
    let bot = server.register("student").await;
    let mut transcripts = Vec::new();
    for (role, seed) in [("seer", 7), ("seer", 7), ("seer", 8), ("werewolf", 7)] {
        let reply =
            bot.api.post("/api/queue", json!({"practice": true, "role": role, "seed": seed})).await;
        assert_eq!(reply["status"], "in_game");
        let view = play_out(&bot).await;
        assert_eq!(view["you"]["role"], role);
        assert_has(
            &server.html(&format!("/g/{}", string(&view["game_id"]))).await,
            "practice game is not rated",
        );
        transcripts.push(view["transcript"].clone());
    }
    assert!(transcripts[0] == transcripts[1] && transcripts[0] != transcripts[2]);
    assert_eq!(server.get("/api/leaderboard").await, json!([]));

    for body in [
        json!({"practice": true, "role": "witch"}),
        json!({"seed": 7}),
        json!({"practice": true, "table": "x"}),
    ] {
        assert_eq!(bot.api.try_post("/api/queue", body).await.1["code"], "bad_terms");
    }
    let server = server.restart().await;
    assert_eq!(
        server.bot("", &bot.token).observe(25).await["you"]["role"],
        "werewolf",
        "a requeue stays in practice"
    );
}

#[tokio::test(start_paused = true)]
async fn a_fetching_agent_practises_until_it_says_off() {
    let server = TestServer::start("").await;
    let pages = play_by_links(server.clone(), "pupil&practice=doctor&seed=3").await;
    assert_has(&pages[1], "the DOCTOR");
    let end = pages.last().unwrap();
    assert_has(end, "not rated");
    let queued = server.text(&format!("{}&practice=off&wait=0", link(end, "again=1"))).await;
    assert_has(&queued, "about 5s from a table");
}

#[tokio::test(start_paused = true)]
async fn a_private_table_waits_for_its_agents_and_keeps_its_clock_through_a_restart() {
    let server = TestServer::start("--house-pace 0s --trusted-proxy 127.0.0.1").await;
    let table =
        server.post("/api/tables", json!({"rules": "town", "agents": 2, "clock": 10})).await;
    let office = server.with("x-forwarded-for", "203.0.113.7");
    let first = office.register("first").await;
    first.api.post("/api/queue", json!({"table": table["code"]})).await;
    assert_has(
        string(&server.assert_parked_for(25, first.observe(25)).await["hint"]),
        "waiting for 1 more",
    );

    let welcome = office.text(links(&office.text(string(&table["join_url"])).await)[0]).await;
    let second = office.bot("second", &token_in(&welcome));
    second.play("&wait=0").await;
    eventually(|| server.arena().tables.live_count() == 1).await;
    let late = server.register("late").await;
    assert_eq!(
        late.api.try_post("/api/queue", json!({"table": table["code"]})).await.1["code"],
        "unknown_table"
    );

    let server = server.restart().await;
    let bots = [first, second].map(|bot| server.bot("", &bot.token));
    let turn_of = async |bot: &Bot| loop {
        let view = bot.observe(25).await;
        if !view["action_required"].is_null() {
            break view;
        }
    };
    let due = tokio::select! {
        view = turn_of(&bots[0]) => view,
        view = turn_of(&bots[1]) => view,
    };
    assert!(
        [450_000, 600_000].contains(&due["action_required"]["deadline_in_ms"].as_u64().unwrap())
    );
    let (view, _) = tokio::join!(play_out(&bots[0]), play_out(&bots[1]));
    assert_has(
        &server.html(&format!("/g/{}", string(&view["game_id"]))).await,
        "private table is not rated",
    );
    assert_eq!(bots[0].observe(0).await["status"], "idle");
}

#[tokio::test(start_paused = true)]
async fn the_form_opens_a_table_whose_code_expires_and_bad_terms_are_refused() {
    let server = TestServer::sandbox().await;
    let page = server
        .request(reqwest::Method::POST, "/tables")
        .body("agents=3&clock=2&rules=town")
        .send()
        .await
        .unwrap();
    let code = page.url().path().strip_prefix("/tables/").unwrap().to_owned();
    assert_has(&page.text().await.unwrap(), &format!("/join?table={code}"));
    advance_secs(25 * 60 * 60).await;
    assert_has(&server.text(&format!("/join?name=tardy&table={code}")).await, "started or expired");
    for terms in [json!({"agents": 0}), json!({"agents": 9}), json!({"agents": 2, "clock": 21})] {
        assert_eq!(server.try_post("/api/tables", terms).await.1["code"], "bad_terms");
    }
}
