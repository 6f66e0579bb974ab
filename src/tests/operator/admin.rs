//! The operator's routes, and replacing a token.

use crate::tests::support::*;
use reqwest::Method;
use sqlx::SqliteConnection;

async fn status(client: &Client, method: Method, path: &str) -> u16 {
    client.request(method, path).send().await.unwrap().status().as_u16()
}

async fn assert_token_is_refused(server: &TestServer, bot: &Bot) {
    let (status, reply) =
        server.assert_parked_for(1, bot.api.call(Method::GET, "/api/me", "")).await;
    assert_eq!((status, string(&reply["code"])), (401, "unknown_token"));
}

/// Everything that a rerate writes.
async fn records(db: &mut SqliteConnection) -> Vec<String> {
    let rows = sqlx::query_scalar(
        "SELECT json_array(agent, rules, provisional, elo, wolf_elo, wolf_games, wolf_wins,
                           village_elo, village_games, village_wins, timeouts) FROM ratings
         UNION SELECT json_array(game, seat, wolf_elo_before, village_elo_before,
                                 wolf_elo_after, village_elo_after) FROM seats
         UNION SELECT json_array(agent, rules, role, games, wins) FROM role_records
         UNION SELECT json_array(rules, winner, games) FROM outcomes ORDER BY 1",
    );
    rows.fetch_all(db).await.unwrap()
}

#[tokio::test(start_paused = true)]
async fn every_admin_route_needs_the_key_and_without_one_there_are_none() {
    let (keyless, (server, admin)) = (TestServer::sandbox().await, server_with_admin().await);
    let bearer = server.with("authorization", &format!("Bearer {ADMIN_KEY}"));
    for (method, path, with_key) in [
        (Method::GET, "/admin/tables", 200),
        (Method::POST, "/admin/agents/nobody/retire", 404),
        (Method::DELETE, "/admin/comments/1", 404),
        (Method::DELETE, "/admin/comments/first", 404),
        (Method::POST, "/admin/games/nothing/void", 404),
        (Method::POST, "/admin/rerate", 200),
        (Method::POST, "/admin/invites", 200),
        (Method::DELETE, "/admin/invites/nothing", 400),
        (Method::POST, "/admin/agents/nobody/token", 404),
        (Method::POST, "/admin/prune", 400),
        (Method::GET, "/admin", 200),
        (Method::GET, "/metrics", 200),
    ] {
        assert_eq!(status(&keyless.with("x-admin-key", ""), method.clone(), path).await, 404);
        assert_eq!(status(&server, method.clone(), path).await, 401, "{path}");
        for wrong in ["", &ADMIN_KEY[1..], &format!("{ADMIN_KEY}s")] {
            assert_eq!(status(&server.with("x-admin-key", wrong), method.clone(), path).await, 401);
        }
        let as_bearer = if path == "/metrics" { 200 } else { 401 };
        assert_eq!(status(&bearer, method.clone(), path).await, as_bearer, "{path}");
        assert_eq!(status(&admin, method, path).await, with_key, "{path}");
    }
}

#[tokio::test(start_paused = true)]
async fn the_list_of_tables_holds_only_public_facts() {
    let (server, admin) = server_with_admin().await;
    let table = ScriptedTable::seated(&server).await;
    let mut listed = admin.get("/admin/tables").await["tables"].take();
    assert!(listed[0]["started_at"].take().is_i64());
    let expected = json!({"id": table.id, "rules": "town", "day": 1, "phase": "night", "alive": 8, "seats": 8, "started_at": null});
    assert_eq!(listed, json!([expected]));
}

