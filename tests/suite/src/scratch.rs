//! Crates that tests make and build with a real Cargo.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use walkdir::WalkDir;

use crate::checkout;

/// Those of the `toolspec` command. Each other set would compile tokio, rmcp and the runtime again.
const SHARED_FEATURES: [&str; 7] = [
    "clap-4",
    "command-bindings",
    "http",
    "http-bindings",
    "loaded",
    "oauth",
    "otel",
];

/// A crate under `target/`, which stays there afterwards for a look at what failed.
///
/// All of them share one target folder and this checkout's versions of their dependencies, so that
/// those are compiled once.
pub struct Scratch {
    pub root: PathBuf,
    /// The name of its package and its binary.
    pub package: String,
}

impl Scratch {
    /// An empty folder. No two tests may use one name.
    pub fn empty(name: &str) -> Self {
        // Checkouts may share the target folder, where Cargo tells packages apart by name.
        let mut hasher = DefaultHasher::new();
        checkout().hash(&mut hasher);
        let package = format!("{name}-{:04x}", hasher.finish() as u16);
        let root = checkout().join("target/crates").join(&package);
        if root.exists() {
            fs::remove_dir_all(&root).unwrap();
        }
        fs::create_dir_all(&root).unwrap();
        Self { root, package }
    }

    /// A crate that can serve any spec, with the usual `build.rs`, but no specs and no `src/`.
    pub fn new(name: &str) -> Self {
        let scratch = Self::empty(name);
        let (runtime, codegen) = (checkout().join("runtime"), checkout().join("codegen"));
        let manifest = format!(
            r#"[package]
name = "{}"
version = "0.1.0"
edition = "2024"

[workspace]

[build-dependencies]
toolspec-codegen = {{ path = {codegen:?}, features = ["schema"] }}

[dependencies]
toolspec = {{ path = {runtime:?}, features = {SHARED_FEATURES:?} }}
"#,
            scratch.package
        );
        scratch.write("Cargo.toml", &manifest);
        scratch.write(
            "build.rs",
            "fn main() {\n    toolspec_codegen::build()\n}\n",
        );
        scratch
    }

    pub fn write(&self, path: impl AsRef<Path>, text: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn read(&self, path: impl AsRef<Path>) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    /// Replaces text that must be in the file.
    #[track_caller]
    pub fn edit(&self, path: &str, from: &str, to: &str) {
        let text = self.read(path);
        assert!(text.contains(from), "{path} has no {from:?}");
        self.write(path, text.replace(from, to));
    }

    /// Copies the files of a folder into one of the crate's.
    pub fn copy(&self, from: &Path, to: impl AsRef<Path>) {
        for entry in WalkDir::new(from) {
            let path = entry.unwrap().into_path();
            if path.is_file() {
                let inside = path.strip_prefix(from).unwrap();
                self.write(to.as_ref().join(inside), fs::read(&path).unwrap());
            }
        }
    }

    /// `cargo SUBCOMMAND`, in the crate.
    pub fn cargo(&self, subcommand: &str) -> Command {
        let lock = self.root.join("Cargo.lock");
        if !lock.exists() {
            fs::copy(checkout().join("Cargo.lock"), lock).unwrap();
        }
        let mut cargo = Command::new(env!("CARGO"));
        cargo.arg(subcommand).current_dir(&self.root);
        cargo.env("CARGO_TARGET_DIR", Self::target());
        cargo
            .env("CARGO_PROFILE_DEV_DEBUG", "false")
            .env("CARGO_INCREMENTAL", "0");
        cargo.env("CARGO_TERM_COLOR", "never");
        // Cargo sets these for the test. ring's build script watches them, so a build that had them
        // and one from a shell would each compile it, and all above it, again.
        let is_of_package = |name: &str| {
            name.starts_with("CARGO_PKG_")
                || name.starts_with("CARGO_MANIFEST_")
                || name == "OUT_DIR"
        };
        for (name, _) in env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_of_package))
        {
            cargo.env_remove(name);
        }
        cargo
    }

    /// The same, for a crate that `init` wrote, with the features that most other crates have.
    pub fn cargo_with_shared_features(&self, subcommand: &str) -> Command {
        let features = SHARED_FEATURES.map(|it| format!("toolspec/{it}")).join(",");
        let mut cargo = self.cargo(subcommand);
        cargo.arg(format!("--features={features},toolspec-codegen/schema"));
        cargo
    }

    /// The binary that `cargo build` made.
    pub fn binary(&self) -> Command {
        let name = format!("{}{}", self.package, env::consts::EXE_SUFFIX);
        let mut binary = Command::new(Self::target().join("debug").join(name));
        binary.current_dir(&self.root);
        binary
    }

    /// The target folder of every scratch crate.
    pub fn target() -> PathBuf {
        checkout().join("target/scratch")
    }
}
