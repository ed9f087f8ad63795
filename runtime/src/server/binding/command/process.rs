//! Runs a command line, and leaves no process behind.

use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::pin::pin;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;
use std::{env, io, path};

use futures_util::{FutureExt, TryFutureExt};
use process_wrap::tokio::{ChildWrapper, CommandWrap};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::Command;

use super::line::CommandLine;
use crate::server::binding::answer::{Answer, DETAIL_BYTES, MAX_BYTES, with_end};
use crate::server::binding::media;
use crate::server::content::Content;
use crate::server::error::ToolError;
use crate::server::runtimes;
use crate::server::secret::mask;

/// The server's own variables that a program gets.
const INHERITED: &[&str] = &["PATH", "HOME", "LANG", "TZ", "TMPDIR"];
const INHERITED_ON_WINDOWS: &[&str] = &[
    "APPDATA",
    "COMSPEC",
    "LOCALAPPDATA",
    "PATHEXT",
    "PROGRAMDATA",
    "PROGRAMFILES",
    "SYSTEMDRIVE",
    "SYSTEMROOT",
    "TEMP",
    "TMP",
    "USERPROFILE",
    "WINDIR",
];
/// How long children that outlive the program may go on writing to its output.
const LAST_WRITES: Duration = Duration::from_millis(250);
/// Names standard output when it is a binary resource.
const OUTPUT_URI: &str = "attachment:output";
const NO_INTERPRETER: &str =
    "the interpreter that its first line names was not found, or that line ends in CRLF";
const TOO_LONG: &str = "make a command line that is longer than the system allows";

/// The program and all that it starts. They are killed on drop, with a signal that they cannot ignore.
struct Processes(Box<dyn ChildWrapper>);

impl Drop for Processes {
    fn drop(&mut self) {
        // It fails when all of them have ended.
        let _ = self.0.start_kill();
    }
}

/// What a program that has ended left.
pub struct Ended {
    program: String,
    status: ExitStatus,
    succeeded: bool,
    stdout: Vec<u8>,
    /// Only its end.
    stderr: Vec<u8>,
}

impl CommandLine<'_> {
    /// Dropping the future kills the program.
    pub async fn run(self) -> Result<Ended, ToolError> {
        let program = &self.program;
        let mut processes = self.spawn().map_err(|cause| match cause.kind() {
            io::ErrorKind::ArgumentListTooLong => ToolError::invalid_argument("$", TOO_LONG),
            _ => ToolError::new(
                "command_not_found",
                format!("`{program}` cannot be started: {cause}."),
            ),
        })?;
        let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
        let input = self.stdin.as_deref().unwrap_or_default();
        let status = processes.communicate(input, &mut stdout, &mut stderr).await;
        let status = status.map_err(|error| match error.kind() {
            io::ErrorKind::FileTooLarge => {
                let message = format!(
                    "`{program}` wrote over {MAX_BYTES} bytes and was killed, so part of its work \
                     may have been done. To read less, ask for fewer items or a narrower range."
                );
                ToolError::new("result_too_large", message)
            }
            _ => ToolError::new("command_failed", format!("`{program}` was lost: {error}.")),
        })?;
        Ok(Ended {
            program: self.program.into_owned(),
            succeeded: status.code().is_some_and(|it| self.success.contains(&it)),
            status,
            stdout,
            stderr,
        })
    }

    fn spawn(&self) -> io::Result<Processes> {
        let dir = path::absolute(path::Path::new(".").join(&self.dir))?;
        if !dir.is_dir() {
            return Err(io::Error::other(format!(
                "there is no folder {}",
                dir.display()
            )));
        }
        let windows = if cfg!(windows) {
            INHERITED_ON_WINDOWS
        } else {
            &[]
        };
        let inherited = INHERITED.iter().chain(windows);
        let inherited = inherited.filter_map(|&name| Some((name, env::var_os(name)?)));
        let own = (self.env.iter()).map(|(name, value)| (*name, OsString::from(&**value)));
        let variables: Vec<_> = inherited.chain(own).collect();

        // Given the whole path, std needs no `fork`, whose cost grows with the server's memory.
        let search = variables.iter().rfind(|(name, _)| *name == "PATH");
        let file = which::which_in(OsStr::new(&*self.program), search.map(|it| &it.1), &dir)
            .map_err(|_| not_found(&self.program, &dir))?;
        let mut command = Command::new(file);
        #[cfg(unix)]
        command.arg0(&*self.program);
        command
            .args(&self.arguments)
            .env_clear()
            .envs(variables)
            .current_dir(dir)
            .stdin(
                self.stdin
                    .as_ref()
                    .map_or_else(Stdio::null, |_| Stdio::piped()),
            )
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessGroup::leader());
        // A client on Windows stops a server by killing it. With both, the job then ends too.
        #[cfg(windows)]
        command
            .wrap(process_wrap::tokio::KillOnDrop)
            .wrap(process_wrap::tokio::JobObject);
        command
            .spawn()
            .map(Processes)
            .map_err(|error| match error.kind() {
                // The file itself has just been found.
                io::ErrorKind::NotFound => io::Error::other(NO_INTERPRETER),
                _ => error,
            })
    }
}

