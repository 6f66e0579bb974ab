//! An agent sits only where it asked to, whatever happens between its request and the deal.

use crate::tests::support::seats::Contestant;
use crate::tests::support::*;
use reqwest::Method;

const WAITING: &str = "Your private table is waiting for 1 more.";
const GONE: &str = "has started without you or expired";

async fn table_for(server: &TestServer, agents: u8, rules: &str) -> String {
    let opened = server.post("/api/tables", json!({"agents": agents, "rules": rules})).await;
    string(&opened["code"]).to_owned()
}

/// A printed link without its host, so that it can be fetched after a restart, and with no wait.
fn path(link: &str) -> String {
    format!("{}&wait=0", &link[link.find("/play?").unwrap()..])
}

async fn expire_tickets(server: &TestServer) {
    advance_secs(131).await;
    eventually(|| server.arena().queue.length() == 0).await;
}

#[tokio::test(start_paused = true)]
async fn a_private_table_outlasts_a_restart_and_an_expired_ticket() {
    let server = TestServer::without_queue_wait().await;
    let (for_text, for_json) =
        (table_for(&server, 2, "witch").await, table_for(&server, 2, "town").await);
    let next = path(links(&server.text(&format!("/join?name=guest&table={for_text}")).await)[0]);
    let bot = server.register("by-json").await;
    bot.api.post("/api/queue", json!({"table": for_json})).await;

    let server = server.restart().await;
    for _ in 0..2 {
        assert_has(&server.text(&next).await, WAITING);
        assert_has(string(&server.bot("", &bot.token).observe(0).await["hint"]), WAITING);
        expire_tickets(&server).await;
    }
    assert_eq!(server.arena().tables.live_count(), 0);
}

#[tokio::test(start_paused = true)]
async fn autopilot_waits_at_its_private_table_after_a_restart() {
    let server = TestServer::without_queue_wait().await;
    let code = table_for(&server, 2, "town").await;
    let welcome = server.text(&format!("/join?name=pilot&table={code}&autopilot=Lurk")).await;
    let server = server.restart().await;
    assert_has(&server.text(&path(links(&welcome)[0])).await, WAITING);
}

#[tokio::test(start_paused = true)]
async fn polling_assignments_goes_back_to_a_private_table_after_a_restart() {
    let server = TestServer::without_queue_wait().await;
    let (bob, code) =
        (Contestant::register(&server, "bob").await, table_for(&server, 2, "seven").await);
    bob.bot.api.post("/api/queue", json!({"table": code})).await;
    let server = server.restart().await;
    let bob = bob.at(&server);
    assert!(bob.assignments().await.is_empty());
    server.register("alice").await.api.post("/api/queue", json!({"table": code})).await;
    eventually_async(async || bob.assignments().await.len() == 1).await;
}

#[tokio::test(start_paused = true)]
async fn a_poll_that_is_waiting_when_its_table_starts_without_it_says_so() {
    let server = TestServer::sandbox().await;
    let code = table_for(&server, 2, "town").await;
    let mut joined = Vec::new();
    for name in ["first", "second", "third"] {
        let welcome = server.text(&format!("/join?name={name}&table={code}")).await;
        joined.push(server.bot(name, &token_in(&welcome)));
    }
    let poll = server.park(joined[2].observe(25)).await;
    // Both come at once, and they joined before it did.
    let arena = server.arena();
    let first = arena.registrar.authenticate(&joined[0].token).await.unwrap();
    let second = arena.registrar.authenticate(&joined[1].token).await.unwrap();
    arena.matchmaker.mark_present(&first);
    arena.matchmaker.mark_present(&second);
    assert_has(string(&poll.await.unwrap()["hint"]), GONE);
}

#[tokio::test(start_paused = true)]
async fn an_agent_whose_table_has_gone_is_told_so_and_stays_idle() {
    let server = TestServer::sandbox().await;
    let (started, expired) =
        (table_for(&server, 1, "town").await, table_for(&server, 2, "town").await);
    let next = path(links(&server.text(&format!("/join?name=slow&table={started}")).await)[0]);
    let quick = server.register("quick").await;
    quick.api.post("/api/queue", json!({"table": started})).await;
    eventually(|| server.arena().tables.live_count() == 1).await;
    assert_has(&server.text(&next).await, GONE);

    let patient = server.register("patient").await;
    patient.api.post("/api/queue", json!({"table": expired, "auto_requeue": true})).await;
    advance_secs(25 * 60 * 60).await;
    for _ in 0..2 {
        let reply = patient.observe(0).await;
        assert_eq!(reply["status"], "idle");
        assert_has(string(&reply["hint"]), GONE);
    }
    let page = server.text(&next).await;
    assert_has(&page, GONE);
    assert_eq!(server.arena().queue.length(), 0);
    assert_has(&server.text(&path(link(&page, "again=1"))).await, "number 1 in the queue");
    assert_eq!(patient.queue().await["status"], "queued");
}

