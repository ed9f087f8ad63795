//! Runs a server on one thread until a task blocks it, and then on another.
//!
//! Passing each message between threads costs more than the rest of a call. But on tokio's
//! single-threaded scheduler one handler that blocks stops the server, and on its multi-threaded one
//! as few as one can. So our tasks are polled outside the scheduler, by a worker that takes turns:
//! it polls what is ready, then drives tokio for I/O, timers and tokio's own tasks. A watchdog
//! replaces a worker that is late for its turn, and the late one retires when it gets free.
//!
//! Nothing can replace a thread that one of tokio's own tasks blocks, so those that users' code
//! spawns go to a second, multi-threaded runtime.

use std::cell::Cell;
use std::collections::VecDeque;
use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, resume_unwind};
use std::sync::{Condvar, Mutex, MutexGuard, OnceLock, PoisonError, mpsc};
use std::task::{Poll, Waker};
use std::time::Duration;
use std::{io, mem, thread};

use async_task::Runnable;
use futures_util::FutureExt;
use tokio::runtime::{Builder, Runtime};

/// How often the watchdog looks. A task that blocks delays the others by one or two of these.
const TICK: Duration = Duration::from_millis(5);
/// The most tasks that are polled between two turns of tokio.
const POLLS_PER_TURN: usize = 256;
/// What a main thread usually has. Only the part that is used takes memory.
const STACK_BYTES: usize = 8 << 20;

thread_local! {
    static CURRENT: Cell<Option<&'static Executor>> = const { Cell::new(None) };
}

struct Executor {
    tokio: Runtime,
    /// The runtime that users' code sees. It starts with the first call.
    users: OnceLock<Runtime>,
    state: Mutex<State>,
    watchdog: Condvar,
}

#[derive(Default)]
struct State {
    ready: VecDeque<Runnable>,
    /// The newest worker's number. It alone drives tokio.
    leader: u64,
    turns: u64,
    polls: u64,
    driving: bool,
    /// Ends the leader's turn in tokio.
    waker: Option<Waker>,
    watchdog_asleep: bool,
    finished: bool,
}

/// Runs `future` to its end, with this thread as the watchdog. It is for `main`: the executor is
/// never freed, since a handler may still be blocking one of its threads.
pub(super) fn block_on<T: Send + 'static>(
    future: impl Future<Output = T> + Send + 'static,
) -> io::Result<T> {
    let executor: &Executor = Box::leak(Box::new(Executor {
        tokio: Builder::new_current_thread().enable_all().build()?,
        users: OnceLock::new(),
        state: Mutex::default(),
        watchdog: Condvar::new(),
    }));
    let (sender, receiver) = mpsc::channel();
    executor.spawn(async move {
        let _ = sender.send(AssertUnwindSafe(future).catch_unwind().await);
        // Handlers that were just cancelled get to clean up, as by killing their child processes.
        tokio::task::yield_now().await;
        executor.state().finished = true;
        executor.watchdog.notify_one();
    });
    executor.watch()?;
    let result = receiver.recv().map_err(io::Error::other)?;
    Ok(result.unwrap_or_else(|payload| resume_unwind(payload)))
}

/// Starts a task: under [`block_on`] if that is running this thread, and otherwise on the tokio
/// runtime that the program brought.
pub(super) fn spawn(future: impl Future<Output = ()> + Send + 'static) {
    match CURRENT.get() {
        Some(executor) => executor.spawn(future),
        None => drop(tokio::spawn(future)),
    }
}

/// Under [`block_on`], gives users' code a tokio runtime apart from the server's, for the tasks,
/// timers and sockets that it makes.
pub(super) fn apart<F: Future + Unpin>(mut future: F) -> impl Future<Output = F::Output> + Unpin {
    poll_fn(move |cx| {
        let start = || Runtime::new().expect("cannot start the handlers' runtime");
        let _users = CURRENT.get().map(|it| it.users.get_or_init(start).enter());
        future.poll_unpin(cx)
    })
}

impl Executor {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn spawn(&'static self, future: impl Future<Output = ()> + Send + 'static) {
        let (runnable, task) = async_task::spawn(future, |runnable| self.schedule(runnable));
        task.detach();
        self.schedule(runnable);
    }

    fn schedule(&self, runnable: Runnable) {
        let mut state = self.state();
        state.ready.push_back(runnable);
        let waker = state.waker.take();
        drop(state);
        if let Some(waker) = waker {
            waker.wake();
        }
    }

    fn watch(&'static self) -> io::Result<()> {
        let mut state = self.state();
        self.add_worker(&mut state)?;
        let mut reinforcements = 1;
        // New workers get a tick to start, and to take the tasks that may block them in turn.
        let mut settling = false;
        while !state.finished {
            let (turns, polls) = (state.turns, state.polls);
            let was_settling = mem::take(&mut settling);
            (state, _) = (self.watchdog)
                .wait_timeout_while(state, TICK, |state| !state.finished)
                .unwrap_or_else(PoisonError::into_inner);
            if state.finished || state.turns != turns {
                reinforcements = 1;
            } else if state.driving {
                state.watchdog_asleep = true;
                state = (self.watchdog)
                    .wait_while(state, |state| state.watchdog_asleep && !state.finished)
                    .unwrap_or_else(PoisonError::into_inner);
            } else if !was_settling {
                // While tasks are being taken, the workers are only slow, or short of CPU.
                if state.polls != polls {
                    reinforcements = 1;
                }
                // Doubling gets past a queue of a hundred blocking tasks in seven rounds.
                reinforcements = reinforcements.min(state.ready.len() + 1);
                for _ in 0..reinforcements {
                    // Where no thread can be had, the workers that we have go on, later.
                    let _ = self.add_worker(&mut state);
                }
                reinforcements *= 2;
                settling = true;
            }
        }
        Ok(())
    }

    fn add_worker(&'static self, state: &mut State) -> io::Result<()> {
        let number = state.leader + 1;
        thread::Builder::new()
            .name("toolspec".to_owned())
            .stack_size(STACK_BYTES)
            .spawn(move || self.work(number))?;
        state.leader = number;
        Ok(())
    }

    fn work(&'static self, number: u64) {
        CURRENT.set(Some(self));
        let _tokio = self.tokio.enter();
        loop {
            for _ in 0..POLLS_PER_TURN {
                let Some(runnable) = self.next_task() else {
                    break;
                };
                runnable.run();
            }
            let mut state = self.state();
            if state.leader != number || state.finished {
                return;
            }
            state.driving = true;
            drop(state);
            self.drive();
        }
    }

    fn next_task(&self) -> Option<Runnable> {
        let mut state = self.state();
        state.polls += 1;
        state.ready.pop_front()
    }

    /// Gives tokio a turn, which lasts until a task of ours is ready.
    fn drive(&self) {
        let mut has_run = false;
        self.tokio.block_on(poll_fn(|cx| {
            let mut state = self.state();
            let had_run = mem::replace(&mut has_run, true);
            if state.ready.is_empty() {
                state.waker = Some(cx.waker().clone());
            } else if !had_run {
                // Even with work waiting, tokio goes round once, or it would starve.
                cx.waker().wake_by_ref();
            } else {
                state.driving = false;
                state.turns += 1;
                if mem::take(&mut state.watchdog_asleep) {
                    self.watchdog.notify_one();
                }
                return Poll::Ready(());
            }
            Poll::Pending
        }));
    }
}
