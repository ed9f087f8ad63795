//! The compiler as a build script. Nothing else knows about Cargo.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, fs, io, process};

use crate::diagnostic::{Diagnostic, Severity};
use crate::emit::{self, Artifacts};
use crate::files::{ExternalFiles, Package};
use crate::output::Plan;
use crate::project::Project;
use crate::render::{Position, Renderer};
use crate::stack::with_large_stack;
use crate::wording::printable;

/// Cargo shows warnings on every build, so more than these are only counted.
const MAX_WARNINGS: usize = 5;

/// Compiles `specs/` for `toolspec::include_tools!()`, and refreshes `generated/`.
///
/// Call it from `build.rs`. A mistake in the specs is printed, and ends the process with a failure.
pub fn build() {
    Builder::new().run();
}

/// [`build`], with options. Use it in `build.rs`, and end with [`run`](Self::run).
///
/// | Option | Default | Sets |
/// |---|---|---|
/// | [`specs`](Self::specs) | `specs` | where the specs are |
/// | [`generated`](Self::generated) | `generated` | where schemas, docs and other languages go |
/// | [`rust_only`](Self::rust_only) | | that those are not written |
/// | [`name`](Self::name) | `tools` | what `include_tools!` calls the Rust |
///
/// Paths are relative to the folder of the crate's `Cargo.toml`. All else is set in the specs: the
/// server's name under `server:`, the languages under `generate:`, and lint levels under `lint:`.
///
/// # Examples
///
/// Specs that sit elsewhere in a workspace, and no files in the crate:
///
/// ```no_run
/// toolspec_codegen::Builder::new().specs("../api/tools").rust_only().run();
/// ```
///
/// Two sets of specs in one crate. Each needs its own name and its own `generated` folder.
///
/// ```no_run
/// use toolspec_codegen::Builder;
///
/// for set in ["public", "admin"] {
///     Builder::new()
///         .name(set)
///         .specs(format!("specs/{set}"))
///         .generated(format!("generated/{set}"))
///         .run();
/// }
/// ```
///
/// The crate then includes each in a module, which has its own types and `server` function:
///
/// ```text
/// mod public {
///     toolspec::include_tools!("public");
/// }
/// mod admin {
///     toolspec::include_tools!("admin");
/// }
/// ```
#[derive(Clone, Debug)]
#[must_use = "nothing is compiled until `run` is called"]
pub struct Builder {
    name: String,
    specs: PathBuf,
    generated: Option<PathBuf>,
}

impl Default for Builder {
    fn default() -> Self {
        Self::new()
    }
}

impl Builder {
    /// The options of [`build`].
    pub fn new() -> Self {
        Self {
            name: "tools".into(),
            specs: "specs".into(),
            generated: Some("generated".into()),
        }
    }

    /// What `include_tools!` calls these specs, where a crate has several sets. The default is
    /// `tools`, which `include_tools!()` stands for.
    ///
    /// It names a folder in Cargo's `OUT_DIR`, and clients never see it. A later set with the same
    /// name replaces an earlier one.
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.name = name.into();
        self
    }

    /// A folder of specs or one file, in place of `specs`.
    ///
    /// Every `.yaml` and `.yml` file in the folder is read, at any depth, and together they make one
    /// server. Cargo builds again when one is added, changed or removed.
    pub fn specs(mut self, path: impl Into<PathBuf>) -> Self {
        self.specs = path.into();
        self
    }

    /// The folder for all but the Rust that is compiled, in place of `generated`: `tools.json`,
    /// schemas, docs, a copy of the Rust, and the packages for other languages.
    ///
    /// It is meant to be committed. A build replaces or removes only the files that a build wrote,
    /// and leaves the folder alone in a crate that is downloaded, vendored or being packaged. Two
    /// sets of specs cannot share one, since each would remove the other's files.
    pub fn generated(mut self, folder: impl Into<PathBuf>) -> Self {
        self.generated = Some(folder.into());
        self
    }

    /// Generates only the Rust that is compiled, and writes nothing into the crate. Of this and
    /// [`generated`](Self::generated), the last one called applies.
    pub fn rust_only(mut self) -> Self {
        self.generated = None;
        self
    }

    /// Compiles the specs to Rust in Cargo's `OUT_DIR`, and refreshes the `generated` folder. A file
    /// that would not change is not touched.
    ///
    /// Each mistake in the specs is printed with its place and source line. The process then exits
    /// with status 1, which fails the build, and no file is written. It also exits when a file cannot
    /// be written, or when Cargo is not running it as a build script. Lints become Cargo warnings,
    /// up to five of them.
    pub fn run(self) {
        with_large_stack(|| self.compile());
    }

    fn compile(self) {
        let started = SystemTime::now();
        let project = self.load();
        report(&project);
        let Some(model) = project.model.as_ref().filter(|_| !project.has_errors()) else {
            process::exit(1);
        };
        watch(&self.specs);
        // Cargo would run the script on every build for a path that only has a copy in the package.
        let named = project.named_paths.iter().map(|it| &it.path);
        named.filter(|it| it.exists()).for_each(|it| watch(it));
        let generated = self.generated.as_deref().filter(|_| owns_source_tree());
        let artifacts = match generated {
            Some(_) => emit::all(model),
            None => {
                let mut artifacts = Artifacts::new();
                emit::rust::emit(model, &mut artifacts);
                artifacts
            }
        };
        let written = self
            .write_rust(&artifacts)
            .and_then(|()| generated.map_or(Ok(()), |folder| refresh(folder, &artifacts, started)));
        if let Err(error) = written {
            println!("cargo::error={}", printable(&error.to_string()));
            process::exit(1);
        }
    }

    fn load(&self) -> Project {
        let generated = self.generated.as_ref().filter(|_| is_package());
        let json = generated.and_then(|it| fs::read(it.join(ExternalFiles::FILE)).ok());
        let Some(copies) = json.and_then(|it| serde_json::from_slice(&it).ok()) else {
            return Project::load(&self.specs);
        };
        let folder = self.specs.parent().filter(|_| self.specs.is_file());
        let package = Package::new(folder.unwrap_or(&self.specs), copies);
        Project::load_from(&package, &self.specs)
    }

    fn write_rust(&self, artifacts: &Artifacts) -> io::Result<()> {
        let out_dir = env::var_os("OUT_DIR")
            .ok_or_else(|| io::Error::other("OUT_DIR is not set: call this from build.rs"))?;
        let rust = artifacts.iter().filter_map(|(path, text)| {
            Some((path.strip_prefix("rust/")?.to_owned(), text.clone()))
        });
        let folder = Path::new(&out_dir).join("toolspec").join(&self.name);
        match Plan::new(&folder, &rust.collect()).apply(None)?.first() {
            // The crate would otherwise be compiled from stale code.
            Some(foreign) => Err(io::Error::other(foreign.to_string())),
            None => Ok(()),
        }
    }
}

