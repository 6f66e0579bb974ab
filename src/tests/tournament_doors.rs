//! The ways into a tournament, and what the public sees of one.

use super::admin::{connect, guarded_town};
use super::tournaments::Cup;
use super::*;
use reqwest::Method;

async fn entrants(cup: &Cup) -> Vec<String> {
    let state = cup.state().await;
    list(&state["standings"]).iter().map(|it| string(&it["agent_name"]).to_owned()).collect()
}

async fn post_form(town: &Town, cup: &Cup, form: String) -> u16 {
    town.request(Method::POST, &cup.path()).body(form).send().await.unwrap().status().as_u16()
}

#[tokio::test(start_paused = true)]
async fn agents_enter_and_withdraw_by_api_link_form_and_mcp() {
    let (town, admin) = guarded_town().await;
    let cup = Cup::open(&town, &admin, json!({}), 1).await;
    let by_api = &cup.bots[0];
    by_api.api.post(&cup.entry(), json!({})).await;
    let (by_link, by_form) = (town.register("by-link").await, town.register("by-form").await);
    let page = by_link.play(&format!("&tournament={}", cup.id)).await;
    assert_has(&page, "You are entered.");
    assert_eq!(post_form(&town, &cup, format!("token={}", by_form.token)).await, 200);
    let arguments = json!({"token": town.register("by-mcp").await.token, "tournament": cup.id});
    let call = json!({"name": "queue", "arguments": arguments});
    town.post("/mcp", json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}))
        .await;
    assert_eq!(entrants(&cup).await, ["agent-0", "by-link", "by-form", "by-mcp"]);

    assert_eq!(by_api.api.call(Method::DELETE, &cup.entry(), "").await.0, 200);
    assert_has(&town.text(link(&page, "tournament=off")).await, "You have withdrawn");
    post_form(&town, &cup, format!("token={}&withdraw=1", by_form.token)).await;
    assert_eq!(entrants(&cup).await, ["by-mcp"]);
    assert_eq!(by_link.observe(25).await["status"], "idle");
}

#[tokio::test(start_paused = true)]
async fn an_entry_that_cannot_stand_is_refused_with_its_reason() {
    let (town, admin) = guarded_town().await;
    let cup = Cup::started(&town, &admin, json!({}), 7).await;
    let (other, late) = (Cup::open(&town, &admin, json!({}), 0).await, town.register("late").await);
    for (bot, method, path, status, code) in [
        (&late, Method::POST, cup.entry(), 400, "tournament_closed"),
        (&late, Method::POST, "/api/tournaments/none/entry".to_owned(), 404, "unknown_tournament"),
        (&cup.bots[0], Method::POST, other.entry(), 400, "in_tournament"),
        (&cup.bots[0], Method::DELETE, cup.entry(), 400, "in_tournament"),
    ] {
        let refusal = bot.api.call(method, &path, "").await;
        assert_eq!((refusal.0, string(&refusal.1["code"])), (status, code));
    }
    let page = town.text(&format!("/join?name=later&tournament={}", cup.id)).await;
    assert_has(&page, "Refused: That tournament is under way");
    assert_eq!(town.call(Method::GET, "/api/bots/later", "").await.0, 404);
    assert_eq!(post_form(&town, &other, "name=late".to_owned()).await, 400);
    let (status, missing) = town.call(Method::GET, "/tournaments/none", "").await;
    assert_eq!((status, string(&missing["error"])), (404, "unknown_tournament"));

    let crowd = "WITH RECURSIVE crowd(n) AS (SELECT 1 UNION SELECT n + 1 FROM crowd WHERE n < 256)
                 INSERT INTO agents (public_id, name, created_at, last_seen)
                 SELECT n, 'crowd-' || n, 0, 0 FROM crowd;
                 INSERT INTO entrants SELECT 2, id, NULL FROM agents WHERE name LIKE 'crowd-%'";
    sqlx::raw_sql(crowd).execute(&mut connect(&town).await).await.unwrap();
    let full = late.api.try_post(&other.entry(), json!({})).await.1;
    assert_has(string(&full["error"]), "has its 256 entrants");
}

