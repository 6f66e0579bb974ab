//! Reasoning that a model writes in tags stays private, and a choice that is not stated is refused.

use crate::tests::support::*;
use reqwest::Method;

#[tokio::test(start_paused = true)]
async fn tagged_reasoning_becomes_the_move_s_thought() {
    let server = TestServer::sandbox().await;
    let table = ScriptedTable::seated(&server).await;
    table.kill(table.with_role("villager")).await;
    let speaker = table.until_due("speak").await;
    let game = string(&speaker.observe(0).await["game_id"]).to_owned();
    let say = |text: &str| json!({"type": "speak", "text": text, "thought": "Stay calm."});

    let unclosed = say("<thought>I hide my fangs").to_string();
    let (status, refusal) = speaker.api.call(Method::POST, "/api/act", unclosed).await;
    assert_eq!((status, string(&refusal["code"])), (400, "empty_text"));
    let reply = speaker.api.post("/api/act", say("I hide my fangs.</think>Good morning.")).await;
    assert_has(string(&reply["warning"]), "kept as this move's thought");

    let live = server.get(&format!("/api/games/{game}")).await.to_string();
    assert_has(&live, r#""Good morning.""#);
    assert_lacks(&live, "fangs");
    server.arena().operator.void(&game).await.unwrap();
    let ended = server.get(&format!("/api/games/{game}")).await.to_string();
    assert_has(&ended, "Stay calm. I hide my fangs.");
}

#[tokio::test(start_paused = true)]
async fn a_mention_keeps_the_turn_and_a_choice_with_its_reason_takes_it() {
    let server = TestServer::sandbox().await;
    let table = ScriptedTable::seated(&server).await;
    let (seer, wolf) = (table.with_role("seer"), &table.with_role("werewolf").alias);
    assert_has(&seer.play(&format!("&pick=anyone+but+{wolf}")).await, "does not state a choice");
    assert_has(&seer.play(&format!("&pick=<think>{wolf}")).await, "Close the tag");
    let page = seer.play(&format!("&pick=<think>Me?</think>{wolf}%0ANobody+else.&wait=0")).await;
    assert_has(&page, &format!("Done: you chose to check {wolf}"));
    assert_has(&page, "kept as this move's thought");
}
