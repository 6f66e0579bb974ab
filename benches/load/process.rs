//! A server in a process of its own, and what the kernel says it has used.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::rc::Rc;
use std::time::Duration;
use tempfile::TempDir;

pub const SANDBOX: &str = "--sandbox --queue-wait 1h --speak-time 1h --act-time 1h";

pub struct Process {
    child: Child,
    pub address: SocketAddr,
    folder: Rc<TempDir>,
    thread_times: RefCell<HashMap<PathBuf, Duration>>,
}

/// Makes a folder beside the build. The system's temporary folder may be in memory, where a sync
/// costs nothing.
pub fn scratch_folder() -> TempDir {
    TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap()
}

impl Process {
    pub fn wolfmoot() -> Self {
        Self::wolfmoot_with(SANDBOX)
    }

    pub fn wolfmoot_with(flags: &str) -> Self {
        Self::wolfmoot_in(Rc::new(scratch_folder()), flags)
    }

    /// Kills the server, and starts another on its database.
    pub fn restart_with(self, flags: &str) -> Self {
        let folder = self.folder.clone();
        drop(self);
        Self::wolfmoot_in(folder, flags)
    }

    fn wolfmoot_in(folder: Rc<TempDir>, flags: &str) -> Self {
        let built = || env!("CARGO_BIN_EXE_wolfmoot").into();
        let program = std::env::var_os("WOLFMOOT_BIN").map_or_else(built, PathBuf::from);
        let flags = format!("--listen 127.0.0.1:0 {flags}");
        Self::start(&program.canonicalize().expect("the server's binary"), &flags, folder)
    }

    pub fn bare() -> Self {
        Self::start(&std::env::current_exe().unwrap(), "bare-server", Rc::new(scratch_folder()))
    }

    /// Starts a server through `setpriv`, so that the kernel ends it if the benchmark is killed.
    fn start(program: &Path, arguments: &str, folder: Rc<TempDir>) -> Self {
        let mut child = Command::new("setpriv")
            .args(["--pdeathsig", "KILL"])
            .arg(program)
            .args(arguments.split(' '))
            .current_dir(folder.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .expect("setpriv, from util-linux");
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let address = line.rsplit('/').next().unwrap().parse().unwrap();
        Self { child, address, folder, thread_times: RefCell::default() }
    }

    pub fn database(&self) -> PathBuf {
        self.folder.path().join("wolfmoot.db")
    }

    /// User and system time, to a hundredth of a second.
    pub fn cpu_in_all(&self) -> Duration {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.child.id())).unwrap();
        let times = stat.rsplit_once(") ").unwrap().1.split(' ').skip(11).take(2);
        Duration::from_millis(times.map(|ticks| 10 * ticks.parse::<u64>().unwrap()).sum())
    }

    /// The same to a nanosecond, without threads that come and go between calls, as the listener's do.
    pub fn cpu(&self) -> Duration {
        let threads = std::fs::read_dir(format!("/proc/{}/task", self.child.id())).unwrap();
        let times = threads.filter_map(|thread| {
            let thread = thread.ok()?.path();
            let stat = std::fs::read_to_string(thread.join("schedstat")).ok()?;
            Some((thread, Duration::from_nanos(stat.split(' ').next()?.parse().ok()?)))
        });
        let mut thread_times = self.thread_times.borrow_mut();
        thread_times.extend(times);
        thread_times.values().sum()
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
