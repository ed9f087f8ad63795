//! The handler for `specs/exec.yaml`.

#[cfg(unix)]
mod group;
mod process;

use std::collections::BTreeSet;
use std::io;
use std::time::Duration;

use toolspec::{Context, ToolError};

use crate::Ops;
use crate::tools::{
    Backoff, CannotRunData, CannotRunDataReason, ExecCommandArgs, ExecCommandOutput, ExecTools,
    Outcome, OutcomeExited, errors,
};

impl ExecTools for Ops {
    async fn exec_command(
        &self,
        args: ExecCommandArgs,
        _: Context,
    ) -> Result<ExecCommandOutput, ToolError> {
        self.allowed.check(&args.program)?;
        let timeout = Duration::from_secs_f64(args.timeout_seconds);

        let mut attempts = 0;
        loop {
            let run = process::run(&args.program, &args.args, timeout)
                .await
                .map_err(|error| cannot_run(&args.program, &error))?;
            attempts += 1;
            if matches!(run.outcome, Outcome::Exited(OutcomeExited { code: 0 }))
                || attempts > args.retries
            {
                return Ok(ExecCommandOutput {
                    outcome: run.outcome,
                    stdout: run.stdout.text(),
                    stderr: run.stderr.text(),
                    truncated: run.stdout.truncated || run.stderr.truncated,
                    attempts,
                });
            }
            tokio::time::sleep(delay(&args.backoff, attempts)).await;
        }
    }
}

fn cannot_run(program: &str, cause: &io::Error) -> ToolError {
    let reason = match cause.kind() {
        io::ErrorKind::NotFound => CannotRunDataReason::NotInstalled,
        io::ErrorKind::PermissionDenied => CannotRunDataReason::NotExecutable,
        _ => CannotRunDataReason::Other,
    };
    errors::cannot_run(CannotRunData::new(program, reason))
        .with_message(format!("Cannot run {program}: {cause}"))
}

/// The wait after the given number of failed attempts.
fn delay(backoff: &Backoff, failures: i64) -> Duration {
    let millis = match backoff {
        Backoff::Fixed(fixed) => fixed.delay_ms,
        Backoff::Exponential(exponential) => exponential.initial_ms << (failures - 1),
    };
    Duration::from_millis(millis.unsigned_abs())
}

/// The programs that may run. A caller chooses the arguments freely.
pub struct AllowList(BTreeSet<String>);

impl AllowList {
    /// Reads names or paths separated by commas.
    pub fn parse(list: &str) -> Self {
        let programs = list
            .split(',')
            .map(str::trim)
            .filter(|name| !name.is_empty());
        Self(programs.map(String::from).collect())
    }

    fn check(&self, program: &str) -> Result<(), ToolError> {
        if self.0.contains(program) {
            return Ok(());
        }
        let message = format!(
            "must be one of the allowed programs: {:?}",
            Vec::from_iter(&self.0)
        );
        Err(ToolError::invalid_argument("$.program", message))
    }
}

impl Default for AllowList {
    /// No argument makes one of these show a file, write one or change the machine. Many that look as
    /// harmless fail that test: `date -f` prints a file, and `hostname NAME` renames the machine.
    fn default() -> Self {
        Self::parse("echo, free, nproc, uname, uptime, whoami")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tools::{BackoffExponential, BackoffFixed};

    #[test]
    fn only_an_exponential_delay_grows() {
        let delays = |backoff| [1, 2, 3].map(|failures| delay(&backoff, failures).as_millis());
        assert_eq!(
            delays(Backoff::Fixed(BackoffFixed { delay_ms: 50 })),
            [50, 50, 50]
        );
        let exponential = BackoffExponential { initial_ms: 50 };
        assert_eq!(delays(Backoff::Exponential(exponential)), [50, 100, 200]);
    }
}
