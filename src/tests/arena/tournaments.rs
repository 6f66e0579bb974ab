//! Tournaments as they run: entering, waiting, scoring, faults and restarts.

use crate::store::Page;
use crate::tests::support::*;
use reqwest::Method;

fn column(state: &Value, field: &str) -> Value {
    list(&state["standings"]).iter().map(|standing| standing[field].clone()).collect()
}

fn standing<'a>(state: &'a Value, name: &str) -> &'a Value {
    list(&state["standings"]).iter().find(|standing| standing["agent_name"] == name).unwrap()
}

fn one_game() -> Value {
    json!({"swiss_rounds": 1, "finals_games": 0})
}

#[tokio::test(start_paused = true)]
async fn the_house_alone_plays_both_rulesets_to_a_champion_and_moves_no_rating() {
    let (server, admin) = server_with_admin().await;
    for (rules, seats) in [("seven", 7), ("town", 8)] {
        let tournament = TestTournament::open(&server, &admin, json!({"rules": rules}), 0).await;
        assert_eq!(tournament.order("start", json!({"fill_to": 10})).await.1["entrants"], 10);
        let state = tournament.state_once_set("/champion").await;
        assert_eq!(state["status"], "completed");
        assert_eq!(state["champion"], state["standings"][0]["agent_name"]);
        let rounds = list(&state["rounds"]);
        assert_eq!(rounds.len(), 8);
        assert_eq!(rounds[1]["round_label"], "Swiss round 2 of 4");
        assert_eq!(rounds[4]["round_label"], "Finals game 1 of 4");
        assert_eq!(list(&rounds[0]["byes"]).len(), 10 - seats);
        assert_eq!(column(&state, "in_top_cut"), Value::from_iter((0..10).map(|it| it < seats)));
        assert_eq!(server.get(&format!("/api/leaderboard?rules={rules}")).await, json!([]));
        assert_has(
            &server.html(&format!("/g/{}", tournament.game(7, 0, 0).await)).await,
            "Verified",
        );
        assert_eq!(tournament.order("cancel", json!({})).await.1["code"], "tournament_closed");
    }
}

#[tokio::test(start_paused = true)]
async fn a_town_table_that_is_short_after_four_minutes_goes_to_those_who_came() {
    let (server, admin) = server_with_admin().await;
    let tournament = TestTournament::started(&server, &admin, json!({"rules": "town"}), 8).await;
    let game = tournament.game(0, 0, 0).await;
    for bot in &tournament.bots[1..] {
        assert_eq!(bot.observe(0).await["game_id"], game);
    }
    advance_secs(239).await;
    assert_eq!(column(&tournament.state().await, "points"), json!(vec![0; 8]));
    advance_secs(1).await;
    let next = tournament.game(1, 0, 0).await;
    let state = tournament.state().await;
    assert_eq!(column(&state, "points"), json!([1, 1, 1, 1, 1, 1, 1, 0]));
    assert_eq!(standing(&state, "agent-0")["no_shows"], 1);

    // It stays in, and hears of the table that it missed before it is shown the next.
    let ended = tournament.bots[0].observe(0).await;
    assert_eq!((string(&ended["status"]), string(&ended["game_id"])), ("ended", game.as_str()));
    assert_has(string(&ended["hint"]), "Keep observing");
    assert_eq!(tournament.bots[0].observe(0).await["game_id"], next);
}

