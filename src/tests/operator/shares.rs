//! One address's share of the disk and of the tables, and giving disk back.

use crate::tests::support::*;

async fn public(flags: &str) -> TestServer {
    TestServer::start(&format!("--trusted-proxy 127.0.0.1 --house-pace 0s {flags}")).await
}

async fn agent_at(server: &TestServer, address: &str, name: &str) -> Bot {
    server.with("x-forwarded-for", address).register(name).await
}

async fn practise(bot: &Bot) -> (u16, Value) {
    bot.api.try_post("/api/queue", json!({"practice": true, "auto_requeue": false})).await
}

async fn own_table(bot: &Bot) -> Value {
    bot.api.try_post("/api/tables", json!({"rules": "seven", "own_seats": 7})).await.1
}

#[tokio::test(start_paused = true)]
async fn an_address_that_has_used_its_storage_plays_only_rated_games_until_tomorrow() {
    let server = public("--daily-storage 1").await;
    let hog = agent_at(&server, "2001:db8:1:1::1", "hog").await;
    let sibling = agent_at(&server, "2001:db8:1:2::1", "sibling").await;
    let stranger = agent_at(&server, "2001:db8:2::1", "stranger").await;
    let agent = server.arena().registrar.authenticate(&hog.token).await.unwrap();
    server.arena().queue.storage.spend(&agent, (1 << 20) - 1000);

    assert_eq!(practise(&hog).await.0, 200);
    let game = play_out(&hog).await["game_id"].take();
    eventually(|| server.arena().queue.storage.check(&agent).is_err()).await;
    let comments = format!("/api/games/{}/comments", string(&game));
    for (status, refusal) in
        [practise(&sibling).await, hog.api.try_post(&comments, json!({"text": "More."})).await]
    {
        assert_eq!((status, string(&refusal["code"])), (429, "storage_spent"));
    }
    assert_eq!(own_table(&hog).await["code"], "storage_spent");
    assert_eq!(sibling.queue().await["status"], "queued");
    stranger.api.post(&comments, json!({"text": "Well played."})).await;

    advance_secs(24 * 60 * 60).await;
    hog.api.post(&comments, json!({"text": "More."})).await;
}

#[tokio::test(start_paused = true)]
async fn unrated_tables_fill_only_half_the_bound_and_a_full_arena_keeps_its_queue() {
    let flags = format!("--sandbox --queue-wait 0s --max-tables 2 --admin-key {ADMIN_KEY}");
    let server = TestServer::start(&flags).await;
    let tester = server.register("tester").await;
    let game = own_table(&tester).await["game_id"].take();
    let server = server.restart().await;
    assert_eq!(own_table(&server.bot("tester", &tester.token)).await["code"], "full");

    let (first, second) = (server.register("first").await, server.register("second").await);
    first.queue().await;
    eventually(|| server.arena().tables.live_count() == 2).await;
    assert_eq!(second.queue().await["status"], "queued");
    let void = format!("/admin/games/{}/void", string(&game));
    server.with("x-admin-key", ADMIN_KEY).post(&void, json!({})).await;
    eventually_async(async || {
        advance_millis(200).await;
        second.observe(0).await["status"] == "in_game"
    })
    .await;
}

#[tokio::test(start_paused = true)]
async fn one_address_has_fifty_unrated_tables() {
    let server = public("").await;
    let mut hogs = Vec::new();
    for name in ["hog-a", "hog-b"] {
        hogs.push(agent_at(&server, "203.0.113.1", name).await);
    }
    let terms = json!({"rules": "seven", "own_seats": 1});
    for table in 0..50 {
        hogs[table % 2].api.post("/api/tables", terms.clone()).await;
    }
    assert_eq!(hogs[0].api.try_post("/api/tables", terms.clone()).await.1["code"], "full");
    agent_at(&server, "203.0.113.2", "other").await.api.post("/api/tables", terms).await;
}

#[tokio::test(start_paused = true)]
async fn pruning_deletes_only_old_unrated_games_that_nothing_needs() {
    let (server, admin) = server_with_admin().await;
    let rated = ScriptedTable::seated(&server).await;
    rated.finish().await;
    let mut practice = Vec::new();
    let learner = server.register("learner").await;
    for _ in 0..4 {
        practise(&learner).await;
        practice.push(string(&play_out(&learner).await["game_id"]).to_owned());
    }
    let comments = format!("/api/games/{}/comments", practice[0]);
    learner.api.post(&comments, json!({"text": "A lesson."})).await;
    let prune = async || admin.post("/admin/prune", json!({"keep_days": 1})).await["games"].take();
    assert_eq!(prune().await, 0);

    advance_secs(25 * 60 * 60).await;
    assert_eq!((prune().await, prune().await), (json!(3), json!(0)));
    let kept = server.get("/api/games/recent").await;
    let kept = Vec::from_iter(list(&kept).iter().map(|game| string(&game["id"])));
    assert_eq!(kept, [&practice[3], &rated.id], "an agent's last game, and the rated one");
    assert_eq!(server.get("/api/stats").await["games"], 2);
    let orphans =
        sqlx::query_scalar("SELECT count(*) FROM log WHERE game NOT IN (SELECT id FROM games)");
    assert_eq!(orphans.fetch_one(&mut connect(&server).await).await.ok(), Some(0));
}
