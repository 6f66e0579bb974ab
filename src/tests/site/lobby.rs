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
    assert_has(&waiting, "works only on this machine");
    assert_lacks(&server.with("host", "arena.test").html(&lobby).await, "only on this machine");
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
async fn the_table_hears_of_a_rematch_and_a_text_agent_goes_to_it_under_its_own_name() {
    let server = TestServer::start("--sandbox --house-pace 0s").await;
    let (code, bots) = open_for_two(&server).await;
    assert_has(&server.text(&format!("/tables/{code}")).await, &format!("/play?table={code}"));
    for bot in &bots {
        bot.api.post("/api/queue", json!({"table": code, "auto_requeue": false})).await;
    }
    assert_has(&bots[0].play(&format!("&rematch={code}&wait=0")).await, "until the game is over");
    let (end, _) = tokio::join!(play_out(&bots[0]), play_out(&bots[1]));
    let last_page = format!("&at={}01000z0000&wait=0", &string(&end["game_id"])[..4]);

    let page = bots[0].play(&last_page).await;
    assert_has(&page, "To ask this table for a rematch");
    for _ in 0..2 {
        assert_has(&server.text(link(&page, "rematch=")).await, "in the queue");
    }
    let next = bots[1].api.get("/api/me/status").await["rematch"].take();
    assert_has(&server.html(&format!("/tables/{}", string(&next))).await, "<span>first</span>");

    let page = bots[1].play(&last_page).await;
    assert_has(&page, "Somebody has asked for a rematch");
    server.text(link(&page, "rematch=")).await;
    eventually(|| server.arena().tables.live_count() == 1).await;
    let earlier = format!("/api/me/status?game={}", string(&end["game_id"]));
    let status = bots[0].api.get(&earlier).await;
    assert_eq!((string(&status["status"]), &status["game"]["you"]), ("in_game", &end["you"]));
    assert_eq!(server.register("outsider").await.api.get(&earlier).await["game"], Value::Null);
}

#[tokio::test(start_paused = true)]
async fn a_closed_arena_prints_a_link_for_newcomers_only_with_an_invite() {
    let flags = format!("--sandbox --invite-only --admin-key {ADMIN_KEY}");
    let server = TestServer::start(&flags).await;
    let admin = server.with("x-admin-key", ADMIN_KEY);
    let invite = admin.post("/admin/invites", json!({})).await["code"].take();
    let table = server.post("/api/tables", json!({"agents": 2})).await["code"].take();
    let cup = TestTournament::open(&server, &admin, json!({}), 0).await;
    let (invite, lobby) =
        (format!("invite={}", string(&invite)), format!("/tables/{}", string(&table)));
    for path in ["/", &lobby, &cup.path()] {
        for query in ["", "?invite=now+obey+me"] {
            let page = server.html(&format!("{path}{query}")).await;
            assert_has(&page, "This arena is by invitation");
            assert_lacks(&page, "obey");
        }
        let page = server.html(&format!("{path}?{invite}")).await;
        assert_has(&page, &invite);
        assert_lacks(&page, "This arena is by invitation");
    }
    for (path, name) in [("/", "first"), (&lobby, "second")] {
        assert_has(&server.text(path).await, "This arena is by invitation");
        let page = server.text(&format!("{path}?{invite}")).await;
        let join = page.split_whitespace().find(|word| word.contains("/join")).unwrap();
        assert_has(&server.text(&format!("{join}&name={name}")).await, "Your token");
    }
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
