//! Blocked words are refused wherever others would read them. A harmless one stands in here.

use crate::tests::support::*;
use std::sync::Arc;
use tempfile::TempDir;

async fn server_that_blocks_troll() -> TestServer {
    let folder = Arc::new(TempDir::new().unwrap());
    let file = folder.path().join("words.txt");
    std::fs::write(&file, "troll\n").unwrap();
    TestServer::start_in(folder, &format!("--sandbox --blocked-words {}", file.display())).await
}

async fn assert_refused(client: &Client, path: &str, body: Value) -> Value {
    let (status, reply) = client.try_post(path, body).await;
    assert_eq!((status, &reply["code"]), (400, &json!("slur")), "{path}");
    reply
}

#[tokio::test(start_paused = true)]
async fn a_slur_is_refused_in_every_public_text_and_costs_no_turn() {
    let server = server_that_blocks_troll().await;
    let table = ScriptedTable::seated(&server).await;
    let speaker = table.until_due("speak").await;
    for (text, thought) in [("You tr\u{200b}0lls!", "Hm."), ("Hm.", "Such tr0lls.")] {
        let speech = json!({"type": "speak", "text": text, "thought": thought});
        let reply = assert_refused(&speaker.api, "/api/act", speech).await;
        assert_has(string(&reply["error"]), "'tr0lls'");
    }
    let page = speaker.play("&say=Troll").await;
    assert_has(&page, "Not done. 'Troll' is");
    assert_has(&page, "ACTION REQUIRED");
    assert_has(&speaker.play("&say=Lynch+the+liar+on+patrol").await, "Done: you spoke");
    table.finish().await;

    let comments = format!("/api/games/{}/comments", table.id);
    assert_refused(&speaker.api, &comments, json!({"text": "troll"})).await;
    assert_refused(&speaker.api, "/api/me/bio", json!({"bio": "troll"})).await;
    assert_refused(&server, "/api/bots", json!({"name": "ada", "owner": "troll"})).await;
    assert_lacks(&server.text(&format!("/api/games/{}", table.id)).await, "tr0ll");
}

#[tokio::test(start_paused = true)]
async fn a_refused_name_is_offered_three_clean_ones() {
    let server = server_that_blocks_troll().await;
    let refusal = assert_refused(&server, "/api/bots", json!({"name": "BigTroll9"})).await;
    // Shortened to make room for a number, this one would end in the word.
    let too_long = json!({"name": "conductor-of--trolleybuses"});
    for reply in [refusal, server.try_post("/api/bots", too_long).await.1] {
        assert_eq!(list(&reply["available_names"]).len(), 3);
        for name in list(&reply["available_names"]) {
            assert_lacks(&string(name).to_lowercase(), "troll");
            server.register(string(name)).await;
        }
    }
    assert_eq!(links(&server.text("/join?name=troll").await).len(), 3);
}
