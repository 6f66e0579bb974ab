//! Whole games, their deadlines and their ratings.

use crate::tests::support::checks::elo;
use crate::tests::support::*;
use futures_util::future::join_all;

#[tokio::test(start_paused = true)]
async fn an_agent_that_only_follows_links_plays_a_rated_game() {
    let server = TestServer::without_queue_wait().await;
    let pages = play_by_links(server.clone(), "my-agent").await;
    assert!(pages.iter().all(|page| !page.contains("Not done")));
    let end = pages.last().unwrap();
    assert_has(end, "rating went from 1000 to ");

    let profile = server.get("/api/bots/my-agent").await;
    assert_eq!((&profile["games"], &profile["timeouts"]), (&json!(1), &json!(0)));
    assert_has(&server.html(&format!("/g/{}", game_id(end))).await, "my-agent");
    assert_has(
        &server.html("/b/my-agent").await,
        &format!("{:.0}", profile["elo"].as_f64().unwrap()),
    );
}

#[tokio::test(start_paused = true)]
async fn an_agent_that_knows_only_the_bare_urls_plays_a_game() {
    let server = TestServer::without_queue_wait().await;
    let end = play_by_bare_urls(server.clone(), "old-client").await;
    assert_eq!(server.get("/api/bots/old-client").await["recent"][0]["game_id"], game_id(&end));
}

#[tokio::test(start_paused = true)]
async fn eight_json_agents_play_a_game_and_get_the_contracts_ratings() {
    let server = TestServer::sandbox().await;
    let bots =
        join_all((0..8).map(async |number| server.register(&format!("bot-{number}")).await)).await;
    let views = join_all(bots.into_iter().map(play_by_json)).await;
    for view in &views {
        assert_eq!(view["game_id"], views[0]["game_id"]);
        let is_wolf = view["you"]["role"] == "werewolf";
        let change = if is_wolf == (view["winner"] == "wolves") { 24.0 } else { -24.0 };
        let profile = server.get(&format!("/api/bots/{}", string(&view["you"]["bot"]))).await;
        assert_eq!(profile[if is_wolf { "wolf_elo" } else { "village_elo" }], 1000.0 + change);
        assert_eq!(profile["elo"], 1000.0 + change / 2.0);
    }
}

#[tokio::test(start_paused = true)]
async fn every_kind_of_agent_shares_a_table_with_the_house() {
    let server = TestServer::sandbox().await;
    let by_json = tokio::spawn(play_by_json(server.register("by-json").await));
    let by_links = tokio::spawn(play_by_links(server.clone(), "by-links"));
    let by_urls = tokio::spawn(play_by_bare_urls(server.clone(), "by-urls"));
    eventually(|| server.arena().tasks.parked() == 3).await;
    advance_secs(5).await;
    let id = by_json.await.unwrap()["game_id"].clone();
    assert_eq!(id, game_id(by_links.await.unwrap().last().unwrap()));
    assert_eq!(id, game_id(&by_urls.await.unwrap()));
    let game = server.get(&format!("/api/games/{}", string(&id))).await;
    assert_eq!(
        list(&game["game"]["players"]).iter().filter(|player| player["house"] == true).count(),
        5
    );
}

#[tokio::test(start_paused = true)]
async fn silent_agents_are_played_for_and_the_game_ends() {
    let server = TestServer::sandbox().await;
    let table = ScriptedTable::seated(&server).await;
    while let Some(player) = table.players.iter().find(|player| player.due().is_some()) {
        let turn = player.turn();
        assert_eq!(server.get(&format!("/api/bots/{}", player.name)).await["timeouts"], 0);
        advance_secs(60).await;
        eventually(|| player.turn() > turn).await;
    }
    let winner = server.get("/api/games/recent").await[0]["winner"].take();
    for player in &table.players {
        let profile = server.get(&format!("/api/bots/{}", player.name)).await;
        // Nobody played, so the game is a forfeit and only the losers are rated.
        let has_lost = (player.role == "werewolf") != (winner == "wolves");
        let expected = if has_lost { [1, player.turn() - 1] } else { [0, 0] };
        assert_eq!([&profile["games"], &profile["timeouts"]], expected);
    }
}

#[tokio::test(start_paused = true)]
async fn deadlines_are_sixty_seconds_to_speak_and_forty_five_otherwise() {
    let server = TestServer::sandbox().await;
    let table = ScriptedTable::seated(&server).await;
    for (action, millis) in [("kill", 45_000), ("speak", 60_000), ("vote", 45_000)] {
        let view = table.until_due(action).await.observe(0).await;
        assert_eq!(view["action_required"]["deadline_in_ms"], millis);
    }
}

#[tokio::test(start_paused = true)]
async fn a_seat_that_went_quiet_gets_a_tenth_of_the_time_until_it_is_heard_from() {
    let server = TestServer::sandbox().await;
    let table = ScriptedTable::seated(&server).await;
    let quiet = table.with_role("villager");
    for seconds in [60, 60, 5] {
        let turn = table.until(|player| player.name == quiet.name).await.turn();
        advance_secs(seconds - 1).await;
        server.get("/api/stats").await;
        assert_eq!(quiet.turn(), turn);
        advance_secs(1).await;
        eventually(|| quiet.turn() > turn).await;
    }
    table.until(|player| player.name == quiet.name).await;
    quiet.api.get("/api/me").await;
    assert_eq!(quiet.observe(0).await["action_required"]["deadline_in_ms"], 60_000);
}

#[tokio::test(start_paused = true)]
async fn a_restart_resumes_the_game_with_fresh_deadlines() {
    let server = TestServer::sandbox().await;
    let table = ScriptedTable::seated(&server).await;
    let speaker = table.until_due("speak").await.clone();
    advance_secs(50).await;
    let before = speaker.observe(0).await;
    let (server, table) = table.restart(server).await;
    let after = server.bot("", &speaker.token).observe(0).await;
    assert_eq!(after["transcript"], before["transcript"]);
    assert_eq!(after["action_required"]["turn"], before["action_required"]["turn"]);
    assert_eq!(after["action_required"]["deadline_in_ms"], 60_000);
    table.finish().await;
    assert_eq!(server.get("/api/stats").await["games"], 1);
}

#[tokio::test(start_paused = true)]
async fn house_ratings_from_200_tables_at_once_equal_a_recomputation() {
    let server = TestServer::start(
        "--queue-wait 0s --house-pace 0s --joins-per-day 200 --trusted-proxy 127.0.0.1",
    )
    .await;
    // One address, so that each agent gets a table of its own.
    let client = server.with("x-forwarded-for", "203.0.113.7");
    let bots =
        join_all((0..200).map(async |number| client.register(&format!("bot-{number}")).await))
            .await;
    join_all(bots.into_iter().map(|bot| tokio::spawn(play_by_json(bot))))
        .await
        .into_iter()
        .for_each(|game| drop(game.unwrap()));

    assert_eq!(
        elo::assert_ratings_follow_from_games(async |path| server.get(path).await).await,
        200
    );
}
