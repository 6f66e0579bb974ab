//! A dealer that panics takes only its own game with it.

use crate::tests::support::*;

#[tokio::test(start_paused = true)]
async fn a_panic_ends_one_game_unrated_and_frees_its_agents() {
    let server = TestServer::sandbox().await;
    let panicking = ScriptedTable::seated(&server).await;
    let mut others = Vec::new();
    for number in 0..8 {
        others.push(server.register(&format!("other-{number}")).await);
        others[number].queue().await;
    }
    let unaffected = ScriptedTable::of(&server, others).await;
    let page = server.park(panicking.with_role("villager").play("")).await;
    server.arena().tables.find(&panicking.id).await.unwrap().make_dealer_panic().await;
    assert_has(
        &page.await.unwrap(),
        "A fault in the server ended this game. This game was not rated.",
    );
    eventually(|| server.arena().tables.live_count() == 1).await;

    unaffected.finish().await;
    assert_eq!(server.get("/api/stats").await["games"], 1);
    assert_eq!(server.get("/api/bots/agent-0").await["games"], 0);
    assert_ne!(seat_again(&server, &panicking).await.id, panicking.id);
}

#[tokio::test(start_paused = true)]
async fn the_game_ends_once_a_failing_store_recovers() {
    let (server, admin) = server_with_admin().await;
    let table = server.arena().tables.find(&ScriptedTable::seated(&server).await.id).await.unwrap();
    let mut blocker = connect(&server).await;
    sqlx::query("BEGIN IMMEDIATE").execute(&mut blocker).await.unwrap();
    table.make_dealer_panic().await;
    eventually(|| server.arena().store.commits.failed.get() > 0).await;
    assert_eq!(metric(&admin, "failed_commits_total").await, 1);
    assert_eq!(table.ended_at(), None);

    sqlx::query("ROLLBACK").execute(&mut blocker).await.unwrap();
    advance_secs(1).await;
    eventually(|| server.arena().tables.live_count() == 0).await;
    assert_eq!(server.get(&format!("/api/games/{}", table.id())).await["meta"]["void"], true);
}
