//! Watching a live table.

use crate::game::{Move, Remark, Role, Speech};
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
    assert_eq!(next_event(&mut stream).await, "event: alive\ndata: {}\n\n");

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
async fn a_poll_keeps_the_secrets_until_it_brings_the_ending() {
    let server = TestServer::sandbox().await;
    let table = ScriptedTable::seated(&server).await;
    let path = format!("/g/{}/update?since=2", table.id);
    let night = server.get(&path).await;
    table.play_for(table.with_role("seer")).await;
    assert_eq!(server.get(&path).await, night);
    assert_eq!((&night["lines"], &night["ending"]), (&json!(""), &Value::Null));

    table.finish().await;
    let end = server.get(&path).await;
    assert_lacks(string(&end["lines"]), "chose to");
    for part in ["The village wins", "The last vote", &table.with_role("werewolf").name] {
        assert_has(string(&end["ending"]), part);
    }
}

#[tokio::test(start_paused = true)]
async fn a_live_table_shows_only_what_the_words_say_and_a_replay_what_was_meant() {
    let server = TestServer::sandbox().await;
    let table = ScriptedTable::seated(&server).await;
    let wolf = table.until(|it| it.role == "werewolf" && it.due() == Some("speak")).await;
    let seat = server.arena().registrar.authenticate(&wolf.token).await.unwrap().seat().unwrap();
    // A bot's words may say something other than it meant.
    let speech = Speech::meaning("I am the seer.", &[Remark::Claims(Role::Doctor)]);
    seat.play(None, Move::Speak(Some(speech)), None).await.unwrap();

    let path = format!("/g/{}", table.id);
    let mut stream = server.request(Method::GET, &format!("{path}/events")).send().await.unwrap();
    for shown in [
        server.html(&path).await,
        server.text(&format!("{path}/update")).await.replace('\\', ""),
        next_event(&mut stream).await.replace('\\', ""),
    ] {
        assert_has(&shown, r#"data-claim="seer""#);
        assert_lacks(&shown, r#"data-claim="doctor""#);
        assert_lacks(&shown, r#"class="lie""#);
    }

    table.finish().await;
    let replay = server.restart().await.html(&path).await;
    assert_has(&replay, r#"data-claim="doctor""#);
    let lie = format!("{}, a werewolf, claimed to be the doctor.", wolf.alias);
    assert_eq!(replay.matches(&lie).count(), 2, "under the speech, and as the boldest");
}

#[tokio::test(start_paused = true)]
async fn an_address_behind_a_proxy_gets_only_its_share_of_the_streams() {
    let server = TestServer::start("--trusted-proxy 127.0.0.1").await;
    let path = format!("/g/{}/events", ScriptedTable::seated(&server).await.id);
    let open = async |address: &str| {
        server.with("x-forwarded-for", address).request(Method::GET, &path).send().await.unwrap()
    };
    let mut held = Vec::new();
    for host in 1..=50 {
        held.push(open(&format!("2001:db8::{host}")).await.error_for_status().unwrap());
    }
    assert_eq!(open("2001:db8::ffff").await.status(), 503);
    assert_eq!(open("203.0.113.7").await.status(), 200);
}

#[tokio::test(start_paused = true)]
async fn the_home_page_passes_over_practice_and_a_table_that_is_silent_or_has_stalled() {
    let server = TestServer::start("--queue-wait 1h --house-pace 1h").await;
    let shown = async || {
        let page = server.html("/").await;
        page.split_once("data-live=\"").unwrap().1[..8].to_owned()
    };
    let table = ScriptedTable::seated(&server).await;
    let student = server.register("student").await;
    let practice = student.api.post("/api/queue", json!({"practice": true})).await;
    let exhibition = shown().await;
    assert!(exhibition != table.id && exhibition != practice["game_id"]);
    let next = server.request(Method::GET, "/live").send().await.unwrap();
    assert_eq!(next.url().path(), format!("/g/{exhibition}"));

    table.play_for(table.until_due("speak").await).await;
    assert_eq!(shown().await, table.id);
    advance_secs(46).await;
    assert_eq!(shown().await, exhibition);
}

/// The time and the number of words of each speech so far.
async fn speeches(server: &TestServer, id: &str) -> Vec<(i64, i64)> {
    let game = server.get(&format!("/api/games/{id}")).await;
    let spoken = list(&game["game"]["events"]).iter().filter(|line| line["kind"] == "speech");
    let words = |line: &Value| string(&line["text"]).split(' ').count() as i64;
    spoken.map(|line| (line["t"].as_i64().unwrap(), words(line))).collect()
}

#[tokio::test(start_paused = true)]
async fn an_exhibition_speaks_at_once_and_then_at_reading_speed() {
    let server = TestServer::start("").await;
    // Lines are timed by whichever clock is ahead, and that must not be the system's.
    advance_secs(60 * 60).await;
    let live = server.request(Method::GET, "/live").send().await.unwrap();
    let id = live.url().path().trim_start_matches("/g/");
    eventually_async(async || speeches(&server, id).await.len() == 1).await;
    while speeches(&server, id).await.len() < 6 {
        advance_millis(500).await;
    }
    for pair in speeches(&server, id).await.windows(2) {
        let (words, time) = (pair[0].1, pair[1].0 - pair[0].0);
        assert!(words * 60_000 <= 240 * time, "{words} words stood for {time} ms");
    }
}
