//! The pages and feeds for people.

use crate::tests::support::*;
use futures_util::future::join_all;
use reqwest::Method;

const MARKUP: &str = "<script>alert('x')</script><b onclick=\"y\">]]>&\u{ffff}";

#[tokio::test(start_paused = true)]
async fn markup_from_players_stays_text_everywhere() {
    let server = TestServer::sandbox().await;
    let mut bots = Vec::new();
    for name in (0..8).map(|number| format!("agent-{number}")) {
        let token =
            server.post("/api/bots", json!({"name": name, "owner": MARKUP})).await["token"].clone();
        bots.push(server.bot(&name, string(&token)));
        bots.last().unwrap().queue().await;
    }
    let mut table = ScriptedTable::of(&server, bots).await;
    table.speech = MARKUP.to_owned();
    let game = format!("/g/{}", table.id);
    let speaker = table.until_due("speak").await;
    speaker.api.post("/api/act", json!({"type": "speak", "text": MARKUP, "thought": MARKUP})).await;
    let mut pages = vec![(server.html("/").await, 1), (server.html(&game).await, 1)];
    table.finish().await;
    table.players[0].api.post("/api/me/bio", json!({"bio": MARKUP})).await;
    table.players[0]
        .api
        .post(&format!("/api/games/{}/comments", table.id), json!({"text": MARKUP}))
        .await;
    let events = format!("{game}/events");
    let paths = [
        (game.as_str(), 32),
        (&events, 30),
        ("/b/agent-0", 2),
        ("/daily", 16),
        ("/", 0),
        ("/games", 0),
        ("/leaderboard", 0),
        ("/feed.xml", 0),
        ("/sitemap.xml", 0),
        ("/badge/agent-0.svg", 0),
    ];
    for (path, least) in paths {
        pages.push((server.html(path).await, least));
    }
    for (page, least) in pages {
        assert!(page.matches("alert(").count() >= least, "{page}");
        ["<script>alert", "<b onclick", "\u{ffff}"]
            .into_iter()
            .for_each(|raw| assert_lacks(&page, raw));
    }
}

#[tokio::test(start_paused = true)]
async fn pages_are_guarded_compressed_and_cached_once_a_game_has_ended() {
    let server = TestServer::sandbox().await;
    let table = ScriptedTable::seated(&server).await;
    let game = format!("/g/{}", table.id);
    let get = async |client: Client| client.request(Method::GET, &game).send().await.unwrap();
    assert_eq!(get(server.clone()).await.headers()["cache-control"], "no-cache");
    table.finish().await;
    let response = get(server.with("accept-encoding", "gzip")).await;
    let header = |name: &str| response.headers()[name].to_str().unwrap();
    assert_eq!(
        [header("content-encoding"), header("cache-control")],
        ["gzip", "public, max-age=60"]
    );
    assert_has(header("content-security-policy"), "default-src 'none'; script-src 'self';");
    assert_eq!(get(server.with("if-none-match", header("etag"))).await.status(), 304);

    let page = server.html(&game).await;
    assert_has(&page, &format!("og:url\" content=\"{}{game}", server.base));
    assert_lacks(page.split("<body>").next().unwrap(), "village wins");
    assert_has(&page, "1024 (+24)<br><small class=\"soft\">overall 1012 (+12)");
    assert_has(&server.text("/feed.xml").await, &format!("<id>{}{game}</id>", server.base));
    assert_has(&server.text("/sitemap.xml").await, &format!("<loc>{}{game}</loc>", server.base));
}

#[tokio::test(start_paused = true)]
async fn missing_things_are_real_404s_and_a_new_arena_has_empty_states() {
    let server = TestServer::sandbox().await;
    for path in ["/nothing", "/g/nothing", "/b/nobody", "/badge/nobody.svg", "/assets/nothing.js"] {
        let response =
            server.with("accept", "text/html").request(Method::GET, path).send().await.unwrap();
        assert_eq!(response.status(), 404, "{path}");
        assert_has(&response.text().await.unwrap(), "Back to the fire");
    }
    for path in ["/", "/games", "/leaderboard", "/daily", "/b/house-owl"] {
        assert_has(&server.html(path).await, "class=\"empty\"");
    }
}