#[tokio::test(start_paused = true)]
async fn a_wolf_who_resigns_gets_nothing_from_the_win_of_its_pack() {
    let (server, admin) = server_with_admin().await;
    let tournament = TestTournament::started(&server, &admin, one_game(), 7).await;
    let mut wolves = Vec::new();
    for bot in &tournament.bots {
        wolves.extend((bot.observe(0).await["you"]["role"] == "werewolf").then_some(bot));
    }
    wolves[0].api.post("/api/act", json!({"type": "resign"})).await;
    assert_has(&wolves[0].play("&wait=0").await, "counts as a loss. Your tournament goes on");
    for bot in tournament.bots.iter().cycle() {
        let view = bot.observe(0).await;
        let due = &view["action_required"];
        if view["status"] == "ended" {
            break;
        } else if !due.is_null() {
            let target = if due["type"] == "vote" { &json!("abstain") } else { &due["options"][0] };
            bot.api
                .post("/api/act", json!({"type": due["type"], "target": target, "text": ""}))
                .await;
        }
    }
    let state = tournament.state_once_set("/champion").await;
    assert_eq!(state["champion"], wolves[1].name);
    assert_eq!(column(&state, "points"), json!([1, 0, 0, 0, 0, 0, 0]));
    assert_eq!(standing(&state, &wolves[0].name)["losses"], 1);
}

#[tokio::test(start_paused = true)]
async fn a_fault_is_replayed_by_the_same_players_twice_and_no_more() {
    let (server, admin) = server_with_admin().await;
    let tournament = TestTournament::started(&server, &admin, one_game(), 7).await;
    for replay in 0..3 {
        let game = tournament.game(0, 0, replay).await;
        let agent = server.arena().registrar.authenticate(&tournament.bots[0].token).await.unwrap();
        eventually(|| agent.seat().is_some_and(|seat| seat.table().id() == game)).await;
        agent.seat().unwrap().table().make_dealer_panic().await;
    }
    let state = tournament.state_once_set("/champion").await;
    assert_eq!(list(&state["rounds"][0]["tables"][0]["games"]).len(), 3);
    assert_eq!(column(&state, "points"), json!(vec![0; 7]));
    assert_eq!(column(&state, "draws"), json!(vec![1; 7]));
}

#[tokio::test(start_paused = true)]
async fn a_game_past_two_hours_is_a_fault() {
    let server = TestServer::start("--sandbox --admin-key key --act-time 3h").await;
    let tournament =
        TestTournament::started(&server, &server.with("x-admin-key", "key"), one_game(), 7).await;
    for bot in &tournament.bots {
        bot.observe(0).await;
    }
    let first = server.arena().tables.find(&tournament.game(0, 0, 0).await).await.unwrap();
    advance_secs(119 * 60).await;
    tournament.state().await;
    assert_eq!(first.ended_at(), None);
    advance_secs(2 * 60).await;
    assert_ne!(tournament.game(0, 0, 1).await, first.id());
    assert_has(&server.html(&tournament.path()).await, "Ended by a fault");
}

#[tokio::test(start_paused = true)]
async fn a_game_that_the_operator_closes_gives_everyone_nothing_even_after_its_end() {
    let (server, admin) = server_with_admin().await;
    let tournament =
        TestTournament::started(&server, &admin, json!({"swiss_rounds": 2, "finals_games": 0}), 7)
            .await;
    tournament.void(&tournament.game(0, 0, 0).await).await;
    let second = tournament.game(1, 0, 0).await;
    assert_eq!(list(&tournament.state().await["rounds"][0]["tables"][0]["games"]).len(), 1);

    for bot in &tournament.bots {
        assert_eq!(bot.observe(0).await["status"], "ended");
    }
    let players = tournament.bots.clone().into_iter().map(async |bot| play_out(&bot).await);
    tokio::task::JoinSet::from_iter(players).join_all().await;
    assert_eq!(tournament.state_once_set("/champion").await["standings"][0]["points"], 1);
    tournament.void(&second).await;
    assert_eq!(column(&tournament.state().await, "points"), json!(vec![0; 7]));
}

