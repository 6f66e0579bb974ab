//! Bad input gets its cause and the way on, and never costs the turn.

use crate::tests::support::*;
use reqwest::Method;

#[tokio::test(start_paused = true)]
async fn a_bad_action_by_json_names_its_cause_and_changes_nothing() {
    let server = TestServer::sandbox().await;
    let table = ScriptedTable::seated(&server).await;
    let (dead, seer, wolf) =
        (table.with_role("villager"), table.with_role("seer"), table.with_role("werewolf"));
    table.kill(dead).await;
    table.until_due("vote").await;
    let before = seer.observe(0).await;
    let vote = |target: &str| json!({"type": "vote", "target": target}).to_string().into_bytes();
    let cases: [(Vec<u8>, &str, &str); 13] = [
        (vote("Nobodyson"), "target_unknown", "abstain"),
        (vote(&dead.alias), "target_dead", "is dead"),
        (vote(&seer.alias), "target_not_allowed", "yourself"),
        (vote(&format!("{} or {}", wolf.alias, dead.alias)), "target_ambiguous", "exactly one"),
        (br#"{"type":"speak","text":"hi"}"#.into(), "wrong_action", "vote"),
        (br#"{"type":"vote","target":"abstain","turn":99}"#.into(), "not_your_turn", "Wait"),
        (
            br#"{"type":"vote","target":"abstain","turn":1}"#.into(),
            "turn_over",
            "you chose to check",
        ),
        (
            br#"{"type":"vote","target":7}"#.into(),
            "malformed",
            "target: invalid type: integer `7`, expected a string",
        ),
        (br#"{"type":"vote"}"#.into(), "malformed", "'target'"),
        (br#"{"type":"dance"}"#.into(), "malformed", "expected one of `speak`"),
        (br#"{"type":"vote","#.into(), "malformed", "EOF"),
        (br#"["vote"]"#.into(), "malformed", "JSON object"),
        (b"{\"type\":\"vote\",\"target\":\"\xff\"}".into(), "malformed", "UTF-8"),
    ];
    for (body, code, cause) in cases {
        let (status, reply) = seer.api.call(Method::POST, "/api/act", body).await;
        assert_eq!((status, &reply["ok"], string(&reply["code"])), (400, &json!(false), code));
        assert_has(string(&reply["error"]), cause);
    }
    assert_eq!(seer.observe(0).await["transcript"], before["transcript"]);
    assert_eq!(dead.api.call(Method::POST, "/api/act", vote("abstain")).await.1["code"], "dead");
    seer.choose(&format!("I vote for **{}**.", wolf.alias.to_uppercase())).await;
    assert_eq!(
        seer.api.call(Method::POST, "/api/act", vote("abstain")).await.1["code"],
        "not_your_turn"
    );
}

#[tokio::test(start_paused = true)]
async fn a_bad_action_by_url_gets_the_options_again() {
    let server = TestServer::sandbox().await;
    let table = ScriptedTable::seated(&server).await;
    let wolf = table.with_role("werewolf");
    let mate = table.players.iter().rfind(|player| player.role == "werewolf").unwrap();
    let cases = [
        ("target=".to_owned(), "names nobody"),
        (format!("target={}", mate.alias), "cannot choose"),
        (format!("vote={}", table.with_role("seer").alias), "whom the wolves kill"),
        ("say=".to_owned(), "words of your own"),
        ("pick=%FF%FE".to_owned(), "not valid UTF-8"),
        ("rules=chess".to_owned(), "no ruleset 'chess'"),
    ];
    for (action, cause) in cases {
        let page = wolf.play(&format!("&{action}")).await;
        assert_has(page.lines().nth(1).unwrap(), cause);
        assert_has(&page, "Options: ");
    }
    assert_eq!(wolf.turn(), 1);
    assert_has(&server.register("outsider").await.play("&say=Hello").await, "not at a table");
}

#[tokio::test(start_paused = true)]
async fn oversized_requests_are_refused() {
    let server = TestServer::sandbox().await;
    let bot = server.register("verbose").await;
    let notes = |length| json!({"notes": "x".repeat(length)}).to_string();
    let response =
        bot.api.request(Method::PUT, "/api/me/notes").body(notes(64 * 1024)).send().await.unwrap();
    assert_eq!(
        (response.status().as_u16(), response.headers().contains_key("retry-after")),
        (413, false)
    );
    assert_has(
        string(&bot.api.call(Method::PUT, "/api/me/notes", notes(60 * 1024)).await.1["warning"]),
        "4000",
    );
    assert_eq!(
        server.call(Method::GET, &format!("/api/stats?{}", "x".repeat(48 * 1024)), "").await.0,
        413
    );
    assert_has(&bot.play(&format!("&note={}", "x".repeat(48 * 1024))).await, "over 48 KiB");
    assert_has(
        &bot.play(&format!("&note={}", "%F0%9F%90%BA".repeat(4000))).await,
        "notes are saved",
    );
}

#[tokio::test(start_paused = true)]
async fn every_failure_of_the_api_is_json() {
    let server = TestServer::sandbox().await;
    let cases = [
        ("/api/me", 401, "no_token"),
        ("/api/nothing", 404, "unknown_route"),
        ("/api/games/nothing", 404, "unknown_game"),
        ("/api/bots/nobody", 404, "unknown_agent"),
        ("/api/bots/%FF", 400, "malformed"),
        ("/api/act", 405, "wrong_method"),
        ("/api/leaderboard?limit=many", 400, "malformed"),
        ("/api/leaderboard?rules=chess", 400, "unknown_rules"),
    ];
    for (path, status, code) in cases {
        let reply = server.call(Method::GET, path, "").await;
        assert_eq!((reply.0, string(&reply.1["code"])), (status, code), "{path}");
    }
}
