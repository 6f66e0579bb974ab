//! Arbitrary bytes at every parser: no panic, and no 5xx. Stored events and models' replies are
//! tested beside their parsers. `PROPTEST_CASES` sets how many inputs each gets.

use crate::cli::Cli;
use crate::cli::config::{read_blocklist, read_house_file};
use crate::test_support::{noise, noisy_inputs, proptest_config};
use crate::tests::support::*;
use crate::text;
use clap::Parser;
use percent_encoding::{AsciiSet, CONTROLS, percent_encode};
use proptest::prelude::*;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

/// What HTTP itself would refuse in a URL, before any parser of ours saw it.
const NOT_IN_URLS: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'#').add(b'<').add(b'>');
/// `--listen` is left out: it would look up each value as a host name.
const FLAGS: [&str; 6] =
    ["public-url", "queue-wait", "act-time", "trusted-proxy", "joins-per-day", "seats-per-address"];

fn in_url(bytes: &[u8]) -> String {
    percent_encode(bytes, NOT_IN_URLS).to_string()
}

async fn assert_answered(server: &TestServer, line: &str, headers: &[u8], body: &[u8]) {
    let head = format!(
        "{line} HTTP/1.1\r\nConnection: close\r\nContent-Type: application/json\r\n\
         Accept: application/json, text/event-stream\r\nContent-Length: {}\r\n",
        body.len()
    );
    let request = [head.as_bytes(), headers, b"\r\n\r\n", body].concat();
    let mut socket = TcpStream::connect(server.base.trim_start_matches("http://")).await.unwrap();
    socket.write_all(&request).await.unwrap();
    let reply = tokio::spawn(async move {
        let mut reply = Vec::new();
        // A refusal may reset the connection after it has been read.
        let _ = socket.read_to_end(&mut reply).await;
        reply
    });
    while !reply.is_finished() {
        eventually(|| reply.is_finished() || server.arena().tasks.parked() > 0).await;
        if server.arena().tasks.parked() > 0 {
            advance_secs(30).await;
        }
    }
    let reply = reply.await.unwrap();
    let is_answered = matches!(reply.strip_prefix(b"HTTP/1.1 "), Some([b'2'..=b'4', ..]));
    assert!(is_answered, "{}\ngot {}", request.escape_ascii(), reply.escape_ascii());
}

/// A table whose deadlines are too far off for parked requests to reach.
async fn table_with_long_deadlines() -> (TestServer, ScriptedTable) {
    let server =
        TestServer::start("--sandbox --queue-wait 1h --speak-time 24h --act-time 24h").await;
    let table = ScriptedTable::seated(&server).await;
    (server, table)
}

#[tokio::test(start_paused = true)]
async fn any_query_mark_or_choice_is_answered() {
    let (server, table) = table_with_long_deadlines().await;
    let voter = table.until_due("vote").await;
    let mark = format!("at={}010000abcd", &table.id[..4]);
    let marked =
        ["more=1", "lines=9", "pick=no one or me", "say=Hi"].map(|q| format!("{mark}&{q}"));
    let bare =
        ["vote=**Zed**&thought=a&b", "note=%E7%8B%BC&amp;comment=x&game=y", "name=ada&ref=b"];
    for query in noisy_inputs(&[&marked.each_ref().map(String::as_str)[..], &bare].concat()) {
        for path in [&format!("/play?token={}&wait=0&", voter.token), "/join?"] {
            assert_answered(&server, &format!("GET {path}{}", in_url(&query)), b"Host: a", b"")
                .await;
        }
    }
}

