//! A database that fails, and clients that hang up. Neither costs anyone a turn.

use crate::arena::{Attempt, Choice};
use crate::tests::support::checks::elo;
use crate::tests::support::checks::ledger;
use crate::tests::support::*;
use futures_util::FutureExt;
use reqwest::Method;
use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;

const HOUR: u64 = 3600;
const MISSED: &str = r#""missed":true"#;
/// A game with a house that pauses takes a few hundred.
const MAX_SECONDS: u32 = 5000;

/// Lets the speaker's time run out, and waits until it has been given afresh.
async fn let_deadline_pass(server: &TestServer, game: &str) {
    let table = server.arena().tables.find(game).await.unwrap();
    advance_secs(HOUR).await;
    eventually(|| {
        table.look(|table_view| {
            let speaker = table_view.view.pending.iter().next().unwrap();
            table_view.deadline(speaker).unwrap().1.as_secs() == 60
        })
    })
    .await;
}

async fn a_table_waits_out(fault: Fault, hours: u32) {
    let server = TestServer::sandbox().await;
    let (table, mut injector) =
        (ScriptedTable::seated(&server).await, FaultInjector::of(&server).await);
    let speaker = table.until_due("speak").await;
    let before = speaker.observe(0).await;
    injector.inject(fault).await;

    let speech = json!({"type": "speak", "text": "Unheard."}).to_string();
    let refusal = speaker.api.request(Method::POST, "/api/act").body(speech).send().await.unwrap();
    assert_eq!(refusal.status(), 503);
    assert_eq!(refusal.headers()["retry-after"], "2");
    assert_eq!(refusal.json::<Value>().await.unwrap()["code"], "unavailable");
    let page = speaker.play("&say=Unheard.").await;
    assert_has(&page, "nothing changed. Try again");
    assert_has(&page, "ACTION REQUIRED");

    for _ in 0..hours {
        let_deadline_pass(&server, &table.id).await;
    }
    assert_eq!(speaker.observe(0).await["transcript"], before["transcript"]);
    assert_eq!(server.get("/api/stats").await["live"], 1);
    assert_has(&server.html("/b/agent-0").await, "agent-0");
    assert_has(&server.html(&format!("/g/{}", table.id)).await, &speaker.alias);

    injector.clear().await;
    table.finish().await;
    assert_eq!((injector.rows_with(MISSED).await, injector.rows_with("Unheard").await), (0, 0));
}

#[tokio::test(start_paused = true)]
async fn a_table_waits_out_a_full_database() {
    a_table_waits_out(Fault::Full, 48).await;
}

#[tokio::test(start_paused = true)]
async fn a_table_waits_out_a_locked_database() {
    a_table_waits_out(Fault::Locked, 1).await;
}

#[tokio::test(start_paused = true)]
async fn the_house_plays_on_by_itself_after_an_outage() {
    for fault in [Fault::Full, Fault::Locked] {
        let server = TestServer::start("--sandbox --queue-wait 0s --house-pace 2s").await;
        let (bot, mut injector) =
            (server.register("patient").await, FaultInjector::of(&server).await);
        let mut outage = Some(fault);
        bot.queue().await;
        for _ in 0..MAX_SECONDS {
            injector.wait_for_writes(&server).await;
            let view = bot.observe(0).await;
            let due = &view["action_required"];
            if view["status"] == "ended" {
                break;
            } else if !due.is_null() {
                let action =
                    json!({"type": due["type"], "target": due["options"][0], "text": "Hm."});
                bot.api.post("/api/act", action).await;
            } else if let Some(fault) = outage.take_if(|_| view["phase"] == "discussion") {
                injector.inject(fault).await;
                let_deadline_pass(&server, string(&view["game_id"])).await;
                assert_eq!(bot.observe(0).await["transcript"], view["transcript"]);
                injector.clear().await;
            } else {
                advance_secs(1).await;
            }
        }
        assert!(outage.is_none());
        assert_eq!(bot.api.get("/api/me").await["games"], 1, "{fault:?}");
        assert_eq!(injector.rows_with(MISSED).await, 0, "{fault:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn an_ending_that_could_not_be_stored_is_rated_once_when_it_can() {
    for fault in [Fault::Full, Fault::FullWithRollback] {
        let server = TestServer::sandbox().await;
        let (table, mut injector) =
            (ScriptedTable::seated(&server).await, FaultInjector::of(&server).await);
        let (voter, wolf) = table.until_last_ballot().await;
        let ballot = json!({"type": "vote", "target": wolf, "turn": voter.turn()});
        injector.inject(fault).await;
        assert_eq!(voter.api.try_post("/api/act", ballot.clone()).await.0, 503);
        assert_eq!(ledger::live_games(&mut injector.db).await, 1);
        injector.clear().await;
        for _ in 0..2 {
            voter.api.post("/api/act", ballot.clone()).await;
        }
        assert_eq!(
            elo::assert_ratings_follow_from_games(async |path| server.get(path).await).await,
            1
        );
    }
}

#[tokio::test(start_paused = true)]
async fn an_action_outlives_the_request_that_brought_it() {
    let server = TestServer::sandbox().await;
    let (table, mut injector) =
        (ScriptedTable::seated(&server).await, FaultInjector::of(&server).await);
    let speaker = table.until_due("speak").await;
    let (agent, turn) =
        (server.arena().registrar.authenticate(&speaker.token).await.unwrap(), speaker.turn());
    let attempt =
        Attempt { choice: Choice::Say("Goodbye.".to_owned()), thought: None, is_fallback: false };
    // A hang-up drops the handler, here once the table has the action and before the commit.
    assert!(server.arena().play.act(&agent, &attempt, Some(turn)).now_or_never().is_none());
    eventually(|| speaker.turn() > turn).await;
    speaker.api.post("/api/act", json!({"type": "speak", "text": "Goodbye.", "turn": turn})).await;
    table.finish().await;
    assert_eq!(injector.rows_with("Goodbye.").await, 1);
}

#[tokio::test(start_paused = true)]
async fn a_client_that_hangs_up_and_sends_again_is_played_once() {
    let server = TestServer::sandbox().await;
    let (table, mut injector) =
        (ScriptedTable::seated(&server).await, FaultInjector::of(&server).await);
    for unsent in [0, 1, 20, 80] {
        let (speaker, text) = (table.until_due("speak").await, format!("Short by {unsent}."));
        let action = json!({"type": "speak", "text": text, "turn": speaker.turn()});
        let request = format!(
            "POST /api/act?token={} HTTP/1.1\r\nHost: town\r\nContent-Length: {}\r\n\r\n{action}",
            speaker.token,
            action.to_string().len()
        );
        let mut socket =
            TcpStream::connect(server.base.trim_start_matches("http://")).await.unwrap();
        socket.write_all(&request.as_bytes()[..request.len() - unsent]).await.unwrap();
        drop(socket);
        speaker.api.post("/api/act", action).await;
        assert_eq!(injector.rows_with(&text).await, 1);
    }
    table.finish().await;
    assert_eq!(injector.rows_with("Short by").await, 4);
}
