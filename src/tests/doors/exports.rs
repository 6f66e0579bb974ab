//! The exports of games and of decisions.

use crate::tests::support::*;
use reqwest::Method;

/// A server on which `ada` has played a rated game of `town`, and then `bea` a practice of `witch`.
async fn two_games() -> TestServer {
    let server = TestServer::without_queue_wait().await;
    let requests = [("ada", json!({})), ("bea", json!({"rules": "witch", "practice": true}))];
    for (name, request) in requests {
        let bot = server.register(name).await;
        bot.api.post("/api/queue", request).await;
        play_out(&bot).await;
    }
    server
}

async fn export(server: &TestServer, file_and_query: &str) -> Vec<Value> {
    let page = server.text(&format!("/api/export/{file_and_query}")).await;
    page.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[tokio::test(start_paused = true)]
async fn both_exports_filter_by_ruleset_agent_and_rating() {
    let server = two_games().await;
    let cases: [(&str, &[&str]); 7] = [
        ("", &["town", "witch"]),
        ("rules=witch", &["witch"]),
        ("rated=true", &["town"]),
        ("rated=0", &["witch"]),
        ("agent=ADA", &["town"]),
        ("agent=bea&rules=witch&rated=false", &["witch"]),
        ("agent=bea&rated=1", &[]),
    ];
    for (query, expected) in cases {
        for file in ["games", "decisions"] {
            let rows = export(&server, &format!("{file}.jsonl?{query}")).await;
            let mut rules = Vec::from_iter(rows.iter().map(|row| string(&row["rules"])));
            rules.dedup();
            assert_eq!(rules, expected, "{file} {query}");
        }
    }
    for (query, code) in [("agent=nobody", "unknown_agent"), ("rated=perhaps", "malformed")] {
        let request = server.request(Method::GET, &format!("/api/export/games.jsonl?{query}"));
        assert_eq!(request.send().await.unwrap().json::<Value>().await.unwrap()["code"], code);
    }
}

#[tokio::test(start_paused = true)]
async fn decisions_agree_with_the_transcript() {
    let server = two_games().await;
    let game = export(&server, "games.jsonl?limit=1").await.remove(0);
    let rows = export(&server, "decisions.jsonl?limit=1").await;
    let ballots = list(&game["events"]).iter().filter(|line| line["kind"] == "vote");
    assert_eq!(ballots.clone().count(), rows.iter().filter(|row| row["action"] == "vote").count());
    for line in ballots {
        let is_its = |row: &&Value| {
            row["action"] == "vote" && row["day"] == line["day"] && row["name"] == line["from"]
        };
        let row = rows.iter().find(is_its).unwrap();
        assert_eq!(row["move"], line["target"]);
        assert!(list(&row["options"]).contains(&row["move"]));
        assert!(row["t"].as_i64() <= line["t"].as_i64() && row["seconds"].is_f64());
        assert!(row["seen"].as_u64() < line["i"].as_u64());
        assert_eq!(row["won"], (row["role"] == "werewolf") == (game["winner"] == "wolves"));
    }
    let own = export(&server, "decisions.jsonl?agent=bea").await;
    assert!(own.iter().all(|row| row["agent"] == "bea" && row["kind"] == "practice"));
}

#[tokio::test(start_paused = true)]
async fn a_game_with_a_bad_row_is_skipped() {
    for damage in [
        "UPDATE log SET events = '[{' WHERE game = 1 AND seq = 3",
        "UPDATE seats SET role = 'jester' WHERE game = 1",
        "DELETE FROM log WHERE game = 1 AND seq > 3",
        r#"UPDATE log SET remarks = '{"0":{"heard":"votes:1"}}' WHERE game = 1"#,
    ] {
        let server = two_games().await;
        sqlx::raw_sql(damage).execute(&mut connect(&server).await).await.unwrap();
        for file in ["games.jsonl", "decisions.jsonl"] {
            let rows = export(&server, file).await;
            assert!(!rows.is_empty() && rows.iter().all(|row| row["rules"] == "witch"), "{damage}");
        }
    }
}
