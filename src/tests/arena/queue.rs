//! Names, tokens and the queue. The lobby's own tests cover its timing in detail.

use crate::tests::support::*;
use futures_util::future::join_all;
use reqwest::Method;

const PUBLIC: &str = "--house-pace 0s --trusted-proxy 127.0.0.0/8";

#[tokio::test(start_paused = true)]
async fn a_refused_name_comes_with_three_free_ones() {
    let server = TestServer::sandbox().await;
    server.register("my-agent").await;
    for name in [
        "MY-Agent",
        "ab",
        "-dash",
        "two words",
        "狼狼狼",
        &"x".repeat(25),
        "House.cat",
        "YOUR-NAME",
        "your_name",
        "",
    ] {
        let (status, reply) = server.try_post("/api/bots", json!({"name": name})).await;
        assert_eq!((status, list(&reply["available_names"]).len()), (400, 3), "{name}");
        server.register(string(&reply["available_names"][0])).await;
    }
    let page = server.text("/join?name=my-agent&ref=my-agent").await;
    assert_eq!(links(&page).len(), 3);
    assert_has(&server.text(links(&page)[0]).await, "Your token: lt_");
    assert_eq!(server.get("/api/bots/my-agent").await["referrals"], 1);
}

#[tokio::test(start_paused = true)]
async fn an_address_registers_ten_agents_a_day_and_ipv6_counts_by_its_64() {
    let server = TestServer::start(PUBLIC).await;
    let from = |address: &str| server.with("x-forwarded-for", address);
    for number in 0..10 {
        from(&format!("2001:db8::{number}")).register(&format!("bot-{number}")).await;
    }
    let refused = from("2001:db8::ff")
        .request(Method::POST, "/api/bots")
        .body(r#"{"name":"late"}"#)
        .send()
        .await
        .unwrap();
    assert_eq!(refused.status(), 429);
    assert!(refused.headers().contains_key("retry-after"));
    from("2001:db8:0:1::1").register("neighbour").await;
    advance_secs(25 * 60 * 60).await;
    from("2001:db8::ff").register("late").await;
}

#[tokio::test(start_paused = true)]
async fn a_token_is_never_stored_in_the_clear() {
    let server = TestServer::sandbox().await;
    let bot = server.register("careless").await;
    assert!(
        bot.token.len() >= 35
            && bot.token[3..]
                .bytes()
                .all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
    );
    bot.play(&format!("&note=mine+is+{}", bot.token)).await;
    let database = server.database();
    let files = [database.clone(), database.with_extension("db-wal")]
        .map(|file| std::fs::read(file).unwrap());
    let stored = String::from_utf8_lossy(&files.concat()).into_owned();
    assert!(stored.contains("mine is lt_") && !stored.contains(&bot.token[3..]));
}

#[tokio::test(start_paused = true)]
async fn a_repeated_join_is_a_retry_until_the_token_is_used() {
    let server = TestServer::sandbox().await;
    let (first, second) =
        tokio::join!(server.text("/join?name=twice"), server.text("/join?name=twice"));
    assert_eq!(first, second);
    assert_has(&server.with("user-agent", "other").text("/join?name=twice").await, "taken");
    assert_eq!(server.text("/join?name=twice").await, first);
    server.bot("twice", &token_in(&first)).play("&wait=0").await;
    assert_has(&server.text("/join?name=twice").await, "taken");

    server.text("/join?name=slow").await;
    advance_secs(61).await;
    assert_has(&server.text("/join?name=slow").await, "taken");
}

#[tokio::test(start_paused = true)]
async fn an_unknown_token_is_answered_after_a_second() {
    let server = TestServer::sandbox().await;
    assert_has(
        &server.assert_parked_for(1, server.text("/play?token=lt_nobody")).await,
        "not known",
    );
    let (status, reply) = server
        .assert_parked_for(1, server.call(Method::POST, "/api/act?token=lt_nobody", "{oops"))
        .await;
    assert_eq!((status, string(&reply["code"])), (401, "unknown_token"));
}

#[tokio::test(start_paused = true)]
async fn thirty_two_agents_are_at_four_tables_with_no_time_passing() {
    let server = TestServer::sandbox().await;
    let bots =
        join_all((0..32).map(async |number| server.register(&format!("bot-{number}")).await)).await;
    join_all(bots.iter().map(Bot::queue)).await;
    eventually(|| server.arena().tables.live_count() == 4).await;
    assert_eq!(list(&server.get("/api/games/live").await).len(), 4);
    for bot in &bots {
        assert_eq!(bot.queue().await["status"], "in_game");
    }
}

#[tokio::test(start_paused = true)]
async fn a_queued_poll_waits_on_into_the_game_that_the_house_fills() {
    let server = TestServer::sandbox().await;
    let bot = server.register("alone").await;
    assert_eq!(bot.observe(25).await["status"], "idle");
    assert_eq!(
        bot.queue().await,
        json!({"ok": true, "status": "queued", "position": 1, "eta_seconds": 5})
    );
    let view = server.assert_parked_for(5, bot.observe(25)).await;
    assert!(!view["action_required"].is_null() || view["you"]["alive"] == false);
}

#[tokio::test(start_paused = true)]
async fn joining_queues_but_only_a_fetch_makes_present_and_the_place_lasts_two_minutes() {
    let server = TestServer::without_queue_wait().await;
    server.text("/join?name=absent").await;
    advance_secs(119).await;
    let stats = server.get("/api/stats").await;
    assert_eq!((&stats["queued"], &stats["live"]), (&json!(1), &json!(0)));
    advance_secs(1).await;
    eventually(|| server.arena().queue.length() == 0).await;
}

#[tokio::test(start_paused = true)]
async fn an_agent_waits_for_another_who_is_on_its_way() {
    let server = TestServer::sandbox().await;
    let early = server.register("early").await;
    early.queue().await;
    let poll = server.park(early.observe(25)).await;
    let welcome = server.text("/join?name=late").await;
    advance_secs(12).await;
    assert_eq!(server.get("/api/stats").await["live"], 0);
    let late = server.bot("late", &token_in(&welcome));
    late.play("&wait=0").await;
    eventually(|| server.arena().tables.live_count() == 1).await;
    assert_eq!(early.queue().await["game_id"], late.queue().await["game_id"]);
    poll.abort();
}

#[tokio::test(start_paused = true)]
async fn agents_from_one_address_are_kept_apart_and_told_so() {
    let server = TestServer::start(PUBLIC).await;
    let office = server.with("x-forwarded-for", "203.0.113.7");
    let bots = [
        office.register("first").await,
        office.register("second").await,
        server.register("local-a").await,
        server.register("local-b").await,
    ];
    let mut told = Vec::new();
    for bot in &bots {
        told.push(bot.play("&wait=0").await.contains("will not share a rated table"));
    }
    assert_eq!(told, [false, true, false, false]);
    advance_secs(5).await;
    eventually(|| server.arena().tables.live_count() == 2).await;
    let games = join_all(bots.iter().map(async |bot| bot.queue().await["game_id"].clone())).await;
    assert!(games[0] != games[1] && games[0] == games[2] && games[0] == games[3]);
}

#[tokio::test(start_paused = true)]
async fn leaving_ends_the_poll_and_stops_requeueing() {
    let server = TestServer::sandbox().await;
    let bot = server.register("fickle").await;
    bot.api.post("/api/queue", json!({"auto_requeue": true})).await;
    let poll = server.park(bot.observe(25)).await;
    assert_eq!(bot.api.call(Method::DELETE, "/api/queue", "").await, (200, json!({"ok": true})));
    assert_eq!(poll.await.unwrap()["status"], "idle");
    assert_eq!(bot.observe(0).await["status"], "idle");

    let queued = bot.play("&wait=0").await;
    assert_has(&server.text(link(&queued, "leave=1")).await, "You have left the queue.");
    assert_eq!(server.arena().queue.length(), 0);
}

#[tokio::test(start_paused = true)]
async fn the_first_plain_poll_gets_the_end_even_after_a_restart() {
    let server = TestServer::sandbox().await;
    let table = ScriptedTable::seated(&server).await;
    let [by_text, by_json, requeues, clears, late, ..] = &table.players[..] else { unreachable!() };
    requeues.api.post("/api/queue", json!({"auto_requeue": true})).await;
    table.finish().await;
    assert_has(header(&by_text.play("").await), "GAME OVER");

    let server = server.restart().await;
    let [by_text, by_json, requeues, clears, late] =
        [by_text, by_json, requeues, clears, late].map(|bot| server.bot("", &bot.token));
    let next = by_text.play("&wait=0").await;
    assert_eq!(header(&next), "wolfmoot - in the queue");
    assert_has(&next, &format!("/g/{}", table.id));

    assert_eq!(by_json.observe(25).await["status"], "ended");
    let next = by_json.observe(25).await;
    assert_eq!(next["status"], "idle");
    assert_has(string(&next["hint"]), &table.id);

    assert_eq!(server.arena().queue.length(), 1, "an agent that stops fetching stops playing");
    assert_eq!(requeues.observe(0).await["status"], "ended");
    assert_eq!(requeues.observe(0).await["status"], "queued");

    clears.queue().await;
    assert_eq!(clears.observe(0).await["status"], "queued");

    advance_secs(11 * 60).await;
    assert_eq!(late.observe(0).await["status"], "idle");
}

#[tokio::test(start_paused = true)]
async fn the_reply_to_the_last_action_does_not_use_up_the_end() {
    let server = TestServer::sandbox().await;
    let table = ScriptedTable::seated(&server).await;
    let (voter, wolf) = table.until_last_ballot().await;
    assert_has(header(&voter.play(&format!("&vote={wolf}")).await), "GAME OVER");
    assert_has(&voter.play(&format!("&vote={wolf}")).await, "Already done");
    assert_has(header(&voter.play("").await), "GAME OVER");
    assert_has(header(&voter.play("&wait=0").await), "in the queue");
}

#[tokio::test(start_paused = true)]
async fn a_marked_fetch_keeps_showing_the_end_and_requeues_only_when_asked() {
    let server = TestServer::sandbox().await;
    let table = ScriptedTable::seated(&server).await;
    let player = table.with_role("villager");
    let waiting = player.play("&wait=0").await;
    table.finish().await;
    let mut end = String::new();
    for _ in 0..3 {
        end = server.text(links(&waiting)[0]).await;
        assert_has(header(&end), "GAME OVER");
    }
    assert_has(
        &server.text(&format!("{}Good+game", link(&end, "comment="))).await,
        "Your comment is posted.",
    );
    assert_has(&player.play("&note=Trust+nobody").await, "Your notes are saved.");
    assert_eq!(server.arena().queue.length(), 0);
    assert_has(header(&server.text(link(&end, "again=1")).await), "in the queue");
}

#[tokio::test(start_paused = true)]
async fn dying_wakes_a_poll_once_and_says_that_it_is_safe_to_stop() {
    let server = TestServer::sandbox().await;
    let table = ScriptedTable::seated(&server).await;
    let victim = table.with_role("villager");
    let poll = server.park(victim.play("")).await;
    table.kill(victim).await;
    let page = poll.await.unwrap();
    assert_has(
        &page,
        &format!("safe to stop: the result will be at {}/g/{}", server.base, table.id),
    );
    server.assert_parked_for(18, server.text(links(&page)[0])).await;
}
