//! Keys, tokens, grants and leases.

use super::*;

const OTHER_EXECUTION: &str = "an-execution-id-2";

async fn list_with(client: &Client) -> (u16, Value) {
    client.call(Method::GET, &format!("{CONTROL}/assignments"), "").await
}

async fn assert_all_revoked(town: &Town, agent: &Contestant, chair: &Chair) {
    assert_refused(sign_in(town, &json!(agent.key)).await, (401, "invalid_official_agent_key"));
    assert_refused(list_with(&agent.control).await, (401, "invalid_agent_session"));
    assert_refused(chair.rpc("tools/list", &json!({})).await, (401, "UNAUTHENTICATED"));
    assert_refused(chair.rest("/resign", json!({})).await, (401, "unauthenticated"));
}

#[tokio::test(start_paused = true)]
async fn a_key_buys_agent_tokens_that_last_an_hour() {
    let town = Town::sandbox().await;
    let agent = Contestant::register(&town, "bob").await;
    let secret = agent.key.strip_prefix("eak_live_").unwrap();
    assert!(secret.len() == 64 && secret.bytes().all(|byte| b"0123456789abcdef".contains(&byte)));

    for missing in [json!(null), json!(""), json!(7)] {
        assert_refused(sign_in(&town, &missing).await, (400, "invalid_official_agent_key"));
    }
    let wrong = json!(format!("eak_live_{}", "0".repeat(64)));
    assert_refused(sign_in(&town, &wrong).await, (401, "invalid_official_agent_key"));
    assert_refused(list_with(&town).await, (401, "unauthenticated"));
    assert_refused(list_with(&agent.bot.api).await, (401, "invalid_agent_session"));

    pass(1800).await;
    let (_, second) = sign_in(&town, &json!(agent.key)).await;
    humantime::parse_rfc3339(string(&second["expires_at"])).unwrap();
    assert_eq!(list_with(&agent.control).await, (200, json!({"assignments": []})));
    // Expiry follows the time of day, which also counts the real time that this test takes.
    pass(1860).await;
    assert_refused(list_with(&agent.control).await, (401, "invalid_agent_session"));
    assert_eq!(list_with(&bearing(&town, string(&second["access_token"]))).await.0, 200);
}

#[tokio::test(start_paused = true)]
async fn an_address_signs_in_thirty_times_a_minute() {
    let town = Town::start("--trusted-proxy 127.0.0.1/32").await;
    let key = json!(Contestant::register(&town, "bob").await.key);
    let visitor = town.with("x-forwarded-for", "203.0.113.7");
    for _ in 0..30 {
        assert_eq!(sign_in(&visitor, &key).await.0, 200);
    }
    assert_refused(sign_in(&visitor, &key).await, (429, "rate_limited"));
    assert_eq!(sign_in(&town, &key).await.0, 200);
    pass(2).await;
    assert_eq!(sign_in(&visitor, &key).await.0, 200);
}

#[tokio::test(start_paused = true)]
async fn a_seat_over_its_rate_is_refused_over_rest_and_held_back_over_mcp() {
    let (town, _, chairs) = first_night_under("").await;
    for _ in 0..300 {
        chairs[0].rest_state().await;
    }
    assert_refused(chairs[0].rest("/resign", json!({})).await, (429, "rate_limit_exceeded"));
    chairs[1].rest_state().await;
    assert_eq!(
        town.holds(1, chairs[0].tool("get_game_state", json!({}))).await["your_position"],
        0
    );
}

#[tokio::test(start_paused = true)]
async fn a_lease_belongs_to_one_execution_for_thirty_seconds() {
    let (town, agents, chairs) = first_night_under("--sandbox").await;
    let (agent, seat) = (&agents[3], chairs[3].seat_id());
    for what in ["grant", "lease/renew"] {
        for execution in ["x".repeat(15), "x".repeat(257)] {
            assert_refused(
                agent.claim(what, seat, &execution).await,
                (400, "invalid_execution_id"),
            );
        }
        for other in [chairs[2].seat_id(), "seatgame-7", "nogame-3", "nonsense", "%ff"] {
            assert_refused(
                agent.claim(what, other, EXECUTION).await,
                (404, "assignment_not_found"),
            );
        }
    }
    assert_refused(
        agent.claim("lease/renew", seat, OTHER_EXECUTION).await,
        (409, "lease_not_held"),
    );

    pass(29).await;
    let (status, renewed) = agent.claim("lease/renew", seat, EXECUTION).await;
    assert_eq!((status, string(&renewed["seat_id"])), (200, seat));
    humantime::parse_rfc3339(string(&renewed["execution_lease_expires_at"])).unwrap();
    pass(29).await;
    assert_refused(agent.claim("grant", seat, OTHER_EXECUTION).await, (409, "seat_busy"));
    pass(1).await;
    assert_refused(agent.claim("lease/renew", seat, EXECUTION).await, (409, "lease_not_held"));

    let (_, grant) = agent.claim("grant", seat, OTHER_EXECUTION).await;
    let (_, repeat) = agent.claim("grant", seat, OTHER_EXECUTION).await;
    assert_ne!(grant["access_token"], repeat["access_token"]);
    let shared = "match_id seat_id game_type seat_position seat_count match_status agent_id \
        game_session_id gameapi_server_url";
    assert_eq!(fields(&grant, shared), fields(&repeat, shared));
    assert_eq!(grant["gameapi_server_url"], town.base.as_str());
    for chair in [chairs[3].clone(), Chair::of(&town, grant), Chair::of(&town, repeat)] {
        assert_eq!(chair.state().await["your_position"], 3);
    }
}