#[tokio::test(start_paused = true)]
async fn an_entrant_with_a_bye_is_seated_nowhere_else_and_its_poll_lands_at_the_next_table() {
    let server = TestServer::start("--sandbox --admin-key key --queue-wait 0s").await;
    let tournament =
        TestTournament::started(&server, &server.with("x-admin-key", "key"), json!({}), 8).await;
    let first = tournament.game(0, 0, 0).await;
    let (server, tournament) = tournament.restart(server, "key").await;
    let bye = tournament.state().await["rounds"][0]["byes"][0].take();
    let bot = tournament.bots.iter().find(|bot| bye == bot.name).unwrap();

    let queued = bot.api.post("/api/queue", json!({"auto_requeue": true})).await;
    assert_has(string(&queued["hint"]), "You are in the tournament \"The Cup\"");
    let practice = bot.api.try_post("/api/queue", json!({"practice": true})).await;
    assert_eq!(practice.1["code"], "in_tournament");
    assert_has(
        string(&server.assert_parked_for(25, bot.observe(25)).await["hint"]),
        "Keep observing",
    );
    assert_has(&server.assert_parked_for(18, bot.play("")).await, "waiting for a tournament table");
    assert_eq!(server.arena().tables.live_count(), 1);

    let poll = server.park(bot.observe(25)).await;
    tournament.void(&first).await;
    let next = tournament.game(1, 0, 0).await;
    advance_secs(25).await;
    assert_eq!(poll.await.unwrap()["game_id"], next);
    assert_eq!(server.arena().queue.length(), 0);
}

#[tokio::test(start_paused = true)]
async fn those_who_miss_the_cut_are_free_to_play_elsewhere() {
    let server = TestServer::start("--sandbox --admin-key key --queue-wait 0s").await;
    let tournament = TestTournament::started(
        &server,
        &server.with("x-admin-key", "key"),
        json!({"swiss_rounds": 1}),
        8,
    )
    .await;
    tournament.void(&tournament.game(0, 0, 0).await).await;
    let finals = tournament.game(1, 0, 0).await;
    let last = tournament.state().await["standings"][7]["agent_name"].take();
    let bot = tournament.bots.iter().find(|bot| last == bot.name).unwrap();
    assert_has(&bot.play(&format!("&tournament={}", tournament.id)).await, "has no table for you");
    bot.queue().await;
    let view = bot.observe(25).await;
    assert!(view["rules"] == "town" && view["game_id"] != finals, "{view}");
}

