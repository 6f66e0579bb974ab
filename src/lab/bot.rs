//! One copy of a user's bot as a child process, which does not outlive this value.

use super::home;
use super::process_group::ProcessGroup;
use super::stderr::{Failures, Stderr};
use parking_lot::Mutex;
use std::convert::Infallible;
use std::io;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;
use tempfile::TempDir;
use tokio::sync::oneshot;
use tokio::time::{sleep, timeout};

const EXIT_CHECK: Duration = Duration::from_millis(10);
const LAST_WORDS: Duration = Duration::from_secs(1);

pub struct Bot {
    words: Vec<String>,
    url: String,
    token: String,
    process: Mutex<Option<Process>>,
    /// Bots keep a token under their home folder, so copies cannot share one.
    home: TempDir,
    stderr: Arc<Mutex<Stderr>>,
    /// It has been dealt a game since it was last started.
    has_played: AtomicBool,
}

struct Process {
    child: Child,
    _group: ProcessGroup,
    /// Its sender is dropped once the whole of stderr has been read.
    stderr_closed: Option<oneshot::Receiver<()>>,
}

impl Bot {
    /// Prepares a copy that plays at `url`. It starts when it is first kept running.
    pub fn new(words: Vec<String>, url: String, token: String) -> Result<Self, String> {
        let home =
            TempDir::new().map_err(|error| format!("cannot make a temporary folder: {error}"))?;
        let (process, stderr, has_played) = Default::default();
        Ok(Self { words, url, token, process, home, stderr, has_played })
    }

    pub fn note_game_dealt(&self) {
        self.has_played.store(true, Relaxed);
    }

    /// Runs the bot, and returns only to say how it failed. One that plays and then exits cleanly
    /// is started again. Dropping the future leaves the process as it is.
    pub async fn keep_running(&self) -> Result<Infallible, String> {
        loop {
            match self.poll_exit()? {
                None => sleep(EXIT_CHECK).await,
                Some(status) if !status.success() => return Err(format!("crashed ({status})")),
                Some(_) if self.has_played.swap(false, Relaxed) => *self.process.lock() = None,
                Some(_) => return Err("exited without playing".to_owned()),
            }
        }
    }

    /// Starts the process if there is none, and returns its status once it has exited.
    fn poll_exit(&self) -> Result<Option<ExitStatus>, String> {
        let mut process = self.process.lock();
        let process = match &mut *process {
            Some(running) => running,
            none => none.insert(self.start().map_err(|error| self.cannot_start(&error))?),
        };
        process.child.try_wait().map_err(|error| format!("was lost: {error}"))
    }

    fn cannot_start(&self, error: &io::Error) -> String {
        let program = self.words.first().map_or("", |it| it);
        let is_quoted_whole = self.words.len() == 1 && program.contains(' ');
        let hint = if is_quoted_whole { "; give the command without quotes around it" } else { "" };
        format!("cannot be started: {program}: {error}{hint}")
    }

    fn start(&self) -> io::Result<Process> {
        let (program, arguments) = self.words.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
        command.envs(home::variables(self.home.path())).env("WOLFMOOT_TOKEN", &self.token);
        command.env("WOLFMOOT_URL", &self.url).env("LIARS_SITE", &self.url);
        let group = ProcessGroup::for_command(&mut command)?;
        let mut child = command.spawn()?;
        let (reading, stderr_closed) = oneshot::channel();
        let (pipe, log) =
            (child.stderr.take().ok_or(io::ErrorKind::BrokenPipe)?, self.stderr.clone());
        std::thread::spawn(move || {
            Stderr::collect(&log, pipe);
            drop(reading);
        });
        Ok(Process { child, _group: group, stderr_closed: Some(stderr_closed) })
    }

    /// Ends the process, and waits a moment for the rest of its stderr.
    async fn stop(&self) {
        let closed =
            self.process.lock().take().and_then(|mut process| process.stderr_closed.take());
        if let Some(closed) = closed {
            let _ = timeout(LAST_WORDS, closed).await;
        }
    }

    /// Ends the bot, and adds the end of its stderr to the sentence that says how it failed.
    pub async fn explain(&self, failure: String) -> String {
        self.stop().await;
        match self.stderr.lock().tail().as_str() {
            "" => failure,
            words => format!("{failure}. The end of its stderr:\n{words}"),
        }
    }

    /// Ends the bot, and returns the failures that it wrote of.
    pub async fn finish(&self) -> Failures {
        self.stop().await;
        self.stderr.lock().failures.clone()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
