//! The program's own checks of whether it can serve.

use std::fmt::Display;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, join_all};
use tokio::sync::watch;

use super::names::intern;
use super::secret::mask;
use super::{Server, runtimes};

/// A check that takes longer has failed.
const TIMEOUT: Duration = Duration::from_secs(5);

type Verdict = Result<(), String>;

pub(super) struct Check {
    name: &'static str,
    run: Box<dyn Fn() -> BoxFuture<'static, Verdict> + Send + Sync>,
    /// The verdict of its latest run, once that has ended.
    latest: Mutex<Option<watch::Receiver<Option<Verdict>>>>,
}

impl Server {
    /// Has `/readyz` fail while `check` does. Its answer has the `name`, and the log has the error.
    ///
    /// ```
    /// # fn with_checks(server: toolspec::Server) -> toolspec::Server {
    /// server.readiness_check("notes", || async { std::fs::read_dir("notes").map(drop) })
    /// # }
    /// ```
    ///
    /// A check runs as a handler does, so it may block under [`run`](Self::run). It fails if it
    /// panics, or takes over five seconds. Probes that come while it runs share its verdict.
    #[must_use]
    pub fn readiness_check<F, Fut, E>(self, name: &str, check: F) -> Self
    where
        F: Fn() -> Fut + Send + Sync + 'static,
        Fut: Future<Output = Result<(), E>> + Send + 'static,
        E: Display,
    {
        let worded = |result: Result<(), E>| result.map_err(|error| format!("{error:#}"));
        let check = Check {
            name: intern(name),
            run: Box::new(move || check().map(worded).boxed()),
            latest: Mutex::default(),
        };
        self.edit(|server| server.checks.push(Arc::new(check)))
    }

    /// Runs every [readiness check](Self::readiness_check) at once, and names those that fail. It is
    /// for a `/readyz` in a router of your own.
    ///
    /// # Panics
    ///
    /// Outside a tokio runtime.
    pub async fn failed_checks(&self) -> Vec<&'static str> {
        let failures = self.0.checks.iter().map(async |check| {
            let cause = within_timeout(check.verdict()).await.err()?;
            let cause = &*mask(&cause);
            tracing::warn!(target: "toolspec", check = check.name, cause, "not ready");
            Some(check.name)
        });
        join_all(failures).await.into_iter().flatten().collect()
    }
}

impl Check {
    async fn verdict(self: &Arc<Self>) -> Verdict {
        let mut run = self.join_or_start();
        let verdict = run.wait_for(Option::is_some).await;
        let verdict = verdict.ok().and_then(|verdict| verdict.clone());
        verdict.unwrap_or_else(|| Err("it panicked".into()))
    }

    /// Anyone can ask for `/readyz`, so a check never runs twice at once.
    fn join_or_start(self: &Arc<Self>) -> watch::Receiver<Option<Verdict>> {
        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        latest.take_if(|run| run.has_changed().is_err() || run.borrow().is_some());
        let start = || {
            let (sender, receiver) = watch::channel(None);
            let check = Arc::clone(self);
            let run = async move {
                sender.send_replace(Some(within_timeout((check.run)()).await));
            };
            runtimes::spawn_user_code(AssertUnwindSafe(run).catch_unwind().map(drop));
            receiver
        };
        latest.get_or_insert_with(start).clone()
    }
}

/// This drops a check that awaits for too long, and answers a probe whose check blocks.
async fn within_timeout(verdict: impl Future<Output = Verdict>) -> Verdict {
    tokio::select! {
        verdict = verdict => verdict,
        () = runtimes::sleep(TIMEOUT) => Err(format!("it took over {TIMEOUT:?}")),
    }
}