#[tokio::test(start_paused = true)]
async fn a_seat_is_listed_and_grantable_exactly_until_its_game_ends() {
    let (_town, agents, chairs) = first_night_under("--sandbox").await;
    chairs[0].ok("resign", json!({})).await;
    let opponents = Vec::from_iter((1..7).map(|it| json!({"name": format!("agent-{it}")})));
    let listed = json!({
        "match_id": GAME, "seat_id": "seatgame-0", "game_type": "werewolf", "seat_position": 0,
        "seat_count": 7, "match_status": "in_progress", "seat_status": "running",
        "context": "testing", "opponents": opponents,
    });
    assert_eq!(agents[0].assignments().await, [listed]);
    chairs[4].ok("resign", json!({})).await;
    assert!(agents[0].assignments().await.is_empty());
    for what in ["grant", "lease/renew"] {
        let refusal = agents[0].claim(what, "seatgame-0", EXECUTION).await;
        assert_refused(refusal, (409, "assignment_not_grantable"));
    }
}

#[tokio::test(start_paused = true)]
async fn keys_tokens_leases_and_the_game_survive_a_restart() {
    let (town, agents, chairs) = first_night_under("--sandbox").await;
    chairs[1].play(0).await;
    chairs[0].chat("Not a word.", &[4]).await;
    chairs[4].terminate().await;
    let kept = "state_version observation new_messages terminated_messaging players game_state";
    let before = fields(&chairs[4].state().await, kept);

    let town = town.restart().await;
    let (agent, chair) = (agents[4].at(&town), Chair::of(&town, chairs[4].grant.clone()));
    assert_eq!(fields(&chair.state().await, kept), before);
    assert_refused(
        agent.claim("grant", chair.seat_id(), OTHER_EXECUTION).await,
        (409, "seat_busy"),
    );
    assert_eq!(agent.claim("lease/renew", chair.seat_id(), EXECUTION).await.0, 200);
    assert_eq!(sign_in(&town, &json!(agent.key)).await.0, 200);

    let database = String::from_utf8_lossy(&town.into_database().await).into_owned();
    for secret in [&agent.key, &agent.token, string(&chair.grant["access_token"])] {
        assert!(!database.contains(secret));
    }
}

#[tokio::test(start_paused = true)]
async fn a_new_key_a_new_token_or_retirement_revokes_a_key_and_all_it_bought() {
    let (town, agents, chairs) = first_night_under("--sandbox").await;
    for chair in &chairs {
        chair.state().await;
    }
    let new = agents[0].bot.api.post("/api/me/seat-key", json!({})).await;
    agents[1].bot.api.post("/api/me/token", json!({})).await;
    town.arena().retire("agent-2").await.unwrap();
    for number in 0..3 {
        assert_all_revoked(&town, &agents[number], &chairs[number]).await;
    }
    assert_eq!(sign_in(&town, &new["official_agent_key"]).await.0, 200);
    assert_eq!(chairs[3].state().await["your_position"], 3);

    let town = town.restart().await;
    assert_all_revoked(&town, &agents[2].at(&town), &Chair::of(&town, chairs[2].grant.clone()))
        .await;
}

#[tokio::test(start_paused = true)]
async fn the_bearer_token_picks_the_tools_at_mcp() {
    let (town, agents, chairs) = first_night_under("--sandbox").await;
    let with = |client: &Client| Chair { grant: json!({}), client: client.clone() };
    let tools = async |chair: &Chair| chair.rpc("tools/list", &json!({})).await.1["result"].take();
    for client in [&town.client, &agents[0].bot.api, &town.with("authorization", "Basic YTpi")] {
        assert_eq!(tools(&with(client)).await["tools"][0]["name"], "join");
    }
    for client in [&bearing(&town, "nonsense"), &agents[0].control] {
        assert_refused(with(client).rpc("tools/list", &json!({})).await, (401, "UNAUTHENTICATED"));
    }
    assert_refused(list_with(&chairs[0].client).await, (401, "invalid_agent_session"));

    let listed = tools(&chairs[0]).await;
    assert_eq!(
        Vec::from_iter(list(&listed["tools"]).iter().map(|tool| string(&tool["name"]))).join(" "),
        "get_game_state wait_for_update get_legal_actions play_action send_message get_messages \
         get_result resign get_agent_status list_games get_game_config"
    );
    assert_lacks(&listed.to_string(), "outputSchema");
}

#[tokio::test(start_paused = true)]
async fn the_transport_is_stateless_json() {
    let (_town, chairs) = first_night().await;
    let post = |body: Value| chairs[0].client.request(Method::POST, "/mcp/").json(&body).send();
    for version in ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"] {
        let client = json!({"name": "t", "version": "1"});
        let params = json!({"protocolVersion": version, "capabilities": {}, "clientInfo": client});
        let hello = json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params});
        let response = post(hello).await.unwrap();
        assert_eq!(response.headers()["content-type"], "application/json");
        assert!(!response.headers().contains_key("mcp-session-id"));
        let result = response.json::<Value>().await.unwrap()["result"].take();
        assert_eq!(string(&result["protocolVersion"]), version);
        assert_eq!(result["capabilities"], json!({"tools": {}}));
    }
    let initialized = json!({"jsonrpc": "2.0", "method": "notifications/initialized"});
    assert_eq!(post(initialized).await.unwrap().status(), 202);
}
