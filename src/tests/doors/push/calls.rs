//! The calls that a push agent gets in a game: their order and wording, retries and restarts.

use crate::game::tests::{rng, table, twins::twins};
use crate::game::{Game, Seat, Setup, WITCH};
use crate::tests::support::mock_endpoint::*;
use crate::tests::support::*;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

/// Six push agents at a staged table: two wolves, the seer, the witch and two villagers.
async fn six(
    languages: [&str; 6],
    answer: fn(&PushCall) -> Option<Response>,
) -> (TestServer, Vec<MockEndpoint>, Vec<Bot>) {
    let server = TestServer::sandbox().await;
    let (mut mocks, mut bots) = (Vec::new(), Vec::new());
    for (index, language) in languages.into_iter().enumerate() {
        mocks.push(MockEndpoint::start(answer).await);
        bots.push(mocks[index].register_agent(&server, &format!("agent-{index}"), language).await);
    }
    let server = resume(server, &table::<6>(&WITCH).0, &mut bots).await;
    (server, mocks, bots)
}

/// A save and a tie; a double death and last words; a lone wolf who names a dead seat, and is
/// voted out.
fn three_days(call: &PushCall) -> Option<Response> {
    let is_zh = call.field("name").ends_with('号');
    let say = |zh: &str, en: &str| says(if is_zh { zh } else { en });
    let seat = |number: u8| say(&format!("{number}号"), &format!("No.{number}"));
    match (call.field("status"), call.field("role"), call.body["round"].as_u64()) {
        ("wolf_speech", ..) => say("杀5号", "Kill No.5"),
        ("discuss", ..) => say("我相信4号", "I trust No.4"),
        ("skill", "wolf", _) => seat(5),
        ("skill", "witch", Some(1)) => say("救5号", "Save No.5"),
        ("skill", "witch", Some(2)) => say("毒1号", "Poison No.1"),
        ("skill", "seer", Some(1)) => seat(1),
        ("skill", "seer", Some(2)) | ("vote", _, Some(2)) => seat(6),
        ("skill", "seer", Some(3)) | ("vote", _, Some(3)) => seat(2),
        _ => say("不使用", "Do Not Use"),
    }
}

fn transcript(calls: &[PushCall]) -> String {
    let line = |call: &PushCall| match call.body.get("round") {
        Some(round) => {
            let [status, name, message] = ["status", "name", "message"].map(|it| call.field(it));
            format!("{} {round} {status} | {name} | {message}\n", call.path)
        }
        None => format!("{} {}\n", call.path, call.body),
    };
    calls.iter().map(line).collect()
}

#[tokio::test(start_paused = true)]
async fn each_role_gets_the_protocol_s_calls_in_its_own_language() {
    for (ours, theirs) in [("zh", "en"), ("en", "zh")] {
        let (_town, mocks, bots) = six([theirs, ours, ours, ours, theirs, ours], three_days).await;
        let mut all = String::new();
        for (index, role) in [(1, "wolf"), (2, "seer"), (3, "witch"), (5, "villager")] {
            mocks[index].until_results(1).await;
            let calls = mocks[index].calls();
            for call in &calls[2..] {
                assert_eq!((call.field("role"), call.body.as_object().unwrap().len()), (role, 5));
            }
            assert_eq!(errors_of(&bots[index]).await, [""; 0]);
            all += &format!("== {role}\n{}", transcript(&calls));
        }
        insta::assert_snapshot!(ours, all);
    }
}

#[tokio::test(start_paused = true)]
async fn twin_games_give_a_seat_the_same_calls() {
    let mock = MockEndpoint::start(ignores_questions).await;
    let mut questions = 0;
    for seed in 0..24 {
        let seat = Seat::new(seed as usize % 6).unwrap();
        let mut heard = Vec::new();
        for game in <[_; 2]>::from(twins(&WITCH, seed, Some(seat))) {
            let server = TestServer::sandbox().await;
            let mut bots = Vec::new();
            for number in 1..6 {
                bots.push(server.register(&format!("agent-{number}")).await);
            }
            let language = ["zh", "en"][seed as usize / 6 % 2];
            bots.insert(seat.index(), mock.register_agent(&server, "viewer", language).await);
            let server = resume(server, &game, &mut bots).await;
            if game.ask(seat).is_some() {
                questions += 1;
                mock.until_questions(1).await;
            } else {
                // The result marks the end of the news, and must not give anything away either.
                eventually(|| !mock.calls().is_empty()).await;
                server.arena().operator.void(STAGED).await.unwrap();
                mock.until_results(1).await;
            }
            heard.push(mock.take_calls());
            server.stop().await;
        }
        assert_eq!(heard[0], heard[1], "seed {seed}");
    }
    assert!(questions > 0);
}

