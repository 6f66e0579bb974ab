//! Whole games through a relay on loopback, on the real clock.

use super::*;
use crate::game::Event as GameEvent;
use crate::nostr::{Hosting, KeyFile, Link, gather, local_relay};
use nostr_relay_builder::prelude::{
    BoxedFuture, MemoryDatabase, MemoryDatabaseOptions, NostrDatabase, PolicyResult, QueryPolicy,
    WritePolicy,
};
use nostr_relay_builder::{LocalRelay, RelayBuilder};
use nostr_sdk::{EventId, Filter, RelayUrl};
use parking_lot::Mutex;
use rand::seq::IndexedRandom;
use std::collections::HashSet;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::{Instant, sleep, timeout};

/// Of the events that it sees for the first time it loses a quarter, and stores another quarter
/// without passing them on. Both then arrive after later ones.
#[derive(Debug)]
struct Unreliable {
    database: Arc<MemoryDatabase>,
    seen: Mutex<HashSet<EventId>>,
}

impl WritePolicy for Unreliable {
    fn admit_event<'a>(
        &'a self,
        event: &'a Event,
        _: &'a SocketAddr,
    ) -> BoxedFuture<'a, PolicyResult> {
        let turn = {
            let mut seen = self.seen.lock();
            seen.insert(event.id).then(|| seen.len() % 4)
        };
        Box::pin(async move {
            match turn {
                Some(0) => _ = self.database.save_event(event).await,
                Some(1) => {}
                _ => return PolicyResult::Accept,
            }
            PolicyResult::Reject("lost".to_owned())
        })
    }
}

/// Repeats old events at random, each after a copy that says something else under the same id.
async fn repeat_and_forge(relay: LocalRelay, database: Arc<MemoryDatabase>) {
    let mut rng = crate::game::tests::rng(3);
    loop {
        let stored = database.query(Filter::new()).await.unwrap().to_vec();
        if let Some(event) = stored.choose(&mut rng) {
            let mut forged = event.clone();
            forged.content = json!({"ruleset": "ww-2", "type": "cancel"}).to_string();
            relay.notify_event(forged);
            relay.notify_event(event.clone());
        }
        sleep(Duration::from_millis(20)).await;
    }
}

fn memory() -> Arc<MemoryDatabase> {
    Arc::new(MemoryDatabase::with_opts(MemoryDatabaseOptions { events: true, max_events: None }))
}

async fn play_without_a_strike(relays: &[RelayUrl]) {
    let folder = tempfile::tempdir().unwrap();
    let file = KeyFile::open(&folder.path().join("host.key")).unwrap();
    let settings = GameSettings { max: 5, house: 5, phase_secs: 30, ..SETTINGS };
    let hosting = Hosting::start(file, relays, settings).await.unwrap();
    let game = hosting.game().clone();
    let run = timeout(Duration::from_secs(240), hosting.run(Some(Duration::from_millis(20))));
    let winner = run.await.unwrap().unwrap();

    let events = gather(&Link::connect(relays).await.unwrap(), &game).await.unwrap();
    let verified = verify(&game, &events).unwrap();
    assert_eq!((verified.game.winner(), verified.players.len()), (winner, 5));
    let record = verified.game.record().unwrap();
    assert!(!record.iter().any(|event| matches!(event, GameEvent::Struck { .. })), "{record:?}");
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_game_rides_out_a_relay_that_drops_repeats_reorders_and_forges() {
    let database = memory();
    let policy = Unreliable { database: database.clone(), seen: Mutex::default() };
    let builder = RelayBuilder::default().database(database.clone()).write_policy(policy);
    let relay = local_relay(builder).await.unwrap();
    let relays = [relay.url().await];
    tokio::spawn(repeat_and_forge(relay.clone(), database));

    play_without_a_strike(&relays).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_game_rides_out_a_relay_that_restarts() {
    let database = memory();
    let builder = || RelayBuilder::default().database(database.clone());
    let relay = local_relay(builder()).await.unwrap();
    let relays = [relay.url().await];
    let port = relays[0].as_str_without_trailing_slash().rsplit(':').next().unwrap();
    let restart = async {
        while database.count(Filter::new().kind(wire::DM)).await.unwrap() == 0 {
            sleep(Duration::from_millis(5)).await;
        }
        relay.shutdown();
        loop {
            sleep(Duration::from_millis(200)).await;
            if let Ok(relay) = local_relay(builder().port(port.parse().unwrap())).await {
                return relay;
            }
        }
    };
    tokio::join!(play_without_a_strike(&relays), restart);
}

#[tokio::test]
async fn a_link_publishes_to_a_relay_that_comes_up_late_and_fetches_page_by_page() {
    let up = local_relay(RelayBuilder::default().max_filter_limit(100)).await.unwrap();
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let late_url = RelayUrl::parse(&format!("ws://127.0.0.1:{port}")).unwrap();
    let mut link = Link::connect(&[up.url().await, late_url.clone()]).await.unwrap();
    let game = ScriptedGame::open(keys(1), SETTINGS).game;
    let signups = Vec::from_iter((0..250).map(|n| signup(&game, &keys(2), None, START + n)));
    link.publish(&signups);
    assert!(link.flush().await);
    assert_eq!(link.fetch(game.filter(wire::SIGNUP), 1000).await.unwrap(), signups);

    let _late = local_relay(RelayBuilder::default().port(port)).await.unwrap();
    let reader = Link::connect(&[late_url]).await.unwrap();
    let by = Instant::now() + Duration::from_secs(60);
    link.keep_pace_with(Duration::from_secs(1));
    while reader.fetch(game.filter(wire::SIGNUP), 1000).await.unwrap() != signups {
        assert!(Instant::now() < by, "the late relay never got the events");
        link.next(Instant::now() + Duration::from_millis(500)).await;
    }
}

/// Serves secret messages only after authentication, as strfry does by default.
#[derive(Debug)]
struct GuardsSecrets;

impl QueryPolicy for GuardsSecrets {
    fn admit_query<'a>(
        &'a self,
        query: &'a Filter,
        _: &'a SocketAddr,
    ) -> BoxedFuture<'a, PolicyResult> {
        let is_secret = query.kinds.as_ref().is_some_and(|kinds| kinds.contains(&wire::DM));
        let refusal = PolicyResult::Reject("auth-required: sign in first".to_owned());
        Box::pin(async move { if is_secret { refusal } else { PolicyResult::Accept } })
    }
}

#[tokio::test]
async fn no_game_is_opened_where_nobody_could_read_a_role() {
    let guarded = local_relay(RelayBuilder::default().query_policy(GuardsSecrets)).await.unwrap();
    let open = local_relay(RelayBuilder::default()).await.unwrap();
    let (urls, folder) = ([guarded.url().await, open.url().await], tempfile::tempdir().unwrap());
    let file = || KeyFile::open(&folder.path().join("host.key")).unwrap();

    let why = Hosting::start(file(), &urls[..1], SETTINGS).await.err().unwrap();
    assert!(why.contains("will not serve kind 4") && why.contains("sign in first"), "{why}");
    assert!(!file().game_path.exists());
    assert!(Hosting::start(file(), &urls, SETTINGS).await.is_ok());
}