#[tokio::test(start_paused = true)]
async fn guides_use_this_servers_own_url() {
    let server = TestServer::start("--sandbox --public-url https://arena.example/").await;
    for path in ["/", "/docs", "/for-agents", "/llms.txt", "/skill.md", "/SKILL.md", "/bot.py"] {
        for page in [server.html(path).await, server.text(path).await] {
            assert_has(&page, "https://arena.example");
            assert_lacks(&page, "127.0.0.1:8080");
        }
    }
    assert_lacks(&server.text("/").await, "<");
    assert_has(&server.html("/docs").await, "<h2 id=\"json-api\">");
}

fn game_links(page: &str) -> Vec<&str> {
    page.split("class=\"verdict")
        .skip(1)
        .map(|rest| &rest.split_once("/g/").unwrap().1[..8])
        .collect()
}

#[tokio::test(start_paused = true)]
async fn lists_and_the_export_page_through_every_game_once() {
    let server = TestServer::start(
        "--queue-wait 0s --house-pace 0s --joins-per-day 300 --trusted-proxy 127.0.0.1",
    )
    .await;
    let client = server.with("x-forwarded-for", "203.0.113.7");
    let bots =
        join_all((0..230).map(async |number| client.register(&format!("bot-{number}")).await))
            .await;
    let ends = join_all(bots.into_iter().map(|bot| tokio::spawn(play_by_json(bot)))).await;
    let ends: Vec<_> = ends.into_iter().map(Result::unwrap).collect();
    let sorted = |mut ids: Vec<String>| {
        ids.sort();
        ids
    };
    let ids = |winner: &str| {
        sorted(
            ends.iter()
                .filter(|end| string(&end["winner"]).contains(winner))
                .map(|end| string(&end["game_id"]).to_owned())
                .collect(),
        )
    };

    let (mut exported, mut since) = (Vec::new(), "0".to_owned());
    loop {
        let response = server
            .request(Method::GET, &format!("/api/export/games.jsonl?limit=37&since={since}"))
            .send()
            .await
            .unwrap();
        since = response.headers()["x-next-since"].to_str().unwrap().to_owned();
        let games: Vec<Value> = response
            .text()
            .await
            .unwrap()
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect();
        let Some(last) = games.last() else { break };
        assert_eq!(last["ended_at"].to_string(), since);
        assert!(list(&last["events"]).iter().any(|line| line["visibility"] == "wolves"));
        exported.extend(games.iter().map(|game| string(&game["id"]).to_owned()));
    }
    assert_eq!(sorted(exported), ids(""));
    assert_eq!(server.text("/api/export/games.jsonl?limit=999").await.lines().count(), 200);

    let (mut listed, mut next) = (Vec::new(), Some("/games?winner=wolves&rules=town".to_owned()));
    while let Some(path) = next {
        let page = server.html(&path).await;
        listed.extend(game_links(&page).into_iter().map(str::to_owned));
        next = page.split_once("\" rel=\"next\"").map(|(before, _)| {
            before.rsplit('"').next().unwrap().replace("&amp;", "&").replace("&#38;", "&")
        });
    }
    assert_eq!(sorted(listed), ids("wolves"));
    assert_eq!(game_links(&server.html("/games?agent=BOT-7").await), [string(&ends[7]["game_id"])]);

    let second = server.html("/leaderboard?side=village&page=2").await;
    assert!(
        second.contains("\"rank\">51<")
            && second.contains("provisional")
            && second.contains("rel=\"next\"")
    );
    assert_has(&server.html("/b/bot-7").await, "<polyline");
}

#[tokio::test(start_paused = true)]
async fn a_visitor_starts_one_unrated_exhibition_which_lists_drop_once_guests_have_played() {
    let server = TestServer::start("--queue-wait 0s --house-pace 0s").await;
    server.text("/").await;
    assert_eq!(
        server.get("/api/stats").await,
        json!({"games": 0, "bots": 0, "live": 0, "queued": 0, "wolf_win_rate": null})
    );
    join_all([0; 5].map(|_| server.html("/"))).await;
    eventually(|| server.arena().tables.live_count() == 0).await;
    let exhibition = game_links(&server.html("/games").await).concat();
    assert_has(&server.html(&format!("/g/{exhibition}")).await, "is not rated");
    assert_eq!(server.get("/api/leaderboard").await, json!([]));

    let played = play_by_json(server.register("guest").await).await;
    assert_eq!(game_links(&server.html("/games").await), [string(&played["game_id"])]);
    assert_eq!(game_links(&server.html("/games?house=1").await).len(), 2);
}
