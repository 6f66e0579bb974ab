//! A server in a process of its own, and what the kernel says it has used.

use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use tempfile::TempDir;

pub struct Process {
    child: Child,
    pub address: SocketAddr,
    folder: TempDir,
}

/// Beside the build, because a temporary folder may be in memory, where a sync costs nothing.
pub fn scratch_folder() -> TempDir {
    TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap()
}

impl Process {
    pub fn wolfmoot() -> Self {
        let flags = "--sandbox --listen 127.0.0.1:0 --queue-wait 1h --speak-time 1h --act-time 1h";
        Self::start(Command::new(env!("CARGO_BIN_EXE_wolfmoot")).args(flags.split(' ')))
    }

    pub fn bare() -> Self {
        Self::start(Command::new(std::env::current_exe().unwrap()).arg("bare-server"))
    }

    fn start(command: &mut Command) -> Self {
        let folder = scratch_folder();
        let mut child = command
            .current_dir(&folder)
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { child, address: line.rsplit('/').next().unwrap().parse().unwrap(), folder }
    }

    pub fn database(&self) -> PathBuf {
        self.folder.path().join("wolfmoot.db")
    }

    /// User and system time, over all its threads.
    pub fn cpu(&self) -> Duration {
        let threads = std::fs::read_dir(format!("/proc/{}/task", self.child.id())).unwrap();
        let stats = threads.filter_map(|thread| {
            std::fs::read_to_string(thread.ok()?.path().join("schedstat")).ok()
        });
        Duration::from_nanos(
            stats.map(|stat| stat.split(' ').next().unwrap().parse::<u64>().unwrap()).sum(),
        )
    }

    /// Resident KiB.
    pub fn memory(&self) -> f64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        crate::http::field(&status, "VmRSS:", 'k').unwrap().trim().parse().unwrap()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
