//! The pages for people.

use super::*;

#[tokio::test(start_paused = true)]
async fn a_finished_game_is_on_every_page_and_its_speech_stays_text() {
    let town = Town::sandbox().await;
    let mut table = Eight::seated(&town).await;
    table.speech = "<script>alert(1)</script>".to_owned();
    table.finish().await;
    assert_has(&town.html("/").await, &format!("{}/join", town.base));
    assert_has(&town.html("/leaderboard").await, "/b/agent-3");
    assert_has(&town.html("/games").await, &table.id);
    assert_has(&town.html("/b/agent-3").await, &table.id);
    let game = town.html(&format!("/g/{}", table.id)).await;
    assert_has(&game, "alert(1)");
    assert_lacks(&game, "<script>alert");
}