/// Why no file can be run as `program`.
fn not_found(program: &str, dir: &path::Path) -> io::Error {
    let hint = match dir.join(program).is_file() {
        true if program.contains('/') => "; the file is there, and needs `chmod +x`",
        true => "; for the file in the working folder, start with `./`",
        false if program.contains(' ') => "; each argument must be an item of its own",
        false => "",
    };
    io::Error::other(format!("no executable file of that name was found{hint}"))
}

impl Processes {
    /// Writes `input`, and reads both outputs until the program has ended.
    async fn communicate(
        &mut self,
        input: &str,
        stdout: &mut Vec<u8>,
        stderr: &mut Vec<u8>,
    ) -> io::Result<ExitStatus> {
        let stdin = self.0.stdin().take();
        let pipes = self.0.stdout().take().zip(self.0.stderr().take());
        let (out, errors) = pipes.expect("both are piped");
        let writing = async move {
            if let Some(mut stdin) = stdin {
                // A program need not read its input.
                let _ = stdin.write_all(input.as_bytes()).await;
            }
        };
        let reading = async { tokio::try_join!(read_all(out, stdout), read_end(errors, stderr)) };
        let (mut writing, mut reading) = (pin!(writing.fuse()), pin!(reading.map_ok(drop).fuse()));
        // The wrapper's own `wait` would take a thread to wait for the children too.
        let mut ending = self.0.inner_mut().wait();
        let mut is_read = false;
        let status = loop {
            tokio::select! {
                () = &mut writing => {}
                read = &mut reading => is_read = read.map(|()| true)?,
                status = &mut ending => break status?,
            }
        };
        if !is_read {
            tokio::select! {
                biased;
                read = reading => read?,
                () = runtimes::sleep(LAST_WRITES) => {}
            }
        }
        Ok(status)
    }
}

async fn read_all(pipe: impl AsyncRead + Unpin, bytes: &mut Vec<u8>) -> io::Result<()> {
    let mut pipe = pipe.take(MAX_BYTES as u64 + 1);
    pipe.read_to_end(bytes).await?;
    match pipe.limit() {
        0 => Err(io::ErrorKind::FileTooLarge.into()),
        _ => Ok(()),
    }
}

async fn read_end(mut pipe: impl AsyncRead + Unpin, bytes: &mut Vec<u8>) -> io::Result<()> {
    while pipe.read_buf(bytes).await? > 0 {
        if bytes.len() >= 2 * DETAIL_BYTES {
            bytes.drain(..bytes.len() - DETAIL_BYTES);
        }
    }
    Ok(())
}

impl Ended {
    fn summary_with_stderr(&self) -> String {
        with_end(&self.summary(), &String::from_utf8_lossy(&self.stderr))
    }

    /// Some programs, such as `git commit` and test runners, say on standard output why they failed.
    fn failure(&self) -> String {
        let summary = self.summary_with_stderr();
        if self.stdout.trim_ascii().is_empty() || media::guess(&self.stdout).is_some() {
            return summary;
        }
        match self.stderr.trim_ascii() {
            [] => with_end(&summary, &self.text()),
            _ => with_end(&format!("{summary}\nOn standard output:"), &self.text()),
        }
    }
}

impl Answer for Ended {
    fn status(&self) -> Option<i32> {
        self.status.code()
    }

    fn summary(&self) -> String {
        match self.status.code() {
            Some(code) => format!("`{}` exited with status {code}.", self.program),
            None => format!("`{}` was ended by {}.", self.program, self.status),
        }
    }

    fn error(&self) -> Option<ToolError> {
        (!self.succeeded).then(|| ToolError::new("command_failed", self.failure()))
    }

    fn text(&self) -> Cow<'_, str> {
        let bytes = self.stdout.strip_prefix("\u{feff}".as_bytes());
        String::from_utf8_lossy(bytes.unwrap_or(&self.stdout))
    }

    fn content(&self) -> Content {
        match (self.stdout.trim_ascii(), media::guess(&self.stdout)) {
            ([], _) => Content::text(mask(&self.summary_with_stderr())),
            (_, Some(media_type)) => media::content(&self.stdout, media_type, OUTPUT_URI),
            (_, None) => Content::text(mask(&self.text())),
        }
    }

    fn resource(&self) -> Content {
        match str::from_utf8(&self.stdout) {
            Ok(_) => Content::text(mask(&self.text())),
            Err(_) => {
                let media_type = media::guess(&self.stdout).unwrap_or(media::BYTES);
                media::content(&self.stdout, media_type, OUTPUT_URI)
            }
        }
    }
}
