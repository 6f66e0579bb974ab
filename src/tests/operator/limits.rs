//! Limits on clients that ask too much, too often or too slowly.

use crate::tests::support::*;
use reqwest::Method;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

#[tokio::test(start_paused = true)]
async fn a_token_that_calls_too_often_is_slowed_alone() {
    let server = TestServer::start("").await;
    let (without_queue_wait, calm) =
        (server.register("eager").await, server.register("calm").await);
    for _ in 0..300 {
        without_queue_wait.observe(0).await;
    }
    let refused = without_queue_wait.api.request(Method::GET, "/api/observe").send().await.unwrap();
    assert_eq!(
        (refused.status().as_u16(), refused.headers()["retry-after"].to_str().unwrap()),
        (429, "1")
    );
    assert_has(&without_queue_wait.play("").await, "too often");
    calm.observe(0).await;
    advance_secs(1).await;
    without_queue_wait.observe(0).await;
}

#[tokio::test(start_paused = true)]
async fn an_address_is_limited_and_only_a_trusted_proxy_can_name_it() {
    let server = TestServer::start("").await;
    let from = |chain: &str| server.with("x-forwarded-for", chain);
    for forged in 0..1500 {
        from(&format!("10.0.{}.{}, 203.0.113.7", forged / 256, forged % 256))
            .text("/healthz")
            .await;
    }
    assert_eq!(
        from("203.0.113.7").call(Method::GET, "/api/stats", "").await.1["code"],
        "rate_limited"
    );
    assert_has(&from("203.0.113.7").text("/join").await, "too often");
    from("203.0.113.8").get("/api/stats").await;

    let server = TestServer::start("--joins-per-day 1 --trusted-proxy 192.0.2.1").await;
    server.with("x-forwarded-for", "203.0.113.1").register("first").await;
    assert_eq!(
        server
            .with("x-forwarded-for", "203.0.113.2")
            .try_post("/api/bots", json!({"name": "second"}))
            .await
            .0,
        429
    );
}

#[tokio::test(start_paused = true)]
async fn addresses_are_stored_only_as_keyed_hashes() {
    let mut hashes = Vec::new();
    for _ in 0..2 {
        let server = TestServer::start("--trusted-proxy 127.0.0.1").await;
        server.with("x-forwarded-for", "203.0.113.7").register("traveller").await;
        let id = server
            .arena()
            .leaderboards
            .profile("traveller", Some(&crate::game::TOWN))
            .await
            .unwrap()
            .identity
            .id;
        hashes.push(server.arena().store.agent(id).await.unwrap().network);
        let stored = server.into_database().await;
        assert!(!stored.windows(4).any(|bytes| bytes == [203, 0, 113, 7] || bytes == b"203."));
    }
    assert_ne!(hashes[0], hashes[1]);
}

#[tokio::test(start_paused = true)]
async fn a_token_parks_eight_polls_and_the_ninth_is_answered_at_once() {
    let server = TestServer::start("--queue-wait 1h").await;
    let bot = server.register("hoarder").await;
    bot.queue().await;
    for _ in 0..8 {
        server.park(bot.observe(25)).await;
    }
    assert_eq!(bot.observe(25).await["status"], "queued");
}

#[tokio::test(start_paused = true)]
async fn a_client_that_dawdles_over_its_head_or_body_is_cut_off() {
    let server = TestServer::sandbox().await;
    let cases = [
        ("GET /healthz HTTP/1.1\r\nhos", 75, ""),
        ("POST /api/bots HTTP/1.1\r\ncontent-length: 9\r\n\r\n{", 20, "took over 20s"),
    ];
    for (start, seconds, complaint) in cases {
        let mut stream =
            TcpStream::connect(server.base.strip_prefix("http://").unwrap()).await.unwrap();
        stream.write_all(start.as_bytes()).await.unwrap();
        server.get("/api/stats").await;
        advance_secs(seconds).await;
        let mut reply = String::new();
        stream.read_to_string(&mut reply).await.unwrap();
        assert_has(&reply, complaint);
        assert_lacks(&reply, "200 OK");
    }
}

