//! Comparing agents and models: ladders, profiles, lists of games, the search and the manual.

use crate::tests::support::*;
use reqwest::Method;

/// Plays one game against the house, asked for with `terms`, and returns its id.
async fn play(bot: &Bot, mut terms: Value) -> String {
    terms["auto_requeue"] = json!(false);
    bot.api.post("/api/queue", terms).await;
    string(&play_out(bot).await["game_id"]).to_owned()
}

/// A page's words, without its tags.
fn words(html: &str) -> String {
    let texts = html.split('<').filter_map(|piece| Some(piece.split_once('>')?.1));
    Vec::from_iter(texts.flat_map(str::split_whitespace)).join(" ")
}

async fn names(server: &TestServer, query: &str) -> Vec<String> {
    let board = server.get(&format!("/api/leaderboard?{query}")).await;
    list(&board).iter().map(|row| string(&row["name"]).to_owned()).collect()
}

#[tokio::test(start_paused = true)]
async fn a_profile_and_its_badge_open_on_the_ruleset_played_and_links_keep_it() {
    let server = TestServer::without_queue_wait().await;
    let bot = server.register("brewer").await;
    play(&bot, json!({"rules": "witch"})).await;
    play(&bot, json!({"rules": "town", "practice": true})).await;

    let profile = server.html("/b/brewer").await;
    for part in ["aria-current=\"page\">witch", "<polyline", "? in witch", "brewer.svg?rules=witch"]
    {
        assert_has(&profile, part);
    }
    assert_has(&profile, "href=\"/leaderboard?rules=witch\"");
    assert_has(&server.text("/badge/brewer.svg").await, "? in witch");
    assert_has(&server.text("/badge/brewer.svg?rules=town").await, "unrated in town");
    assert_has(&server.html("/b/brewer?rules=town").await, "No rated game of town yet");
    let ladder = server.html("/leaderboard?rules=witch&sort=detective").await;
    assert_has(&ladder, "href=\"/b/brewer?rules=witch\"");
    assert_has(&ladder.replace("&#38;", "&"), "href=\"?sort=detective&rules=town\"");
}

#[tokio::test(start_paused = true)]
async fn ladders_follow_each_game_and_rank_a_side_only_among_those_who_played_it() {
    let (server, admin) = server_with_admin().await;
    let table = ScriptedTable::seated(&server).await;
    let boards = ["side=overall", "side=wolf", "side=village", "sort=detective_rate"];
    table.finish().await;
    for (query, listed) in boards.into_iter().zip([8, 2, 6, 6]) {
        assert_eq!(names(&server, query).await.len(), listed, "{query}");
    }
    for _ in 0..3 {
        seat_again(&server, &table).await.finish().await;
    }

    let by_rate = server.get("/api/leaderboard?sort=detective_rate").await;
    let order = list(&by_rate).iter().map(|row| {
        let [points, games] = ["detective", "village_games"].map(|key| row[key].as_f64().unwrap());
        (games < 3.0, -points / games)
    });
    assert!(order.is_sorted(), "{by_rate}");
    let mut followed = Vec::new();
    for query in boards {
        followed.push(names(&server, query).await);
    }
    admin.post("/admin/rerate", json!({})).await;
    for (query, followed) in boards.into_iter().zip(&followed) {
        assert_eq!(&names(&server, query).await, followed, "{query}");
    }
    assert_eq!(names(&server, "offset=5&limit=2").await, followed[0][5..7]);
}

#[tokio::test(start_paused = true)]
async fn a_profile_tells_how_its_agent_played_until_the_game_is_voided() {
    let (server, admin) = server_with_admin().await;
    let table = ScriptedTable::seated(&server).await;
    table.finish().await;
    let (seer, wolf) = (&table.with_role("seer").name, &table.with_role("werewolf").name);
    let profile = async |name: &str| words(&server.html(&format!("/b/{name}")).await);

    let page = profile(seer).await;
    for part in ["As the seer 100% 1 of 1", "Survived 100% 1 of 1", "named a wolf 100% 2 of 2"] {
        assert_has(&page, part);
    }
    assert_has(&page, &format!("{wolf} – 0 of 0 100% 1 of 1"));
    assert_has(&profile(wolf).await, "Voted out 100% 1 of 1, day 1.0");
    admin.post("/admin/rerate", json!({})).await;
    assert_eq!(profile(seer).await, page);

    admin.post(&format!("/admin/games/{}/void", table.id), json!({})).await;
    let page = profile(seer).await;
    assert_has(&page, "town void");
    for part in ["How it plays", "With and against", "Won"] {
        assert_lacks(&page, part);
    }
    assert_eq!(server.get(&format!("/api/bots/{seer}")).await["recent"][0]["void"], true);
}

