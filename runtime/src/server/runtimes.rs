//! The two tokio runtimes that `Server::run` brings, so that a handler may block.
//!
//! One does the server's I/O and timeouts, and runs no handler or hook. Those are polled on the
//! blocking pool of the other, which adds a thread whenever none is free. The tasks that
//! they spawn go to that runtime's workers.

use std::cell::Cell;
use std::collections::VecDeque;
use std::panic::resume_unwind;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;
use std::{io, mem, thread};

use async_task::Runnable;
use futures_util::FutureExt;
use tokio::runtime::{Builder, Handle, Runtime};
use tokio::task::yield_now;
use tokio::time::{Sleep, timeout};
use tokio_util::task::TaskTracker;

/// What a main thread usually has. Only the part that is used takes memory.
const STACK_BYTES: usize = 8 << 20;
/// Threads beyond one for each call, for hooks and for handlers' own `spawn_blocking`.
const SPARE_THREADS: usize = 512;
/// How long cancelled handlers get to be dropped at exit, which may end their child processes.
pub(super) const CLEAN_UP_TIMEOUT: Duration = Duration::from_millis(250);

thread_local! {
    /// Set on every thread of both runtimes.
    static CURRENT: Cell<Option<(&'static Runtimes, Role)>> = const { Cell::new(None) };
}

/// Which of the two a thread belongs to.
#[derive(Clone, Copy)]
enum Role {
    Io,
    Handlers,
}

struct Runtimes {
    io: OnceLock<Handle>,
    /// Started by the first call.
    handlers: OnceLock<Runtime>,
    max_calls: usize,
    user_tasks: TaskTracker,
    ready: Mutex<Ready>,
}

/// The handlers and hooks that wait to be polled. Waking a thread costs more than a small call does,
/// so one thread is requested for all of them, and it requests the next before it can block.
#[derive(Default)]
struct Ready {
    tasks: VecDeque<Runnable>,
    is_thread_requested: bool,
}

/// How many threads do the server's own I/O.
#[derive(Clone, Copy)]
pub(super) enum IoThreads {
    /// For one stream, which more threads would only pass between them.
    One,
    EveryCore,
}

/// Runs `future` to its end. It is for `main`: the handlers' runtime is never shut down, since a
/// handler may still be blocking one of its threads.
pub(super) fn block_on<F: Future<Output: Send>>(
    threads: IoThreads,
    max_calls: usize,
    future: impl FnOnce() -> F + Send,
) -> io::Result<F::Output> {
    let runtimes: &'static Runtimes = Box::leak(Box::new(Runtimes {
        io: OnceLock::new(),
        handlers: OnceLock::new(),
        max_calls,
        user_tasks: TaskTracker::new(),
        ready: Mutex::default(),
    }));
    let run = move || {
        let mut builder = match threads {
            IoThreads::One => Builder::new_current_thread(),
            IoThreads::EveryCore => Builder::new_multi_thread(),
        };
        let io = runtimes.build(&mut builder, Role::Io)?;
        runtimes.io.get_or_init(|| io.handle().clone());
        CURRENT.set(Some((runtimes, Role::Io)));
        let work = async {
            let output = future().await;
            runtimes.user_tasks.close();
            let _ = timeout(CLEAN_UP_TIMEOUT, runtimes.user_tasks.wait()).await;
            output
        };
        // Boxed, or the whole server would be compiled once for each of tokio's schedulers.
        let output = io.block_on(work.boxed_local());
        // A read of stdin may be blocking one of its threads.
        io.shutdown_background();
        Ok(output)
    };
    // The caller may be inside `#[tokio::main]`, on whose thread tokio starts no second runtime.
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(STACK_BYTES);
        let thread = thread.name("toolspec".into()).spawn_scoped(scope, run)?;
        thread.join().unwrap_or_else(|panic| resume_unwind(panic))
    })
}

/// Starts a task on the current runtime. It is boxed, since tokio compiles its task code four times for
/// each type of future.
pub(super) fn spawn(future: impl Future<Output = ()> + Send + 'static) {
    tokio::spawn(future.boxed());
}

/// Starts a handler or a hook. On the program's own runtime it is an ordinary task.
pub(super) fn spawn_user_code(future: impl Future<Output = ()> + Send + 'static) {
    let Some((runtimes, _)) = CURRENT.get() else {
        return spawn(future);
    };
    // A thread is taken for one poll at a time, so a handler that awaits holds none.
    let schedule = move |runnable| runtimes.schedule(runnable);
    let (runnable, task) = async_task::spawn(runtimes.user_tasks.track_future(future), schedule);
    task.detach();
    runnable.schedule();
}

/// A timer on the I/O runtime, where no task of the user's can delay it.
pub(super) fn sleep(duration: Duration) -> Sleep {
    let io = CURRENT.get().and_then(|(runtimes, _)| runtimes.io.get());
    let _entered = io.map(Handle::enter);
    tokio::time::sleep(duration)
}

impl Runtimes {
    fn build(&'static self, builder: &mut Builder, role: Role) -> io::Result<Runtime> {
        builder
            .enable_all()
            .thread_name("toolspec")
            .thread_stack_size(STACK_BYTES)
            .on_thread_start(move || CURRENT.set(Some((self, role))))
            .build()
    }

    fn ready(&self) -> MutexGuard<'_, Ready> {
        self.ready.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn schedule(&'static self, task: Runnable) {
        let mut ready = self.ready();
        ready.tasks.push_back(task);
        self.request_thread(ready);
    }

    fn request_thread(&'static self, mut ready: MutexGuard<'_, Ready>) {
        if ready.tasks.is_empty() || mem::replace(&mut ready.is_thread_requested, true) {
            return;
        }
        drop(ready);
        let wake = || drop(self.handlers().spawn_blocking(|| self.poll_ready()));
        match (CURRENT.get(), self.io.get()) {
            // The other calls that have arrived come first. A thread that was woken now would finish
            // each before the next was decoded, and have to be woken again.
            (Some((_, Role::Io)), Some(io)) => {
                drop(io.spawn(yield_now().map(move |()| wake()).boxed()))
            }
            _ => wake(),
        }
    }

    fn poll_ready(&'static self) {
        let mut ready = self.ready();
        ready.is_thread_requested = false;
        while let Some(task) = ready.tasks.pop_front() {
            self.request_thread(ready);
            task.run();
            ready = self.ready();
        }
    }

    fn handlers(&'static self) -> &'static Runtime {
        self.handlers.get_or_init(|| {
            let mut builder = Builder::new_multi_thread();
            builder.max_blocking_threads(self.max_calls + SPARE_THREADS);
            self.build(&mut builder, Role::Handlers)
                .expect("the system can start the handlers' runtime")
        })
    }
}