#[tokio::test(start_paused = true)]
async fn a_miss_of_any_kind_is_retried_once_with_the_same_body() {
    type Miss = fn() -> Response;
    let misses: [(Miss, &str); 5] = [
        (|| StatusCode::INTERNAL_SERVER_ERROR.into_response(), "status 500"),
        (|| (StatusCode::CREATED, says("2号").unwrap()).into_response(), "status 201"),
        (|| "2号".into_response(), "not a JSON object"),
        (|| r#"{"success": false, "errMsg": "no\nmodel"}"#.into_response(), "errMsg 'no model'"),
        (|| says(&"x".repeat(64 * 1024)).unwrap(), "over 64 KiB"),
    ];
    let server = TestServer::sandbox().await;
    for (number, (miss, complaint)) in misses.into_iter().enumerate() {
        let mut is_first_try = false;
        let mock = MockEndpoint::start(move |call| {
            is_first_try ^= call.is_question();
            if call.is_question() && is_first_try { Some(miss()) } else { answers_everything(call) }
        })
        .await;
        let bot = mock.register_agent(&server, &format!("shaky-{number}"), "zh").await;
        practise(&bot, "seer").await;
        mock.until_results(1).await;

        let questions = Vec::from_iter(mock.calls().into_iter().filter(PushCall::is_question));
        assert!(questions.chunks(2).all(|tries| tries.len() == 2 && tries[0] == tries[1]));
        assert!(mock.count(|call| call.field("status") == "skill_result") > 0, "the retry counts");
        let errors = errors_of(&bot).await;
        assert_eq!(errors.len(), (questions.len() / 2).min(10));
        assert!(errors.iter().all(|error| error.starts_with("interact ")), "{errors:?}");
        assert_has(&errors[0], complaint);
    }
}

#[tokio::test(start_paused = true)]
async fn a_bad_answer_is_no_action_and_no_failure() {
    let server = TestServer::sandbox().await;

    let mock = MockEndpoint::start(|call| match call.field("status") {
        "wolf_speech" if call.is_question() => says(&format!("lt_{}", "a".repeat(32))),
        "discuss" if call.is_question() => says(&"狼".repeat(300)),
        _ => says("9号"),
    })
    .await;
    let bot = mock.register_agent(&server, "wild", "zh").await;
    practise(&bot, "wolf").await;
    mock.until_results(1).await;

    let calls = mock.calls();
    let own = |status| {
        let own = calls.iter().filter(|call| !call.is_question() && call.field("status") == status);
        let mut own = own.filter(|call| call.field("name") == calls[2].field("name"));
        own.next().unwrap().field("message")
    };
    let cut = format!("{} […] {}", "狼".repeat(180), "狼".repeat(55));
    assert_eq!([own("discuss"), own("vote")], [&cut, "弃票"]);
    let errors = errors_of(&bot).await;
    assert!(errors.iter().all(|error| !error.starts_with('!')), "{errors:?}");
    assert_has(&errors.join("\n"), "a speech became silence: That text holds a token");
    assert_has(&errors.join("\n"), "'9号' states no choice");
}

#[tokio::test(start_paused = true)]
async fn a_field_that_was_not_played_is_listed_among_the_errors() {
    let server = TestServer::sandbox().await;
    let mock = MockEndpoint::start(|call| match call.field("status") {
        "wolf_speech" if call.is_question() => says(r#"{"say": "Hm.", "vote": "No.3"}"#),
        _ => says("No.3"),
    })
    .await;
    let bot = mock.register_agent(&server, "wordy", "en").await;
    practise(&bot, "wolf").await;
    mock.until_results(1).await;

    let errors = errors_of(&bot).await;
    assert!(errors.iter().any(|it| it.starts_with("No use was made of 'vote'")), "{errors:?}");
}

#[tokio::test(start_paused = true)]
async fn a_slow_answer_counts_though_the_question_has_been_sent_again() {
    let server = TestServer::sandbox().await;
    let (release, released) = tokio::sync::oneshot::channel::<()>();
    let mut released = Some(released);
    let mock = MockEndpoint::start(move |call| {
        if !call.is_question() {
            return answers_everything(call);
        }
        let released = released.take()?;
        let reply = json!({"success": true, "result": "<think>Hide.</think>Howl."}).to_string();
        let body = futures_util::stream::once(async { released.await.map(|()| reply) });
        Some(axum::body::Body::from_stream(body).into_response())
    })
    .await;
    let bot = mock.register_agent(&server, "ponderous", "en").await;
    let game = practise(&bot, "wolf").await;
    mock.until_questions(1).await;
    advance_secs(65).await;
    mock.until_questions(2).await;
    release.send(()).unwrap();
    mock.until_questions(3).await;

    server.arena().operator.void(&game).await.unwrap();
    let record = server.get(&format!("/api/games/{game}")).await["game"]["record"].to_string();
    assert_has(&record, r#""Howl.""#);
    assert_has(&record, r#""Hide.""#);
}

#[tokio::test(start_paused = true)]
async fn a_slow_endpoint_gets_two_minutes_and_holds_up_nobody_else() {
    fn slow_seer(call: &PushCall) -> Option<Response> {
        match (call.field("role"), call.field("status")) {
            ("seer", "skill") => None,
            _ => three_days(call),
        }
    }
    let (server, mocks, bots) = six(["en"; 6], slow_seer).await;
    let (seer, villager) = (&mocks[2], &mocks[4]);
    let dawns = || villager.count(|call| call.field("status") == "night_info");
    seer.until_questions(1).await;

    let elsewhere = MockEndpoint::start(answers_everything).await;
    practise(&elsewhere.register_agent(&server, "brisk", "en").await, "wolf").await;
    elsewhere.until_results(1).await;

    advance_secs(59).await;
    server.text("/healthz").await;
    assert_eq!(seer.count(PushCall::is_question), 1);
    advance_secs(1).await;
    seer.until_questions(2).await;
    advance_secs(59).await;
    server.text("/healthz").await;
    assert_eq!(dawns(), 0);
    advance_secs(1).await;
    eventually(|| dawns() == 1).await;

    eventually(|| seer.count(|call| call.field("status") == "vote") > 0).await;
    let errors = errors_of(&bots[2]).await;
    let slow = "interact skill in round 1: it did not answer in 60 s";
    assert_eq!(errors, [&format!("!it missed a turn in game {STAGED}"), slow, slow]);
}

#[tokio::test(start_paused = true)]
async fn news_that_hangs_is_not_retried_and_delays_no_other_seat() {
    fn deaf_villager(call: &PushCall) -> Option<Response> {
        three_days(call).filter(|_| (call.field("status"), call.field("name")) != ("start", "No.6"))
    }
    let (_town, mocks, bots) = six(["en"; 6], deaf_villager).await;
    eventually(|| mocks[4].count(|call| call.field("status") == "night_info") == 1).await;
    eventually(|| mocks[5].calls().len() == 3).await;
    advance_secs(10).await;
    mocks[5].until_results(1).await;
    assert_eq!(mocks[5].count(|call| call.field("status") == "start"), 1);
    assert_eq!(errors_of(&bots[5]).await, ["perceive start in round 0: it did not answer in 10 s"]);
}

#[tokio::test(start_paused = true)]
async fn after_a_restart_or_a_move_the_agent_is_brought_up_to_date_and_plays_on() {
    let until_the_vote =
        |call: &PushCall| answers_everything(call).filter(|_| call.field("status") != "vote");
    let is_vote = |call: &PushCall| call.field("status") == "vote";
    let server = TestServer::sandbox().await;
    let mock = MockEndpoint::start(until_the_vote).await;
    let bot = mock.register_agent(&server, "sturdy", "en").await;
    let game = practise(&bot, "wolf").await;
    eventually(|| mock.count(is_vote) == 1).await;
    let mut story = mock.take_calls();
    story.retain(|call| !call.is_question() || is_vote(call));
    assert!(story.len() > 10);

    let server = server.restart().await;
    let bot = server.bot(&bot.name, &bot.token);
    mock.until_questions(1).await;
    assert_eq!(transcript(&mock.take_calls()), transcript(&story));

    let moved = MockEndpoint::start(answers_everything).await;
    assert_eq!(put_endpoint(&bot, json!({"url": moved.url, "language": "en"})).await["ok"], true);
    moved.until_results(1).await;
    assert!(moved.calls()[2..].starts_with(&story));
    assert_eq!(mock.calls(), []);
    assert_eq!(bot.api.get("/api/me").await["last_game"], game);
    assert_eq!(errors_of(&bot).await, [""; 0]);
}

#[tokio::test(start_paused = true)]
async fn push_agents_come_to_a_table_that_gathers() {
    let server = TestServer::sandbox().await;
    let (mut mocks, mut bots) = (Vec::new(), Vec::new());
    for index in 0..6 {
        mocks.push(MockEndpoint::start(answers_everything).await);
        bots.push(mocks[index].register_agent(&server, &format!("agent-{index}"), "zh").await);
    }
    let mut game = Game::new(&WITCH);
    game.extend(Game::deal(&WITCH, Setup { gathers: true, ..WITCH.usual_setup() }, &mut rng(0)));
    let _town = resume(server, &game, &mut bots).await;
    for (mock, bot) in mocks.iter().zip(&bots) {
        mock.until_results(1).await;
        assert!(mock.count(PushCall::is_question) > 0);
        assert_eq!(errors_of(bot).await, [""; 0]);
    }
}

#[tokio::test(start_paused = true)]
async fn the_house_speaks_the_agent_s_language() {
    let server = TestServer::sandbox().await;
    for language in ["zh", "en"] {
        let mock = MockEndpoint::start(answers_everything).await;
        practise(
            &mock.register_agent(&server, &format!("reads-{language}"), language).await,
            "wolf",
        )
        .await;
        mock.until_results(1).await;
        let calls = mock.calls();
        let by_the_house = |call: &&PushCall| {
            call.field("status") == "discuss"
                && !["-", calls[2].field("name")].contains(&call.field("name"))
        };
        let speeches = Vec::from_iter(calls.iter().filter(by_the_house));
        assert!(speeches.len() > 2);
        for speech in speeches.iter().map(|call| call.field("message")) {
            let is_chinese = speech.chars().any(|c| c != '号' && ('一'..='龥').contains(&c));
            assert_eq!(is_chinese, language == "zh", "{speech}");
        }
    }
}
