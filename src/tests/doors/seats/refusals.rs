//! Every game error, by both transports. None changes anything.

use crate::test_support::noisy_inputs;
use crate::tests::support::seats::*;
use crate::tests::support::*;
use reqwest::Method;

/// Asserts the MCP code, and the REST status and code, of one call.
async fn assert_both(
    client: &SeatClient,
    call: Call,
    code: &str,
    (status, rest_code): (u16, &str),
) {
    let before = client.tool("get_game_state", json!({})).await;
    let (tool, arguments, route, body) = match call {
        Call::Move(action) => {
            let version = &before["state_version"];
            let arguments = json!({"action_id": action.to_string(), "state_version": version});
            ("play_action", arguments, "/step", json!({"action": action}))
        }
        Call::Chat(content, to) => {
            let arguments = json!({"message_type": "chat", "content": content, "recipients": to});
            let body = json!({"type": "chat", "content": content, "recipients": to});
            ("send_message", arguments, "/message", body)
        }
        Call::Resign => ("resign", json!({}), "/resign", json!({})),
    };
    assert_refused((200, client.tool(tool, arguments).await), (200, code));
    let refusal = client.rest(route, body).await;
    assert!(refusal.1["recovery_action"]["action"].is_string());
    assert_refused(refusal, (status, rest_code));
    assert_eq!(client.tool("get_game_state", json!({})).await, before);
}

enum Call {
    Move(i64),
    Chat(Value, Vec<i64>),
    Resign,
}

fn chat(content: &str) -> Call {
    Call::Chat(json!(content), Vec::new())
}

#[tokio::test(start_paused = true)]
async fn a_token_is_for_one_game_which_stays_readable_for_five_minutes() {
    let (server, clients) = first_night().await;
    let asking_for = |id: &Value| {
        let mut client = clients[0].clone();
        client.grant["game_session_id"] = id.clone();
        client
    };
    let not_found = (404, "session_not_found");
    assert_both(&asking_for(&json!("nogame")), Call::Resign, "SESSION_NOT_FOUND", not_found).await;
    let other = Contestant::register(&server, "other").await.test_table(7).await;
    let stranger = asking_for(&other[0].grant["game_session_id"]);
    assert_both(&stranger, Call::Resign, "AGENT_NOT_IN_SESSION", (403, "user_not_in_game")).await;

    clients[0].ok("resign", json!({})).await;
    clients[4].ok("resign", json!({})).await;
    for call in [Call::Move(2), Call::Resign] {
        assert_both(&clients[0], call, "GAME_ALREADY_COMPLETE", (409, "game_already_finished"))
            .await;
    }
    assert_both(&clients[1], chat("Well played."), "WRONG_PHASE", (409, "wrong_phase")).await;
    advance_secs(270).await;
    clients[0].ok("get_result", json!({})).await;
    advance_secs(60).await;
    assert_both(&clients[0], Call::Resign, "SESSION_NOT_FOUND", not_found).await;
}

#[tokio::test(start_paused = true)]
async fn nothing_can_be_played_before_the_start() {
    let server = TestServer::sandbox().await;
    let clients = Contestant::register(&server, "bob").await.test_table(7).await;
    for call in [Call::Move(1), chat("Hello?"), Call::Resign] {
        assert_both(&clients[0], call, "GAME_NOT_STARTED", (409, "game_not_started")).await;
    }
}

#[tokio::test(start_paused = true)]
async fn moves_at_the_wrong_time_or_target() {
    let (_town, clients) = first_night().await;
    assert_both(&clients[1], chat("Hello?"), "WRONG_PHASE", (409, "wrong_phase")).await;
    assert_both(&clients[0], Call::Move(2), "NOT_YOUR_TURN", (409, "not_your_turn")).await;
    for action in [1, 7, 8, -1] {
        assert_both(&clients[1], Call::Move(action), "INVALID_ACTION", (400, "invalid_action"))
            .await;
    }
    for (seat, version) in [(1, json!(null)), (1, json!(1)), (0, json!(-1))] {
        let stale = json!({"action_id": "9", "state_version": version});
        let refusal = clients[seat].tool("play_action", stale).await;
        assert_eq!(refusal["error"], "STALE_STATE");
        assert_eq!(refusal["next_actions"], clients[seat].state().await["next_actions"]);
    }
    clients[1].play(0).await;
    assert_both(&clients[0], Call::Move(2), "WRONG_PHASE", (409, "wrong_phase")).await;
}

#[tokio::test(start_paused = true)]
async fn the_dead_can_only_read() {
    let (_town, clients) = second_day().await;
    for call in [Call::Move(1), chat("Boo."), Call::Resign] {
        assert_both(&clients[2], call, "PLAYER_ELIMINATED", (403, "player_eliminated")).await;
    }
    clients[1].chat("We miss you.", &[2]).await;
    let state = clients[2].state().await;
    assert_eq!(state["new_messages"][0]["content"], "We miss you.");
    assert_eq!(state["next_actions"][0]["tool"], "wait_for_update");
    vote(&clients, &[(1, 7), (3, 7), (4, 7), (5, 7), (6, 7)]).await;
    assert_both(&clients[2], chat("Boo."), "WRONG_PHASE", (409, "wrong_phase")).await;
}

