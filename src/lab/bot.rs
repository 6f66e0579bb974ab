//! One copy of a user's bot as a child process, which does not outlive this value.

use super::home;
use super::process_group::ProcessGroup;
use super::stderr::Stderr;
use parking_lot::Mutex;
use std::convert::Infallible;
use std::io;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::Duration;
use tempfile::TempDir;
use tokio::sync::oneshot;
use tokio::time::{sleep, timeout};

const EXIT_CHECK: Duration = Duration::from_millis(10);
const LAST_WORDS: Duration = Duration::from_secs(1);

pub struct Bot {
    command: Command,
    process: Option<Process>,
    /// Bots keep a token under their home folder, so copies cannot share one.
    _home: TempDir,
    stderr: Arc<Mutex<Stderr>>,
    /// It has been dealt a game since it was last started.
    pub has_played: bool,
}

struct Process {
    child: Child,
    _group: ProcessGroup,
    /// Its sender is dropped once the whole of stderr has been read.
    stderr_closed: Option<oneshot::Receiver<()>>,
}

impl Bot {
    /// Prepares a copy that plays at `url`. It starts when it is first kept running.
    pub fn new(words: &[String], url: &str, token: &str) -> Result<Self, String> {
        let home =
            TempDir::new().map_err(|error| format!("cannot make a temporary folder: {error}"))?;
        let (program, arguments) = words.split_first().ok_or("the command is empty")?;
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
        command.envs(home::variables(home.path())).env("WOLFMOOT_TOKEN", token);
        command.env("WOLFMOOT_URL", url).env("LIARS_SITE", url);
        Ok(Self { command, process: None, _home: home, stderr: Arc::default(), has_played: false })
    }

    /// Runs the bot, and returns only to say how it failed. One that plays and then exits cleanly
    /// is started again. Dropping the future leaves the process as it is.
    pub async fn keep_running(&mut self) -> Result<Infallible, String> {
        loop {
            let Some(process) = &mut self.process else {
                self.process = Some(self.start().map_err(|error| self.cannot_start(&error))?);
                continue;
            };
            match process.child.try_wait().map_err(|error| format!("was lost: {error}"))? {
                None => sleep(EXIT_CHECK).await,
                Some(status) if !status.success() => return Err(format!("crashed ({status})")),
                Some(_) if self.has_played => (self.process, self.has_played) = (None, false),
                Some(_) => return Err("exited without playing".to_owned()),
            }
        }
    }

    fn cannot_start(&self, error: &io::Error) -> String {
        let program = self.command.get_program().to_string_lossy();
        let is_quoted_whole = self.command.get_args().len() == 0 && program.contains(' ');
        let hint = if is_quoted_whole { "; give the command without quotes around it" } else { "" };
        format!("cannot be started: {program}: {error}{hint}")
    }

    fn start(&mut self) -> io::Result<Process> {
        let group = ProcessGroup::for_command(&mut self.command)?;
        let mut child = self.command.spawn()?;
        let (reading, stderr_closed) = oneshot::channel();
        let (pipe, log) =
            (child.stderr.take().ok_or(io::ErrorKind::BrokenPipe)?, self.stderr.clone());
        std::thread::spawn(move || {
            Stderr::collect(&log, pipe);
            drop(reading);
        });
        Ok(Process { child, _group: group, stderr_closed: Some(stderr_closed) })
    }

    /// Ends the process, waits a moment for the rest of its stderr, and returns what is kept of that.
    pub async fn stop(&mut self) -> Stderr {
        let closed = self.process.take().and_then(|mut process| process.stderr_closed.take());
        if let Some(closed) = closed {
            let _ = timeout(LAST_WORDS, closed).await;
        }
        self.stderr.lock().clone()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
