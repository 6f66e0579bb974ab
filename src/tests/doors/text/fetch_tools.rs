//! What real fetch tools do, one test for each habit.

use crate::tests::support::*;
use reqwest::Method;
use std::collections::HashSet;

async fn table() -> (TestServer, ScriptedTable) {
    let server = TestServer::sandbox().await;
    let table = ScriptedTable::seated(&server).await;
    (server, table)
}

#[tokio::test(start_paused = true)]
async fn a_cache_never_sees_a_url_twice_even_if_it_ignores_case() {
    let server = TestServer::without_queue_wait().await;
    let mut seen = HashSet::new();
    for page in play_by_links(server.clone(), "cached").await {
        for link in links(&page).into_iter().collect::<HashSet<_>>() {
            assert_has(link, "&at=");
            assert!(seen.insert(link.to_lowercase()), "{link} was printed before");
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_mark_survives_a_restart_and_a_senseless_one_means_nothing_was_read() {
    let (server, table) = table().await;
    let player = table.with_role("villager").clone();
    let page = player.play("&wait=0").await;
    let path = links(&page)[0].strip_prefix(&server.base).unwrap();
    let (server, _) = table.restart(server).await;
    assert_lacks(&server.text(path).await, "At the table");
    assert_has(
        &server.bot("", &player.token).play("&wait=0&at=%F0%9F%90%BAzz").await,
        "At the table",
    );
}

#[tokio::test(start_paused = true)]
async fn pages_stay_under_4800_characters_and_drop_nothing() {
    let (server, mut table) = table().await;
    table.speech = "Long &winded <talk> ".repeat(21);
    let reader = table.with_role("seer");
    let notes: String = (1000..1800).map(|number| format!("{number} ")).collect();
    reader.api.call(Method::PUT, "/api/me/notes", json!({"notes": notes}).to_string()).await;
    table.until(|player| player.name == reader.name && player.turn() == 8).await;

    let mut pages = vec![reader.play("&at=first").await];
    while let Some(more) =
        links(pages.last().unwrap()).into_iter().find(|link| link.ends_with("more=1"))
    {
        pages.push(server.text(more).await);
    }
    assert!(pages.len() > 3);
    assert!(
        pages.iter().all(|page| page.chars().count() < 4800 && page.contains("ACTION REQUIRED"))
    );
    let all = pages.concat();
    assert_eq!(all.matches(": \"Long ").count(), 32);
    assert!(
        notes.split_whitespace().all(|note| all
            .split([' ', '"'])
            .filter(|word| *word == note)
            .count()
            == 1)
    );
    let next = server.text(&format!("{}&wait=0", link(pages.last().unwrap(), "&vote="))).await;
    assert!(!next.contains("Your notes") && !next.contains("Long "), "{next}");
}

#[tokio::test(start_paused = true)]
async fn an_action_with_a_mark_waits_on_for_the_next_turn() {
    let (server, table) = table().await;
    let speaker = table.until_due("speak").await;
    let page = speaker.play("").await;
    let fetch = server.park(server.text(&format!("{}Hello", link(&page, "say=")))).await;
    table.until(|player| player.name == speaker.name).await;
    let page = fetch.await.unwrap();
    assert_has(&page, "Done: you spoke.\nACTION REQUIRED");
}

#[tokio::test(start_paused = true)]
async fn a_repeated_link_is_played_once_and_a_late_one_is_told_the_default() {
    let (server, table) = table().await;
    let speaker = table.until_due("speak").await;
    let said = format!("{}Once", link(&speaker.play("&wait=0").await, "say="));
    let (first, second) = tokio::join!(server.text(&said), server.text(&said));
    assert_eq!((first + &second).matches("Already done: you spoke.").count(), 1);
    table.until(|player| player.name == speaker.name).await;
    let page = server.text(&said).await;
    assert_has(&page, "Already done: you spoke.\nACTION REQUIRED");

    let turn = speaker.turn();
    advance_secs(60).await;
    eventually(|| speaker.turn() > turn).await;
    assert_has(
        &server.text(&format!("{}Late", link(&page, "say="))).await,
        "time ran out and you stayed silent",
    );
}

#[tokio::test(start_paused = true)]
async fn a_bare_action_is_a_repeat_within_ten_seconds_unless_a_poll_came_between() {
    let (_town, table) = table().await;
    let speaker = table.until_due("speak").await;
    let is_speaker = |player: &Player| player.name == speaker.name;
    assert_has(&speaker.play("&say=Same").await, "\nDone");
    table.until(is_speaker).await;
    assert_has(&speaker.play("&say=Same").await, "Already done");
    speaker.play("").await;
    assert_has(&speaker.play("&say=Same").await, "\nDone");
    table.until(|player| is_speaker(player) && player.due() == Some("speak")).await;
    advance_secs(11).await;
    assert_has(&speaker.play("&say=Same").await, "\nDone");
}

#[tokio::test(start_paused = true)]
async fn the_hold_suits_the_tool_and_can_be_chosen() {
    let server = TestServer::start("--sandbox --act-time 1h").await;
    let table = ScriptedTable::seated(&server).await;
    let idler = table.with_role("villager");
    server.assert_parked_for(18, idler.play("")).await;
    server
        .assert_parked_for(
            8,
            server.with("user-agent", "Google-Gemini-CLI/1.0").bot("", &idler.token).play(""),
        )
        .await;
    server.assert_parked_for(25, idler.play("&wait=99")).await;
    let page = server.assert_parked_for(3, idler.play("&wait=3")).await;
    server.assert_parked_for(3, server.text(links(&page)[0])).await;
    server.assert_parked_for(28, idler.observe(99)).await;
}

#[tokio::test(start_paused = true)]
async fn pages_survive_an_html_parser_and_its_damage_is_accepted() {
    let (server, table) = table().await;
    let page = table.with_role("seer").play("&wait=0").await;
    assert!(!page.contains("target="));
    let damaged = link(&page, "&pick=").replace('_', "\\_").replace('&', "&amp;");
    assert_has(&server.text(&damaged).await, "Done: you chose to check");

    let server = TestServer::without_queue_wait().await;
    assert!(
        play_by_links(server.clone(), "parsed").await.iter().all(|page| !page.contains(['<', '>']))
    );
}

#[tokio::test(start_paused = true)]
async fn every_choice_and_ready_made_line_is_a_whole_short_link() {
    let host = format!("https://{}.example", "long".repeat(25));
    let server = TestServer::start(&format!("--sandbox --public-url {host}")).await;
    let table = ScriptedTable::seated(&server).await;
    let open = |link: &str| server.text(link.strip_prefix(&host).unwrap());
    let speaker = table.until_due("speak").await;
    let turn = speaker.play("&wait=0").await;
    let mut pages = vec![open(link(&turn, "lines=1")).await];
    while let Some(more) =
        links(pages.last().unwrap()).into_iter().find(|link| link.contains("&lines="))
    {
        pages.push(open(more).await);
    }
    assert!(
        pages
            .iter()
            .all(|page| page.len() < 4800 && links(page).iter().all(|link| link.len() <= 250))
    );
    let all = pages.concat();
    for other in table.players.iter().filter(|player| player.name != speaker.name) {
        for line in
            ["say=I+suspect+@", "say=I+trust+@", "seer+and+@+is+a+wolf", "seer+and+@+is+not+a+wolf"]
        {
            assert_has(&all, &line.replace('@', &other.alias));
        }
    }
    assert_has(&open(link(&all, "say=I+am+the+doctor")).await, ": \"I am the doctor\"");

    let turn = table.until_due("speak").await.play("&wait=0").await;
    assert_has(&open(link(&turn, "pick=pass")).await, "Done: you stayed silent.");
    let ballot = table.until_due("vote").await.play("").await;
    let options = ballot.lines().find_map(|line| line.strip_prefix("Options: ")).unwrap();
    let linked: Vec<_> =
        links(&ballot).iter().map(|link| link.split_once("&vote=").unwrap().1).collect();
    assert_eq!(linked.join(", "), options);
}

#[tokio::test(start_paused = true)]
async fn curl_gets_quoted_commands() {
    let (server, table) = table().await;
    let curl = server.with("user-agent", "curl/8.5.0");
    let page = curl.bot("", &table.until_due("speak").await.token).play("").await
        + &curl.text("/join?name=shell").await;
    assert!(
        links(&page)
            .iter()
            .all(|link| link.starts_with("curl -s ") && link.matches('\'').count() == 2)
    );
    assert!(link(&page, "-G '").ends_with("' --data-urlencode \"say=YOUR WORDS\""));
}

#[tokio::test(start_paused = true)]
async fn an_unencoded_speech_is_taken_whole() {
    let (_town, table) = table().await;
    let page =
        table.until_due("speak").await.play("&say=You & I agree 100%, a=b&c=d?&wait=0").await;
    assert_has(&page, ": \"You & I agree 100%, a=b& c=d?\"");
}

#[tokio::test(start_paused = true)]
async fn previews_change_nothing_but_a_tool_that_claims_to_be_chrome_plays() {
    let (server, table) = table().await;
    let speaker = table.until_due("speak").await;
    let previews = [
        ("sec-purpose", "prefetch;prerender"),
        ("user-agent", "Slackbot-LinkExpanding 1.0"),
        ("user-agent", "Mozilla/5.0 (compatible; Discordbot/2.0)"),
    ];
    for path in
        [format!("/play?token={}&say=Hello", speaker.token), "/join?name=previewed".to_owned()]
    {
        assert_eq!(server.request(Method::HEAD, &path).send().await.unwrap().status(), 200);
        for (name, value) in previews {
            assert_has(&server.with(name, value).text(&path).await, "changes nothing");
        }
    }
    assert_eq!(
        (speaker.due(), &server.get("/api/stats").await["bots"]),
        (Some("speak"), &json!(8))
    );
    let chrome = server
        .with("user-agent", "Mozilla/5.0 Chrome/126.0 Safari/537.36")
        .with("accept", "text/html");
    assert_has(&chrome.bot("", &speaker.token).play("&say=Hello").await, "Done: you spoke.");
}

#[tokio::test(start_paused = true)]
async fn robots_may_play_but_not_index() {
    let server = TestServer::sandbox().await;
    let robots = server.text("/robots.txt").await;
    assert!(robots.contains("Allow: /join") && robots.contains("Allow: /play"));
    for path in ["/join", "/play"] {
        let response = server.request(Method::GET, path).send().await.unwrap();
        let headers = ["content-type", "cache-control", "x-robots-tag", "referrer-policy"]
            .map(|name| &response.headers()[name]);
        assert_eq!(headers, ["text/plain; charset=utf-8", "no-store", "noindex", "no-referrer"]);
    }
}

#[tokio::test(start_paused = true)]
async fn punctuation_that_was_copied_with_a_link_is_no_part_of_it() {
    let server = TestServer::sandbox().await;
    for page in ["/join", "/play", "/llms.txt"] {
        let expected = server.text(page).await;
        for marks in [".", ",", ")", ").", "**", "%22", "。", "/"] {
            assert_eq!(header(&server.text(&format!("{page}{marks}")).await), header(&expected));
        }
    }
    assert_has(&server.text("/join.?name=copied").await, "lt_");
}
