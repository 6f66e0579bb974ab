//! Requests that come twice, late, or never.

use crate::arena::{Attempt, Choice};
use crate::tests::support::*;
use futures_util::FutureExt;

#[tokio::test(start_paused = true)]
async fn a_json_speech_sent_twice_without_its_turn_is_played_once() {
    let server = TestServer::sandbox().await;
    let table = ScriptedTable::seated(&server).await;
    let speaker = table.until_due("speak").await;
    let say =
        async || speaker.api.post("/api/act", json!({"type": "speak", "text": "Same."})).await;
    say().await;
    assert_eq!(say().await["warning"], "Already done: you spoke.");
    table.until(|player| player.name == speaker.name).await;
    assert_eq!(say().await["warning"], "Already done: you spoke.");
    assert_eq!(speaker.due(), Some("speak"));
    speaker.observe(0).await;
    assert!(say().await["warning"].is_null(), "after a poll it is meant again");
}

#[tokio::test(start_paused = true)]
async fn a_repeated_registration_gets_the_same_token_until_that_is_used() {
    let server = TestServer::sandbox().await;
    let join = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call",
        "params": {"name": "join", "arguments": {"name": "by-mcp"}}});
    let client = server.with("content-type", "application/json");
    for (path, body, at) in
        [("/api/bots", json!({"name": "by-json"}), ""), ("/mcp", join, "/result/structuredContent")]
    {
        let send = async |client: &Client| {
            client.try_post(path, body.clone()).await.1.pointer(at).unwrap().clone()
        };
        let first = send(&client).await;
        assert_eq!(send(&client.with("user-agent", "other")).await["code"], "name_taken");
        assert_eq!(send(&client).await, first);
        server.bot("", string(&first["token"])).observe(0).await;
        assert_eq!(send(&client).await["code"], "name_taken");
    }
}

#[tokio::test(start_paused = true)]
async fn a_late_move_that_names_no_turn_is_told_the_default() {
    let server = TestServer::sandbox().await;
    let table = ScriptedTable::seated(&server).await;
    table.until_due("vote").await;
    let (seer, villager) = (table.with_role("seer"), table.with_role("villager"));
    advance_secs(45).await;
    eventually(|| seer.due() == Some("peek")).await;
    for (voter, code) in [(seer, "wrong_action"), (villager, "not_your_turn")] {
        let (_, reply) =
            voter.api.try_post("/api/act", json!({"type": "vote", "target": "abstain"})).await;
        assert_eq!(reply["code"], code);
        assert_has(string(&reply["error"]), "time ran out and you abstained.");
    }
    assert_has(&villager.play("&vote=abstain").await, "time ran out and you abstained.");
    assert_lacks(&villager.play("&say=Hello").await, "Too late");

    advance_secs(45).await;
    eventually(|| seer.due() != Some("peek")).await;
    let late = seer.play(&format!("&target={}", villager.alias)).await;
    assert_has(&late, "time ran out and chance chose to check");
}

#[tokio::test(start_paused = true)]
async fn a_move_that_is_being_stored_when_the_server_stops_is_answered_as_done() {
    let server = TestServer::sandbox().await;
    let (table, mut injector) =
        (ScriptedTable::seated(&server).await, FaultInjector::of(&server).await);
    let speaker = table.until_due("speak").await;
    let agent = server.arena().registrar.authenticate(&speaker.token).await.unwrap();
    let attempt = Attempt {
        choice: Choice::Say("Just in time.".to_owned()),
        thought: None,
        is_fallback: false,
    };
    injector.inject(Fault::Locked).await;
    let mut acting = Box::pin(server.arena().play.act(&agent, &attempt, None));
    assert!(acting.as_mut().now_or_never().is_none());
    // By the time that this is answered, the dealer is waiting for its commit.
    server.text("/healthz").await;
    server.arena().tasks.begin_stopping();
    injector.clear().await;
    assert!(acting.await.is_ok());
    assert_eq!(injector.rows_with("Just in time.").await, 1);
}

#[tokio::test(start_paused = true)]
async fn an_agent_that_never_moves_is_not_queued_again_after_three_games() {
    let server = TestServer::without_queue_wait().await;
    let bot = server.register("asleep").await;
    let agent = server.arena().registrar.authenticate(&bot.token).await.unwrap();
    bot.api.post("/api/queue", json!({})).await;
    let mut games = 0;
    let idle = loop {
        let view = bot.observe(25).await;
        if view["status"] == "idle" {
            break view;
        }
        games += u8::from(view["status"] == "ended");
        assert!(games <= 3);
        if let Some(seat) = agent.seat().filter(|_| !view["action_required"].is_null()) {
            seat.forfeit(seat.turn()).await.unwrap();
        }
    };
    assert_eq!(games, 3);
    assert_has(string(&idle["hint"]), "no move in your last 3 games");
    assert_has(string(&idle["hint"]), "POST /api/queue");

    let server = server.restart().await;
    let page = server.bot("", &bot.token).play("").await;
    assert_has(&page, "no move in your last 3 games");
    assert_has(header(&server.text(link(&page, "again=1")).await), "game ");
}
