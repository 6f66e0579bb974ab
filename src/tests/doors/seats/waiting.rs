//! `wait_for_update`.

use crate::tests::support::seats::*;
use crate::tests::support::*;

fn wait(client: &SeatClient, arguments: Value) -> impl Future<Output = Value> + use<> {
    client.tool("wait_for_update", arguments)
}

#[tokio::test(start_paused = true)]
async fn a_wait_with_no_news_runs_to_its_time() {
    let (server, clients) = first_day().await;
    clients[0].chat("Old news.", &[]).await;
    for (timeout, seconds) in [(json!(null), 20), (json!(3.0), 3), (json!(1e9), 25)] {
        let arguments =
            json!({"since_version": 1, "since_phase": null, "timeout_seconds": timeout});
        assert_eq!(
            server.assert_parked_for(seconds, wait(&clients[2], arguments)).await["updated"],
            false
        );
    }
    assert_eq!(wait(&clients[2], json!({"timeout_seconds": -1})).await["updated"], false);
}

#[tokio::test(start_paused = true)]
async fn news_that_the_client_has_missed_ends_a_wait_at_once() {
    let (_town, clients) = first_day().await;
    clients[0].chat("News.", &[]).await;
    for seen in [
        json!({"since_version": 0}),
        json!({"since_version": 1, "since_message_seq": -1}),
        json!({"since_version": 1, "since_is_current_actor": true}),
        json!({"since_version": 1, "since_phase": "moving"}),
    ] {
        assert_eq!(wait(&clients[2], seen).await["updated"], true);
    }
    clients[0].ok("resign", json!({})).await;
    clients[4].ok("resign", json!({})).await;
    assert_eq!(wait(&clients[2], json!({"since_version": 99})).await["is_terminal"], true);
}

#[tokio::test(start_paused = true)]
async fn a_whisper_wakes_only_its_recipient() {
    let (server, clients) = first_day().await;
    let recipient = server.park(wait(&clients[4], json!({"since_version": 1}))).await;
    let bystander = server.park(wait(&clients[5], json!({"since_version": 1}))).await;
    clients[0].chat("Psst.", &[4]).await;
    assert_eq!(recipient.await.unwrap()["new_messages"][0]["content"], "Psst.");
    advance_secs(20).await;
    assert_eq!(bystander.await.unwrap()["updated"], false);
}

#[tokio::test(start_paused = true)]
async fn messages_of_a_closed_window_are_not_news_but_a_timed_out_move_is() {
    let (server, clients) = first_day().await;
    for client in &clients {
        client.terminate().await;
    }
    advance_secs(110).await;
    let seen = json!({"since_version": 1, "since_message_seq": -1});
    let state = server.assert_parked_for(10, wait(&clients[5], seen)).await;
    assert_eq!(
        fields(&state, "updated state_version"),
        json!({"updated": true, "state_version": 2})
    );
}

#[tokio::test(start_paused = true)]
async fn a_seat_has_two_waits_at_most_and_a_hang_up_frees_one() {
    let (server, clients) = first_night().await;
    let first = server.park(wait(&clients[2], json!({"since_version": 0}))).await;
    let second = server.park(wait(&clients[2], json!({"since_version": 0}))).await;
    assert_eq!(wait(&clients[2], json!({"since_version": 0})).await["error"], "TOO_MANY_WAITS");
    first.abort();
    eventually(|| server.arena().tasks.parked() == 1).await;
    let third = server.park(wait(&clients[2], json!({"since_version": 0}))).await;
    clients[1].play(0).await;
    for wait in [second, third] {
        assert_eq!(wait.await.unwrap()["phase"], "messaging");
    }
}
