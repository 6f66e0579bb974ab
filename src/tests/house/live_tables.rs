//! The house at a live table outside `town`: its conversation, its patience, its language and
//! what a model is asked.

use crate::arena::{Agent, HouseTable, SeatHandle};
use crate::game::{Event, Floor, Move, View};
use crate::tests::support::*;
use std::sync::Arc;

/// A guest among house bots.
async fn guest_at(server: &TestServer, request: Value) -> (Arc<Agent>, SeatHandle) {
    let bot = server.register("guest").await;
    bot.api.post("/api/queue", request).await;
    let agent = server.arena().registrar.authenticate(&bot.token).await.unwrap();
    eventually(|| agent.seat().is_some()).await;
    let seat = agent.seat().unwrap();
    seat.arrive().await.unwrap();
    (agent, seat)
}

fn view<T>(seat: &SeatHandle, read: impl FnOnce(&View<'_>) -> T) -> T {
    seat.look(|table_view| read(&table_view.view))
}

fn speeches(seat: &SeatHandle) -> Vec<String> {
    let words = |line: &crate::game::Line<'_>| match line.event {
        Event::Spoke { text, .. } => text.as_deref().map(str::to_owned),
        _ => None,
    };
    view(seat, |view| view.lines.iter().filter_map(words).collect())
}

/// Lets the house come to rest. Writes are stored in order, so each one waits for a move.
async fn settle(server: &TestServer, guest: &Agent) {
    for _ in 0..8 {
        server.arena().writing.set_bio(guest, "Waiting.").await.unwrap();
    }
}

