//! Watching a table, and the daily puzzle.

use crate::tests::support::*;
use reqwest::{Method, Response};

async fn next_event(stream: &mut Response) -> String {
    let mut event = Vec::new();
    while !event.ends_with(b"\n\n") {
        event.extend(stream.chunk().await.unwrap().unwrap());
    }
    String::from_utf8(event).unwrap()
}

#[tokio::test(start_paused = true)]
async fn a_stream_says_nothing_of_night_moves_and_resumes_where_it_stopped() {
    let server = TestServer::sandbox().await;
    let table = ScriptedTable::seated(&server).await;
    let path = format!("/g/{}/events", table.id);
    let mut stream = server.request(Method::GET, &path).send().await.unwrap();
    assert!(next_event(&mut stream).await.starts_with("id: 2\n"));

    table.play_for(table.with_role("seer")).await;
    advance_secs(1).await;
    table.until_due("speak").await;
    advance_secs(1).await;
    let dawn = next_event(&mut stream).await;
    assert!(
        dawn.starts_with("id: 4\n")
            && dawn.contains("Nobody died")
            && !dawn.contains("At the table"),
        "{dawn}"
    );
    advance_secs(20).await;
    assert_eq!(next_event(&mut stream).await, ":\n\n");

    table.finish().await;
    advance_secs(1).await;
    let rest = server.with("last-event-id", "4").text(&path).await;
    assert!(
        rest.contains("id=\\\"l5\\\"")
            && !rest.contains("id=\\\"l4\\\"")
            && !rest.contains("chose to"),
        "{rest}"
    );
    assert!(rest.ends_with("event: end\ndata: {}\n\n"));
}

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
