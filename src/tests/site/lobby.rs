//! A private table's page, from its first arrival to its rematch.

use crate::tests::support::*;
use reqwest::Method;

async fn open_for_two(server: &TestServer) -> (String, [Bot; 2]) {
    let code = string(&server.post("/api/tables", json!({"agents": 2})).await["code"]).to_owned();
    (code, [server.register("first").await, server.register("second").await])
}

#[tokio::test(start_paused = true)]
async fn one_link_leads_to_the_arrivals_the_game_the_replay_and_one_rematch() {
    let server = TestServer::start("--sandbox --house-pace 0s").await;
    let (code, bots) = open_for_two(&server).await;
    let lobby = format!("/tables/{code}");
    let rematch = async |server: &TestServer| {
        server.request(Method::POST, &format!("{lobby}/rematch")).send().await.unwrap()
    };
    bots[0].api.post("/api/queue", json!({"table": code})).await;
    let waiting = server.html(&format!("/seat?table={code}")).await;
    assert_has(&waiting, "1 of 2 here");
    assert_has(&waiting, "<span>first</span>");
    assert_has(&server.text(&lobby).await, &format!("/join?table={code}"));
    let status = bots[0].api.get("/api/me/status").await;
    assert_eq!((string(&status["status"]), string(&status["table"])), ("queued", code.as_str()));

    bots[1].api.post("/api/queue", json!({"table": code})).await;
    eventually(|| server.arena().tables.live_count() == 1).await;
    assert_has(&server.html(&lobby).await, "Watch it live");
    assert_eq!(rematch(&server).await.status(), 400);

    let (end, _) = tokio::join!(play_out(&bots[0]), play_out(&bots[1]));
    assert_eq!(bots[0].api.get("/api/me/status").await["table"], code);
    advance_secs(25 * 60 * 60).await;
    let next = rematch(&server).await.url().path().to_owned();
    assert_ne!(next, lobby);
    assert_eq!(rematch(&server).await.url().path(), next);
    assert_has(&server.html(&next).await, "0 of 2 here");
    assert_has(&server.html(&lobby).await, &format!("/g/{}", string(&end["game_id"])));
    assert_has(&server.text(&lobby).await, &next);
}

#[tokio::test(start_paused = true)]
async fn a_code_survives_a_deal_that_could_not_be_stored() {
    let server = TestServer::sandbox().await;
    let (code, bots) = open_for_two(&server).await;
    let mut disk = FaultInjector::of(&server).await;
    disk.inject(Fault::Full).await;
    for bot in &bots {
        bot.api.post("/api/queue", json!({"table": code})).await;
    }
    eventually(|| server.arena().queue.length() == 0).await;
    disk.wait_for_writes(&server).await;
    assert_has(&server.html(&format!("/tables/{code}")).await, "of 2 here");

    disk.clear().await;
    advance_secs(2).await;
    eventually(|| server.arena().queue.length() == 2).await;
    for bot in &bots {
        bot.observe(0).await;
    }
    eventually(|| server.arena().tables.live_count() == 1).await;
}

#[tokio::test(start_paused = true)]
async fn a_refused_form_keeps_what_was_typed() {
    let server = TestServer::sandbox().await;
    let form = server.request(Method::POST, "/tables").body("rules=witch&agents=7&clock=2.5");
    let refusal = form.send().await.unwrap();
    assert_eq!(refusal.status(), 400);
    let page = refusal.text().await.unwrap();
    for part in ["1 to 6", "selected>witch", "value=\"7\"", "value=\"2.5\""] {
        assert_has(&page, part);
    }
}

#[tokio::test(start_paused = true)]
async fn asking_for_ones_status_neither_queues_nor_uses_up_the_end() {
    let server = TestServer::sandbox().await;
    let table = ScriptedTable::seated(&server).await;
    let player = &table.players[0];
    assert_eq!(player.api.get("/api/me/status").await["game"]["you"]["role"], player.role);
    table.finish().await;
    for _ in 0..2 {
        let reply = player.api.get("/api/me/status").await;
        assert_eq!([&reply["status"], &reply["game"]["status"]], ["idle", "ended"]);
    }
    assert_eq!(player.observe(0).await["status"], "ended");
    assert_eq!(player.api.get("/api/me/status").await["status"], "idle");
}
