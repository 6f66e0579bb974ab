//! Running the binary as a command.

use std::path::Path;
use tokio::process::Command;

pub const ADMIN_KEY: &str = "a-key-for-tests";

/// Prepares a run of the binary in `folder`. The process is killed when it is dropped.
pub fn wolfmoot(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_wolfmoot"));
    command.current_dir(folder).args(arguments.split_whitespace()).kill_on_drop(true);
    command
}

/// Runs a command with the admin key, asserts that it succeeds, and returns what it printed.
pub async fn output_of(folder: &Path, arguments: &str) -> String {
    let output =
        wolfmoot(folder, arguments).env("WOLFMOOT_ADMIN_KEY", ADMIN_KEY).output().await.unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Asserts that a command fails with one plain line that contains `cause`.
pub async fn assert_refused(folder: &Path, arguments: &str, cause: &str) {
    let output = wolfmoot(folder, arguments).output().await.unwrap();
    let complaint = String::from_utf8(output.stderr).unwrap();
    assert!(!output.status.success() && complaint.lines().count() == 1, "{complaint}");
    assert!(complaint.contains(cause) && !complaint.contains(['\x1b', '\x07']), "{complaint}");
}
