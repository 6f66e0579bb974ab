//! When speeches are heard, what is kept of that, and who is told.

use crate::proof::check_published;
use crate::tests::support::*;

const CLAIM: &str = "I am the seer.";
/// Stands for a later listener, which would hear otherwise than the one whose remarks are stored.
const REWRITE: &str =
    r#"UPDATE log SET remarks = replace(remarks, '"heard":"claims:seer', '"heard":"claims:witch')"#;

async fn exported(server: &TestServer) -> Value {
    server.get("/api/export/games.jsonl").await
}

fn claims_in(game: &Value) -> Vec<&Value> {
    list(&game["events"]).iter().filter(|line| line["text"] == CLAIM).collect()
}

async fn rows_with_remarks(server: &TestServer) -> i64 {
    let count = sqlx::query_scalar("SELECT count(remarks) FROM log");
    count.fetch_one(&mut connect(server).await).await.unwrap()
}

/// Plays on among the house until the guest is to speak, and returns its view.
async fn until_speech(bot: &Bot) -> Value {
    loop {
        let view = bot.observe(5).await;
        let due = &view["action_required"];
        if due["type"] == "speak" {
            return view;
        }
        assert_ne!(view["status"], "ended", "the guest died before it could speak");
        if !due.is_null() {
            bot.api
                .post("/api/act", json!({"type": due["type"], "target": due["options"][0]}))
                .await;
        }
    }
}