#[tokio::test(start_paused = true)]
async fn a_head_may_have_96_kib_and_no_more() {
    let server = TestServer::sandbox().await;
    for (size, status) in [(96 * 1024, "HTTP/1.1 200"), (96 * 1024 + 1, "HTTP/1.1 431")] {
        let (start, end) = ("GET /healthz HTTP/1.1\r\nx-filler: ", "\r\n\r\n");
        let head = [start, &"x".repeat(size - start.len() - end.len()), end].concat();
        let mut stream =
            TcpStream::connect(server.base.strip_prefix("http://").unwrap()).await.unwrap();
        stream.write_all(head.as_bytes()).await.unwrap();
        let mut reply = [0; 12];
        stream.read_exact(&mut reply).await.unwrap();
        assert_eq!(reply, status.as_bytes());
    }
}

#[tokio::test(start_paused = true)]
async fn a_forged_host_reaches_only_its_own_reply() {
    let server = TestServer::without_queue_wait().await;
    let forger = server.with("host", "evil.example");
    let game = play_by_json(forger.register("forger").await).await;
    for path in [
        "/",
        "/join",
        "/feed.xml",
        "/sitemap.xml",
        "/openapi.json",
        "/api/export/games.jsonl",
        "/b/forger",
        &format!("/g/{}", string(&game["game_id"])),
    ] {
        assert_has(&forger.html(path).await, "evil.example");
        assert_lacks(&server.html(path).await, "evil.example");
    }
}

#[tokio::test(start_paused = true)]
async fn a_parked_poll_follows_http_on_closing_pipelining_and_hanging_up() {
    let server = TestServer::start("--sandbox --queue-wait 1h").await;
    let bot = server.register("sleeper").await;
    bot.queue().await;
    let poll = format!("GET /api/observe?wait=5&token={}", bot.token);
    let send = async |requests: String| {
        let mut stream =
            TcpStream::connect(server.base.strip_prefix("http://").unwrap()).await.unwrap();
        stream.write_all(requests.as_bytes()).await.unwrap();
        eventually(|| server.arena().tasks.parked() == 1).await;
        advance_secs(1).await;
        server.text("/healthz").await;
        stream
    };
    let cases = [
        (format!("{poll} HTTP/1.0\r\n\r\n"), "HTTP/1.0 200", "}"),
        (format!("{poll} HTTP/1.1\r\nConnection: Close\r\n\r\n"), "HTTP/1.1 200", "}"),
        (
            format!("{poll} HTTP/1.1\r\n\r\nGET /healthz HTTP/1.1\r\nconnection: close\r\n\r\n"),
            "HTTP/1.1 200",
            "ok\n",
        ),
    ];
    for (requests, start, end) in cases {
        let (mut stream, mut replies) = (send(requests).await, String::new());
        advance_secs(4).await;
        stream.read_to_string(&mut replies).await.unwrap();
        assert!(
            replies.starts_with(start) && replies.contains("queued") && replies.ends_with(end),
            "{replies}"
        );
    }
    drop(send(format!("{poll} HTTP/1.1\r\n\r\n")).await);
    eventually(|| server.arena().tasks.parked() == 0).await;
}

#[tokio::test(start_paused = true)]
async fn a_connection_with_several_options_stays_open_after_a_quick_or_a_slow_reply() {
    let server = TestServer::start("--sandbox --queue-wait 1h").await;
    let bot = server.register("patient").await;
    bot.queue().await;
    for wait in [0, 5] {
        let mut stream =
            TcpStream::connect(server.base.strip_prefix("http://").unwrap()).await.unwrap();
        let poll = format!("GET /api/observe?wait={wait}&token={} HTTP/1.1\r\n", bot.token);
        stream.write_all((poll + "Connection: keep-alive, TE\r\n\r\n").as_bytes()).await.unwrap();
        if wait > 0 {
            eventually(|| server.arena().tasks.parked() == 1).await;
            advance_secs(1).await;
            server.text("/healthz").await;
            advance_secs(wait - 1).await;
        }
        let mut first = Vec::new();
        while !first.ends_with(b"}") {
            assert_ne!(stream.read_buf(&mut first).await.unwrap(), 0, "closed before the reply");
        }
        stream.write_all(b"GET /healthz HTTP/1.1\r\nConnection: close\r\n\r\n").await.unwrap();
        let mut second = String::new();
        stream.read_to_string(&mut second).await.unwrap();
        assert!(second.ends_with("ok\n"), "after a wait of {wait} s: {second:?}");
    }
}
