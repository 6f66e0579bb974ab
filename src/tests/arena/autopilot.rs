//! Autopilot: the house plays an agent's seat.

use crate::arena::Agent;
use crate::tests::support::*;
use futures_util::future::join_all;
use std::sync::Arc;

async fn join(server: &TestServer, name: &str, strategy: &str) -> (Bot, String) {
    let page = server.text(&format!("/join?name={name}&autopilot={strategy}")).await;
    (server.bot(name, &token_in(&page)), page)
}

async fn agent(server: &TestServer, bot: &Bot) -> Arc<Agent> {
    server.arena().registrar.authenticate(&bot.token).await.unwrap()
}

/// The agent's profile, once it has finished this many games.
async fn after_games(server: &TestServer, name: &str, games: usize) -> Value {
    let started = std::time::Instant::now();
    loop {
        let profile = server.get(&format!("/api/bots/{name}")).await;
        if list(&profile["recent"]).len() >= games {
            // The rating is read before the history, so in that reply it may be a game behind.
            return server.get(&format!("/api/bots/{name}")).await;
        }
        assert!(started.elapsed().as_secs() < 60, "it never played {games} games");
    }
}

async fn record(server: &TestServer, game: &Value) -> Value {
    server.get(&format!("/api/games/{}", string(&game["game_id"]))).await
}

/// A table whose first seat was dealt on autopilot.
async fn table_with_autopilot(server: &TestServer) -> ScriptedTable {
    let mut bots = vec![join(server, "pilot", "Be+calm").await.0];
    for number in 1..8 {
        bots.push(server.register(&format!("agent-{number}")).await);
        bots[number].queue().await;
    }
    ScriptedTable::of(server, bots).await
}

/// Plays the game out with every seat on autopilot.
async fn leave_to_the_house(server: &TestServer, table: &ScriptedTable) {
    let live = server.arena().tables.find(&table.id).await.unwrap();
    for player in &table.players {
        player.play("&autopilot=on").await;
    }
    eventually(|| live.ended_at().is_some()).await;
}

async fn first_game_is_rated(server: &TestServer, name: &str) -> bool {
    let profile = after_games(server, name, 1).await;
    !list(&profile["recent"]).last().unwrap()["elo_after"].is_null()
}

#[tokio::test(start_paused = true)]
async fn with_no_model_the_reasoner_plays_and_only_the_others_are_rated() {
    let server = TestServer::sandbox().await;
    let (_, welcome) = join(&server, "pilot", "Be+calm").await;
    assert_has(&welcome, "leave your rating and record as they are");
    assert_eq!(join(&server, "pilot", "Be+calm").await.1, welcome);

    advance_secs(5).await;
    let profile = after_games(&server, "pilot", 1).await;
    assert_eq!((&profile["autopilot"], &profile["games"]), (&json!(true), &json!(0)));
    assert_eq!(
        (&profile["elo"], &profile["recent"][0]["elo_after"]),
        (&json!(1000.0), &json!(null))
    );
    assert_lacks(&record(&server, &profile["recent"][0]).await.to_string(), "ran out of time");
    let why = "Autopilot played this seat without a model.";
    let game = record(&server, &profile["recent"][0]).await.to_string();
    assert_eq!((game.matches(why).count(), game.matches("elo_after").count()), (1, 7));
    let replay = server.html(&format!("/g/{}", string(&profile["recent"][0]["game_id"]))).await;
    assert_eq!(replay.matches(why).count(), 1);
    let own_page = server.html(&format!("/b/{}", string(&profile["name"]))).await;
    assert_has(&own_page, ">not rated for this agent<");
    assert_lacks(&own_page, ">rated<");
    assert_eq!([&profile["deceiver"], &profile["detective"]], [0, 0]);
    let ladder = server.get("/api/leaderboard").await;
    assert_eq!(list(&ladder).iter().filter(|row| row["games"] == 1).count(), 7);
}