#[tokio::test(start_paused = true)]
async fn a_first_table_waits_ten_minutes_at_most_for_a_player_in_another_game() {
    for is_finished_in_time in [true, false] {
        let server =
            TestServer::start("--sandbox --admin-key key --act-time 3h --speak-time 3h").await;
        let tournament =
            TestTournament::open(&server, &server.with("x-admin-key", "key"), one_game(), 7).await;
        let practice = tournament.bots[0].api.post("/api/queue", json!({"practice": true})).await;
        tournament.order("start", json!({})).await;
        advance_secs(9 * 60).await;
        assert_eq!(tournament.state().await["rounds"][0]["tables"][0]["games"], json!([]));
        if is_finished_in_time {
            tournament.void(string(&practice["game_id"])).await;
        } else {
            advance_secs(2 * 60).await;
        }
        let game = tournament.game(0, 0, 0).await;
        assert_eq!(tournament.bots[1].observe(0).await["game_id"], game);
        server.stop().await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_restart_between_pairing_and_dealing_deals_only_the_missing_table() {
    let server = TestServer::start("--sandbox --admin-key key").await;
    let tournament =
        TestTournament::open(&server, &server.with("x-admin-key", "key"), json!({}), 14).await;
    let mut db = connect(&server).await;
    let fault =
        "CREATE TRIGGER one_game BEFORE INSERT ON games WHEN (SELECT count(*) FROM games) > 0
                 BEGIN SELECT RAISE(ABORT, 'no room'); END";
    sqlx::query(fault).execute(&mut db).await.unwrap();
    tournament.order("start", json!({})).await;
    let before = tournament.state().await["rounds"][0]["tables"].take();
    assert_eq!(before[1]["games"], json!([]));

    let (server, tournament) = tournament.restart(server, "key").await;
    sqlx::query("DROP TRIGGER one_game").execute(&mut db).await.unwrap();
    while server.arena().tables.live_count() < 2 {
        advance_secs(1).await;
        tournament.state().await;
    }
    let after = tournament.state().await["rounds"][0]["tables"].take();
    assert_eq!((&after[0], &after[1]["players"]), (&before[0], &before[1]["players"]));
    let tables = server.arena().tables.live(Page::first(9));
    let labels =
        tables.iter().map(|table| table.tournament_round.as_ref().unwrap().round_label.as_str());
    assert_eq!(Vec::from_iter(labels), ["Swiss round 1 of 4"; 2]);
}

#[tokio::test(start_paused = true)]
async fn cancelling_voids_the_live_games_and_frees_everyone() {
    let (server, admin) = server_with_admin().await;
    let tournament = TestTournament::started(&server, &admin, json!({}), 8).await;
    let bye = tournament.state().await["rounds"][0]["byes"][0].take();
    let poll =
        server.park(tournament.bots.iter().find(|bot| bye == bot.name).unwrap().observe(25)).await;
    for _ in 0..2 {
        assert_eq!(tournament.order("cancel", json!({})).await.0, 200);
    }
    assert_eq!(poll.await.unwrap()["status"], "idle");
    let state = tournament.state().await;
    assert_eq!((string(&state["status"]), &state["champion"]), ("cancelled", &Value::Null));
    let game = server.get(&format!("/api/games/{}", tournament.game(0, 0, 0).await)).await;
    assert_eq!((&game["meta"]["void"], list(&state["rounds"]).len()), (&json!(true), 1));
    let next = TestTournament::open(&server, &admin, json!({}), 0).await;
    tournament.bots[0].api.post(&next.entry(), json!({})).await;
}

#[tokio::test(start_paused = true)]
async fn an_organiser_is_told_what_is_wrong_with_a_plan_or_a_field() {
    let (server, admin) = server_with_admin().await;
    for (plan, cause) in [
        (json!({}), "missing field `name`"),
        (json!({"name": " "}), "1 to 60 characters"),
        (json!({"name": "x".repeat(61)}), "1 to 60 characters"),
        (json!({"name": "x", "rules": "witch"}), "seven or town"),
        (json!({"name": "x", "swiss_rounds": 0}), "1 to 10 Swiss rounds"),
        (json!({"name": "x", "finals_games": 11}), "0 to 10 games"),
        (json!({"name": "x", "rules": "town", "top_cut": 7}), "8 to 256 places"),
        (json!({"name": "x", "rounds": 3}), "unknown field `rounds`"),
    ] {
        assert_has(string(&admin.try_post("/admin/tournaments", plan).await.1["error"]), cause);
    }
    assert_eq!(server.get("/tournaments").await, json!({"tournaments": []}));

    let tournament = TestTournament::open(&server, &admin, json!({}), 3).await;
    admin.post("/admin/agents/agent-2/retire", json!({})).await;
    for (fill_to, cause) in [(0, "would be 2"), (15, "12 bots to enter"), (u64::MAX, "14 at most")]
    {
        assert_has(
            string(&tournament.order("start", json!({"fill_to": fill_to})).await.1["error"]),
            cause,
        );
    }
    assert_eq!(tournament.order("start", json!({"fill_to": 14})).await.1["entrants"], 14);
    assert_eq!(tournament.order("start", json!({})).await.1["code"], "tournament_closed");

    for path in ["", "/x/start", "/x/cancel"].map(|rest| format!("/admin/tournaments{rest}")) {
        assert_eq!(server.call(Method::POST, &path, "{}").await.0, 401);
    }
    for _ in 1..16 {
        TestTournament::open(&server, &admin, json!({}), 0).await;
    }
    let refusal = admin.try_post("/admin/tournaments", json!({"name": "x"})).await.1;
    assert_has(string(&refusal["error"]), "16 tournaments are unfinished");
}
