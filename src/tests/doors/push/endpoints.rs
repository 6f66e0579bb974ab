//! A push agent's endpoint: registering it, queueing with it, and how it goes offline. Every URL
//! that could be called is that of a mock on loopback.

use crate::tests::support::mock_endpoint::*;
use crate::tests::support::*;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};
use reqwest::Method;

fn broken(_: &PushCall) -> Option<Response> {
    Some(StatusCode::BAD_GATEWAY.into_response())
}

fn paths(calls: &[PushCall]) -> Vec<&str> {
    calls.iter().map(|call| call.path.as_str()).collect()
}

async fn status_of(server: &TestServer, bot: &Bot) -> Value {
    server.get(&format!("/api/bots/{}", bot.name)).await["endpoint_status"].take()
}

async fn queue_once(bot: &Bot) -> Value {
    bot.api.try_post("/api/queue", json!({"rules": "witch", "auto_requeue": false})).await.1
}

/// Moves the clock a second at a time, since a rest may not have begun yet.
async fn advance_until(server: &TestServer, is_done: impl Fn() -> bool) {
    eventually_async(async || {
        is_done() || {
            advance_secs(1).await;
            server.get("/api/stats").await;
            false
        }
    })
    .await;
}

#[tokio::test(start_paused = true)]
async fn an_endpoint_is_checked_shown_to_its_owner_alone_and_removed() {
    let server = TestServer::sandbox().await;
    let (mock, bot) =
        (MockEndpoint::start(answers_everything).await, server.register("pushed").await);
    let form = json!({"url": format!("{}/", mock.url), "bearer": "open-sesame"});
    assert_eq!(put_endpoint(&bot, form).await, json!({"ok": true}));
    assert_eq!(paths(&mock.take_calls()), ["checkHealth", "getModelName"]);

    let me = bot.api.get("/api/me").await;
    let own = json!({"url": mock.url, "language": "zh", "model": "mock-1", "errors": []});
    assert_eq!((&me["endpoint"], string(&me["endpoint_status"])), (&own, "online"));
    for path in ["/api/bots/pushed", "/b/pushed"] {
        let public = server.html(path).await;
        assert_has(&public, "online");
        assert_lacks(&public, &mock.url);
    }
    practise(&bot, "villager").await;
    mock.until_results(1).await;
    let calls = mock.take_calls();
    assert!(calls.iter().all(|call| call.authorization.as_deref() == Some("Bearer open-sesame")));

    for _ in 0..2 {
        assert_eq!(bot.api.call(Method::DELETE, "/api/me/endpoint", "").await.1["ok"], true);
    }
    assert_eq!(status_of(&server, &bot).await, Value::Null);
    practise(&bot, "villager").await;
    assert_eq!(play_out(&bot).await["status"], "ended");
    assert_eq!(mock.calls(), []);
}

#[tokio::test(start_paused = true)]
async fn a_refused_endpoint_names_its_fault_and_leaves_the_old_one() {
    let server = TestServer::sandbox().await;
    let good = MockEndpoint::start(answers_everything).await;
    let bot = good.register_agent(&server, "pushed", "en").await;
    let target = format!("{}/agent/checkHealth", good.url);
    let redirecting =
        MockEndpoint::start(move |_| Some(Redirect::temporary(&target).into_response())).await;
    let url = &good.url;
    for (form, complaint) in [
        (json!({}), "missing field `url`"),
        (json!({"url": url.replace("http://", "")}), "http or https"),
        (json!({"url": url.replace("http", "ftp")}), "http or https"),
        (json!({"url": url.replace("//", "//me:secret@")}), "no user"),
        (json!({"url": format!("{url}/?key=1")}), "no ? or #"),
        (json!({"url": format!("{url}/{}", "a".repeat(500))}), "over 500"),
        (json!({"url": url, "language": "fr"}), "`zh` or `en`"),
        (json!({"url": url, "bearer": "two\nlines"}), "no spaces"),
        (json!({"url": url, "bearer": bot.token}), "not be your token"),
        (json!({"url": redirecting.url}), "status 307"),
    ] {
        assert_has(string(&put_endpoint(&bot, form).await["error"]), complaint);
    }
    assert_eq!(good.calls(), [], "no redirect is followed");

    good.answer_with(|_| None);
    let (hasty, form) = (bot.clone(), json!({"url": url}));
    let first = tokio::spawn(async move { put_endpoint(&hasty, form).await });
    eventually(|| !good.calls().is_empty()).await;
    assert_eq!(put_endpoint(&bot, json!({"url": url})).await["code"], "rate_limited");
    advance_secs(10).await;
    assert_has(string(&first.await.unwrap()["error"]), "did not answer in 10 s");

    good.answer_with(answers_everything);
    practise(&bot, "villager").await;
    good.until_results(1).await;
    assert_eq!(bot.api.get("/api/me").await["endpoint"]["language"], "en");
}

