//! Support for the end-to-end tests.

mod batch;
mod calls;
pub mod fixture;
pub mod large;
mod random;
mod refusals;
mod scratch;
pub mod tenants;
pub mod upstream;
mod validate;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};

pub use crate::batch::{Answer, Batch, Compiled, Query, Subject};
pub use crate::calls::{Call, calls, same_json};
pub use crate::random::{compile, random_spec, random_spec_counting};
pub use crate::refusals::RefusalCount;
pub use crate::scratch::Scratch;
pub use crate::validate::validate_both_ways;

/// The root of this checkout.
pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(2)
        .unwrap()
}

/// A folder of `tests/cases`, such as `basics`.
pub fn cases(name: &str) -> PathBuf {
    checkout().join("tests/cases").join(name)
}

/// The folder that holds `corpus/` and `json-schema-test-suite/`.
pub fn test_data() -> PathBuf {
    let folder = env::var_os("TOOLSPEC_TEST_DATA").expect("TOOLSPEC_TEST_DATA is not set");
    let folder = PathBuf::from(folder);
    assert!(
        folder.join("corpus").is_dir(),
        "{} has no corpus",
        folder.display()
    );
    folder
}

/// The files of the corpus, in order. Each is one server's `tools/list` result.
pub fn corpus() -> Vec<PathBuf> {
    let entries = fs::read_dir(test_data().join("corpus")).unwrap();
    let mut paths: Vec<_> = entries.map(|it| it.unwrap().path()).collect();
    paths.retain(|it| it.extension().is_some_and(|it| it == "json"));
    paths.sort();
    assert!(!paths.is_empty());
    paths
}

/// The `toolspec` command, which Cargo has built beside the running test or binary.
pub fn cli() -> Command {
    let name = format!("toolspec-under-test{}", env::consts::EXE_SUFFIX);
    let exe = env::current_exe().unwrap();
    let mut candidates = exe
        .ancestors()
        .skip(1)
        .take(2)
        .map(|folder| folder.join(&name));
    let mut command = Command::new(candidates.find(|it| it.is_file()).expect("it is not built"));
    command.env("NO_COLOR", "1");
    command
}

/// What a command printed, and how it ended.
#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// Runs a command to its end.
pub trait Run {
    fn run(&mut self) -> Ran;

    /// Runs it with this on its standard input.
    fn run_on(&mut self, input: impl AsRef<[u8]>) -> Ran;

    /// Panics, showing what it printed, unless it succeeds.
    #[track_caller]
    fn succeed(&mut self) -> Ran {
        let ran = self.run();
        assert_eq!(ran.code, Some(0), "{}\n{}", ran.stdout, ran.stderr);
        ran
    }
}

impl Run for Command {
    fn run(&mut self) -> Ran {
        let Output {
            status,
            stdout,
            stderr,
        } = self.output().unwrap();
        Ran {
            code: status.code(),
            stdout: String::from_utf8_lossy(&stdout).into_owned(),
            stderr: String::from_utf8_lossy(&stderr).into_owned(),
        }
    }

    fn run_on(&mut self, input: impl AsRef<[u8]>) -> Ran {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, input).unwrap();
        self.stdin(file.reopen().unwrap()).run()
    }
}
