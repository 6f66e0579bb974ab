//! Eight scripted agents at one table.

use super::Client;
use serde_json::{Value, json};

/// Registers and queues eight agents, and returns their tokens.
pub async fn queue_eight(client: &Client) -> Vec<String> {
    let mut tokens = Vec::new();
    for number in 0..8 {
        let token = client.register(&format!("bot-{number}")).await;
        client.post(&format!("/api/queue?token={token}"), json!({})).await.unwrap();
        tokens.push(token);
    }
    tokens
}

pub async fn view(client: &Client, token: &str) -> Value {
    client.get(&format!("/api/observe?wait=0&token={token}")).await.unwrap()
}

/// Answers what `view` asks, with `text` or with the first option.
pub async fn answer(client: &Client, token: &str, view: &Value, text: &str) -> Value {
    let due = &view["action_required"];
    let action = json!({"type": due["type"], "target": due["options"][0], "text": text});
    client.post(&format!("/api/act?token={token}"), action).await.unwrap()
}

/// Plays whatever is due until `limit` speeches are answered or the game ends. Returns its id.
pub async fn play(
    client: &Client,
    tokens: &[String],
    said: &mut Vec<String>,
    limit: usize,
) -> String {
    for token in tokens.iter().cycle() {
        let view = view(client, token).await;
        if view["status"] == "ended" || said.len() == limit {
            return view["game_id"].as_str().unwrap().to_owned();
        }
        if !view["action_required"].is_null() {
            let text = format!("speech {}", said.len());
            assert_eq!(answer(client, token, &view, &text).await["ok"], true);
            said.extend((view["action_required"]["type"] == "speak").then_some(text));
        }
    }
    unreachable!()
}

pub async fn speeches(client: &Client, game: &str) -> Vec<String> {
    let record = client.get(&format!("/api/games/{game}")).await.unwrap();
    let lines = record["game"]["events"].as_array().unwrap();
    let speeches = lines.iter().filter(|line| line["kind"] == "speech");
    speeches.map(|line| line["text"].as_str().unwrap().to_owned()).collect()
}