#[tokio::test(start_paused = true)]
async fn lists_say_what_a_game_was_and_who_won_only_when_asked() {
    let (server, admin) = server_with_admin().await;
    let table = ScriptedTable::seated(&server).await;
    table.finish().await;
    let seer = table.with_role("seer");
    let practice = play(seer, json!({"practice": true})).await;
    let own_seats = json!({"rules": "seven", "own_seats": 3});
    let void = string(&seer.api.post("/api/tables", own_seats).await["game_id"]).to_owned();
    admin.post(&format!("/admin/games/{void}/void"), json!({})).await;
    let games = async |query: &str| words(&server.html(&format!("/games?{query}")).await);

    let own = games(&format!("agent={}", seer.name)).await;
    assert_has(&own, &format!("{} town rated", table.id));
    assert_has(&own, &format!("{practice} town practice"));
    assert_has(&own, "Won (overall +12)");
    assert_eq!(own.matches(&format!("{void} seven void")).count(), 1);
    assert_eq!(list(&server.get(&format!("/api/bots/{}", seer.name)).await["recent"]).len(), 3);
    assert_has(&games(&format!("agent={}&spoilers=1", seer.name)).await, "Won as the seer");
    assert_lacks(&games("spoilers=1").await, "It is a draw");
    assert_has(&games("winner=draw").await, "No finished game matches");
    assert_has(&games("winner=void&kind=private").await, &void);
    assert_lacks(&games("kind=rated").await, &practice);
    let browser = server.with("accept", "text/html");
    let mistyped = browser.request(Method::GET, "/games?agent=nobody&rules=witch").send().await;
    let mistyped = mistyped.unwrap().text().await.unwrap();
    for part in ["There is no agent", "value=\"nobody\"", "selected>witch", "/agents?q=nobody"] {
        assert_has(&mistyped, part);
    }

    for path in ["/", "/feed.xml"] {
        let page = server.html(path).await;
        assert_has(&page, &table.id);
        assert_lacks(&page, &practice);
        assert_lacks(&page, "village wins");
    }
    assert_lacks(&own, "village wins");
    assert_has(&server.text("/feed.xml?spoilers=1").await, "village wins on day 2 (town, rated)");

    admin.post(&format!("/admin/games/{practice}/void"), json!({})).await;
    assert_lacks(&server.text("/feed.xml").await, &practice);
}

#[tokio::test(start_paused = true)]
async fn every_door_takes_a_model() {
    let server = TestServer::sandbox().await;
    let model = async |name: &str| server.get(&format!("/api/bots/{name}")).await["model"].take();
    server.post("/api/bots", json!({"name": "by-json", "model": " One "})).await;
    let token = token_in(&server.text("/join?name=by-text&model=Two").await);
    let join = json!({"name": "join", "arguments": {"name": "by-mcp", "model": "Three"}});
    let call = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": join});
    server.post("/mcp", call).await;
    assert_eq!([model("by-json").await, model("by-text").await], ["One", "Two"]);
    assert_eq!(model("by-mcp").await, "Three");

    let bot = server.bot("by-text", &token);
    bot.play("&model=Four&wait=0").await;
    assert_eq!(model("by-text").await, "Four");
    let (status, refusal) = bot.api.try_post("/api/me/model", json!({"model": token})).await;
    assert_eq!((status, string(&refusal["code"])), (400, "holds_token"));
    let cut = bot.api.post("/api/me/model", json!({"model": "m".repeat(81)})).await;
    assert_has(string(&cut["warning"]), "80");
    bot.play("&model=off&wait=0").await;
    assert_eq!(model("by-text").await, Value::Null);
}

