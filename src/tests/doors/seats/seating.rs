//! Getting a seat: the queue, and test tables.

use crate::tests::support::seats::*;
use crate::tests::support::*;
use reqwest::Method;

#[tokio::test(start_paused = true)]
async fn a_test_table_starts_when_its_last_seat_connects() {
    let server = TestServer::sandbox().await;
    let bob = Contestant::register(&server, "bob").await;
    let clients = bob.test_table(7).await;
    let statuses = async |seat: usize| {
        fields(&bob.assignments().await[seat], "match_status seat_status opponents")
    };
    let status = |of_match: &str, of_seat: &str| json!({"match_status": of_match, "seat_status": of_seat, "opponents": []});
    clients[0].ok("get_messages", json!({})).await;
    assert_eq!(statuses(0).await, status("starting", "pending"));

    let state = clients[0].state().await;
    assert_eq!(
        fields(&state, "waiting_for_players is_current_actor current_actor phase"),
        json!({
            "waiting_for_players": [1, 2, 3, 4, 5, 6], "is_current_actor": false,
            "current_actor": null, "phase": "moving",
        })
    );
    assert_eq!(statuses(0).await, status("starting", "running"));
    assert_eq!(state["players"][3]["name"], "bob (Player3, Self-hosted)");
    let ids = clients.iter().map(|client| string(&client.grant["agent_id"]));
    assert_eq!(std::collections::BTreeSet::from_iter(ids).len(), 7);

    clients[1].ok("wait_for_update", json!({"since_version": 0, "timeout_seconds": 0})).await;
    clients[2].ok("get_legal_actions", json!({})).await;
    clients[3].tool("play_action", json!({"action_id": "0", "state_version": 0})).await;
    clients[4].rest_state().await;
    assert_eq!(clients[5].state().await["waiting_for_players"], json!([6]));
    assert_eq!(clients[6].state().await.get("waiting_for_players"), None);
    assert_eq!(statuses(6).await, status("in_progress", "running"));
}

#[tokio::test(start_paused = true)]
async fn one_agent_in_several_seats_survives_a_restart_and_reads_well_afterwards() {
    for own_seats in [3, 7] {
        let server = TestServer::sandbox().await;
        let bob = Contestant::register(&server, "bob").await;
        let id = string(&bob.test_table(own_seats).await[0].grant["match_id"]).to_owned();
        let server = server.restart().await;
        let bob = bob.at(&server);
        assert_eq!(list(&bob.assignments().await[0]["opponents"]).len(), 7 - own_seats);
        let clients = bob.take_seats().await;
        assert_eq!(clients.len(), own_seats);
        play_to_the_end(&clients).await;

        assert!(bob.assignments().await.is_empty());
        let result = clients[0].ok("get_result", json!({})).await;
        assert_eq!(result["returns"].as_object().unwrap().len(), 7);
        let me = bob.bot.api.get("/api/me").await;
        assert_eq!(fields(&me, "games last_game"), json!({"games": 0, "last_game": id}));
        assert_has(&server.html(&format!("/g/{id}")).await, "Verified");
        assert_has(&server.html("/b/bob").await, &id);
        let games = server.html("/games?agent=bob").await;
        assert_eq!(games.matches(&format!("href=\"/g/{id}\"")).count(), 1);
        assert_lacks(&games, "bob, bob");
        assert_eq!(server.arena().operator.rerate().await.unwrap(), 0);
    }
}

