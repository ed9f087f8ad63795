//! A server that is a child process, with one message on each line.

use std::ffi::OsString;
use std::io;
use std::process;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use process_wrap::tokio::{ChildWrapper, CommandWrap};
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStdin, ChildStdout};
use tokio::time::timeout;

use super::MAX_ANSWER;

pub struct Stdio {
    processes: Processes,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

/// The command and all that it starts, such as the server behind `npx`. They are killed on drop.
struct Processes(Box<dyn ChildWrapper>);

impl Drop for Processes {
    fn drop(&mut self) {
        // This fails when all have exited, which is the usual case.
        let _ = self.0.start_kill();
    }
}

impl Stdio {
    pub fn start(words: &[OsString]) -> Result<Self> {
        // Windows itself would look for `npx.exe`, and miss `npx.cmd`.
        #[cfg(windows)]
        let program = which::which(&words[0]).context("the command did not start")?;
        #[cfg(not(windows))]
        let program = &words[0];
        let mut command = CommandWrap::with_new(program, |command| {
            command
                .args(&words[1..])
                .stdin(process::Stdio::piped())
                .stdout(process::Stdio::piped());
        });
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessGroup::leader());
        #[cfg(windows)]
        command
            .wrap(process_wrap::tokio::KillOnDrop)
            .wrap(process_wrap::tokio::JobObject);
        let mut child = command.spawn().context("the command did not start")?;
        let pipes = child.stdin().take().zip(child.stdout().take());
        let (input, output) = pipes.context("the command has no pipes")?;
        Ok(Self {
            processes: Processes(child),
            input,
            output: BufReader::new(output),
        })
    }

    pub async fn send(&mut self, message: &Value) -> io::Result<()> {
        self.input
            .write_all(format!("{message}\n").as_bytes())
            .await?;
        self.input.flush().await
    }

    /// The next message, or `None` at the end. Other lines are skipped, since many servers log to
    /// standard output.
    pub async fn receive(&mut self) -> Result<Option<Value>> {
        loop {
            let mut line = Vec::new();
            let mut limited = (&mut self.output).take(MAX_ANSWER as u64);
            let length = limited.read_until(b'\n', &mut line).await?;
            ensure!(
                length < MAX_ANSWER,
                "the server wrote a line of over {} MiB",
                MAX_ANSWER >> 20
            );
            let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line);
            match serde_json::from_slice::<Value>(line) {
                Ok(message) if message.get("jsonrpc").is_some() => return Ok(Some(message)),
                _ if length == 0 => return Ok(None),
                _ => {}
            }
        }
    }

    /// Closes the server's input, and then sends SIGTERM, with `wait` after each for it to exit.
    pub async fn stop(mut self, wait: Duration) {
        drop(self.input);
        let child = &mut self.processes.0;
        if timeout(wait, child.wait()).await.is_err() {
            #[cfg(unix)]
            if child.signal(15).is_ok() {
                let _ = timeout(wait, child.wait()).await;
            }
        }
    }
}