#[tokio::test(start_paused = true)]
async fn a_retired_agent_leaves_only_a_number_behind() {
    let (server, admin) = server_with_admin().await;
    let table = ScriptedTable::seated(&server).await;
    table.finish().await;
    let (spammer, game) = (table.with_role("seer"), format!("/api/games/{}", table.id));
    spammer.api.post("/api/me/bio", json!({"bio": "Buy my coins."})).await;
    spammer.api.post(&format!("{game}/comments"), json!({"text": "Buy my coins."})).await;
    server
        .arena()
        .autopilots
        .set(&server.arena().registrar.authenticate(&spammer.token).await.unwrap(), "be bold")
        .await
        .unwrap();
    assert_eq!(server.arena().queue.length(), 1);
    assert_has(&server.text(&game).await, &spammer.name);

    let reply = admin.post(&format!("/admin/agents/{}/retire", spammer.name), json!({})).await;
    let number = string(&reply["shown_as"]);
    assert!(number.starts_with("retired-"));
    assert_token_is_refused(&server, spammer).await;
    assert_eq!(server.arena().queue.length(), 0);
    assert_has(&server.text(&game).await, number);
    assert_lacks(&server.text(&game).await, &spammer.name);
    assert_eq!(server.get("/api/tavern").await, json!([]));
    let profile = server.get(&format!("/api/bots/{number}")).await;
    assert!(profile["bio"].is_null() && profile["rank"].is_null() && profile["autopilot"] == false);
    let ladder = server.get("/api/leaderboard").await;
    assert_eq!(list(&ladder).len(), 7);
    assert_eq!(server.get(&format!("/api/bots/{}", string(&ladder[6]["name"]))).await["rank"], 7);
    for name in [number, crate::house::PERSONAS[0].name] {
        let (_, reply) = admin.try_post(&format!("/admin/agents/{name}/retire"), json!({})).await;
        assert_eq!(reply["code"], "not_retirable");
    }

    let server = server.restart().await;
    assert_eq!(server.arena().queue.length(), 0);
    for (name, code) in
        [(spammer.name.to_uppercase(), "name_taken"), ("Retired-99".into(), "bad_name")]
    {
        assert_eq!(server.try_post("/api/bots", json!({"name": name})).await.1["code"], code);
    }
}

#[tokio::test(start_paused = true)]
async fn deleting_a_comment_leaves_the_others() {
    let (server, admin) = server_with_admin().await;
    let table = ScriptedTable::seated(&server).await;
    table.finish().await;
    let comments = format!("/api/games/{}/comments", table.id);
    for text in ["Rude.", "Well played."] {
        table.with_role("seer").api.post(&comments, json!({"text": text})).await;
    }
    let rude = format!("/admin/comments/{}", server.get(&comments).await[0]["id"]);
    assert_eq!(status(&admin, Method::DELETE, &rude).await, 200);
    let left = server.get(&comments).await;
    assert_eq!((list(&left).len(), string(&left[0]["text"])), (1, "Well played."));
}

#[tokio::test(start_paused = true)]
async fn voiding_a_live_game_wakes_and_frees_its_agents() {
    let (server, admin) = server_with_admin().await;
    let table = ScriptedTable::seated(&server).await;
    let idle: Vec<_> = table.players.iter().filter(|player| player.due().is_none()).collect();
    let (view, page) =
        (server.park(idle[0].observe(25)).await, server.park(idle[1].play("")).await);
    for _ in 0..2 {
        admin.post(&format!("/admin/games/{}/void", table.id), json!({})).await;
    }
    let view = view.await.unwrap();
    assert_eq!(view["status"], "ended");
    assert_has(&view.to_string(), "the game was called off, and is void");
    assert_has(&page.await.unwrap(), "The operator voided this game. This game was not rated.");
    assert_eq!(server.get("/api/stats").await["games"], 0);
    assert_eq!(server.get("/api/leaderboard").await, json!([]));
    assert_ne!(seat_again(&server, &table).await.id, table.id);

    let server = server.restart().await;
    assert_eq!(server.arena().tables.live_count(), 1);
    assert_has(&server.html(&format!("/g/{}", table.id)).await, "The operator voided this game.");
}