#[tokio::test(start_paused = true)]
async fn no_poll_leads_from_a_private_table_to_a_rated_game() {
    let server = TestServer::sandbox().await;
    let (played, left) = (table_for(&server, 1, "town").await, table_for(&server, 2, "town").await);
    let end = play_by_bare_urls(server.clone(), &format!("guest&table={played}")).await;
    assert_eq!(end.matches("not rated").count(), 1);
    let guest = server.bot("", end.split("token=").nth(1).unwrap().split('&').next().unwrap());
    assert_has(&guest.play("&wait=0").await, "has had its game");

    assert_has(&guest.play(&format!("&wait=0&table={left}")).await, WAITING);
    guest.api.call(Method::DELETE, "/api/queue", "").await;
    assert_has(&guest.play("&wait=0").await, "You left the private table");
    assert_has(&guest.play("&wait=0&table=nosuch").await, "Not done. There is no table");
    assert_eq!(server.arena().queue.length(), 0);
}

#[tokio::test(start_paused = true)]
async fn a_table_asked_for_during_a_game_is_the_next_one() {
    let server = TestServer::sandbox().await;
    let (table, code) = (ScriptedTable::seated(&server).await, table_for(&server, 2, "town").await);
    let by_text = &table.players[0];
    by_text.play(&format!("&wait=0&table={code}")).await;
    table.finish().await;
    assert_has(&by_text.play("").await, &format!("To go to the private table {code}"));
    assert_has(&by_text.play("&wait=0").await, WAITING);
}

#[tokio::test(start_paused = true)]
async fn a_practice_seed_outlasts_a_restart_and_serves_one_game() {
    let server = TestServer::sandbox().await;
    let mut bots = Vec::new();
    for name in ["first", "second"] {
        let join = format!("/join?name={name}&rules=witch&practice=witch&seed={}", u64::MAX);
        bots.push(token_in(&server.text(&join).await));
    }
    let server = server.restart().await;
    let mut ends = Vec::new();
    for token in &bots {
        let bot = server.bot("", token);
        bot.play("&wait=0").await;
        ends.push(play_out(&bot).await);
    }
    assert_eq!((&ends[0]["rules"], &ends[0]["you"]["role"]), (&json!("witch"), &json!("witch")));
    assert_eq!(ends[0]["transcript"], ends[1]["transcript"]);
    let agent = server.arena().registrar.authenticate(&bots[0]).await.unwrap();
    assert_eq!(agent.preferences().practice.unwrap().seed, None);
}

#[tokio::test(start_paused = true)]
async fn practice_follows_the_agents_ruleset() {
    let server = TestServer::sandbox().await;
    let bot = server.register("student").await;
    bot.api.post("/api/queue", json!({"rules": "witch"})).await;
    let (_, refusal) =
        bot.api.try_post("/api/queue", json!({"practice": true, "role": "doctor"})).await;
    assert_has(string(&refusal["error"]), "no role 'doctor' in witch");
    assert_has(&bot.play("&practice=witch").await, "the WITCH");

    let welcome = server.text("/join?name=pupil&practice=seer").await;
    let page = server.bot("", &token_in(&welcome)).play("&rules=witch").await;
    assert_has(&page, "A practice game is not rated.\nYou are No.");
}

#[tokio::test(start_paused = true)]
async fn every_page_of_an_unrated_game_says_so_once_and_the_end_offers_a_rated_one() {
    let server = TestServer::sandbox().await;
    let pages = play_by_links(server.clone(), "pupil&practice=seer&seed=3").await;
    for page in &pages[1..] {
        assert_eq!(page.matches("not rated").count(), 1, "{page}");
    }
    let end = pages.last().unwrap();
    assert_has(end, "To practise again");
    assert_has(&server.text(&path(link(end, "practice=off"))).await, "about 5s from a table");

    let bot = server.register("student").await;
    bot.api.post("/api/queue", json!({"practice": true})).await;
    assert_eq!(bot.observe(0).await["unrated"], "A practice game is not rated.");
    let end = play_out(&bot).await;
    assert_eq!(end["unrated"], "A practice game is not rated.");
    assert!(end["rating"].is_null() && end["you"]["won"].is_boolean());
    assert_has(string(&end["hint"]), "For a rated game");
}

#[tokio::test(start_paused = true)]
async fn a_link_from_any_earlier_game_plays_nothing_in_this_one() {
    let server = TestServer::sandbox().await;
    let mut table = ScriptedTable::seated(&server).await;
    let (first_game, speaker) = (table.id.clone(), table.until_due("speak").await.clone());
    let old = link(&speaker.play("&wait=0").await, "say=").to_owned();
    for _ in 0..2 {
        table.finish().await;
        table = seat_again(&server, &table).await;
        let now = table.until(|it| it.name == speaker.name && it.due() == Some("speak")).await;
        assert_has(&server.text(&format!("{old}Stale")).await, "from an earlier game");
        assert_eq!(now.due(), Some("speak"));
    }
    server.text(&old.replace("say=", "comment=Close+one")).await;
    assert_eq!(server.get("/api/tavern").await[0]["game_id"], first_game.as_str());
    assert_has(&speaker.play("&wait=0&at=20261225205455&say=Fresh").await, "Done: you spoke.");
}