#[tokio::test(start_paused = true)]
async fn loopback_is_called_only_while_the_operator_allows_it() {
    let mock = MockEndpoint::start(answers_everything).await;
    let server = TestServer::start("--allow-private-endpoints").await;
    let bot = mock.register_agent(&server, "pushed", "zh").await;

    let server = server.restart_with("").await;
    let bot = server.bot(&bot.name, &bot.token);
    queue_once(&bot).await;
    eventually_async(async || !errors_of(&bot).await.is_empty()).await;
    assert_has(&errors_of(&bot).await[0], "!checkHealth: its address is not public");
    for host in ["127.0.0.1", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]", "localhost"] {
        let refusal = put_endpoint(&bot, json!({"url": mock.url.replace("127.0.0.1", host)})).await;
        assert_eq!(refusal["code"], "bad_endpoint");
        assert_has(string(&refusal["error"]), "--allow-private-endpoints");
    }
    assert_eq!(mock.calls(), []);
}

#[tokio::test(start_paused = true)]
async fn it_is_seated_and_requeued_without_a_poll_until_it_leaves() {
    let server = TestServer::without_queue_wait().await;
    let mock = MockEndpoint::start(answers_everything).await;
    let bot = mock.register_agent(&server, "pushed", "zh").await;
    bot.api.post("/api/queue", json!({"rules": "witch"})).await;
    mock.until_results(1).await;
    assert_eq!(paths(&mock.take_calls()[..3]), ["checkHealth", "init", "perceive"]);
    advance_until(&server, || !mock.calls().is_empty()).await;
    mock.until_results(1).await;
    assert_eq!(paths(&mock.take_calls()[..3]), ["checkHealth", "init", "perceive"]);

    let server = server.restart().await;
    let bot = server.bot(&bot.name, &bot.token);
    mock.until_results(1).await;
    bot.api.call(Method::DELETE, "/api/queue", "").await;
    mock.take_calls();
    advance_secs(60).await;
    let profile = server.get("/api/bots/pushed?rules=witch").await;
    assert_eq!((&profile["games"], &profile["timeouts"]), (&json!(3), &json!(0)));

    // Any other ruleset it plays by polling.
    bot.api.post("/api/queue", json!({"rules": "town"})).await;
    assert_eq!(play_out(&bot).await["status"], "ended");
    assert_eq!(mock.calls(), []);
}

#[tokio::test(start_paused = true)]
async fn it_stays_present_for_as_long_as_a_private_table_takes() {
    let server = TestServer::sandbox().await;
    let mocks = [
        MockEndpoint::start(answers_everything).await,
        MockEndpoint::start(answers_everything).await,
    ];
    let table = server.post("/api/tables", json!({"rules": "witch", "agents": 2})).await;
    for (mock, name) in mocks.iter().zip(["early", "late"]) {
        advance_secs(600).await;
        let bot = mock.register_agent(&server, name, "en").await;
        bot.api.post("/api/queue", json!({"table": table["code"]})).await;
        eventually(|| !mock.calls().is_empty()).await;
        server.get("/api/stats").await;
    }
    for mock in &mocks {
        mock.until_results(1).await;
    }
}

#[tokio::test(start_paused = true)]
async fn two_agents_at_one_url_take_turns() {
    let server = TestServer::without_queue_wait().await;
    let mock = MockEndpoint::start(ignores_questions).await;
    let first = mock.register_agent(&server, "first", "en").await;
    let second = mock.register_agent(&server, "second", "en").await;
    practise(&first, "seer").await;
    mock.until_questions(1).await;
    let refusal = put_endpoint(&server.register("third").await, json!({"url": mock.url})).await;
    assert_has(string(&refusal["error"]), "one seat at a time");
    queue_once(&second).await;
    eventually_async(async || !errors_of(&second).await.is_empty()).await;
    assert_eq!(server.arena().tables.live_count(), 1);

    mock.answer_with(answers_everything);
    advance_secs(60).await;
    mock.until_results(2).await;
    let calls = mock.calls();
    let marks = calls.iter().map(|call| call.field("status"));
    let marks = Vec::from_iter(marks.filter(|status| ["start", "result"].contains(status)));
    assert_eq!(marks, ["start", "result", "start", "result"]);
}

