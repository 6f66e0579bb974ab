//! A rating cannot be dodged by staying away, or farmed with agents of one owner.

use crate::tests::support::*;

/// Seats seven agents at a rated table of `seven`. None has come to it yet.
async fn gathering_table(server: &TestServer) -> ScriptedTable {
    let mut bots = Vec::new();
    for number in 0..7 {
        let bot = server.register(&format!("agent-{number}")).await;
        bot.api.post("/api/queue", json!({"rules": "seven", "auto_requeue": false})).await;
        bots.push(bot);
    }
    ScriptedTable::of(server, bots).await
}

async fn results(server: &TestServer, table: &ScriptedTable) -> Vec<Value> {
    list(&server.get(&format!("/api/games/{}", table.id)).await["game"]["players"]).to_vec()
}

fn assert_only_the_wolves_are_rated(players: &[Value]) {
    for player in players {
        if player["role"] == "werewolf" {
            assert_eq!(player["elo_after"], 976.0);
        } else {
            assert_has(string(&player["unrated"]), "the winners gain nothing");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_rated_game_starts_without_one_who_stays_away_and_counts_for_it() {
    let server = TestServer::sandbox().await;
    let table = gathering_table(&server).await;
    let (server, table) = table.restart(server).await;
    let (dodger, seer) = (table.with_role("werewolf"), table.with_role("seer"));
    advance_secs(240).await;
    eventually(|| seer.due().is_some()).await;
    for wolf in table.players.iter().filter(|it| it.role == "werewolf" && it.name != dodger.name) {
        wolf.api.post("/api/act", json!({"type": "resign"})).await;
    }
    eventually_async(async || {
        advance_secs(120).await;
        server.get("/api/stats").await["games"] == 1
    })
    .await;
    let game = server.get(&format!("/api/games/{}", table.id)).await;
    assert_eq!(game["meta"].get("void"), None);
    assert_ne!(game["game"]["winner"], "draw");
    assert!(list(&game["game"]["players"]).iter().any(|player| player["elo_after"] == 976.0));
}

#[tokio::test(start_paused = true)]
async fn nobody_gains_from_a_side_that_resigns_even_after_a_rerate() {
    let (server, admin) = server_with_admin().await;
    let table = gathering_table(&server).await;
    for player in &table.players {
        player.observe(0).await;
    }
    for wolf in table.players.iter().filter(|player| player.role == "werewolf") {
        wolf.api.post("/api/act", json!({"type": "resign"})).await;
    }
    assert_only_the_wolves_are_rated(&results(&server, &table).await);
    admin.post("/admin/rerate", json!({})).await;
    assert_only_the_wolves_are_rated(&results(&server, &table).await);
    assert_eq!(list(&server.get("/api/leaderboard?rules=seven").await).len(), 2);
}

#[tokio::test(start_paused = true)]
async fn nobody_gains_from_a_side_that_misses_its_turns_and_the_transcript_says_missed() {
    let server = TestServer::sandbox().await;
    let table = ScriptedTable::seated(&server).await;
    let live = server.arena().tables.find(&table.id).await.unwrap();
    let wolves = Vec::from_iter(table.players.iter().filter(|player| player.role == "werewolf"));
    while live.ended_at().is_none() {
        let mut villagers = table.players.iter().filter(|player| player.role != "werewolf");
        let Some(player) = villagers.find(|player| player.due().is_some()) else {
            let version = live.version();
            advance_secs(60).await;
            eventually(|| live.version() > version).await;
            continue;
        };
        let due = player.observe(0).await["action_required"].take();
        let options = due["options"].as_array().map_or(&[][..], Vec::as_slice);
        let wolf = options.iter().find(|name| wolves.iter().any(|wolf| **name == wolf.alias));
        let action =
            json!({"type": due["type"], "target": wolf.or(options.first()), "text": "Hm."});
        player.api.try_post("/api/act", action).await;
    }
    assert_only_the_wolves_are_rated(&results(&server, &table).await);

    let game = server.get(&format!("/api/games/{}", table.id)).await;
    for miss in ["missed the turn to speak.", "missed the vote."] {
        assert_has(&game.to_string(), &format!("{} {miss}", wolves[0].alias));
    }
    crate::proof::check_published(&game).unwrap();

    let server = server.restart_after("UPDATE games SET rules_version = 1").await;
    let earlier = server.get(&format!("/api/games/{}", table.id)).await;
    let as_first_worded = earlier.to_string().replace("missed the turn to speak.", "stays silent.");
    crate::proof::check_published(&serde_json::from_str(&as_first_worded).unwrap()).unwrap();
}

/// Registers two agents, queues them from other addresses, and counts the tables that they get.
async fn tables_for(registered: [&str; 2], playing: [&str; 2]) -> usize {
    let server = TestServer::start("--trusted-proxy 127.0.0.1").await;
    let mut agents = Vec::new();
    for (number, (home, away)) in registered.into_iter().zip(playing).enumerate() {
        let bot = server.with("x-forwarded-for", home).register(&format!("bot-{number}")).await;
        server.with("x-forwarded-for", away).bot(&bot.name, &bot.token).queue().await;
        agents.push(server.arena().registrar.authenticate(&bot.token).await.unwrap());
    }
    advance_secs(5).await;
    eventually(|| agents.iter().all(|agent| agent.seat().is_some())).await;
    server.arena().tables.live_count()
}

#[tokio::test(start_paused = true)]
async fn agents_of_one_48_or_who_play_from_one_address_are_kept_apart() {
    let (strangers, one_48) =
        (["203.0.113.1", "203.0.113.2"], ["2001:db8:1:1::", "2001:db8:1:ff00::"]);
    assert_eq!(tables_for(strangers, ["2001:db8:1::", "2001:db8:2::"]).await, 1);
    assert_eq!(tables_for(one_48, strangers).await, 2);
    assert_eq!(tables_for(strangers, ["198.51.100.9"; 2]).await, 2);
}
