//! `eval` with bots that fail. `tests/interop/test_eval.py` has bots that play.
#![cfg(unix)]

use crate::support::*;
use tempfile::TempDir;

#[tokio::test]
async fn a_bot_that_fails_is_reported_with_its_last_words_and_leaves_no_child() {
    let folder = TempDir::new().unwrap();
    let cases = [
        (
            "60s",
            "echo no model >&2; exit 3",
            "crashed (exit status: 3). The end of its stderr:\nno model",
        ),
        ("60s", "true", "exited without playing"),
        (
            "300ms",
            "sleep 600 & echo $! > child; echo stuck >&2; wait",
            "did not queue within 300ms",
        ),
    ];
    for (patience, script, complaint) in cases {
        let mut eval =
            wolfmoot(folder.path(), &format!("eval --jobs 1 --patience {patience} -- sh -c"));
        let output = eval.arg(script).output().await.unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && stderr.contains(complaint), "{stderr}");
    }
    let child = std::fs::read_to_string(folder.path().join("child")).unwrap();
    let state = std::process::Command::new("ps")
        .args(["-o", "stat=", "-p", child.trim()])
        .output()
        .unwrap()
        .stdout;
    assert!(!state.starts_with(b"S"), "the bot's child is still running");
}
