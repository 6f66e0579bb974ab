//! Ends a child process and whatever it has started, even if this process is killed first.

use std::io;
use std::process::{Child, Command};

/// A Unix process group, which is killed when this is dropped. Elsewhere it does nothing.
///
/// Its leader is a shell that kills the group at the end of its input. That pipe closes however this
/// process ends, so a killed match leaves no bot behind to call a paid model.
pub struct ProcessGroup {
    leader: Option<Child>,
}

impl ProcessGroup {
    /// Makes a group, which `command` will join when it is spawned.
    #[cfg(unix)]
    pub fn for_command(command: &mut Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        use std::process::Stdio;
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "read line; kill -s KILL 0"]).process_group(0);
        let leader =
            shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        command.process_group(leader.id().cast_signed());
        Ok(Self { leader: Some(leader) })
    }

    #[cfg(not(unix))]
    pub fn for_command(_: &mut Command) -> io::Result<Self> {
        Ok(Self { leader: None })
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        // Waiting closes the leader's input first.
        let _ = self.leader.as_mut().map(Child::wait);
    }
}