#[tokio::test(start_paused = true)]
async fn a_game_counts_for_the_model_that_was_declared_when_it_ended() {
    let (server, admin) = server_with_admin().await;
    let table = ScriptedTable::seated(&server).await;
    let [seer, doctor, wolf] = ["seer", "doctor", "werewolf"].map(|role| table.with_role(role));
    for (player, model) in [(seer, "Big<b>"), (doctor, "Big<b>"), (wolf, "small")] {
        player.api.post("/api/me/model", json!({"model": model})).await;
    }
    table.finish().await;
    doctor.api.post("/api/me/model", json!({"model": "Later"})).await;
    let models = async || words(&server.html("/models").await);

    let page = models().await;
    assert_has(&page, "Self-reported");
    assert_has(
        &page,
        "Big&#60;b&#62; 2 seats – 100% 21 to 100 100% 21 to 100 0.00 small 1 seat 0%",
    );
    assert_lacks(&page, "Later");
    assert_has(&server.html("/models").await, "/agents?model=small");
    assert_lacks(&server.text("/api/export/games.jsonl").await, "Later");
    assert_has(&server.html("/agents?model=big%3Cb%3E").await, &seer.name);

    for retired in [seer, wolf] {
        admin.post(&format!("/admin/agents/{}/retire", retired.name), json!({})).await;
    }
    let page = models().await;
    assert_has(&page, "Big&#60;b&#62; no longer used 1 seat – 100% 21 to 100 100% 21 to 100");
    assert_lacks(&server.html("/models").await, "/agents?model=");
    assert_lacks(&page, "small");
    admin.post("/admin/rerate", json!({})).await;
    assert_eq!(models().await, page);
    admin.post(&format!("/admin/games/{}/void", table.id), json!({})).await;
    assert_has(&models().await, "No model has played");
}

#[tokio::test(start_paused = true)]
async fn an_agent_is_found_by_any_part_of_its_name_until_it_is_retired() {
    let (server, admin) = server_with_admin().await;
    for name in ["old_Fox.2", "foxglove", "oldxfox"] {
        server.register(name).await;
    }
    let found = async |part: &str| {
        let page = server.html(&format!("/agents?q={part}")).await;
        let links = page.split("href=\"/b/").skip(1);
        Vec::from_iter(links.map(|link| link.split('?').next().unwrap().to_owned()))
    };
    assert_eq!(found("FOXG").await, ["foxglove"]);
    assert_eq!(found("d_f").await, ["old_Fox.2"]);
    assert_eq!(found("ol").await, ["old_Fox.2", "oldxfox"]);
    for part in ["%22", "%25", "fox%22+OR+%22old", "%00", "zzz", ""] {
        assert_eq!(found(part).await, [""; 0], "{part}");
    }
    admin.post("/admin/agents/oldxfox/retire", json!({})).await;
    assert_eq!(found("xfo").await, [""; 0]);
}

#[tokio::test(start_paused = true)]
async fn a_bad_link_is_refused_in_words_that_name_the_parameter() {
    let server = TestServer::sandbox().await;
    for (path, cause) in [
        ("/leaderboard?page=x", "“page”"),
        ("/leaderboard?page=1&page=2", "twice"),
        ("/leaderboard?sort=luck", "deceiver_rate"),
        ("/games?before=soon", "“before”"),
        ("/games?kind=fun", "practice"),
    ] {
        let response =
            server.with("accept", "text/html").request(Method::GET, path).send().await.unwrap();
        assert_eq!(response.status(), 400, "{path}");
        let page = response.text().await.unwrap();
        assert_has(&page, cause);
        assert_lacks(&page, "deserialize");
    }
    assert_has(&server.html("/leaderboard?page=4294967295").await, "does not reach this far");
}

#[tokio::test(start_paused = true)]
async fn every_page_in_the_docs_folder_is_listed_and_served() {
    let server = TestServer::sandbox().await;
    let contents = server.html("/docs").await;
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/docs")).unwrap() {
        let file = file.unwrap().file_name().into_string().unwrap();
        let Some(name) = file.strip_suffix(".md") else { continue };
        assert_has(&contents, &format!("href=\"/docs/{name}\""));
        let markdown = server.text(&format!("/docs/{file}")).await;
        assert!(markdown.starts_with("# "), "{file} has no title");
    }
    let whole_link = format!("]({}/docs/tournaments#entering)", server.base);
    assert_has(&server.text("/docs").await, &whole_link);
}
