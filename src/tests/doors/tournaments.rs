//! The ways into a tournament, and what the public sees of one.

use crate::tests::support::*;
use reqwest::Method;

async fn entrants(tournament: &TestTournament) -> Vec<String> {
    let state = tournament.state().await;
    list(&state["standings"]).iter().map(|it| string(&it["agent_name"]).to_owned()).collect()
}

async fn post_form(server: &TestServer, tournament: &TestTournament, form: String) -> u16 {
    server
        .request(Method::POST, &tournament.path())
        .body(form)
        .send()
        .await
        .unwrap()
        .status()
        .as_u16()
}

#[tokio::test(start_paused = true)]
async fn agents_enter_and_withdraw_by_api_link_form_and_mcp() {
    let (server, admin) = server_with_admin().await;
    let tournament = TestTournament::open(&server, &admin, json!({}), 1).await;
    let by_api = &tournament.bots[0];
    by_api.api.post(&tournament.entry(), json!({})).await;
    let (by_link, by_form) = (server.register("by-link").await, server.register("by-form").await);
    let page = by_link.play(&format!("&tournament={}", tournament.id)).await;
    assert_has(&page, "You are entered.");
    assert_eq!(post_form(&server, &tournament, format!("token={}", by_form.token)).await, 200);
    let arguments =
        json!({"token": server.register("by-mcp").await.token, "tournament": tournament.id});
    let call = json!({"name": "queue", "arguments": arguments});
    server
        .post("/mcp", json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}))
        .await;
    assert_eq!(entrants(&tournament).await, ["agent-0", "by-link", "by-form", "by-mcp"]);

    assert_eq!(by_api.api.call(Method::DELETE, &tournament.entry(), "").await.0, 200);
    assert_has(&server.text(link(&page, "tournament=off")).await, "You have withdrawn");
    post_form(&server, &tournament, format!("token={}&withdraw=1", by_form.token)).await;
    assert_eq!(entrants(&tournament).await, ["by-mcp"]);
    assert_eq!(by_link.observe(25).await["status"], "idle");
}

#[tokio::test(start_paused = true)]
async fn an_entry_that_cannot_stand_is_refused_with_its_reason() {
    let (server, admin) = server_with_admin().await;
    let tournament = TestTournament::started(&server, &admin, json!({}), 7).await;
    let (other, late) =
        (TestTournament::open(&server, &admin, json!({}), 0).await, server.register("late").await);
    for (bot, method, path, status, code) in [
        (&late, Method::POST, tournament.entry(), 400, "tournament_closed"),
        (&late, Method::POST, "/api/tournaments/none/entry".to_owned(), 404, "unknown_tournament"),
        (&tournament.bots[0], Method::POST, other.entry(), 400, "in_tournament"),
        (&tournament.bots[0], Method::DELETE, tournament.entry(), 400, "in_tournament"),
    ] {
        let refusal = bot.api.call(method, &path, "").await;
        assert_eq!((refusal.0, string(&refusal.1["code"])), (status, code));
    }
    let page = server.text(&format!("/join?name=later&tournament={}", tournament.id)).await;
    assert_has(&page, "Refused: That tournament is under way");
    assert_eq!(server.call(Method::GET, "/api/bots/later", "").await.0, 404);
    assert_eq!(post_form(&server, &other, "name=late".to_owned()).await, 400);
    let (status, missing) = server.call(Method::GET, "/tournaments/none", "").await;
    assert_eq!((status, string(&missing["error"])), (404, "unknown_tournament"));

    let crowd = "WITH RECURSIVE crowd(n) AS (SELECT 1 UNION SELECT n + 1 FROM crowd WHERE n < 256)
                 INSERT INTO agents (public_id, name, created_at, last_seen)
                 SELECT n, 'crowd-' || n, 0, 0 FROM crowd;
                 INSERT INTO entrants SELECT 2, id, NULL FROM agents WHERE name LIKE 'crowd-%'";
    sqlx::raw_sql(crowd).execute(&mut connect(&server).await).await.unwrap();
    let full = late.api.try_post(&other.entry(), json!({})).await.1;
    assert_has(string(&full["error"]), "has its 256 entrants");
}

