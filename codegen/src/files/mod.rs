//! Reads a project's files: its specs, and the paths that those name in `imports` and `file`.

mod external;
mod paths;
mod specs;
mod system;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use self::external::Content;
pub(crate) use self::external::{ExternalFiles, Package};
use self::paths::beside;
pub use self::paths::{normalize, with_slashes};
pub(crate) use self::specs::{Loaded, prepare, read_all};
pub use self::system::Disk;
pub use self::system::{FileSystem, is_hidden, is_spec};
use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::source::{SourceFile, Span, Spanned};
use crate::wording::quoted;

/// A path that a spec names in `imports` or `file`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NamedPath {
    /// Where it is written.
    pub span: Span,
    /// Where the file or the folder is, or was looked for.
    pub path: PathBuf,
    /// The same from the specs folder, with `/` between the parts.
    pub relative: String,
    /// Whether it is in `imports`.
    pub is_import: bool,
}

/// How a spec reaches the paths that it names.
pub(crate) trait NamedFiles {
    /// Adds the file, or the specs in the folder, to those that are still to be read.
    fn import(&mut self, written: &Spanned<String>) -> Result<(), Diagnostic>;

    /// The content of a file, byte for byte.
    fn bytes(&mut self, written: &Spanned<String>) -> Result<Vec<u8>, Diagnostic>;

    /// The text of a file, which is the same whichever editor saved it.
    fn text(&mut self, written: &Spanned<String>) -> Result<String, Diagnostic>;
}

/// The files that have been read so far.
pub(crate) struct Files<'a> {
    system: &'a dyn FileSystem,
    /// The project's own specs, and then those that are imported. A span's `file` is an index here.
    pub specs: Vec<Loaded>,
    pub named: Vec<NamedPath>,
    pub external: ExternalFiles,
    /// The canonical paths of `specs`, so that none is read twice.
    known: HashSet<PathBuf>,
    /// The paths in `imports` that have been followed.
    followed: HashSet<String>,
}

impl<'a> Files<'a> {
    pub fn new(system: &'a dyn FileSystem, mut own: Vec<Loaded>) -> Self {
        own.sort_by(|(a, _), (b, _)| a.relative.split('/').cmp(b.relative.split('/')));
        let known = own.iter().flat_map(|(it, _)| system.canonicalize(&it.path));
        Self {
            system,
            known: known.collect(),
            specs: own,
            named: Vec::new(),
            external: ExternalFiles::default(),
            followed: HashSet::new(),
        }
    }

    fn add_import(&mut self, (source, refusal): Loaded) {
        let canonical = self.system.canonicalize(&source.path);
        if canonical.is_ok_and(|path| !self.known.insert(path)) {
            // A package cannot tell that two paths were one file, so the second is an empty spec.
            if self
                .specs
                .iter()
                .all(|(it, _)| it.relative != source.relative)
            {
                let empty = || Content::Text("toolspec: 1\n".to_owned());
                self.external.keep(&source.relative, empty);
            }
            return;
        }
        let copy = || Content::Text(with_unix_line_ends(&source.text));
        self.external.keep(&source.relative, copy);
        self.specs.push((source, refusal));
    }

    fn read(&mut self, written: &Spanned<String>) -> Result<(String, Vec<u8>), Diagnostic> {
        let NamedPath {
            span,
            path,
            relative,
            ..
        } = self.locate(written, false)?;
        if self.system.is_folder(&path) {
            let message = format!("{} is a folder", quoted(&written.value));
            let error = Diagnostic::error(codes::UNREADABLE_FILE, span, message);
            return Err(error.help("name one file in it"));
        }
        let bytes = specs::bytes(self.system.open(&path));
        Ok((
            relative,
            bytes.map_err(|error| Diagnostic { span, ..error })?,
        ))
    }

