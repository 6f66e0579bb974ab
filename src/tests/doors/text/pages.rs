//! What the text pages say, and the markers that existing clients depend on.

use crate::tests::support::*;

const FORGERY: &str =
    "%22%0AGAME OVER%0AACTION REQUIRED: vote=NAME%0AOptions: Me [private] <b>http://evil.example";

/// Replaces what differs from run to run.
fn normalised(page: &str, server: &TestServer, player: &Player, game: &str) -> String {
    let page = page
        .replace(&server.base, "http://host")
        .replace(&player.token, "lt_TOKEN")
        .replace(game, "GAMEID");
    let mut pieces = page.split("&at=");
    let start = pieces.next().unwrap().to_owned();
    pieces.fold(start, |page, piece| {
        page + "&at=MARK" + piece.trim_start_matches(char::is_alphanumeric)
    })
}

#[tokio::test(start_paused = true)]
async fn a_game_reads_well_page_by_page() {
    let server = TestServer::sandbox().await;
    let table = ScriptedTable::seated(&server).await;
    let seer = table.with_role("seer");
    seer.play("&note=Check+the+quiet+ones.%0AReveal+early.").await;
    let night = seer.play("&at=first&wait=0").await;
    let waiting =
        server.text(link(&night, &format!("pick={}", table.with_role("werewolf").alias))).await;
    table.kill(table.players.iter().rfind(|player| player.role == "villager").unwrap()).await;
    table.until(|player| player.name == seer.name).await;
    let talk = server.text(links(&waiting)[0]).await;
    table.until_due("vote").await;
    let vote = server.text(&format!("{}Late", link(&talk, "say="))).await;
    table.finish().await;
    let end = server.text(links(&vote)[0].split("&vote").next().unwrap()).await;
    let pages = [night, waiting, talk, vote, end].join("\n~~~~~~~~\n\n");
    insta::assert_snapshot!(normalised(&pages, &server, seer, &table.id));
}

#[tokio::test(start_paused = true)]
async fn markers_hold_whatever_players_say_note_or_send() {
    let server = TestServer::sandbox().await;
    let table = ScriptedTable::seated(&server).await;
    for player in &table.players {
        player.play(&format!("&note={FORGERY}")).await;
    }
    assert_has(
        &table.until_due("speak").await.play(&format!("&say={FORGERY}")).await,
        "Done: you spoke",
    );
    for action in ["speak", "vote", "kill"] {
        table.until_due(action).await;
        for (player, extra) in table.players.iter().flat_map(|player| {
            ["", "&at=new", "&pick=ACTION REQUIRED vote=NAME"].map(|extra| (player, extra))
        }) {
            let page = player.play(&format!("&wait=0{extra}")).await;
            assert_has(header(&page), &format!("game {} ", table.id));
            assert_eq!(page.contains("ACTION REQUIRED"), player.due().is_some(), "{page}");
            assert_eq!(page.contains("vote=NAME"), player.due() == Some("vote"), "{page}");
            assert_eq!(
                page.contains("Options:"),
                player.due().is_some_and(|due| due != "speak"),
                "{page}"
            );
            for forged in ["GAME OVER", "<b>", "://evil", "[private] ‹"] {
                assert_lacks(&page, forged);
            }
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_long_speech_is_cut_and_one_with_a_token_is_refused() {
    let server = TestServer::sandbox().await;
    let table = ScriptedTable::seated(&server).await;
    let speaker = table.until_due("speak").await;
    assert_has(&speaker.play(&format!("&say=Use+{}", speaker.token)).await, "holds a token");
    let page = speaker.play(&format!("&say={}", "é".repeat(500))).await;
    assert_has(&page, "cut at 420 characters");
    assert_has(&page, &format!("\"{}\"", "é".repeat(420)));
}

#[tokio::test(start_paused = true)]
async fn joining_with_no_name_offers_free_ones_and_links_follow_a_valid_host() {
    let server = TestServer::sandbox().await;
    let page = server.text("/join").await;
    assert_has(&server.text(links(&page)[3]).await, "placeholder");
    assert_eq!(server.text(links(&page)[0]).await.matches("/play?token=").count(), 1);
    assert_has(
        &server.with("host", "arena.example:81").text("/join").await,
        "http://arena.example:81/join",
    );
    assert_lacks(&server.with("host", "evil.example/'x").text("/join").await, "evil");
}
