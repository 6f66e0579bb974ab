//! The kernel itself refuses the server's writes, as it does when a disk is full.

use crate::support::table::{answer, play, queue_eight, speeches, view};
use crate::support::*;
use rlimit::{INFINITY, Resource, prlimit};
use serde_json::json;
use tempfile::TempDir;
use tokio::process::Command;

const FLAGS: &str = "--sandbox --queue-wait 1h --speak-time 1h --act-time 1h";

fn limit_file_size(server: &Server, bytes: u64) {
    prlimit(server.id() as i32, Resource::FSIZE, Some((bytes, INFINITY)), None).unwrap();
}

#[tokio::test]
async fn writes_that_the_kernel_refuses_are_refused_and_play_resumes_by_itself() {
    let folder = TempDir::new().unwrap();
    // With the signal ignored, a write beyond the limit fails instead of ending the process.
    let script = format!(r#"trap '' XFSZ; exec "$0" serve --listen 127.0.0.1:0 {FLAGS}"#);
    let mut shell = Command::new("sh");
    shell
        .args(["-c", &script, env!("CARGO_BIN_EXE_wolfmoot")])
        .current_dir(&folder)
        .kill_on_drop(true);
    let server = Server::spawn(shell).await;
    let (client, mut said) = (&server.client, Vec::new());
    let tokens = queue_eight(client).await;
    let game = play(client, &tokens, &mut said, 3).await;

    limit_file_size(&server, 0);
    let mut codes =
        vec![client.post("/api/bots", json!({"name": "late"})).await.unwrap()["code"].take()];
    for token in &tokens {
        let before = view(client, token).await;
        if !before["action_required"].is_null() {
            codes.push(answer(client, token, &before, "Unheard.").await["code"].take());
        }
        assert_eq!(view(client, token).await["transcript"], before["transcript"]);
    }
    assert_eq!(codes, ["unavailable"; 2]);

    limit_file_size(&server, INFINITY);
    client.register("late").await;
    assert_eq!(play(client, &tokens, &mut said, usize::MAX).await, game);
    server.kill().await;
    let server = Server::start(folder.path(), FLAGS).await;
    assert_eq!(speeches(&server.client, &game).await, said);
    assert_eq!(server.client.get("/api/bots/bot-0").await.unwrap()["games"], 1);
}
