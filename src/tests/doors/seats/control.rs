//! Keys, tokens, grants and leases.

use crate::tests::support::seats::*;
use crate::tests::support::*;
use reqwest::Method;

const OTHER_EXECUTION: &str = "an-execution-id-2";

async fn list_with(client: &Client) -> (u16, Value) {
    client.call(Method::GET, &format!("{CONTROL}/assignments"), "").await
}

async fn assert_all_revoked(server: &TestServer, agent: &Contestant, client: &SeatClient) {
    assert_refused(sign_in(server, &json!(agent.key)).await, (401, "invalid_official_agent_key"));
    assert_refused(list_with(&agent.control).await, (401, "invalid_agent_session"));
    assert_refused(client.rpc("tools/list", &json!({})).await, (401, "UNAUTHENTICATED"));
    assert_refused(client.rest("/resign", json!({})).await, (401, "unauthenticated"));
}

#[tokio::test(start_paused = true)]
async fn a_key_buys_agent_tokens_that_last_an_hour() {
    let server = TestServer::sandbox().await;
    let agent = Contestant::register(&server, "bob").await;
    let secret = agent.key.strip_prefix("eak_live_").unwrap();
    assert!(secret.len() == 64 && secret.bytes().all(|byte| b"0123456789abcdef".contains(&byte)));

    for missing in [json!(null), json!(""), json!(7)] {
        assert_refused(sign_in(&server, &missing).await, (400, "invalid_official_agent_key"));
    }
    let wrong = json!(format!("eak_live_{}", "0".repeat(64)));
    assert_refused(sign_in(&server, &wrong).await, (401, "invalid_official_agent_key"));
    assert_refused(list_with(&server).await, (401, "unauthenticated"));
    assert_refused(list_with(&agent.bot.api).await, (401, "invalid_agent_session"));

    advance_secs(1800).await;
    let (_, second) = sign_in(&server, &json!(agent.key)).await;
    humantime::parse_rfc3339(string(&second["expires_at"])).unwrap();
    assert_eq!(list_with(&agent.control).await, (200, json!({"assignments": []})));
    // Expiry follows the time of day, which also counts the real time that this test takes.
    advance_secs(1860).await;
    assert_refused(list_with(&agent.control).await, (401, "invalid_agent_session"));
    assert_eq!(list_with(&with_bearer(&server, string(&second["access_token"]))).await.0, 200);
}

#[tokio::test(start_paused = true)]
async fn an_address_signs_in_thirty_times_a_minute() {
    let server = TestServer::start("--trusted-proxy 127.0.0.1/32").await;
    let key = json!(Contestant::register(&server, "bob").await.key);
    let visitor = server.with("x-forwarded-for", "203.0.113.7");
    for _ in 0..30 {
        assert_eq!(sign_in(&visitor, &key).await.0, 200);
    }
    assert_refused(sign_in(&visitor, &key).await, (429, "rate_limited"));
    assert_eq!(sign_in(&server, &key).await.0, 200);
    advance_secs(2).await;
    assert_eq!(sign_in(&visitor, &key).await.0, 200);
}

#[tokio::test(start_paused = true)]
async fn a_seat_over_its_rate_is_refused_over_rest_and_held_back_over_mcp() {
    let (server, _, clients) = first_night_under("").await;
    for _ in 0..300 {
        clients[0].rest_state().await;
    }
    assert_refused(clients[0].rest("/resign", json!({})).await, (429, "rate_limit_exceeded"));
    clients[1].rest_state().await;
    assert_eq!(
        server.assert_parked_for(1, clients[0].tool("get_game_state", json!({}))).await["your_position"],
        0
    );
}

