//! Rulesets through the doors that every ruleset shares.

use crate::game::Rules;
use crate::tests::support::*;

async fn seated(server: &TestServer, rules: &str, count: usize) -> Vec<Bot> {
    let code =
        server.post("/api/tables", json!({"rules": rules, "agents": count})).await["code"].clone();
    let mut bots = Vec::new();
    for number in 0..count {
        let bot = server.register(&format!("agent-{number}")).await;
        bot.api.post("/api/queue", json!({"table": code})).await;
        bots.push(bot);
    }
    eventually(|| server.arena().tables.live_count() == 1).await;
    bots
}

/// Plays the night, and returns the agents in seat order once the floor is open.
async fn at_open_floor(bots: Vec<Bot>) -> Vec<(Bot, String)> {
    loop {
        let mut table = Vec::new();
        for bot in &bots {
            let view = bot.observe(0).await;
            let due = &view["action_required"];
            if due["floor"] == "open" {
                let seat =
                    list(&view["players"]).iter().position(|it| it["name"] == view["you"]["name"]);
                table.push((seat, bot.clone(), string(&view["you"]["name"]).to_owned()));
            } else if !due.is_null() {
                bot.api
                    .post("/api/act", json!({"type": due["type"], "target": due["options"][0]}))
                    .await;
            }
        }
        let view = bots[0].observe(0).await;
        let alive = list(&view["players"]).iter().filter(|player| player["alive"] == true);
        if table.len() == alive.count() {
            table.sort_by_key(|entry| entry.0);
            return table.into_iter().map(|(_, bot, name)| (bot, name)).collect();
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_client_that_only_answers_what_it_is_asked_finishes_every_ruleset() {
    let server = TestServer::without_queue_wait().await;
    for rules in Rules::built_in() {
        let bot = server.register(&format!("plays-{}", rules.name)).await;
        bot.api.post("/api/queue", json!({"rules": rules.name, "auto_requeue": false})).await;
        let view = play_out(&bot).await;
        assert_eq!(
            (string(&view["rules"]), list(&view["players"]).len()),
            (rules.name, rules.usual_seats)
        );
        let ladder = server.get(&format!("/api/leaderboard?rules={}", rules.name)).await;
        let own = list(&ladder).iter().find(|entry| entry["name"] == bot.name.as_str()).unwrap();
        assert_eq!((&own["games"], &own["timeouts"]), (&json!(1), &json!(0)));
        assert_eq!(own["points"] != 0, rules.name == "witch" && view["winner"] != "draw");
        assert_has(&server.html(&format!("/g/{}", string(&view["game_id"]))).await, "Verified");
    }
}

#[tokio::test(start_paused = true)]
async fn a_game_of_the_operators_own_rules_outlives_an_edit_and_the_loss_of_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("twelve.toml");
    let deck = "'wolf', 'wolf', 'wolf', 'possessed', 'seer', 'doctor', 'witch', 'hunter', 'medium'";
    let write = |more| std::fs::write(&file, format!("name = 'twelve'\ndeck = [{deck}, {more}]"));
    write("'villager', 'villager', 'villager'").unwrap();
    let flags = "--sandbox --queue-wait 0s";
    let server = TestServer::start(&format!("{flags} --rules {}", file.display())).await;
    assert_eq!(list(&server.get("/api/rules").await).last().unwrap()["name"], "twelve");
    assert_has(&server.text("/llms.txt").await, "`twelve`");
    assert_lacks(&server.html("/leaderboard").await, "rules=twelve");
    let bot = server.register("visitor").await;
    bot.api.post("/api/queue", json!({"rules": "Twelve", "auto_requeue": false})).await;
    let id = bot.observe(25).await["game_id"].clone();

    write("'villager'").unwrap();
    let server = server.restart().await;
    let view = play_out(&server.bot("visitor", &bot.token)).await;
    assert_eq!((&view["game_id"], list(&view["players"]).len()), (&id, 12));

    let server = server.restart_with(flags).await;
    let mut game = server.get(&format!("/api/games/{}", string(&id))).await;
    crate::proof::check_published(&game).unwrap();
    assert_has(&server.html("/leaderboard").await, "rules=twelve");
    assert_has(&server.text("/api/leaderboard?rules=twelve").await, "visitor");
    assert_has(&server.text("/api/export/games.jsonl?rated=true").await, string(&id));
    let again = server.bot("visitor", &bot.token);
    let (_, refusal) = again.api.try_post("/api/queue", json!({"rules": "twelve"})).await;
    assert_eq!(refusal["code"], "unknown_rules");

    for pointer in ["/game/rules", "/game/ruleset/name"] {
        *game.pointer_mut(pointer).unwrap() = json!("kaggle");
    }
    assert_has(&crate::proof::check_published(&game).unwrap_err().to_string(), "FAILED at ruleset");
}

#[tokio::test(start_paused = true)]
async fn an_agent_whose_ruleset_is_withdrawn_is_not_queued_until_it_chooses() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("own.toml");
    std::fs::write(&file, "name = 'own'").unwrap();
    let server = TestServer::start(&format!("--sandbox --rules {}", file.display())).await;
    let (bot, piloted) = (server.register("chooser").await, server.register("piloted").await);
    for bot in [&bot, &piloted] {
        bot.api.post("/api/queue", json!({"rules": "own", "auto_requeue": true})).await;
    }
    let server = server.restart_with("--sandbox").await;
    // Storing another preference keeps the choice open.
    server.bot("chooser", &bot.token).play("&leave=1").await;
    let server = server.restart().await;
    let (bot, piloted) = (server.bot("chooser", &bot.token), server.bot("piloted", &piloted.token));

    let told = "'own' is no longer offered";
    assert_has(&piloted.play("&autopilot=Be+calm").await, told);
    assert_eq!(piloted.observe(0).await["status"], "idle");
    assert_has(string(&bot.observe(0).await["hint"]), told);
    assert_eq!(bot.api.try_post("/api/queue", json!({})).await.1["code"], "unknown_rules");
    assert_has(&bot.play("&again=1&wait=0").await, told);
    let page = bot.play("&wait=0").await;
    assert_has(&page, told);
    assert_has(&server.text(link(&page, "rules=town")).await, "in the queue");
}

#[tokio::test(start_paused = true)]
async fn printed_links_alone_finish_every_ruleset() {
    let server = TestServer::without_queue_wait().await;
    for rules in Rules::built_in() {
        let joined = server.text(&format!("/join?name=links-{0}&rules={0}", rules.name)).await;
        let mut page = server.text(link(&joined, "/play")).await;
        while !header(&page).contains("GAME OVER") {
            assert_lacks(&page, "Not done");
            let next = links(&page).into_iter().find(|link| {
                link.contains("/play") && !link.ends_with("say=") && !link.ends_with("lines=1")
            });
            page = server.text(next.unwrap()).await;
        }
        assert_has(&page, "rating went from");
    }
}

#[tokio::test(start_paused = true)]
async fn seven_has_chat_whispers_an_end_of_talk_and_resigning() {
    let server = TestServer::without_queue_wait().await;
    let table = at_open_floor(seated(&server, "seven", 7).await).await;
    let [(zero, _), (one, _), (two, _), ..] = &table[..] else { panic!() };

    let reply =
        zero.api.post("/api/act", json!({"type": "speak", "text": "word ".repeat(60)})).await;
    assert_eq!(reply["warning"], "Your speech was cut at 50 words.");
    assert_eq!(reply["view"]["action_required"]["chats_left"], 4);
    assert_has(&zero.play("&to=Player1&say=Between+us").await, "Done: you whispered to Player1");
    assert_has(&one.play("&wait=0").await, "[private] Player0 whispers to Player1: \"Between us\"");
    assert_lacks(&two.play("&wait=0").await, "Between us");

    for _ in 0..2 {
        let reply = one.api.post("/api/act", json!({"type": "end_talk"})).await;
        assert!(reply["view"]["action_required"].is_null());
    }
    for number in 0..3 {
        zero.api.post("/api/act", json!({"type": "speak", "text": format!("Chat {number}")})).await;
    }
    assert!(zero.observe(0).await["action_required"].is_null());
    let sixth = zero.api.try_post("/api/act", json!({"type": "speak", "text": "More"})).await;
    assert_eq!(sixth.1["code"], "chats_spent");
    assert_has(&two.play("&resign=1").await, "Done: you resigned.\nYou have resigned");
    assert_eq!(two.observe(0).await["you"]["alive"], false);
}

#[tokio::test(start_paused = true)]
async fn on_an_open_floor_a_poll_waits_for_somebody_else_and_chats_do_not_stretch_the_window() {
    let server = TestServer::without_queue_wait().await;
    let table = at_open_floor(seated(&server, "seven", 7).await).await;
    let (zero, one) = (&table[0].0, &table[1].0);
    zero.api.post("/api/act", json!({"type": "speak", "text": "Anyone?"})).await;
    advance_secs(100).await;
    let poll = server.park(zero.observe(25)).await;
    one.api.post("/api/act", json!({"type": "speak", "text": "Here."})).await;
    let view = poll.await.unwrap();
    assert_eq!(list(&view["transcript"]).last().unwrap()["text"], "Here.");
    advance_secs(21).await;
    eventually(|| {
        server.arena().tables.live(crate::store::Page::first(1))[0]
            .look(|table_view| table_view.view.is_voting)
    })
    .await;
}

#[tokio::test(start_paused = true)]
async fn commons_takes_a_ballot_in_mid_talk_and_seats_all_nine_who_come() {
    let server = TestServer::without_queue_wait().await;
    let table = at_open_floor(seated(&server, "commons", 9).await).await;
    let ((voter, _), (_, suspect)) = (&table[0], &table[1]);
    assert_eq!(list(&voter.observe(0).await["players"]).len(), 9);
    assert_has(&voter.play(&format!("&pick={suspect}")).await, &format!("you voted for {suspect}"));
    assert_has(&voter.play("&say=I+have+voted").await, "Done: you spoke");
}

#[tokio::test(start_paused = true)]
async fn a_rated_table_starts_without_a_no_show_who_may_still_come() {
    let server = TestServer::start("--sandbox --queue-wait 1s").await;
    let (keen, late) = (server.register("keen").await, server.register("late").await);
    for bot in [&keen, &late] {
        bot.api.post("/api/queue", json!({"rules": "seven", "auto_requeue": false})).await;
    }
    advance_secs(1).await;
    eventually(|| server.arena().tables.live_count() == 1).await;
    let id = keen.observe(0).await["game_id"].clone();
    let table = server.arena().tables.find(string(&id)).await.unwrap();
    advance_secs(240).await;
    eventually(|| !table.look(|table_view| table_view.view.is_gathering)).await;
    let view = late.observe(0).await;
    assert_eq!((&view["status"], &view["game_id"]), (&json!("in_game"), &id));
}