#[tokio::test(start_paused = true)]
async fn guests_alone_are_heard_only_when_their_game_is_read_and_then_never_again() {
    let server = TestServer::sandbox().await;
    let mut table = ScriptedTable::seated(&server).await;
    table.speech = CLAIM.to_owned();
    let speaker = table.until_due("speak").await;
    let reply = speaker.api.post("/api/act", json!({"type": "speak", "text": CLAIM})).await;
    assert_eq!(reply.get("heard"), None);
    table.finish().await;
    let played = server.arena().tables.find(&table.id).await.unwrap();
    let is_heard =
        |event: &crate::game::Event| event.speech().and_then(|it| it.1.heard()).is_some();
    assert!(!played.look(|table_view| table_view.record().unwrap().iter().any(is_heard)));
    assert_eq!(rows_with_remarks(&server).await, 0);

    let (game, at_once) = tokio::join!(exported(&server), exported(&server));
    assert_eq!(game, at_once);
    check_published(&game).unwrap();
    assert!(claims_in(&game).len() > 8);
    for line in claims_in(&game) {
        assert_eq!(line["remarks"][0]["role"], "seer");
        assert_eq!(line["machine_heard"], true);
    }
    assert_eq!(game["events"][0]["remarks"], Value::Null);
    let rows = server.text("/api/export/decisions.jsonl").await;
    assert_eq!(rows.matches(r#""machine_heard":true"#).count(), claims_in(&game).len());

    let server = server.restart_after(REWRITE).await;
    let game = exported(&server).await;
    assert!(claims_in(&game).iter().all(|line| line["remarks"][0]["role"] == "witch"));
}

#[tokio::test(start_paused = true)]
async fn what_the_house_heard_and_meant_outlives_a_restart() {
    let server = TestServer::without_queue_wait().await;
    let bot = server.register("guest").await;
    bot.api.post("/api/queue", json!({"rules": "seven", "auto_requeue": false})).await;
    until_speech(&bot).await;
    bot.api.post("/api/act", json!({"type": "speak", "text": CLAIM})).await;
    bot.api.post("/api/act", json!({"type": "end_talk"})).await;
    eventually_async(async || bot.observe(0).await["action_required"]["type"] == "vote").await;

    let server = server.restart_after(REWRITE).await;
    let name = play_out(&server.bot("guest", &bot.token)).await["you"]["name"].take();
    let server = server.restart().await;
    let game = exported(&server).await;
    let is_own = |line: &&Value| line["from"] == name;
    let speeches = list(&game["events"]).iter().filter(|line| line["kind"] == "speech");
    assert_eq!(speeches.clone().find(is_own).unwrap()["remarks"][0]["role"], "witch");
    assert!(speeches.clone().all(|line| line["machine_heard"] == is_own(&line)));
    assert!(speeches.filter(|line| !is_own(line)).any(|it| !list(&it["remarks"]).is_empty()));
}

#[tokio::test(start_paused = true)]
async fn a_rated_game_says_what_was_heard_but_not_whether_it_is_true() {
    let server = TestServer::without_queue_wait().await;
    let bot = server.register("guest").await;
    bot.api.post("/api/queue", json!({"rules": "seven", "auto_requeue": false})).await;
    let view = until_speech(&bot).await;
    let mut others = list(&view["players"]).iter().filter(|it| it["name"] != view["you"]["name"]);
    let other = string(&others.find(|it| it["alive"] == true).unwrap()["name"]);

    let text = format!("{CLAIM} {other} voted for me yesterday.");
    let speech = json!({"type": "speak", "text": text, "turn": view["action_required"]["turn"]});
    let heard = bot.api.post("/api/act", speech.clone()).await["heard"].take();
    assert_eq!(heard[0], "you claim to be the seer");
    assert!(list(&heard).contains(&json!(format!("{other} voted for you"))), "{heard}");
    let whisper = json!({"type": "whisper", "target": other, "text": CLAIM});
    assert_eq!(bot.api.post("/api/act", whisper).await.get("heard"), None);
    assert_eq!(bot.api.post("/api/act", speech).await["heard"], heard, "sent again");
    assert_has(&bot.play("&say=I+am+the+doctor.").await, "heard: you claim to be the doctor.");
}

/// Plays on until the guest is to speak on day 2, and returns its view. `None` if it dies first.
async fn until_second_day(bot: &Bot) -> Option<Value> {
    loop {
        let view = bot.observe(5).await;
        let due = &view["action_required"];
        if view["status"] == "ended" {
            return None;
        } else if due["type"] == "speak" && view["day"] == 2 {
            return Some(view);
        } else if !due.is_null() {
            let action = json!({"type": due["type"], "target": due["options"][0], "text": ""});
            bot.api.post("/api/act", action).await;
        }
    }
}

#[tokio::test(start_paused = true)]
async fn practice_calls_a_misreported_ballot_false() {
    let server = TestServer::without_queue_wait().await;
    // Whether the guest lives to see day 2 depends on the deal.
    for seed in 0..10 {
        let bot = server.register(&format!("guest-{seed}")).await;
        let terms = json!({"practice": true, "role": "wolf", "seed": seed, "auto_requeue": false});
        bot.api.post("/api/queue", terms).await;
        let Some(view) = until_second_day(&bot).await else { continue };

        let me = &view["you"]["name"];
        let lines = list(&view["transcript"]);
        // Of a player who has named the guest or has spoken today, "voted" may mean a call.
        let may_have_called = |voter: &Value| {
            let mut said = lines.iter().filter(|it| it["kind"] == "speech" && it["from"] == *voter);
            said.any(|it| it["day"] == 2 || string(&it["text"]).contains(string(me)))
        };
        let mut ballots = lines.iter().filter(|it| it["kind"] == "vote" && it["from"] != *me);
        let ballot = ballots.find(|it| it["target"] != *me && !may_have_called(&it["from"]));
        let Some(ballot) = ballot else { continue };
        let voter = string(&ballot["from"]);
        let speech = json!({"type": "speak", "text": format!("{voter} voted for me yesterday.")});
        let heard = bot.api.post("/api/act", speech).await["heard"].take();
        assert!(list(&heard).contains(&json!(format!("{voter} voted for you (false)"))), "{heard}");
        return;
    }
    panic!("the guest never lived to speak on day 2");
}
