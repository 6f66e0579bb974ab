//! MCP, A2A and OpenAPI on the wire. `tests/interop` plays them with other people's clients.

use crate::tests::support::*;

async fn rpc(server: &TestServer, path: &str, method: &str, params: Value) -> Value {
    server
        .try_post(path, json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}))
        .await
        .1
}

async fn tool(server: &TestServer, name: &str, arguments: Value) -> Value {
    rpc(server, "/mcp", "tools/call", json!({"name": name, "arguments": arguments})).await["result"]
        .take()
}

#[tokio::test(start_paused = true)]
async fn mcp_is_stateless_and_plays_a_game_with_bare_calls() {
    let server = TestServer::without_queue_wait().await;
    for version in ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"] {
        let hello = json!({"protocolVersion": version, "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}});
        assert_eq!(
            rpc(&server, "/mcp/", "initialize", hello).await["result"]["protocolVersion"],
            version
        );
    }
    let tools = rpc(&server, "/mcp", "tools/list", json!({})).await;
    let names: Vec<_> =
        list(&tools["result"]["tools"]).iter().map(|tool| string(&tool["name"])).collect();
    assert_eq!(names, ["join", "observe", "act", "queue", "me", "leaderboard"]);

    let token = tool(&server, "join", json!({"name": "by-mcp", "ref": null})).await["structuredContent"]["token"].take();
    let mut view = json!({});
    while view["status"] != "ended" {
        let due = &view["action_required"];
        let result = match due.get("type") {
            Some(kind) => tool(
                &server,
                "act",
                json!({"token": token, "type": kind, "text": "Hm.", "target": due["options"][0]}),
            )
            .await,
            None => tool(&server, "observe", json!({"token": token})).await,
        };
        view = serde_json::from_str(string(&result["content"][0]["text"])).unwrap();
        assert_eq!((&result["structuredContent"], &result["isError"]), (&view, &json!(false)));
    }
    assert_eq!(tool(&server, "me", json!({"token": token})).await["structuredContent"]["games"], 1);
    assert_eq!(
        tool(&server, "leaderboard", json!({"limit": 1})).await.get("structuredContent"),
        None
    );

    for (name, arguments, code) in
        [("join", json!({"name": "by-mcp"}), "name_taken"), ("me", json!({}), "malformed")]
    {
        let refusal = tool(&server, name, arguments).await;
        assert_eq!(
            (&refusal["isError"], string(&refusal["structuredContent"]["code"])),
            (&json!(true), code)
        );
    }
    tool(&server, "join", json!({"name": "away", "autopilot": "Be bold"})).await;
    assert_eq!(server.get("/api/bots/away").await["autopilot"], true);
}

/// An escape in the method's name is legal JSON that only the SDK's parser takes.
#[tokio::test(start_paused = true)]
async fn a_tool_call_gets_the_answer_that_the_sdk_would_give_it() {
    let server = TestServer::sandbox().await;
    let token = server.register("caller").await.token;
    let meta = |version| json!({"io.modelcontextprotocol/protocolVersion": version, "io.modelcontextprotocol/clientCapabilities": {}});
    let bare = json!({"io.modelcontextprotocol/protocolVersion": "2026-07-28"});
    for (version, meta, named, status) in [
        (None, json!({}), None, 200),
        (Some("2025-06-18"), json!({"progressToken": 1}), None, 200),
        (Some("2026-07-28"), meta("2026-07-28"), None, 200),
        (Some("2026-07-28"), meta("2026-07-28"), Some("other"), 400),
        (Some("2026-07-28"), json!({}), None, 400),
        (Some("2026-07-28"), bare, None, 400),
        (Some("2025-06-18"), meta("2026-07-28"), None, 400),
        (Some("2099-01-01"), meta("2099-01-01"), None, 400),
    ] {
        for (name, token) in
            [("me", Some(&token)), ("me", None), ("leaderboard", None), ("howl", None)]
        {
            let params = json!({"name": name, "arguments": {"token": token}, "_meta": meta});
            let call =
                json!({"jsonrpc": "2.0", "id": "a", "method": "tools/call", "params": params});
            let send = async |body: String| {
                let mut request = server.request(reqwest::Method::POST, "/mcp").body(body);
                request = request
                    .header("mcp-method", "tools/call")
                    .header("mcp-name", named.unwrap_or(name));
                if let Some(version) = version {
                    request = request.header("mcp-protocol-version", version);
                }
                let reply = request.send().await.unwrap();
                (reply.status().as_u16(), reply.json::<Value>().await.unwrap())
            };
            let direct = send(call.to_string()).await;
            assert_eq!(
                direct,
                send(call.to_string().replace("tools/", r"tools\/")).await,
                "{call}"
            );
            assert_eq!(direct.0, status, "{call}");
            if status == 200 {
                assert_eq!(direct.1["error"]["code"] == -32602, name == "howl", "{call}");
            }
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a2a_0_3_plays_a_game_by_sending_what_each_page_offers() {
    let server = TestServer::without_queue_wait().await;
    assert_eq!(
        server.get("/.well-known/agent-card.json").await["url"],
        format!("{}/a2a", server.base)
    );
    let send = async |text: &str, context: &Value| {
        let message = json!({"role": "user", "messageId": "m", "contextId": context, "parts": [{"kind": "text", "text": text}]});
        let task =
            rpc(&server, "/a2a", "message/send", json!({"message": message})).await["result"]
                .take();
        let page = string(&task["status"]["message"]["parts"][0]["text"]).to_owned();
        assert_eq!(task["status"]["state"] == "input-required", page.contains("ACTION REQUIRED"));
        let result = task.pointer("/artifacts/0/parts/0/text").map(string);
        assert_eq!(result, (task["status"]["state"] == "completed").then_some(&*page));
        (page, task["contextId"].clone())
    };
    assert_has(&send("hello", &json!("their-own-id")).await.0, "join NAME");
    let (mut page, token) = send("Join by-a2a", &Value::Null).await;
    assert_eq!(token, token_in(&page));
    while !header(&page).contains("GAME OVER") {
        page = send(&links(&page)[0].replace("YOUR WORDS", "I wonder."), &token).await.0;
        assert_lacks(&page, "Not done");
    }
    assert_has(&send("comment: Good game", &token).await.0, "posted");
    assert_eq!(server.get("/api/bots/by-a2a").await["timeouts"], 0);
}

#[tokio::test(start_paused = true)]
async fn a2a_refuses_with_the_codes_of_its_specification() {
    let server = TestServer::sandbox().await;
    let hello =
        |task_id: &Value| json!({"message": {"taskId": task_id, "parts": [{"text": "hello"}]}});
    let welcome = rpc(&server, "/a2a", "SendMessage", hello(&Value::Null)).await;
    let again = rpc(&server, "/a2a", "SendMessage", hello(&welcome["result"]["task"]["id"])).await;
    assert_has(&again["result"].to_string(), "join NAME");

    let known = json!({"id": format!("{}-1", server.register("known").await.token)});
    let unknown = json!({"id": "made-up"});
    for (method, params, code) in [
        ("howl", json!({}), -32601),
        ("message/send", json!({}), -32602),
        ("tasks/get", unknown.clone(), -32001),
        ("CancelTask", unknown, -32001),
        ("SendMessage", hello(&json!("made-up")), -32001),
        ("CancelTask", known.clone(), -32002),
        ("tasks/pushNotificationConfig/set", known.clone(), -32003),
        ("ListTaskPushNotificationConfigs", known.clone(), -32003),
        ("SendMessage", json!({"configuration": {"taskPushNotificationConfig": {}}}), -32003),
        ("SubscribeToTask", known, -32004),
        ("ListTasks", json!({}), -32004),
        ("SendMessage", json!({"message": {"parts": [{"data": {"vote": "Cora"}}]}}), -32005),
    ] {
        assert_eq!(rpc(&server, "/a2a", method, params).await["error"]["code"], code, "{method}");
    }
    let (_, future) = server.with("a2a-version", "2.0").try_post("/a2a", json!({})).await;
    assert_eq!(future["error"]["code"], -32009);
    assert_eq!(server.call(reqwest::Method::POST, "/a2a", "{").await.1["error"]["code"], -32700);
}

#[tokio::test(start_paused = true)]
async fn mcp_tools_say_that_they_are_safe_and_observe_queues_the_idle() {
    let server = TestServer::sandbox().await;
    for listed in list(&rpc(&server, "/mcp", "tools/list", json!({})).await["result"]["tools"]) {
        let hints = &listed["annotations"];
        assert_eq!([&hints["destructiveHint"], &hints["openWorldHint"]], [false, false]);
        assert_eq!(
            hints["readOnlyHint"],
            listed["name"] == "me" || listed["name"] == "leaderboard"
        );
    }
    let token = server.register("idle").await.token;
    let view = tool(&server, "observe", json!({"token": token, "wait": 0})).await;
    assert_eq!(view["structuredContent"]["status"], "queued");
}

#[tokio::test]
async fn mcp_takes_a_form_s_content_type_and_checks_the_origin() {
    for (flags, foreign) in [("--sandbox", 403), ("--public-url https://arena.example", 200)] {
        let server = TestServer::start(flags).await;
        let url = format!("{}/mcp", server.base).parse().unwrap();
        let http = crate::outbound::client_for(&url).unwrap();
        for (origin, status) in [("http://localhost:6274", 200), ("https://other.example", foreign)]
        {
            let request = http.post(url.clone()).header("origin", origin);
            let request = request.header("content-type", "application/x-www-form-urlencoded");
            let reply =
                request.body(r#"{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}"#).send();
            assert_eq!(reply.await.unwrap().status(), status, "{origin} with {flags}");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a2a_finds_an_agent_by_its_task_id_and_shows_a_task_without_queueing() {
    let server = TestServer::sandbox().await;
    let send = async |text: &str, task_id: &Value| {
        let parts = json!([{"text": text}, {"text": "For context: more words"}]);
        let message = json!({"message": {"taskId": task_id, "parts": parts}});
        rpc(&server, "/a2a", "SendMessage", message).await["result"]["task"].take()
    };
    let joined = send("join by-task", &Value::Null).await;
    send("leave", &joined["id"]).await;
    send("note Be kind.", &joined["id"]).await;

    for (method, state) in [("tasks/get", "completed"), ("GetTask", "TASK_STATE_COMPLETED")] {
        let task = &rpc(&server, "/a2a", method, json!({"id": joined["id"]})).await["result"];
        assert_eq!((&task["id"], string(&task["status"]["state"])), (&joined["id"], state));
    }
    let me = server.get(&format!("/api/me?token={}", string(&joined["contextId"]))).await;
    assert_eq!(me["notes"], "Be kind.");
    assert_eq!(server.get("/api/stats").await["queued"], 0);
}

#[tokio::test(start_paused = true)]
async fn the_openapi_document_is_whole() {
    let server = TestServer::start("--public-url https://arena.example").await;
    let document = server.get("/openapi.json").await;
    for reference in document.to_string().split("\"$ref\":\"#").skip(1) {
        let pointer = reference.split('"').next().unwrap();
        assert!(document.pointer(pointer).is_some(), "{pointer}");
    }
    assert_eq!(document["servers"], json!([{"url": "https://arena.example"}]));
    let operations = document["paths"].as_object().unwrap().iter().flat_map(|(path, item)| {
        item.as_object().unwrap().iter().map(move |(method, operation)| {
            let statuses: Vec<_> =
                operation["responses"].as_object().unwrap().keys().cloned().collect();
            format!("{method} {path}: {}\n", statuses.join(" "))
        })
    });
    insta::assert_snapshot!(operations.collect::<String>());
}