#[tokio::test(start_paused = true)]
async fn three_missed_turns_take_it_offline_but_only_once_the_game_is_over() {
    let server = TestServer::sandbox().await;
    // As a wolf it fails at the pack's talk, at the kill and at its speech. Then it holds the vote.
    let mock = MockEndpoint::start(|call| match call.field("status") {
        _ if !call.is_question() => answers_everything(call),
        "vote" => None,
        _ => broken(call),
    })
    .await;
    let bot = mock.register_agent(&server, "pushed", "zh").await;
    let game = practise(&bot, "wolf").await;
    mock.until_questions(7).await;
    let errors = errors_of(&bot).await;
    assert_eq!(errors.iter().filter(|error| error.starts_with('!')).count(), 3);
    assert_eq!(errors[0], format!("!it missed a turn in game {game}"));
    assert_eq!(errors[1], "interact discuss in round 1: it answered with status 502, not 200");
    assert_eq!(status_of(&server, &bot).await, "online");

    mock.take_calls();
    let server = server.restart().await;
    let bot = server.bot(&bot.name, &bot.token);
    mock.until_questions(1).await;
    assert_eq!(status_of(&server, &bot).await, "online");
    assert_lacks(&server.html("/b/pushed").await, "offline");

    mock.answer_with(answers_everything);
    advance_secs(60).await;
    mock.until_results(1).await;
    eventually_async(async || status_of(&server, &bot).await == "offline").await;
    assert_has(&server.html("/b/pushed").await, "endpoint offline");
    assert_lacks(&server.text("/api/bots/pushed").await, "502");

    let server = server.restart().await;
    let bot = server.bot(&bot.name, &bot.token);
    assert_eq!(queue_once(&bot).await["code"], "endpoint_offline");
    assert_eq!(put_endpoint(&bot, json!({"url": mock.url})).await["ok"], true);
    assert_eq!((status_of(&server, &bot).await, errors_of(&bot).await.len()), (json!("online"), 0));
    practise(&bot, "wolf").await;
    mock.until_results(2).await;
}

#[tokio::test(start_paused = true)]
async fn a_sick_endpoint_gets_no_seat_and_old_failures_are_forgiven() {
    let server = TestServer::without_queue_wait().await;
    let mock = MockEndpoint::start(answers_everything).await;
    let bot = mock.register_agent(&server, "pushed", "zh").await;
    mock.answer_with(broken);
    for failures in 1..=4 {
        advance_secs(31 * 60).await;
        assert_eq!(queue_once(&bot).await["status"], "queued");
        eventually_async(async || errors_of(&bot).await.len() == failures).await;
        eventually(|| server.arena().queue.length() == 0).await;
    }
    advance_secs(61 * 60).await;
    assert_eq!(status_of(&server, &bot).await, "online");

    bot.api.post("/api/queue", json!({"rules": "witch"})).await;
    for failures in 5..=7 {
        advance_until(&server, || mock.calls().len() >= failures).await;
    }
    eventually_async(async || status_of(&server, &bot).await == "offline").await;
    assert_eq!(paths(&mock.calls()), ["checkHealth"; 7]);
    assert_eq!(server.get("/api/stats").await["games"], 0);
}

#[tokio::test(start_paused = true)]
async fn a_retired_agent_is_called_no_more() {
    let server = TestServer::sandbox().await;
    let mock = MockEndpoint::start(ignores_questions).await;
    let bot = mock.register_agent(&server, "pushed", "zh").await;
    practise(&bot, "seer").await;
    mock.until_questions(1).await;
    mock.take_calls();
    server.arena().operator.retire("pushed").await.unwrap();
    advance_secs(60).await;
    let server = server.restart().await;
    assert!(server.arena().store.online_endpoints().await.unwrap().is_empty());
    assert_eq!(mock.calls(), []);
}

#[tokio::test(start_paused = true)]
async fn a_foreign_page_cannot_register_an_endpoint_where_private_ones_are_allowed() {
    for flags in ["--sandbox", "--allow-private-endpoints --public-url https://arena.example"] {
        let server = TestServer::start(flags).await;
        let (mock, bot) =
            (MockEndpoint::start(answers_everything).await, server.register("pushed").await);
        let (path, form) =
            (format!("/api/me/endpoint?token={}", bot.token), json!({"url": mock.url}).to_string());
        for origin in ["https://other.example", "null"] {
            let (status, refusal) =
                server.with("origin", origin).call(Method::PUT, &path, form.clone()).await;
            assert_eq!((status, string(&refusal["code"])), (403, "foreign_page"));
        }
        assert_eq!(mock.calls(), []);
        let own_page = server.with("origin", "http://localhost:3000");
        assert_eq!(own_page.call(Method::PUT, &path, form).await.0, 200);
    }
}
