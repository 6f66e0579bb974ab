//! SIGKILL in mid-game loses nothing that was answered.

use crate::support::checks::elo::assert_ratings_follow_from_games;
use crate::support::checks::ledger::{self, Ledger, setting};
use crate::support::table::{play, queue_eight, speeches};
use crate::support::*;
use parking_lot::Mutex;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::json;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;
use tempfile::TempDir;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

const DEFAULT_KILLS: u64 = 3;
const PLAYERS: usize = 20;
const MAX_NEWCOMERS_PER_RUN: usize = 40;
/// A server is killed after this many answered actions, and then this many milliseconds.
const ACTIONS_PER_RUN: Range<usize> = 1..300;
const LAST_MILLIS: Range<u64> = 0..20;
/// Deadlines are further off than this, so that none can rescue a stuck game.
const TIME_LIMIT: Duration = Duration::from_secs(60);
const FLAGS: &str = "--sandbox --db town.db --queue-wait 20ms --speak-time 1h --act-time 1h";

#[tokio::test]
async fn a_game_killed_with_sigkill_carries_on_with_every_answered_action() {
    let folder = TempDir::new().unwrap();
    let server = Server::start(folder.path(), "--queue-wait 1h").await;
    let tokens = queue_eight(&server.client).await;
    let mut said = Vec::new();
    let game = play(&server.client, &tokens, &mut said, 9).await;
    server.kill().await;

    let server = Server::start(folder.path(), "--queue-wait 1h").await;
    assert_eq!(play(&server.client, &tokens, &mut said, usize::MAX).await, game);
    assert_eq!(speeches(&server.client, &game).await, said);
    assert_eq!(server.client.get("/api/bots/bot-0").await.unwrap()["games"], 1);
}

/// Plays game after game until the server dies, or else only the game in hand.
async fn keep_playing(
    client: Client,
    token: String,
    ledger: Arc<Mutex<Ledger>>,
    mut rng: StdRng,
    requeues: bool,
) -> reqwest::Result<()> {
    loop {
        let view = client.get(&format!("/api/observe?token={token}")).await?;
        if !view["action_required"].is_null() {
            let action = ledger.lock().draft(&view, &mut rng);
            let reply = client.post(&format!("/api/act?token={token}"), action.clone()).await?;
            assert_eq!(reply["ok"], true, "{reply}");
            ledger.lock().settle(&action, true);
        } else if view["status"] == "idle" || view["status"] == "ended" {
            if !requeues {
                return Ok(());
            }
            client
                .post(&format!("/api/queue?token={token}"), json!({"auto_requeue": false}))
                .await?;
        }
    }
}

/// The names and tokens that were answered before the server died.
async fn keep_registering(client: Client, run: u64) -> Vec<(String, String)> {
    let mut registered = Vec::new();
    for number in 0..MAX_NEWCOMERS_PER_RUN {
        let name = format!("newcomer-{run}-{number}");
        let Ok(reply) = client.post("/api/bots", json!({"name": name})).await else { break };
        registered.push((name, reply["token"].as_str().unwrap().to_owned()));
    }
    registered
}

/// `WOLFMOOT_CRASH_KILLS` says how often, and `WOLFMOOT_CRASH_SEED` picks the moments.
#[tokio::test]
async fn sigkill_under_load_loses_nothing_that_was_answered() {
    let (folder, ledger) = (TempDir::new().unwrap(), Arc::new(Mutex::new(Ledger::default())));
    let mut rng = StdRng::seed_from_u64(setting("WOLFMOOT_CRASH_SEED", 0));
    let mut server = Server::start(folder.path(), FLAGS).await;
    let (mut tokens, mut newcomers) = (Vec::new(), Vec::new());
    for number in 0..PLAYERS {
        tokens.push(server.client.register(&format!("bot-{number}")).await);
    }
    let load = |client: &Client, rng: &mut StdRng, requeues| {
        JoinSet::from_iter(tokens.iter().map(|token| {
            let rng = StdRng::from_rng(rng);
            keep_playing(client.clone(), token.clone(), ledger.clone(), rng, requeues)
        }))
    };
    for run in 0..setting("WOLFMOOT_CRASH_KILLS", DEFAULT_KILLS) {
        let enough = ledger.lock().accepted() + rng.random_range(ACTIONS_PER_RUN);
        let players = load(&server.client, &mut rng, true);
        let played = async {
            while ledger.lock().accepted() < enough {
                sleep(Duration::from_millis(1)).await;
            }
        };
        timeout(TIME_LIMIT, played).await.expect("play has stopped");
        let registered = tokio::spawn(keep_registering(server.client.clone(), run));
        sleep(Duration::from_millis(rng.random_range(LAST_MILLIS))).await;
        server.kill().await;
        players.join_all().await;
        newcomers.extend(registered.await.unwrap());
        server = Server::start(folder.path(), FLAGS).await;
    }

    let client = &server.client;
    let last_games = timeout(TIME_LIMIT, load(client, &mut rng, false).join_all()).await;
    last_games.expect("a game is stuck").into_iter().for_each(Result::unwrap);
    for (name, token) in newcomers {
        assert_eq!(client.get(&format!("/api/me?token={token}")).await.unwrap()["name"], name);
    }
    let mut db = ledger::connect(&folder.path().join("town.db")).await;
    assert_eq!(ledger::live_games(&mut db).await, 0);
    let ledger = std::mem::take(&mut *ledger.lock());
    ledger.assert_matches(&mut db).await;
    assert!(
        assert_ratings_follow_from_games(async |path| client.get(path).await.unwrap()).await > 0
    );
}