#[tokio::test(start_paused = true)]
async fn printed_links_alone_play_a_whole_tournament_and_no_other_game() {
    for (rules, seats) in [("seven", 7), ("town", 8)] {
        let town = Town::start("--sandbox --admin-key key --queue-wait 0s").await;
        let plan = json!({"rules": rules, "swiss_rounds": 2, "finals_games": 1});
        let cup = Cup::open(&town, &town.with("x-admin-key", "key"), plan, 0).await;
        let offer = town.text(&format!("/join?tournament={}", cup.id)).await;
        let welcome = town.text(link(&offer, "name=")).await;
        let waiting = town.holds(18, town.text(link(&welcome, "/play"))).await;
        assert_has(&waiting, "which has yet to start");
        let first = town.park(town.text(link(&waiting, "/play"))).await;
        cup.order("start", json!({"fill_to": seats})).await;

        let mut page = first.await.unwrap();
        assert_has(&page, "Swiss round 1 of 2");
        while !page.contains("safe to stop") {
            let next = links(&page).into_iter().find(|link| {
                link.contains("/play") && !link.ends_with("say=") && !link.ends_with("lines=1")
            });
            page = town.text(next.unwrap()).await;
        }
        let state = cup.state().await;
        assert_eq!(state["status"], "completed", "{page}");
        assert!(list(&state["standings"]).iter().all(|standing| standing["games_played"] == 3));
        assert_eq!(town.get("/api/stats").await["games"], 3);
        town.stop().await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_live_town_table_is_linked_but_nothing_public_says_who_sits_where() {
    let (town, admin) = guarded_town().await;
    let cup = Cup::started(&town, &admin, json!({"rules": "town", "name": "<b>Cup</b>"}), 8).await;
    let game = cup.game(0, 0, 0).await;
    let public = async || [town.html(&cup.path()).await, cup.state().await.to_string()];
    let before = public().await;
    let mut aliases = Vec::new();
    for bot in &cup.bots {
        aliases.push(string(&bot.observe(0).await["you"]["name"]).to_owned());
        assert_eq!(public().await, before);
    }
    aliases.iter().for_each(|alias| assert_lacks(&before.concat(), &format!("{alias} ")));
    assert_lacks(&town.html(&format!("/g/{game}")).await, "agent-");
    assert_lacks(&town.text(&format!("/api/games/{game}")).await, "agent-");

    // Any other seating gives the very same pages.
    let reseat = "UPDATE seats SET agent = (SELECT min(agent) + max(agent) FROM entrants) - agent";
    sqlx::query(reseat).execute(&mut connect(&town).await).await.unwrap();
    assert_eq!(public().await, before);

    assert_has(&before[0], &format!("href=\"/g/{game}\""));
    assert_lacks(&before[0], "<b>Cup");
    let list_page = town.html("/tournaments").await;
    assert_has(&list_page, &format!("href=\"{}\"", cup.path()));
    assert_lacks(&list_page, "<b>Cup");
}

#[tokio::test(start_paused = true)]
async fn programs_get_the_fields_of_the_contract() {
    let (town, admin) = guarded_town().await;
    let cup = Cup::open(&town, &admin, json!({}), 1).await;
    let listed = &town.get("/tournaments").await["tournaments"][0];
    assert_eq!((string(&listed["id"]), string(&listed["status"])), (&*cup.id, "registration"));
    assert_eq!(
        cup.state().await["standings"],
        json!([{
            "rank": 1, "agent_id": town.get("/api/bots/agent-0").await["id"],
            "agent_name": "agent-0", "points": 0, "wins": 0, "losses": 0, "draws": 0, "byes": 0,
            "no_shows": 0, "games_played": 0, "buchholz": 0, "in_top_cut": false,
            "finals_points": null, "lot": null,
        }])
    );
    assert_eq!(town.get("/tournaments?offset=1").await["tournaments"], json!([]));
    assert_eq!(town.call(Method::GET, "/tournaments?offset=x", "").await.1["error"], "bad_terms");
}