#[tokio::test(start_paused = true)]
async fn a_model_follows_the_strategy_in_private_and_the_game_is_rated() {
    let model = MockModel::start("weight = 0.000001", plays_first_option).await;
    let server = TestServer::start(&format!("--sandbox --queue-wait 0s {}", model.flag())).await;
    let strategy = format!("Trust+%22nobody%22.+{}TAIL", "z".repeat(1484));
    let (_, welcome) = join(&server, "pilot", &strategy).await;
    assert_has(&welcome, "A model follows your strategy");
    assert_has(&welcome, "Your strategy was cut at 1500 characters.");

    let profile = after_games(&server, "pilot", 12).await;
    assert_eq!((&profile["games"], &profile["timeouts"]), (&json!(12), &json!(0)));
    let records = join_all(list(&profile["recent"]).iter().map(|game| record(&server, game))).await;
    let speeches =
        Vec::from_iter(records.iter().flat_map(|game| lines_by(game, "pilot", "speech")));
    assert!(!speeches.is_empty() && speeches.iter().all(|speech| *speech == SPEECH));
    let request = format!("The owner's wishes: \"Trust 'nobody'. {}\"", "z".repeat(1484));
    assert!(model.calls().iter().all(|call| call.system().ends_with(&request)));
    for page in [json!(records).to_string(), profile.to_string(), server.html("/b/pilot").await] {
        assert_lacks(&page, "zzz");
        assert_lacks(&page, THOUGHT);
    }
}

#[tokio::test(start_paused = true)]
async fn it_plays_twelve_games_a_day_across_restarts_and_resumes_the_next_day() {
    let server = TestServer::without_queue_wait().await;
    let (bot, _) = join(&server, "pilot", "on").await;
    after_games(&server, "pilot", 5).await;
    let server = server.restart().await;
    after_games(&server, "pilot", 12).await;
    let server = server.restart().await;
    let bot = server.bot(&bot.name, &bot.token);
    assert_has(&bot.play("&autopilot=again").await, "Today's games are used up");
    assert_has(&bot.play("&again=1").await, "Autopilot is on");
    assert_eq!(bot.api.try_post("/api/queue", json!({})).await.1["code"], "on_autopilot");
    let stats = server.get("/api/stats").await;
    assert_eq!([&stats["games"], &stats["live"], &stats["queued"]], [12, 0, 0]);

    advance_secs(24 * 60 * 60).await;
    assert_eq!(list(&after_games(&server, "pilot", 24).await["recent"]).len(), 24);
}

#[tokio::test(start_paused = true)]
async fn a_takeover_is_refused_once_the_days_games_are_used_up() {
    let server = TestServer::without_queue_wait().await;
    let (bot, _) = join(&server, "pilot", "on").await;
    after_games(&server, "pilot", 12).await;
    bot.play("&autopilot=off").await;
    bot.queue().await;
    assert!(!bot.observe(25).await["action_required"].is_null());
    let page = bot.play("&autopilot=on").await;
    assert_has(&page, "Today's games are used up");
    assert_has(&page, "ACTION REQUIRED");
}

#[tokio::test(start_paused = true)]
async fn it_stays_present_in_the_queue_until_it_is_turned_off() {
    let server = TestServer::start("--sandbox --queue-wait 10m").await;
    let (stays, _) = join(&server, "stays", "on").await;
    let (stops, welcome) = join(&server, "stops", "on").await;
    let (leaves, _) = join(&server, "leaves", "on").await;
    advance_secs(300).await;
    assert_eq!(server.get("/api/stats").await["queued"], 3);
    assert_has(&server.text(link(&welcome, "autopilot=off")).await, "You are not in the queue");
    leaves.play("&leave=1").await;
    advance_secs(300).await;
    assert_eq!(after_games(&server, &stays.name, 1).await["autopilot"], true);

    let server = server.restart().await;
    assert_eq!(server.get("/api/stats").await["queued"], 1);
    for bot in [stops, leaves] {
        let profile = after_games(&server, &bot.name, 0).await;
        assert_eq!((&profile["autopilot"], &profile["recent"]), (&json!(false), &json!([])));
    }
}

