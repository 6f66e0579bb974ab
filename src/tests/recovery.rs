//! A dealer that panics takes only its own game with it.

use super::admin::{connect, guarded_town, metric, rematch};
use super::*;

#[tokio::test(start_paused = true)]
async fn a_panic_ends_one_game_unrated_and_frees_its_agents() {
    let town = Town::sandbox().await;
    let doomed = Eight::seated(&town).await;
    let mut others = Vec::new();
    for number in 0..8 {
        others.push(town.register(&format!("other-{number}")).await);
        others[number].queue().await;
    }
    let spared = Eight::of(&town, others).await;
    let page = town.park(doomed.the("villager").play("")).await;
    town.arena().table(&doomed.id).await.unwrap().make_dealer_panic().await;
    assert_has(
        &page.await.unwrap(),
        "A fault in the server ended this game. This game was not rated.",
    );
    eventually(|| town.arena().live_count() == 1).await;

    spared.finish().await;
    assert_eq!(town.get("/api/stats").await["games"], 1);
    assert_eq!(town.get("/api/bots/agent-0").await["games"], 0);
    assert_ne!(rematch(&town, &doomed).await.id, doomed.id);
}

#[tokio::test(start_paused = true)]
async fn the_game_ends_once_a_failing_store_recovers() {
    let (town, admin) = guarded_town().await;
    let table = town.arena().table(&Eight::seated(&town).await.id).await.unwrap();
    let mut blocker = connect(&town).await;
    sqlx::query("BEGIN IMMEDIATE").execute(&mut blocker).await.unwrap();
    table.make_dealer_panic().await;
    eventually(|| town.arena().store.commits.failed() > 0).await;
    assert_eq!(metric(&admin, "failed_commits_total").await, 1);
    assert_eq!(table.ended_at(), None);

    sqlx::query("ROLLBACK").execute(&mut blocker).await.unwrap();
    pass(1).await;
    eventually(|| town.arena().live_count() == 0).await;
    assert_eq!(town.get(&format!("/api/games/{}", table.id())).await["meta"]["void"], true);
}