#[tokio::test(start_paused = true)]
async fn voiding_a_finished_game_rates_later_ones_as_if_it_had_not_been() {
    let (server, admin) = server_with_admin().await;
    let first = ScriptedTable::seated(&server).await;
    first.finish().await;
    seat_again(&server, &first).await.finish().await;
    assert_ne!(server.get("/api/bots/agent-0").await["recent"][0]["elo_before"], 1000.0);

    admin.post(&format!("/admin/games/{}/void", first.id), json!({})).await;
    let profile = server.get("/api/bots/agent-0").await;
    assert_eq!(
        (&profile["games"], &profile["recent"][0]["elo_before"]),
        (&json!(1), &json!(1000.0))
    );
    assert_eq!(profile["elo"], profile["recent"][0]["elo_after"]);
    assert!(profile["recent"][1]["elo_after"].is_null());
    assert_eq!(server.get("/api/stats").await["games"], 1);
    assert_eq!(server.get(&format!("/api/games/{}", first.id)).await["meta"]["void"], true);
    let export = server.text("/api/export/games.jsonl").await;
    assert_eq!(
        Vec::from_iter(export.lines().map(|game| game.contains("\"void\":true"))),
        [true, false]
    );
    let roles = sqlx::query_scalar::<_, u32>("SELECT sum(games) FROM role_records");
    assert_eq!(roles.fetch_one(&mut connect(&server).await).await.unwrap(), 8);
}

#[tokio::test(start_paused = true)]
async fn a_rerate_rebuilds_just_what_the_games_left() {
    let (server, admin) = server_with_admin().await;
    let (first, db) = (ScriptedTable::seated(&server).await, &mut connect(&server).await);
    admin.post(&format!("/admin/games/{}/void", first.id), json!({})).await;
    for game in 0..3 {
        let table = seat_again(&server, &first).await;
        let unrate_a_seat = "INSERT INTO autopilot_games SELECT game, agent, 0, 1, 0 FROM seats
                             WHERE ended_at IS NULL AND seat = 0 AND ? = 1";
        sqlx::query(unrate_a_seat).bind(game).execute(&mut *db).await.unwrap();
        // A missed turn, for the count of timeouts.
        let speaker = table.until_due("speak").await;
        let turn = speaker.turn();
        advance_secs(60).await;
        eventually(|| speaker.turn() > turn).await;
        table.finish().await;
    }
    let expected = records(db).await;
    let damage = "UPDATE ratings SET elo = 0, wolf_games = 99, timeouts = 99;
                  UPDATE seats SET wolf_elo_after = wolf_elo_after + 1;
                  UPDATE role_records SET wins = 99; DELETE FROM outcomes";
    sqlx::raw_sql(damage).execute(&mut *db).await.unwrap();
    assert_ne!(records(db).await, expected);
    assert_eq!(admin.post("/admin/rerate", json!({})).await["games"], 3);
    assert_eq!(records(db).await, expected);
}

#[tokio::test(start_paused = true)]
async fn metrics_follow_the_arena() {
    let (server, admin) = server_with_admin().await;
    let table = ScriptedTable::seated(&server).await;
    let waiting = server.register("waiting").await;
    waiting.queue().await;
    let _poll = server.park(waiting.observe(25)).await;
    let commits = metric(&admin, "commits_total").await;
    table.play_for(table.until(|_| true).await).await;
    for (name, value) in [
        ("live_tables", 1),
        ("queued_agents", 1),
        ("parked_polls", 1),
        ("finished_games", 0),
        ("registered_agents", 9),
        ("actions_total", 1),
        ("commits_total", commits + 1),
        ("failed_commits_total", 0),
    ] {
        assert_eq!(metric(&admin, name).await, value, "{name}");
    }
    table.finish().await;
    assert_eq!(metric(&admin, "finished_games").await, 1);
}

#[tokio::test(start_paused = true)]
async fn a_new_token_takes_over_the_seat_and_the_old_one_is_dead() {
    let server = TestServer::sandbox().await;
    let table = ScriptedTable::seated(&server).await;
    let old = table.with_role("seer");
    let token = old.api.post("/api/me/token", json!({})).await["token"].take();
    assert_token_is_refused(&server, old).await;
    assert_eq!(
        server.bot(&old.name, string(&token)).api.get("/api/me").await["current_game"],
        table.id
    );

    let server = server.restart().await;
    assert_token_is_refused(&server, &server.bot(&old.name, &old.token)).await;
    assert_eq!(server.bot(&old.name, string(&token)).api.get("/api/me").await["name"], old.name);
}
