//! Twin games give a seat the same replies, but for what the protocol publishes on purpose.

use crate::game::SEVEN;
use crate::game::tests::twins::twins;
use crate::game::{Event, Game, Seats};
use crate::tests::support::seats::*;
use crate::tests::support::*;
use std::sync::Arc;

const TIMING: [&str; 3] = ["sent_at", "messaging_deadline", "expires_at"];
/// They count secret moves and other seats' whispers.
const COUNTS: [&str; 6] =
    ["state_version", "move_index", "move_count", "seq", "index", "message_id"];

fn without_exemptions(reply: &Value) -> Value {
    let is_kept = |key: &str| !TIMING.contains(&key) && !COUNTS.contains(&key);
    match reply {
        Value::Object(object) => {
            let kept = object.iter().filter(|(key, _)| is_kept(key));
            kept.map(|(key, value)| (key.clone(), without_exemptions(value))).collect()
        }
        Value::Array(items) => items.iter().map(without_exemptions).collect(),
        Value::String(text) => text.replace("night_wolf", "night_seer").into(),
        other => other.clone(),
    }
}

async fn replies(game: &Game, registered: &[u8], viewer: &Contestant) -> Vec<Value> {
    let folder = Arc::new(tempfile::TempDir::new().unwrap());
    std::fs::write(folder.path().join("arena.db"), registered).unwrap();
    let server = stage(TestServer::start_in(folder, "--sandbox").await, game).await;
    let viewer = viewer.at(&server);
    let client = viewer.take_seats().await.remove(0);
    let version = client.state().await["state_version"].take();
    let mut replies = vec![
        viewer.assignments().await.into(),
        server.with("accept", "application/json").get("/games").await,
        client.rest_state().await,
        client.client.get(&client.rest_path("/messages")).await,
        client.rest("/step", json!({"action": 9})).await.1,
    ];
    for (tool, arguments) in [
        ("get_game_state", json!({})),
        ("get_legal_actions", json!({})),
        ("get_messages", json!({})),
        ("get_result", json!({})),
        ("wait_for_update", json!({"timeout_seconds": 0})),
        ("play_action", json!({"action_id": "9", "state_version": version})),
        ("send_message", json!({"message_type": "chat"})),
    ] {
        replies.push(client.tool(tool, arguments).await);
    }
    server.stop().await;
    replies.iter().map(without_exemptions).collect()
}

#[tokio::test(start_paused = true)]
async fn twin_games_give_a_seat_the_same_replies() {
    let server = TestServer::sandbox().await;
    let contestants = register_seven(&server).await;
    let registered = server.into_database().await;
    let whispers = |game: &Game| {
        Vec::from_iter(
            game.log().iter().filter(|it| matches!(it, Event::Whispered { .. })).cloned(),
        )
    };
    let mut with_other_whispers = 0;
    for (seed, seat) in (0..35).zip(Seats::first(7).iter().cycle()) {
        let (game, twin) = twins(&SEVEN, seed, Some(seat));
        with_other_whispers += usize::from(whispers(&game) != whispers(&twin));
        let viewer = &contestants[seat.index()];
        assert_eq!(
            replies(&game, &registered, viewer).await,
            replies(&twin, &registered, viewer).await,
            "seed {seed}"
        );
    }
    assert!(with_other_whispers >= 10, "only {with_other_whispers} pairs differed in whispers");
}