#[tokio::test(start_paused = true)]
async fn any_path_host_or_forwarded_address_is_answered() {
    let server = TestServer::start("--sandbox --trusted-proxy 127.0.0.1").await;
    for mut value in noisy_inputs(&["arena.example:8080", "[::1]:80", "203.0.113.7, 2001:db8::1"]) {
        value.retain(|byte| !b"\r\n".contains(byte));
        for name in ["Host: ", "Host: a\r\nX-Forwarded-For: "] {
            assert_answered(&server, "GET /join", &[name.as_bytes(), &value].concat(), b"").await;
        }
    }
    let paths = ["api/games/recent?limit=5&offset=10", "games?page=2", "badge/ada.svg", "b/ada"];
    for path in noisy_inputs(&paths) {
        assert_answered(&server, &format!("GET /{}", in_url(&path)), b"Host: a", b"").await;
    }
}

#[tokio::test(start_paused = true)]
async fn any_body_is_answered() {
    let (server, table) = table_with_long_deadlines().await;
    let token = &table.until_due("vote").await.token;
    let rpc =
        |method, params| json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
    let vote = json!({"token": token, "type": "vote", "target": "Zed or Yan", "turn": 4});
    let parts = json!([{"kind": "text", "text": "vote Zed or Yan"}]);
    let bodies = [
        ("/api/bots", json!({"name": "newcomer", "owner": "Somebody", "ref": "agent-0"})),
        ("/api/queue", json!({"rules": "town", "auto_requeue": false})),
        ("/api/act", vote.clone()),
        ("/mcp", rpc("tools/call", json!({"name": "act", "arguments": vote}))),
        ("/a2a", rpc("message/send", json!({"message": {"contextId": token, "parts": parts}}))),
    ];
    let headers = format!("Host: a\r\nAuthorization: Bearer {token}");
    for (path, sample) in bodies {
        for body in noisy_inputs(&[&sample.to_string()]) {
            assert_answered(&server, &format!("POST {path}"), headers.as_bytes(), &body).await;
        }
    }
}

proptest! {
    #![proptest_config(proptest_config())]

    #[test]
    fn any_text_is_cleaned_to_one_short_line(
        bytes in noise(&["I \"vote=\" <b> &quot; www.x lt\\_0123456789abcdef0123456789abcdef"]),
        limit in 0..80_usize,
    ) {
        let raw = String::from_utf8_lossy(&bytes);
        let line = text::one_line(&text::without_tokens(&raw), limit).text;
        prop_assert!(line.chars().count() <= limit && !line.contains(char::is_control));
        prop_assert!(!text::defuse(&line).contains(['"', '<', '>']));
        prop_assert!(text::lines(&raw, limit).text.chars().count() <= limit);
    }

    #[test]
    fn any_house_file_is_read_or_refused_in_one_line(bytes in noise(&[
        "[[bot]]\nname = 'ada'\nbase_url = 'http://127.0.0.1:1/v1'\nmodel = 'm'\nweight = 1.5\n",
    ])) {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        if let Err(complaint) = read_house_file(file.path()) {
            prop_assert!(complaint.contains(", line ") && !complaint.contains('\n'), "{complaint}");
        }
    }

    #[test]
    fn any_blocked_words_are_refused_in_one_line_or_search_any_text(
        words in noise(&["troll\r\n# note\nbog witch"]),
        raw in noise(&["a Tr0ll, a bog-witch"]),
    ) {
        let (file, raw) = (tempfile::NamedTempFile::new().unwrap(), String::from_utf8_lossy(&raw));
        std::fs::write(&file, words).unwrap();
        match read_blocklist(Some(file.path())) {
            Ok(list) => prop_assert!(list.blocks_name(&raw) || list.find(&raw).is_none()),
            Err(complaint) => prop_assert!(!complaint.contains('\n'), "{complaint}"),
        }
    }

    #[test]
    fn any_value_of_a_flag_is_read_or_refused_by_name(
        bytes in noise(&["https://arena.example:8443", "1h 30m 2.5s", "10.0.0.0/8,::1", "10"]),
    ) {
        for flag in FLAGS {
            let argument = format!("--{flag}={}", String::from_utf8_lossy(&bytes));
            if let Err(complaint) = Cli::try_parse_from(["wolfmoot", &argument]) {
                prop_assert!(complaint.to_string().contains(flag), "{complaint}");
            }
        }
    }
}