fn refresh(folder: &Path, artifacts: &Artifacts, started: SystemTime) -> io::Result<()> {
    let plan = Plan::new(folder, artifacts);
    // Cargo runs a script again when a file that it watches is newer than the script's last start.
    match plan.apply(Some(started - Duration::from_secs(60))) {
        Ok(foreign) => {
            for file in foreign {
                println!("cargo::warning={}", printable(&file.to_string()));
            }
            plan.files().for_each(|file| watch(&file));
        }
        Err(error) if is_read_only(&error) => {
            println!(
                "cargo::warning={} is out of date and read-only",
                folder.display()
            );
        }
        Err(error) => return Err(error),
    }
    Ok(())
}

fn is_read_only(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem
    )
}

fn watch(path: &Path) {
    println!("cargo::rerun-if-changed={}", path.display());
}

/// False when the crate is downloaded, vendored, being packaged or being built by docs.rs.
fn owns_source_tree() -> bool {
    println!("cargo::rerun-if-env-changed=DOCS_RS");
    let cargo_home = env::var_os("CARGO_HOME").map(PathBuf::from);
    let cargo_home = cargo_home.or_else(|| Some(env::home_dir()?.join(".cargo")));
    let is_downloaded = cargo_home.is_some_and(|home| crate_root().starts_with(home));
    !is_package() && !is_downloaded && env::var_os("DOCS_RS").is_none()
}

/// Whether the crate is a copy that `cargo package` or `cargo vendor` made.
fn is_package() -> bool {
    let marks = ["Cargo.toml.orig", ".cargo-checksum.json"];
    marks.iter().any(|it| crate_root().join(it).exists())
}

fn crate_root() -> PathBuf {
    env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default().into()
}

/// A directive is one line, so the excerpts go to stderr, which Cargo shows when the script fails.
fn report(project: &Project) {
    let renderer = Renderer::new(&project.sources);
    let line = |diagnostic: &Diagnostic| {
        let file = project.sources[diagnostic.span.file].path.display();
        let Position { line, column } = renderer.position(diagnostic.span);
        let Diagnostic { message, code, .. } = diagnostic;
        printable(&format!("{file}:{line}:{column}: {message} [{code}]"))
    };
    let (errors, warnings): (Vec<_>, Vec<_>) = project
        .diagnostics
        .iter()
        .partition(|it| it.severity == Severity::Error);
    for error in errors {
        println!("cargo::error={}", line(error));
        eprintln!("{}\n", renderer.render(error));
    }
    for warning in warnings.iter().take(MAX_WARNINGS) {
        println!("cargo::warning={}", line(warning));
    }
    if let Some(more @ 1..) = warnings.len().checked_sub(MAX_WARNINGS) {
        println!("cargo::warning=and {more} more; `toolspec check` shows them all");
    }
}