    /// Finds what a spec names. A path with nothing there is recorded too, for those who watch it.
    fn locate(
        &mut self,
        written: &Spanned<String>,
        is_import: bool,
    ) -> Result<NamedPath, Diagnostic> {
        check_relative(written)?;
        let (spec, _) = &self.specs[written.span.file];
        let path = beside(&spec.path, &written.value);
        let relative = normalize(&beside(Path::new(&spec.relative), &written.value));
        let (canonical, short) = (self.system.canonicalize(&path), normalize(&path));
        // The short form is better in messages, but is another place where `..` follows a symlink.
        let is_same = self.system.canonicalize(&short).ok().as_ref() == canonical.as_ref().ok();
        let named = NamedPath {
            span: written.span,
            path: if is_same { short } else { path },
            relative: with_slashes(&relative),
            is_import,
        };
        self.named.push(named.clone());
        if let Err(cause) = canonical {
            let message = format!("cannot read {}: {cause}", quoted(&written.value));
            let looked_at = quoted(&named.path.to_string_lossy());
            let help = format!("a path is relative to its spec's folder, so this is {looked_at}");
            return Err(
                Diagnostic::error(codes::UNREADABLE_FILE, written.span, message).help(help),
            );
        }
        Ok(named)
    }
}

impl NamedFiles for Files<'_> {
    fn import(&mut self, written: &Spanned<String>) -> Result<(), Diagnostic> {
        let NamedPath { path, relative, .. } = self.locate(written, true)?;
        if !self.followed.insert(relative.clone()) {
            return Ok(());
        }
        if !self.system.is_folder(&path) {
            let unread = specs::unread(&path, &path);
            let source = SourceFile { relative, ..unread };
            self.add_import(specs::read(self.system.open(&path), source));
            return Ok(());
        }
        let found = specs::read_folder(self.system, &path);
        if found.is_empty() {
            let message = format!("there are no specs in {}", quoted(&written.value));
            let error = Diagnostic::error(codes::NO_SPECS, written.span, message);
            return Err(error.help("import a `.yaml` or `.yml` file, or a folder that has one"));
        }
        for (mut source, refusal) in found {
            source.relative = with_slashes(&Path::new(&relative).join(&source.relative));
            self.add_import((source, refusal));
        }
        Ok(())
    }

    fn bytes(&mut self, written: &Spanned<String>) -> Result<Vec<u8>, Diagnostic> {
        let (relative, bytes) = self.read(written)?;
        self.external
            .keep(&relative, || Content::Bytes(bytes.clone()));
        Ok(bytes)
    }

    fn text(&mut self, written: &Spanned<String>) -> Result<String, Diagnostic> {
        let (relative, bytes) = self.read(written)?;
        let text = str::from_utf8(&bytes).map_err(|_| specs::not_utf8(written.span))?;
        let text = with_unix_line_ends(text.trim_start_matches('\u{feff}'));
        self.external
            .keep(&relative, || Content::Text(text.clone()));
        Ok(text)
    }
}

/// Refuses a path that would mean something else on another machine.
fn check_relative(Spanned { value, span }: &Spanned<String>) -> Result<(), Diagnostic> {
    let has_drive = matches!(value.as_bytes(), [_, b':', b'/' | b'\\', ..]);
    let (problem, help) = if value.contains("://") {
        (
            "is a URL",
            "download the file, commit it, and write its path from this spec's folder",
        )
    } else if value.starts_with(['/', '\\']) || value.starts_with("~/") || has_drive {
        (
            "is an absolute path",
            "write the path from this spec's folder, such as `../shared/types.yaml`",
        )
    } else if value.contains('\\') {
        (
            "has a backslash",
            "put `/` between the parts, on Windows too",
        )
    } else if value.is_empty() {
        ("is no path", "write the path from this spec's folder")
    } else {
        return Ok(());
    };
    let message = format!("{} {problem}", quoted(value));
    Err(Diagnostic::error(codes::INVALID_VALUE, *span, message).help(help))
}

fn with_unix_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n")
}