#[tokio::test(start_paused = true)]
async fn chats_are_refused_rather_than_cut() {
    let (_town, clients) = first_day().await;
    let client = &clients[3];
    for to in [vec![3], vec![7], vec![-1], vec![1, 2]] {
        let call = Call::Chat(json!(""), to);
        assert_both(client, call, "INVALID_RECIPIENTS", (400, "invalid_recipients")).await;
    }
    for empty in [json!(null), json!(""), json!(" \n\u{200b}")] {
        let call = Call::Chat(empty, Vec::new());
        assert_both(client, call, "INVALID_CONTENT", (400, "invalid_content")).await;
    }
    for long in ["狼".repeat(1025), "word ".repeat(300)] {
        assert_both(client, chat(&long), "MESSAGE_TOO_LONG", (400, "message_too_long")).await;
    }
    assert_both(client, chat(&"a\n".repeat(51)), "TOO_MANY_WORDS", (400, "too_many_words")).await;

    for longest in ["狼".repeat(1024), ["a"; 50].join(" ")] {
        assert_eq!(client.chat(&longest, &[]).await["message"]["content"], longest);
    }
    for _ in 0..3 {
        client.chat("Psst.", &[0]).await;
    }
    let quota = (429, "messages_quota_exceeded");
    assert_both(client, chat("A sixth."), "MESSAGES_QUOTA_EXCEEDED", quota).await;
    assert_eq!(client.state().await["terminated_messaging"], json!([]));
    assert_eq!(client.terminate().await["terminated_messaging"], json!([3]));
}

#[tokio::test(start_paused = true)]
async fn no_credential_can_be_spoken_or_published_as_reasoning() {
    let (server, agents, clients) = first_night_under("--sandbox").await;
    let (agent, client) = (&agents[1], &clients[1]);
    let secrets =
        [&agent.key, &agent.token, &agent.bot.token, string(&client.grant["access_token"])];
    let why = format!("A hunch. {}", secrets.join(" "));
    client
        .ok("play_action", json!({"action_id": "0", "state_version": 0, "reasoning_summary": why}))
        .await;
    for secret in secrets {
        let call = chat(&format!("Mine is {secret}."));
        assert_both(client, call, "INVALID_CONTENT", (400, "invalid_content")).await;
        let spoken = agent.bot.api.try_post("/api/act", json!({"type": "speak", "text": secret}));
        assert_eq!(spoken.await.1["code"], "holds_token");
    }
    assert_lacks(&server.text("/api/games/seatgame").await, "A hunch.");
    clients[0].ok("resign", json!({})).await;
    clients[4].ok("resign", json!({})).await;
    assert_has(&server.text("/api/games/seatgame").await, "A hunch. eak_live_… wsa_… lt_… wst_…");
}

#[tokio::test(start_paused = true)]
async fn only_malformed_calls_are_marked_as_errors() {
    let (_town, clients) = first_night().await;
    for (name, arguments) in [
        ("howl", json!({})),
        ("get_game_state", json!({})),
        ("play_action", json!({"session_id": GAME, "action_id": [0]})),
        ("send_message", json!({"session_id": GAME, "message_type": "shout"})),
        ("wait_for_update", json!({"session_id": GAME, "timeout_seconds": "soon"})),
    ] {
        let reply =
            clients[1].rpc("tools/call", &json!({"name": name, "arguments": arguments})).await;
        assert_eq!(reply.1["result"]["isError"], true, "{name}");
    }
    for (route, body) in [("/step", json!({"action": "0"})), ("/message", json!([]))] {
        let refusal = clients[1].rest(route, body).await;
        assert_eq!(refusal.1["recovery_action"]["action"], "fetch_state");
        assert_refused(refusal, (422, "invalid_request"));
    }
}

#[tokio::test(start_paused = true)]
async fn a_failing_store_is_an_error_that_a_client_survives() {
    let (server, clients) = first_night().await;
    clients[1].state().await;
    let mut blocker = connect(&server).await;
    sqlx::query("BEGIN IMMEDIATE").execute(&mut blocker).await.unwrap();
    assert_both(&clients[1], Call::Move(0), "STALE_STATE", (503, "unavailable")).await;
    sqlx::query("ROLLBACK").execute(&mut blocker).await.unwrap();
    assert_eq!(clients[1].play(0).await["state_version"], 1);
}

#[tokio::test(start_paused = true)]
async fn any_body_is_answered() {
    let (_town, agents, clients) = first_night_under("--sandbox").await;
    clients[1].play(0).await;
    let (control, seat) = (&agents[0].control, &clients[0].client);
    let chat = r#"{"type": "chat", "content": "Hello.", "recipients": [3]}"#;
    let call = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {
        "name": "play_action",
        "arguments": {"session_id": GAME, "action_id": "3", "state_version": 1},
    }});
    for (client, path, sample) in [
        (control, "/tournament/agent/authenticate", r#"{"official_agent_key": "eak_live_0"}"#),
        (
            control,
            "/tournament/agent/assignments/seatgame-0/grant",
            r#"{"execution_id": "0123456789abcdef"}"#,
        ),
        (seat, "/games/seatgame/step", r#"{"action": 3}"#),
        (seat, "/games/seatgame/message", chat),
        (seat, "/mcp", &call.to_string()),
    ] {
        for body in noisy_inputs(&[sample]) {
            let response = client.request(Method::POST, path).body(body.clone()).send().await;
            assert!(response.unwrap().status().as_u16() < 500, "{path}: {}", body.escape_ascii());
        }
    }
}
