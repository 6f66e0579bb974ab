//! What the doors make of the text that they are sent. `reading` has the cases.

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

#[tokio::test(start_paused = true)]
async fn a_long_speech_is_published_with_its_closing_vote_and_without_its_reasoning() {
    let server = TestServer::sandbox().await;
    let table = ScriptedTable::seated(&server).await;
    let speaker = table.until_due("speak").await;
    let game = string(&speaker.observe(0).await["game_id"]).to_owned();
    let filler = "We have little to go on, and I have weighed what each of you said this morning with some care. ";
    let text =
        format!("<|channel>thought\nI am a wolf.<channel|>{}I vote for Klaus.", filler.repeat(5));
    let reply = speaker
        .api
        .post("/api/act", json!({"type": "speak", "text": text, "target": "Hugo"}))
        .await;
    assert_has(
        string(&reply["warning"]),
        "cut at 420 characters. This type of action made no use of 'target'.",
    );
    let live = server.get(&format!("/api/games/{game}")).await.to_string();
    assert_has(&live, &format!("\"{}[…] I vote for Klaus.\"", filler.repeat(4)));
    assert_lacks(&live, "I am a wolf");
}

#[tokio::test(start_paused = true)]
async fn a_link_that_is_encoded_twice_or_too_long_keeps_the_turn() {
    let server = TestServer::sandbox().await;
    let table = ScriptedTable::seated(&server).await;
    let endless = json!({"type": "kill", "target": "用".repeat(21_000) + " Klaus or Hugo?"});
    let (status, refusal) = table.with_role("werewolf").api.try_post("/api/act", endless).await;
    assert_eq!((status, string(&refusal["code"])), (400, "target_unknown"));
    assert_has(&refusal.to_string(), "at most 8000 characters");

    let speaker = table.until_due("speak").await;
    let page =
        speaker.play("&say=I%2520am%2520the%2520seer.%2520Klaus%2520is%2520a%2520wolf.").await;
    assert_has(&page, "Not done. 'say' is percent-encoded twice");
    let encoded = json!({"type": "speak", "text": "I%2520am%2520a%2520villager"});
    assert_eq!(speaker.api.try_post("/api/act", encoded).await.1["code"], "malformed");
    assert_has(&speaker.play("&say=For+your+ears&to=%E9").await, "Not done. 'to' is not valid");
    assert_eq!(speaker.due(), Some("speak"));
}

#[tokio::test(start_paused = true)]
async fn a_link_with_a_speech_and_a_vote_makes_both_in_order_and_only_once() {
    let server = TestServer::sandbox().await;
    let mut bots = Vec::new();
    for number in 0..crate::game::COMMONS.sizes().max().unwrap() {
        bots.push(server.register(&format!("agent-{number}")).await);
        bots[number].api.post("/api/queue", json!({"rules": "commons"})).await;
    }
    let table = ScriptedTable::of(&server, bots).await;
    table.until_due("speak").await;
    let voters = table.players.iter().filter(|player| player.due() == Some("speak"));
    let [unmarked, marked, third, ..] = Vec::from_iter(voters)[..] else { panic!("too few") };
    let both = format!("&say=I+have+heard+enough.&vote={}&wait=0", third.alias);

    let page = unmarked.play(&format!("&say=lt_{}&vote={}", "a".repeat(32), third.alias)).await;
    assert_has(&page, "The choice that came with that speech was not made.");
    let printed = marked.play("&wait=0").await;
    let links = [
        format!("/play?token={}{both}", unmarked.token),
        format!("{}{both}", link(&printed, "&say=")),
    ];
    for link in links {
        let page = server.text(&link).await;
        assert_has(&page, &format!("Done: you voted for {}.", third.alias));
        assert_eq!(server.text(&link).await.matches("Already done").count(), 2);
    }
    let page =
        third.play(&format!(r#"&say={{"say":"Hm.","vote":"{}"}}&wait=0"#, marked.alias)).await;
    assert_has(&page, "No use was made of 'vote'");
    let page = third.play("&say=&pick=pass&vote=x&target=y&game=1&wait=0").await;
    assert_eq!(page.matches("I have heard enough.").count(), 2);
    assert_has(&page, "Done: you ended your talk");
    for unused in ["vote", "target", "game"] {
        assert_has(&page, &format!("The parameter '{unused}' was ignored"));
    }
}
