//! Room for the compiler's recursion.

use std::panic::resume_unwind;
use std::thread;

/// What a main thread has on Linux. Only the part that is used takes memory.
const STACK_BYTES: usize = 8 << 20;

/// Runs `work` with a stack that holds the deepest spec. A main thread on Windows has 1 MiB, which is
/// too little for a compiler that is not optimised, as in a build script.
pub fn with_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(STACK_BYTES);
        let thread = thread.spawn_scoped(scope, work);
        let ended = thread.expect("the system can start a thread").join();
        ended.unwrap_or_else(|panic| resume_unwind(panic))
    })
}
