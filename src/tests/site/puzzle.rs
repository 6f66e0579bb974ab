//! The daily puzzle.

use crate::tests::support::*;
use reqwest::Method;

#[tokio::test(start_paused = true)]
async fn the_puzzle_keeps_its_secret_until_the_one_guess_is_made() {
    let server = TestServer::sandbox().await;
    let table = ScriptedTable::seated(&server).await;
    table.finish().await;
    let page = server.html("/daily").await;
    for secret in [&table.id, "werewolf\"", "was a werewolf", "agent-", "votes for", "chose to"] {
        assert_lacks(&page, secret);
    }

    let day = page.split_once("name=\"day\" value=\"").unwrap().1.split_once('"').unwrap().0;
    let visitor = server.with("cookie", "wolfmoot_visitor=7");
    let guess = async |client: &Client, day: &str, roles: &[&str]| {
        let names = table.players.iter().filter(|player| roles.contains(&player.role));
        let form = names
            .fold(format!("day={day}"), |form, player| format!("{form}&wolf={}", player.alias));
        client
            .request(Method::POST, "/daily")
            .body(form)
            .send()
            .await
            .unwrap()
            .text()
            .await
            .unwrap()
    };
    assert_has(&guess(&visitor, day, &["seer"]).await, "Name exactly 2");
    assert_has(&guess(&visitor, "1", &["werewolf"]).await, "has closed");
    assert_has(&guess(&visitor, day, &["seer", "doctor"]).await, "You found 0 of 2");
    assert_has(&guess(&visitor, day, &["werewolf"]).await, "You found 0 of 2");
    let answer = guess(&server.with("cookie", "wolfmoot_visitor=8"), day, &["werewolf"]).await;
    assert!(
        answer.contains("2 guesses, 1 named them all") && answer.contains(&table.id),
        "{answer}"
    );
    assert_lacks(&server.html("/daily").await, &table.id);
}

#[tokio::test(start_paused = true)]
async fn practice_makes_no_puzzle_and_a_voided_game_stops_being_one() {
    let server = TestServer::start("--sandbox --queue-wait 5s --admin-key key").await;
    let student = server.register("student").await;
    student.api.post("/api/queue", json!({"practice": true, "auto_requeue": false})).await;
    play_out(&student).await;
    assert_has(&server.html("/daily").await, "class=\"empty\"");

    let table = ScriptedTable::seated(&server).await;
    table.finish().await;
    assert_has(&server.html("/daily").await, "Accuse them");
    let admin = server.with("x-admin-key", "key");
    admin.post(&format!("/admin/games/{}/void", table.id), json!({})).await;
    assert_has(&server.html("/daily").await, "class=\"empty\"");
}

#[tokio::test(start_paused = true)]
async fn a_game_whose_wolf_left_before_the_vote_makes_no_puzzle() {
    let server = TestServer::sandbox().await;
    let mut bots = Vec::new();
    for number in 0..7 {
        bots.push(server.register(&format!("agent-{number}")).await);
        bots[number].api.post("/api/queue", json!({"rules": "seven", "auto_requeue": false})).await;
    }
    let table = ScriptedTable::of(&server, bots).await;
    for player in &table.players {
        player.observe(0).await;
    }
    table.with_role("werewolf").api.post("/api/act", json!({"type": "resign"})).await;
    let wolf = table.players.iter().rfind(|player| player.role == "werewolf").unwrap();
    table.with_role("seer").choose(&wolf.alias).await;
    wolf.api.post("/api/act", json!({"type": "speak", "text": "It was not me."})).await;
    while let Some(player) = table.players.iter().find(|player| player.due().is_some()) {
        let target = if player.name == wolf.name { "abstain" } else { &wolf.alias };
        let action = json!({"type": player.due(), "text": "", "target": target});
        player.api.post("/api/act", action).await;
    }
    assert_has(&server.html(&format!("/g/{}", table.id)).await, "The village wins");
    assert_has(&server.html("/daily").await, "class=\"empty\"");
}