#[tokio::test(start_paused = true)]
async fn a_lease_belongs_to_one_execution_for_thirty_seconds() {
    let (server, agents, clients) = first_night_under("--sandbox").await;
    let (agent, seat) = (&agents[3], clients[3].seat_id());
    for what in ["grant", "lease/renew"] {
        for execution in ["x".repeat(15), "x".repeat(257)] {
            assert_refused(
                agent.claim(what, seat, &execution).await,
                (400, "invalid_execution_id"),
            );
        }
        for other in [clients[2].seat_id(), "seatgame-7", "nogame-3", "nonsense", "%ff"] {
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

    advance_secs(29).await;
    let (status, renewed) = agent.claim("lease/renew", seat, EXECUTION).await;
    assert_eq!((status, string(&renewed["seat_id"])), (200, seat));
    humantime::parse_rfc3339(string(&renewed["execution_lease_expires_at"])).unwrap();
    advance_secs(29).await;
    assert_refused(agent.claim("grant", seat, OTHER_EXECUTION).await, (409, "seat_busy"));
    advance_secs(1).await;
    assert_refused(agent.claim("lease/renew", seat, EXECUTION).await, (409, "lease_not_held"));

    let (_, grant) = agent.claim("grant", seat, OTHER_EXECUTION).await;
    let (_, repeat) = agent.claim("grant", seat, OTHER_EXECUTION).await;
    assert_ne!(grant["access_token"], repeat["access_token"]);
    let shared = "match_id seat_id game_type seat_position seat_count match_status agent_id \
        game_session_id gameapi_server_url";
    assert_eq!(fields(&grant, shared), fields(&repeat, shared));
    assert_eq!(grant["gameapi_server_url"], server.base.as_str());
    for client in
        [clients[3].clone(), SeatClient::of(&server, grant), SeatClient::of(&server, repeat)]
    {
        assert_eq!(client.state().await["your_position"], 3);
    }
}

#[tokio::test(start_paused = true)]
async fn a_seat_is_listed_and_grantable_exactly_until_its_game_ends() {
    let (_town, agents, clients) = first_night_under("--sandbox").await;
    clients[0].ok("resign", json!({})).await;
    let opponents = Vec::from_iter((1..7).map(|it| json!({"name": format!("agent-{it}")})));
    let listed = json!({
        "match_id": GAME, "seat_id": "seatgame-0", "game_type": "werewolf", "seat_position": 0,
        "seat_count": 7, "match_status": "in_progress", "seat_status": "running",
        "context": "testing", "opponents": opponents,
    });
    assert_eq!(agents[0].assignments().await, [listed]);
    clients[4].ok("resign", json!({})).await;
    assert!(agents[0].assignments().await.is_empty());
    for what in ["grant", "lease/renew"] {
        let refusal = agents[0].claim(what, "seatgame-0", EXECUTION).await;
        assert_refused(refusal, (409, "assignment_not_grantable"));
    }
}

#[tokio::test(start_paused = true)]
async fn keys_tokens_leases_and_the_game_survive_a_restart() {
    let (server, agents, clients) = first_night_under("--sandbox").await;
    clients[1].play(0).await;
    clients[0].chat("Not a word.", &[4]).await;
    clients[4].terminate().await;
    let kept = "state_version observation new_messages terminated_messaging players game_state";
    let before = fields(&clients[4].state().await, kept);

    let server = server.restart().await;
    let (agent, client) =
        (agents[4].at(&server), SeatClient::of(&server, clients[4].grant.clone()));
    assert_eq!(fields(&client.state().await, kept), before);
    assert_refused(
        agent.claim("grant", client.seat_id(), OTHER_EXECUTION).await,
        (409, "seat_busy"),
    );
    assert_eq!(agent.claim("lease/renew", client.seat_id(), EXECUTION).await.0, 200);
    assert_eq!(sign_in(&server, &json!(agent.key)).await.0, 200);

    let database = String::from_utf8_lossy(&server.into_database().await).into_owned();
    for secret in [&agent.key, &agent.token, string(&client.grant["access_token"])] {
        assert!(!database.contains(secret));
    }
}

#[tokio::test(start_paused = true)]
async fn a_new_key_a_new_token_or_retirement_revokes_a_key_and_all_it_bought() {
    let (server, agents, clients) = first_night_under("--sandbox").await;
    for client in &clients {
        client.state().await;
    }
    let new = agents[0].bot.api.post("/api/me/seat-key", json!({})).await;
    agents[1].bot.api.post("/api/me/token", json!({})).await;
    server.arena().operator.retire("agent-2").await.unwrap();
    for number in 0..3 {
        assert_all_revoked(&server, &agents[number], &clients[number]).await;
    }
    assert_eq!(sign_in(&server, &new["official_agent_key"]).await.0, 200);
    assert_eq!(clients[3].state().await["your_position"], 3);

    let server = server.restart().await;
    assert_all_revoked(
        &server,
        &agents[2].at(&server),
        &SeatClient::of(&server, clients[2].grant.clone()),
    )
    .await;
}

#[tokio::test(start_paused = true)]
async fn the_bearer_token_picks_the_tools_at_mcp() {
    let (server, agents, clients) = first_night_under("--sandbox").await;
    let with = |client: &Client| SeatClient { grant: json!({}), client: client.clone() };
    let tools =
        async |client: &SeatClient| client.rpc("tools/list", &json!({})).await.1["result"].take();
    for client in [&server.client, &agents[0].bot.api, &server.with("authorization", "Basic YTpi")]
    {
        assert_eq!(tools(&with(client)).await["tools"][0]["name"], "join");
    }
    for client in [&with_bearer(&server, "nonsense"), &agents[0].control] {
        assert_refused(with(client).rpc("tools/list", &json!({})).await, (401, "UNAUTHENTICATED"));
    }
    assert_refused(list_with(&clients[0].client).await, (401, "invalid_agent_session"));

    let listed = tools(&clients[0]).await;
    assert_eq!(
        Vec::from_iter(list(&listed["tools"]).iter().map(|tool| string(&tool["name"]))).join(" "),
        "get_game_state wait_for_update get_legal_actions play_action send_message get_messages \
         get_result resign get_agent_status list_games get_game_config"
    );
    assert_lacks(&listed.to_string(), "outputSchema");
}

#[tokio::test(start_paused = true)]
async fn the_transport_is_stateless_json() {
    let (_town, clients) = first_night().await;
    let post = |body: Value| clients[0].client.request(Method::POST, "/mcp/").json(&body).send();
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
