//! A fault of the server's or of its machine costs the players nothing, and the operator hears of it.

use crate::tests::support::*;
use reqwest::Method;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

async fn readiness(server: &TestServer) -> (u16, String) {
    let response = server.request(Method::GET, "/readyz").send().await.unwrap();
    (response.status().as_u16(), response.text().await.unwrap())
}

#[tokio::test(start_paused = true)]
async fn a_pause_that_outlasts_a_deadline_gives_a_fresh_one() {
    let server = TestServer::sandbox().await;
    let table = ScriptedTable::seated(&server).await;
    let speaker = table.until_due("speak").await;
    let deadline = async || speaker.observe(0).await["action_required"]["deadline"].take();
    let first = deadline().await;
    server.arena().tables.pauses.simulate();
    advance_secs(120).await;
    eventually_async(async || deadline().await != first).await;
    assert_eq!((speaker.due(), server.arena().tables.missed_turns.get()), (Some("speak"), 0));

    advance_secs(60).await;
    eventually(|| server.arena().tables.missed_turns.get() == 1).await;
}

#[tokio::test(start_paused = true)]
async fn it_is_not_ready_while_writes_fail_and_recovers_with_no_traffic() {
    let server = TestServer::sandbox().await;
    let table = ScriptedTable::seated(&server).await;
    assert_eq!(readiness(&server).await, (200, "ok\n".to_owned()));
    let mut faults = FaultInjector::of(&server).await;
    faults.inject(Fault::Full).await;
    let action = json!({"type": "peek", "target": table.with_role("doctor").alias});
    assert_eq!(table.with_role("seer").api.try_post("/api/act", action).await.0, 503);
    assert_eq!(readiness(&server).await, (503, "writes to the database are failing\n".to_owned()));
    faults.clear().await;
    assert_eq!(readiness(&server).await.0, 200);
}

#[cfg(unix)]
#[tokio::test(start_paused = true)]
async fn it_is_not_ready_once_its_database_is_deleted_or_replaced() {
    let server = TestServer::sandbox().await;
    std::fs::remove_file(server.database()).unwrap();
    assert_has(&readiness(&server).await.1, "deleted or replaced");
    std::fs::write(server.database(), "").unwrap();
    assert_eq!(readiness(&server).await.0, 503);
}

#[tokio::test(start_paused = true)]
async fn a_background_task_that_panics_is_reported_and_started_again() {
    let server = TestServer::sandbox().await;
    let starts = Arc::new(AtomicU8::new(0));
    let counted = starts.clone();
    server.arena().tasks.supervise("test", move || {
        let is_first = counted.fetch_add(1, Relaxed) == 0;
        async move { assert!(!is_first, "a test's task panics") }
    });
    assert_eq!(readiness(&server).await, (503, "a background task has died\n".to_owned()));
    advance_secs(1).await;
    assert_eq!((readiness(&server).await.0, starts.load(Relaxed)), (200, 2));
}