#[tokio::test(start_paused = true)]
async fn test_tables_have_their_terms_and_their_limit() {
    let server = TestServer::sandbox().await;
    let bob = Contestant::register(&server, "bob").await;
    let open = async |terms: Value| bob.bot.api.try_post("/api/tables", terms).await.1;
    let full = json!({"rules": "seven", "own_seats": 7});
    assert_eq!(server.try_post("/api/tables", full.clone()).await.1["code"], "no_token");
    for (terms, code) in [
        (json!({"own_seats": 2}), "bad_terms"),
        (json!({"rules": "seven", "own_seats": 0}), "bad_terms"),
        (json!({"rules": "seven", "own_seats": 8}), "bad_terms"),
        (json!({"rules": "seven", "own_seats": 2, "clock": 0}), "bad_terms"),
        (json!({"rules": "seven", "own_seats": 2, "agents": 2}), "malformed"),
        (json!({"rules": "seven"}), "malformed"),
    ] {
        assert_eq!(open(terms).await["code"], code);
    }
    bob.bot.queue().await;
    for _ in 0..4 {
        assert!(open(full.clone()).await["game_id"].is_string());
    }
    assert_eq!(server.arena().queue.length(), 0);
    assert_eq!(open(json!({"rules": "seven", "own_seats": 1})).await["code"], "bad_terms");
    assert_eq!(bob.assignments().await.len(), 28);

    let client = bob.take_seats().await.remove(0);
    advance_secs(240).await;
    eventually(|| server.arena().tables.live_count() == 0).await;
    assert!(bob.assignments().await.is_empty());
    assert_eq!(
        fields(
            &client.ok("get_result", json!({})).await,
            "is_terminal your_return termination_reason"
        ),
        json!({"is_terminal": true, "your_return": 0.0, "termination_reason": "cancelled"})
    );
    assert!(open(full).await["game_id"].is_string());
}

#[tokio::test(start_paused = true)]
async fn polling_assignments_keeps_an_agent_present_and_requeues_it() {
    let server = TestServer::start("--sandbox --queue-wait 30s").await;
    let bob = Contestant::register(&server, "bob").await;
    bob.bot.api.post("/api/queue", json!({"rules": "seven"})).await;
    for game in 1..=2 {
        // A real client's polls are a little over ten seconds apart.
        for _ in 0..3 {
            assert!(bob.assignments().await.is_empty());
            advance_secs(11).await;
        }
        eventually(|| server.arena().tables.live_count() == 1).await;
        let clients = bob.take_seats().await;
        play_to_the_end(&clients).await;
        eventually(|| server.arena().tables.live_count() == 0).await;
        assert_eq!(bob.bot.api.get("/api/me").await["games"], game);
    }
    bob.bot.api.call(Method::DELETE, "/api/queue", "").await;
    bob.assignments().await;
    assert_eq!(server.arena().queue.length(), 0);
}

#[tokio::test(start_paused = true)]
async fn other_rulesets_are_no_business_of_this_door() {
    let server = TestServer::start("--sandbox --queue-wait 15s").await;
    let bob = Contestant::register(&server, "bob").await;
    bob.bot.api.post("/api/queue", json!({"rules": "town"})).await;
    for _ in 0..3 {
        bob.assignments().await;
        advance_secs(9).await;
    }
    assert_eq!(server.arena().queue.length(), 1);

    let seated = bob.bot.api.post("/api/queue", json!({"practice": true})).await;
    assert!(bob.assignments().await.is_empty());
    for seat in 0..8 {
        let seat_id = format!("{}-{seat}", string(&seated["game_id"]));
        assert_refused(
            bob.claim("grant", &seat_id, EXECUTION).await,
            (404, "assignment_not_found"),
        );
    }
    assert_eq!(server.with("accept", "application/json").get("/games").await, json!({"games": []}));
}

#[tokio::test(start_paused = true)]
async fn a_seat_that_autopilot_takes_is_no_longer_assigned() {
    let (_town, agents, clients) = first_night_under("--sandbox").await;
    agents[2].bot.play("&autopilot=Be+bold&wait=0").await;
    assert!(agents[2].assignments().await.is_empty());
    let refusal = agents[2].claim("grant", clients[2].seat_id(), EXECUTION).await;
    assert_refused(refusal, (409, "assignment_not_grantable"));
    assert_eq!(clients[2].tool("resign", json!({})).await["error"], "NOT_YOUR_TURN");
}
