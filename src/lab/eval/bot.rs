//! A user's bot as a child process, which does not outlive this value.

use crate::text;
use std::io::{self, Read};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;
use tokio::sync::oneshot;
use tokio::time::{sleep, timeout};

const STDERR_KEPT: usize = 2000;
const EXIT_CHECK: Duration = Duration::from_millis(10);
const LAST_WORDS: Duration = Duration::from_secs(1);

pub struct Bot {
    child: Child,
    stderr: oneshot::Receiver<Vec<u8>>,
}

pub fn in_shell(command: &str) -> Vec<String> {
    let shell = if cfg!(windows) { ["cmd", "/C"] } else { ["sh", "-c"] };
    shell.into_iter().chain([command]).map(str::to_owned).collect()
}

impl Bot {
    pub fn start(words: &[String], home: &Path, url: &str, token: &str) -> io::Result<Self> {
        let (program, arguments) = words.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
        command.env("HOME", home).env("USERPROFILE", home);
        command.env("WOLFMOOT_URL", url).env("LIARS_SITE", url).env("WOLFMOOT_TOKEN", token);
        // A group of its own, so that whatever it starts can be ended with it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.spawn()?;
        let (done, stderr) = oneshot::channel();
        let pipe = child.stderr.take().ok_or(io::ErrorKind::BrokenPipe)?;
        std::thread::spawn(move || done.send(tail(pipe)));
        Ok(Self { child, stderr })
    }

    pub async fn exit(&mut self) -> io::Result<ExitStatus> {
        loop {
            match self.child.try_wait()? {
                Some(status) => return Ok(status),
                None => sleep(EXIT_CHECK).await,
            }
        }
    }

    /// Ends it, and returns the end of its stderr, safe for a terminal.
    pub async fn last_words(mut self) -> String {
        self.end();
        let tail = timeout(LAST_WORDS, &mut self.stderr).await.ok().and_then(Result::ok);
        text::lines(&String::from_utf8_lossy(&tail.unwrap_or_default()), STDERR_KEPT).text
    }

    fn end(&mut self) {
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.child),
            rustix::process::Signal::KILL,
        );
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Drop for Bot {
    fn drop(&mut self) {
        self.end();
    }
}

fn tail(mut pipe: impl Read) -> Vec<u8> {
    let (mut tail, mut chunk) = (Vec::new(), [0; 4096]);
    while let Ok(length @ 1..) = pipe.read(&mut chunk) {
        tail.extend(&chunk[..length]);
        tail.drain(..tail.len().saturating_sub(STDERR_KEPT));
    }
    tail
}