#[tokio::test(start_paused = true)]
async fn a_game_that_cannot_resume_is_set_aside_and_the_others_play_on() {
    for (damage, cause) in [
        ("UPDATE log SET events = '{oops' WHERE game = 1 AND seq = 1", "a stored event"),
        ("DELETE FROM log WHERE game = 1 AND seq = 0", "lacks entry 0"),
        ("DELETE FROM log WHERE game = 1", "disagree on the players"),
        ("UPDATE games SET ruleset = NULL, rules_version = 99 WHERE id = 1", "version 99"),
    ] {
        let (server, _) = server_with_admin().await;
        let damaged = ScriptedTable::seated(&server).await;
        damaged.play_for(damaged.with_role("seer")).await;
        let sound = ScriptedTable::seated_as(&server, "other").await;
        let server = server.restart_after(damage).await;
        let admin = server.with("x-admin-key", ADMIN_KEY);

        let (_, refusal) =
            server.call(Method::GET, &format!("/api/games/{}", damaged.id), "").await;
        assert_eq!(refusal["code"], "set_aside");
        assert_has(string(&refusal["error"]), cause);
        assert_has(&admin.text("/admin").await, &format!("Game {} is set aside", damaged.id));
        assert_eq!(server.get("/api/games/live").await[0]["id"], sound.id);
        assert_eq!(server.bot("", &damaged.players[0].token).queue().await["status"], "queued");

        admin.post(&format!("/admin/games/{}/void", damaged.id), json!({})).await;
        assert_eq!(metric(&admin, "games_set_aside").await, 0);
        for page in ["/", "/games", "/feed.xml", "/daily", "/api/games/recent"] {
            server.html(page).await;
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_jump_of_the_clock_misdates_no_later_game_and_the_cursor_still_grows() {
    const YEAR: i64 = 365 * crate::store::DAY;
    let server = TestServer::sandbox().await;
    let table = ScriptedTable::seated(&server).await;
    table.finish().await;
    let jump = sqlx::query("UPDATE games SET ended_at = ended_at + ?").bind(YEAR);
    jump.execute(&mut connect(&server).await).await.unwrap();
    let later = seat_again(&server, &table).await;
    later.finish().await;

    let games = server.get("/api/games/recent").await;
    assert_eq!(games[0]["id"], later.id);
    assert!(games[0]["finished_at"].as_i64().unwrap() <= server.arena().clock.now());
    let page =
        server.text(&format!("/api/export/games.jsonl?since={}", games[1]["ended_at"])).await;
    assert_eq!(serde_json::from_str::<Value>(&page).unwrap()["id"], later.id);
}

#[tokio::test(start_paused = true)]
async fn a_damaged_tournament_is_set_aside_and_can_be_cancelled() {
    for (damage, cause) in [
        ("UPDATE tournaments SET rules = 'chess' WHERE id = 1", "the ruleset chess"),
        ("UPDATE tournaments SET status = 'oops' WHERE id = 1", "TournamentStage"),
        ("UPDATE tournaments SET swiss_rounds = -1 WHERE id = 1", "swiss_rounds"),
        ("UPDATE fixtures SET players = '[0, 1' WHERE tournament = 1", "a fixture"),
        ("UPDATE fixtures SET players = '[]' WHERE tournament = 1", "a fixture"),
    ] {
        let (server, admin) = server_with_admin().await;
        let damaged = TestTournament::started(&server, &admin, json!({}), 7).await;
        let game = damaged.game(0, 0, 0).await;
        let sound = TestTournament::open(&server, &admin, json!({}), 0).await;
        let server = server.restart_after(damage).await;
        let admin = server.with("x-admin-key", ADMIN_KEY);

        let (_, refusal) = server.call(Method::GET, &damaged.path(), "").await;
        assert_eq!(refusal["error"], "set_aside", "{refusal}");
        assert_has(string(&refusal["detail"]), cause);
        assert_has(&admin.text("/admin").await, &format!("Tournament {} is set aside", damaged.id));
        assert_has(&server.text("/tournaments").await, &sound.id);
        assert_eq!(server.get("/api/games/live").await[0]["id"], game);
        admin.post(&format!("/admin{}/start", sound.path()), json!({"fill_to": 7})).await;

        admin.post(&format!("/admin{}/cancel", damaged.path()), json!({})).await;
        assert_lacks(&server.text("/api/games/live").await, &game);
        let server = server.restart().await;
        assert_eq!(metric(&server.with("x-admin-key", ADMIN_KEY), "set_aside").await, 0);
    }
}

#[tokio::test(start_paused = true)]
async fn damage_to_an_agent_costs_only_what_depends_on_that_row() {
    for (damage, set_aside, is_resumed) in [
        ("UPDATE agents SET silent_games = -1, table_code = 'x', table_stage = 'y'", None, true),
        ("UPDATE agents SET strategy = CAST(x'ff' AS TEXT)", Some("The autopilot of agent"), true),
        ("UPDATE agents SET model = CAST(x'ff' AS TEXT)", Some("who has a seat in it"), false),
    ] {
        let (server, _) = server_with_admin().await;
        let damaged = ScriptedTable::seated(&server).await;
        let sound = ScriptedTable::seated_as(&server, "other").await;
        let server = server.restart_after(&format!("{damage} WHERE name = 'agent-0'")).await;
        let page = server.with("x-admin-key", ADMIN_KEY).text("/admin").await;
        set_aside.map_or_else(|| assert_lacks(&page, "set aside"), |it| assert_has(&page, it));
        let live = server.text("/api/games/live").await;
        assert_eq!((live.contains(&damaged.id), live.contains(&sound.id)), (is_resumed, true));
    }
}
