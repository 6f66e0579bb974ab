//! The site follows a relay on loopback. These run on the real clock, as the relay does.

use crate::nostr::tests::{ScriptedGame, hex, keys, worked_profile};
use crate::nostr::{Link, local_relay};
use crate::tests::support::*;
use nostr_relay_builder::{LocalRelay, RelayBuilder};
use nostr_sdk::Event;
use reqwest::Method;
use std::time::{Duration, Instant};

struct Relay {
    _running: LocalRelay,
    link: Link,
    flag: String,
}

impl Relay {
    async fn start() -> Self {
        let relay = local_relay(RelayBuilder::default()).await.unwrap();
        let url = relay.url().await;
        let flag = format!("--sandbox --nostr-relay {url}");
        Self { _running: relay, link: Link::connect(&[url]).await.unwrap(), flag }
    }

    async fn store(&mut self, events: &[Event]) {
        self.link.publish(events);
        assert!(self.link.flush().await);
    }
}

fn path(moot: &ScriptedGame) -> String {
    format!("/nostr/{}/{}", moot.game.host, moot.game.id)
}

async fn overview_with(server: &TestServer, part: &str) -> String {
    let started = Instant::now();
    loop {
        let page = server.html("/nostr").await;
        if page.contains(part) {
            return page;
        }
        assert!(started.elapsed().as_secs() < 60, "no {part} in:\n{page}");
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
}

async fn status(server: &TestServer, path: &str) -> u16 {
    server.request(Method::GET, path).send().await.unwrap().status().as_u16()
}

/// Each row's points.
fn board(page: &str, title: &str) -> Vec<u32> {
    let table = page.split(title).nth(1).unwrap().split("</table>").next().unwrap();
    table.split("<b>").skip(1).map(|it| it.split('<').next().unwrap().parse().unwrap()).collect()
}

#[tokio::test]
async fn games_of_listed_hosts_become_verified_replays_with_boards_of_their_own() {
    let mut relay = Relay::start().await;
    let (worked, _) = ScriptedGame::finished(keys(1), false, "<script>alert(1)</script>");
    let (test, _) = ScriptedGame::finished(keys(2), true, "Gnat eggs.");
    let (unlisted, _) = ScriptedGame::finished(keys(3), false, "Hello.");
    relay.store(&[vec![worked_profile()], worked.events(), unlisted.events()].concat()).await;
    let words = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&words, "gnat\nagnes").unwrap();
    let blocked = format!("--blocked-words {}", words.path().display());
    let server =
        TestServer::start(&format!("{} --nostr-host {} {blocked}", relay.flag, hex(&keys(2))))
            .await;
    overview_with(&server, &path(&worked)).await;
    relay.store(&test.events()).await;

    let page = overview_with(&server, &path(&test)).await;
    assert_eq!(board(&page, "Deceivers"), [1, 1], "the test game does not count");
    assert_eq!(board(&page, "Detectives"), [4, 2, 2]);
    assert_lacks(&page, &hex(&keys(3)));
    assert_eq!(status(&server, &path(&unlisted)).await, 404);

    let replay = server.html(&path(&worked)).await;
    for part in ["<h2 class=\"spaced\">Verified", "The village wins", "alert(1)", "data-replay"] {
        assert_has(&replay, part);
    }
    assert_lacks(&replay, "<script>alert");
    let replay = server.html(&path(&test)).await;
    assert_has(&replay, "This was a test game");
    assert_lacks(&replay, "Gnat");
    assert_lacks(&replay, "Agnes");
    assert_has(
        &server.html("/leaderboard?rules=commons").await,
        "Nobody has a rating in commons yet",
    );
    assert_has(&server.html("/games?house=1").await, "No finished game matches");

    let server = server.restart_with("--sandbox").await;
    assert_eq!(board(&server.html("/nostr").await, "Detectives"), [4, 2, 2]);
}

#[tokio::test]
async fn a_failed_game_flags_its_host_while_a_missing_event_only_waits() {
    let mut relay = Relay::start().await;
    let server = TestServer::start(&format!("{} --nostr-host {}", relay.flag, hex(&keys(2)))).await;
    assert_has(&server.html("/nostr").await, "No verified game yet");
    let [late, honest, crooked] =
        [(); 3].map(|()| ScriptedGame::finished(keys(2), false, "Hello.").0);
    let mut events = late.events();
    let missing = events.remove(1);
    relay.store(&[events, honest.events()].concat()).await;
    assert_lacks(&overview_with(&server, &path(&honest)).await, "flagged");
    assert_eq!(status(&server, &path(&late)).await, 404);

    relay.store(&[missing]).await;
    relay.store(&crooked.forged("reveal", |reveal| reveal["salt"] = json!("00"))).await;
    overview_with(&server, &path(&late)).await;
    let page = overview_with(&server, "failed at step 2").await;
    assert_has(&page, &format!("Game {}", crooked.game.id));
    assert_eq!(status(&server, &path(&crooked)).await, 404);
    assert_has(&server.html(&path(&honest)).await, "flagged host");
}