#[tokio::test(start_paused = true)]
async fn a_seeded_practice_game_repeats_on_an_open_floor() {
    for rules in ["seven", "commons"] {
        let mut transcripts = Vec::new();
        for _ in 0..2 {
            let server = TestServer::without_queue_wait().await;
            let bot = server.register("guest").await;
            bot.api.post("/api/queue", json!({"rules": rules, "practice": true, "seed": 3})).await;
            let id = play_out(&bot).await["game_id"].clone();
            let record = server.get(&format!("/api/games/{}", string(&id))).await;
            let public =
                list(&record["game"]["events"]).iter().filter(|it| it["kind"] != "private");
            transcripts.push(Vec::from_iter(public.map(|line| line["text"].clone())));
        }
        assert!(transcripts[0].len() > 30);
        assert_eq!(transcripts[0], transcripts[1]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_paced_house_stays_for_a_slow_guest_answers_it_and_finishes_when_it_does() {
    let server = TestServer::start("--sandbox --queue-wait 0s --house-pace 2s").await;
    let (guest, seat) = guest_at(&server, json!({"rules": "seven"})).await;
    while speeches(&seat).len() < 6 {
        let night_action = view(&seat, |view| {
            view.me.as_ref()?.ask.filter(|it| it.floor != Floor::Open)?.options().next()
        });
        if let Some(play) = night_action {
            seat.play(None, play, None).await.unwrap();
        }
        advance_secs(1).await;
        settle(&server, &guest).await;
    }
    for _ in 0..25 {
        advance_secs(1).await;
        settle(&server, &guest).await;
    }
    assert_eq!(view(&seat, |view| view.talking.len()), 7);

    let other = view(&seat, |view| {
        view.name(view.alive().without(view.me.as_ref().unwrap().seat).iter().next().unwrap())
            .to_owned()
    });
    let claim = format!("I am the seer. I checked {other}, and {other} is a wolf.");
    seat.play(None, Move::Speak(Some(claim.as_str().into())), None).await.unwrap();
    seat.play(None, Move::Speak(None), None).await.unwrap();
    // A bot may be in the middle of a pause. After that, none is taken.
    settle(&server, &guest).await;
    advance_secs(3).await;
    eventually(|| view(&seat, |view| view.is_voting)).await;
    assert_ne!(speeches(&seat).last(), Some(&claim));
}

#[tokio::test(start_paused = true)]
async fn in_commons_the_house_holds_its_ballots_for_a_guest_but_not_to_the_deadline() {
    let server = TestServer::without_queue_wait().await;
    let request = json!({"rules": "commons", "practice": true, "role": "villager", "seed": 3});
    let (_, seat) = guest_at(&server, request).await;
    seat.called(0, || HouseTable::is_mid_talk(&seat)).await;
    let alive = view(&seat, |view| view.alive().len());
    assert_eq!(view(&seat, |view| (view.talking.len(), view.pending.len())), (1, alive));

    let before = speeches(&seat).len();
    seat.play(None, Move::Speak(Some("I am the doctor.".into())), None).await.unwrap();
    seat.called(0, || HouseTable::is_mid_talk(&seat)).await;
    assert!(speeches(&seat).len() > before + 1);
    assert_eq!(view(&seat, |view| view.pending.len()), alive);

    advance_secs(23 * 60).await;
    eventually(|| view(&seat, |view| view.pending.len()) == 1).await;
}

#[tokio::test(start_paused = true)]
async fn the_house_speaks_chinese_once_a_seat_asks_for_it() {
    let server = TestServer::without_queue_wait().await;
    // As the seer it keeps the night from ending until it has asked.
    let (_, seat) =
        guest_at(&server, json!({"rules": "witch", "practice": true, "role": "seer"})).await;
    HouseTable::at(&seat).speak_in(crate::house::Language::Chinese);
    while seat.table().ended_at().is_none() {
        seat.called(0, || HouseTable::is_mid_talk(&seat)).await;
        if let Some(play) = view(&seat, |view| view.me.as_ref()?.ask?.options().last()) {
            seat.play(None, play, None).await.unwrap();
        }
    }
    let speeches = speeches(&seat);
    assert!(
        speeches.len() >= 5 && speeches.iter().all(|speech| speech.contains('号')),
        "{speeches:?}"
    );
}

/// Plays games of `rules` beside a model until it has been told each of `wanted`.
async fn model_plays(rules: &str, wanted: &[&str]) -> Vec<ModelCall> {
    let model = MockModel::start("weight = 1000000", plays_first_option).await;
    let server = TestServer::start(&format!("--sandbox --queue-wait 0s {}", model.flag())).await;
    let bot = server.register("guest").await;
    for _ in 0..40 {
        bot.api.post("/api/queue", json!({"rules": rules, "auto_requeue": false})).await;
        let id = play_out(&bot).await["game_id"].clone();
        let record = server.get(&format!("/api/games/{}", string(&id))).await;
        assert_lacks(&record.to_string(), "stand_in");
        let calls = model.calls();
        if wanted.iter().all(|words| calls.iter().any(|call| call.user().contains(words))) {
            return calls;
        }
    }
    panic!("the model was never told all of {wanted:?}");
}

#[tokio::test(start_paused = true)]
async fn a_model_is_asked_for_pack_talk_potions_and_last_words() {
    model_plays(
        "witch",
        &["Only the wolves will hear it.", "Options: save No.", "You are out of the game."],
    )
    .await;
}

#[tokio::test(start_paused = true)]
async fn a_model_whispers_and_stops_after_two_speeches_a_day() {
    for (rules, wanted) in
        [("seven", "your packmate.\nNobody else"), ("commons", ": vote someone out.")]
    {
        for call in model_plays(rules, &[wanted]).await {
            let today = call.user().rsplit("The floor is open.").next().unwrap();
            assert!(today.matches(&format!(": \"{SPEECH}\"")).count() <= 3, "{today}");
            let speeches = today.lines().filter(|line| {
                line.ends_with(&format!("{SPEECH}\"")) && !line.starts_with("[private]")
            });
            assert!(speeches.count() <= 2, "{today}");
            assert_eq!(
                call.user().contains("at most 50 words"),
                rules == "seven" && call.first_option().is_none()
            );
        }
    }
}
