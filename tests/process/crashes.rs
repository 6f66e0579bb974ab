use crate::harness::*;
use serde_json::json;
use tempfile::TempDir;

/// Plays whatever is due until `limit` speeches are answered or the game ends.
async fn play(client: &Client, tokens: &[String], said: &mut Vec<String>, limit: usize) -> String {
    for token in tokens.iter().cycle() {
        let view = client.get(&format!("/api/observe?wait=0&token={token}")).await.unwrap();
        if view["status"] == "ended" || said.len() == limit {
            return view["game_id"].as_str().unwrap().to_owned();
        }
        let due = &view["action_required"];
        if !due.is_null() {
            let text = format!("speech {}", said.len());
            let action = json!({"type": due["type"], "target": due["options"][0], "text": text});
            assert_eq!(
                client.post(&format!("/api/act?token={token}"), action).await.unwrap()["ok"],
                true
            );
            said.extend((due["type"] == "speak").then_some(text));
        }
    }
    unreachable!()
}

#[tokio::test]
async fn a_game_killed_with_sigkill_carries_on_with_every_answered_action() {
    let folder = TempDir::new().unwrap();
    let server = Server::start(folder.path(), "--queue-wait 1h").await;
    let mut tokens = Vec::new();
    for number in 0..8 {
        tokens.push(server.client.register(&format!("bot-{number}")).await);
        server
            .client
            .post(&format!("/api/queue?token={}", tokens[number]), json!({}))
            .await
            .unwrap();
    }
    let mut said = Vec::new();
    let game = play(&server.client, &tokens, &mut said, 9).await;
    server.kill().await;

    let server = Server::start(folder.path(), "--queue-wait 1h").await;
    assert_eq!(play(&server.client, &tokens, &mut said, usize::MAX).await, game);
    let record = server.client.get(&format!("/api/games/{game}")).await.unwrap();
    let speeches =
        record["game"]["events"].as_array().unwrap().iter().filter(|line| line["kind"] == "speech");
    assert_eq!(speeches.map(|line| line["text"].as_str().unwrap()).collect::<Vec<_>>(), said);
    assert_eq!(server.client.get("/api/bots/bot-0").await.unwrap()["games"], 1);
}