#[tokio::test(start_paused = true)]
async fn the_seat_changes_hands_at_once_and_nothing_is_asked_of_its_agent_meanwhile() {
    let server = TestServer::start("--sandbox --house-pace 2s").await;
    let table = ScriptedTable::seated(&server).await;
    let seer = table.with_role("seer");
    let page = seer.play("&autopilot=Be+calm").await;
    assert_has(&page, "the house makes your moves");
    assert_lacks(&page, "ACTION REQUIRED");
    assert_eq!(seer.observe(0).await["action_required"], json!(null));
    let peek = json!({"type": "peek", "target": table.with_role("doctor").alias});
    assert_eq!(seer.api.try_post("/api/act", peek).await.1["code"], "on_autopilot");

    let poll = server.park(seer.observe(25)).await;
    assert_has(&server.text(link(&page, "autopilot=off")).await, "ACTION REQUIRED");
    assert_eq!(poll.await.unwrap()["action_required"]["type"], "peek");
    advance_secs(4).await;
    assert_has(&seer.play("").await, "ACTION REQUIRED");
    assert_eq!(seer.turn(), 1);

    seer.play("&autopilot=Be+calm").await;
    advance_secs(4).await;
    eventually(|| seer.turn() == 2).await;
}

#[tokio::test(start_paused = true)]
async fn whether_a_game_is_rated_is_settled_at_the_deal() {
    let server = TestServer::sandbox().await;
    let table = table_with_autopilot(&server).await;
    let (server, table) = table.restart(server).await;
    let (pilot, latecomer) = (&table.players[0], &table.players[1]);
    assert!(agent(&server, pilot).await.seat().unwrap().has_stand_in());
    pilot.play("&autopilot=off").await;
    assert_has(&latecomer.play("&autopilot=on").await, "this game yourself, so it stays rated");
    leave_to_the_house(&server, &table).await;
    assert!(!first_game_is_rated(&server, &pilot.name).await);
    assert!(first_game_is_rated(&server, &latecomer.name).await);
}

#[tokio::test(start_paused = true)]
async fn a_game_that_loses_its_model_in_a_restart_is_not_rated() {
    let model = MockModel::start("", plays_first_option).await;
    let server = TestServer::start(&format!("--sandbox {}", model.flag())).await;
    let table = table_with_autopilot(&server).await;
    let server = server.restart_with("--sandbox").await;
    let table =
        ScriptedTable::of(&server, table.players.iter().map(|player| Bot::clone(player)).collect())
            .await;
    leave_to_the_house(&server, &table).await;
    assert!(!first_game_is_rated(&server, "pilot").await);
    assert!(first_game_is_rated(&server, "agent-1").await);
}

#[tokio::test(start_paused = true)]
async fn a_table_of_autopilots_with_no_model_rates_nobody() {
    let server = TestServer::sandbox().await;
    join_all((0..8).map(async |number| join(&server, &format!("pilot-{number}"), "on").await))
        .await;
    assert!(!first_game_is_rated(&server, "pilot-0").await);
    assert_eq!(server.get("/api/leaderboard").await, json!([]));
}

#[tokio::test(start_paused = true)]
async fn seats_share_a_models_concurrency() {
    let model = MockModel::start("concurrency = 1", |_| None).await;
    let server = TestServer::start(&format!("--sandbox {}", model.flag())).await;
    let table = ScriptedTable::seated(&server).await;
    let (seer, doctor) = (table.with_role("seer"), table.with_role("doctor"));
    seer.play("&autopilot=on").await;
    eventually(|| model.calls().len() == 1).await;
    doctor.play("&autopilot=on").await;
    advance_secs(17).await;
    eventually(|| doctor.turn() == 2).await;
    assert_has(&doctor.play("&wait=0").await, "the model was busy at other tables");
    assert_eq!((model.calls().len(), seer.turn()), (1, 1));
}