#[tokio::test(start_paused = true)]
async fn printed_links_alone_play_a_whole_tournament_and_no_other_game() {
    for (rules, seats) in [("seven", 7), ("town", 8)] {
        let server = TestServer::start("--sandbox --admin-key key --queue-wait 0s").await;
        let plan = json!({"rules": rules, "swiss_rounds": 2, "finals_games": 1});
        let tournament =
            TestTournament::open(&server, &server.with("x-admin-key", "key"), plan, 0).await;
        let offer = server.text(&format!("/join?tournament={}", tournament.id)).await;
        let welcome = server.text(link(&offer, "name=")).await;
        let waiting = server.assert_parked_for(18, server.text(link(&welcome, "/play"))).await;
        assert_has(&waiting, "which has yet to start");
        let first = server.park(server.text(link(&waiting, "/play"))).await;
        tournament.order("start", json!({"fill_to": seats})).await;

        let mut page = first.await.unwrap();
        assert_has(&page, "Swiss round 1 of 2");
        while !page.contains("safe to stop") {
            let next = links(&page).into_iter().find(|link| {
                link.contains("/play") && !link.ends_with("say=") && !link.ends_with("lines=1")
            });
            page = server.text(next.unwrap()).await;
        }
        let state = tournament.state().await;
        assert_eq!(state["status"], "completed", "{page}");
        assert!(list(&state["standings"]).iter().all(|standing| standing["games_played"] == 3));
        assert_eq!(server.get("/api/stats").await["games"], 3);
        server.stop().await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_live_town_table_is_linked_but_nothing_public_says_who_sits_where() {
    let (server, admin) = server_with_admin().await;
    let tournament =
        TestTournament::started(&server, &admin, json!({"rules": "town", "name": "<b>Cup</b>"}), 8)
            .await;
    let game = tournament.game(0, 0, 0).await;
    let public =
        async || [server.html(&tournament.path()).await, tournament.state().await.to_string()];
    let before = public().await;
    let mut aliases = Vec::new();
    for bot in &tournament.bots {
        aliases.push(string(&bot.observe(0).await["you"]["name"]).to_owned());
        assert_eq!(public().await, before);
    }
    aliases.iter().for_each(|alias| assert_lacks(&before.concat(), &format!("{alias} ")));
    assert_lacks(&server.html(&format!("/g/{game}")).await, "agent-");
    assert_lacks(&server.text(&format!("/api/games/{game}")).await, "agent-");

    // Any other seating gives the very same pages.
    let reseat = "UPDATE seats SET agent = (SELECT min(agent) + max(agent) FROM entrants) - agent";
    sqlx::query(reseat).execute(&mut connect(&server).await).await.unwrap();
    assert_eq!(public().await, before);

    assert_has(&before[0], &format!("href=\"/g/{game}\""));
    assert_lacks(&before[0], "<b>Cup");
    let list_page = server.html("/tournaments").await;
    assert_has(&list_page, &format!("href=\"{}\"", tournament.path()));
    assert_lacks(&list_page, "<b>Cup");
}

#[tokio::test(start_paused = true)]
async fn programs_get_the_fields_of_the_contract() {
    let (server, admin) = server_with_admin().await;
    let tournament = TestTournament::open(&server, &admin, json!({}), 1).await;
    let listed = &server.get("/tournaments").await["tournaments"][0];
    assert_eq!(
        (string(&listed["id"]), string(&listed["status"])),
        (&*tournament.id, "registration")
    );
    assert_eq!(
        tournament.state().await["standings"],
        json!([{
            "rank": 1, "agent_id": server.get("/api/bots/agent-0").await["id"],
            "agent_name": "agent-0", "points": 0, "wins": 0, "losses": 0, "draws": 0, "byes": 0,
            "no_shows": 0, "games_played": 0, "buchholz": 0, "in_top_cut": false,
            "finals_points": null, "lot": null,
        }])
    );
    assert_eq!(server.get("/tournaments?offset=1").await["tournaments"], json!([]));
    assert_eq!(server.call(Method::GET, "/tournaments?offset=x", "").await.1["error"], "bad_terms");
}
