//! Reads the text of spec files.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::paths::with_slashes;
use super::system::FileSystem;
use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::source::{SourceFile, Span};

const MAX_FILE_MIB: usize = 16;

/// A file, and why it cannot be compiled. The span's `file` is filled in once the order is known.
pub(crate) type Loaded = (SourceFile, Option<Diagnostic>);

/// The file at `specs`, or the specs in the folder there.
pub(crate) fn read_all(system: &dyn FileSystem, specs: &Path) -> Vec<Loaded> {
    let no_specs = |problem: String| {
        let error = Diagnostic::error(codes::NO_SPECS, Span::default(), problem);
        let help = "specs are `.yaml` or `.yml` files that start \
            with `toolspec: 1`; `toolspec init` writes one";
        vec![(unread(specs, specs), Some(error.help(help)))]
    };
    let shown = specs.display();
    if system.is_folder(specs) {
        return match read_folder(system, specs) {
            files if files.is_empty() => no_specs(format!("there are no specs in {shown}")),
            files => files,
        };
    }
    match system.open(specs) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            no_specs(format!("cannot find the specs at {shown}: {error}"))
        }
        opened => vec![read(opened, unread(specs, specs))],
    }
}

/// The specs in a folder, in path order.
pub(super) fn read_folder(system: &dyn FileSystem, folder: &Path) -> Vec<Loaded> {
    let mut found = system.specs_in(folder);
    found.sort_by(|(a, _), (b, _)| a.cmp(b));
    let load = |(path, listed): (PathBuf, io::Result<()>)| {
        let source = unread(folder, &path);
        read(listed.and_then(|()| system.open(&source.path)), source)
    };
    found.into_iter().map(load).collect()
}

/// The file at `path`, which is `root` or lies under it, with no text yet.
pub(super) fn unread(root: &Path, path: &Path) -> SourceFile {
    let inside = path.strip_prefix(root).ok();
    let inside = inside.filter(|it| !it.as_os_str().is_empty());
    let relative = inside.or(path.file_name().map(Path::new));
    SourceFile {
        path: path.to_owned(),
        relative: relative.map(with_slashes).unwrap_or_default(),
        text: String::new(),
    }
}

pub(super) fn read(opened: io::Result<impl Read>, mut source: SourceFile) -> Loaded {
    match bytes(opened).map(String::from_utf8) {
        Err(refusal) => (source, Some(refusal)),
        Ok(Ok(text)) => prepare(SourceFile { text, ..source }),
        Ok(Err(error)) => {
            source.text = String::from_utf8_lossy(error.as_bytes()).into_owned();
            let start = error.utf8_error().valid_up_to();
            let span = Span {
                file: 0,
                start,
                end: start,
            };
            (source, Some(not_utf8(span)))
        }
    }
}

/// All of a file that is within the limit.
pub(super) fn bytes(opened: io::Result<impl Read>) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    let limit = (MAX_FILE_MIB << 20) as u64 + 1;
    match opened.and_then(|it| it.take(limit).read_to_end(&mut bytes)) {
        Ok(size) if size > MAX_FILE_MIB << 20 => Err(too_large()),
        Ok(_) => Ok(bytes),
        Err(cause) => {
            let message = format!("cannot read this path: {cause}");
            Err(Diagnostic::error(
                codes::UNREADABLE_FILE,
                Span::default(),
                message,
            ))
        }
    }
}

pub(crate) fn prepare(mut source: SourceFile) -> Loaded {
    if source.text.len() > MAX_FILE_MIB << 20 {
        source.text = String::new();
        return (source, Some(too_large()));
    }
    if source.text.starts_with('\u{feff}') {
        source.text.remove(0);
    }
    (source, None)
}

pub(super) fn not_utf8(span: Span) -> Diagnostic {
    Diagnostic::error(codes::UNREADABLE_FILE, span, "the file is not valid UTF-8")
        .help("save it with the UTF-8 encoding")
}

fn too_large() -> Diagnostic {
    let message = format!("the file passes the limit of {MAX_FILE_MIB} MiB");
    Diagnostic::error(codes::LIMIT_EXCEEDED, Span::default(), message)
        .help("split it into several files")
}
