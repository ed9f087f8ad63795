//! Walking the log folder, and never leaving it.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use cap_std::fs::Dir;
use toolspec::{Context, ToolError};

use super::entry::Entry;
use super::filter::Filter;
use super::position::Position;
use super::reader::Reader;
use crate::tools::SkippedFile;

/// The `maxItems` of `skipped`.
const MAX_SKIPPED: usize = 20;

/// How far from its end a file is read for its last lines.
const MAX_TAIL_BYTES: u64 = 256 * 1024;

const NOT_TEXT: [&str; 7] = ["bz2", "gz", "journal", "lz4", "xz", "zip", "zst"];

/// The folder that holds the logs.
///
/// Every path is opened through a [`Dir`], which refuses `..`, absolute paths and links that lead
/// outside it. Checking a path and then opening it would leave a moment to swap it for a link.
#[derive(Clone)]
pub struct LogFolder(Arc<Dir>);

impl LogFolder {
    pub fn open(path: &Path) -> io::Result<Self> {
        let dir = Dir::open_ambient_dir(path, cap_std::ambient_authority())?;
        Ok(Self(Arc::new(dir)))
    }

    /// Shows `visit` each entry from `start` on that passes the filter, until it breaks or the call
    /// is cancelled. Returns the files that could not be read.
    pub fn scan(
        &self,
        filter: &Filter,
        start: &Position,
        cx: &Context,
        mut visit: impl FnMut(&Entry) -> ControlFlow<()>,
    ) -> Result<Vec<SkippedFile>, ToolError> {
        let mut listing = self.list(filter.path.as_deref().unwrap_or("."))?;
        let mut visit = |entry: &Entry| {
            if cx.is_cancelled() {
                ControlFlow::Break(())
            } else if filter.accepts(entry) {
                visit(entry)
            } else {
                ControlFlow::Continue(())
            }
        };
        for file in std::mem::take(&mut listing.files).split_off(&*start.file) {
            let from = if *file == *start.file {
                start.clone()
            } else {
                Position::start_of(&file)
            };
            match self.read(from, &mut visit) {
                Ok(ControlFlow::Break(())) => break,
                Ok(ControlFlow::Continue(())) => {}
                Err(error) => listing.skip(file, error),
            }
        }
        Ok(listing.skipped)
    }

    /// Every file, in order.
    pub fn files(&self) -> BTreeSet<String> {
        let mut listing = Listing::default();
        self.walk(".", &mut listing);
        listing.files
    }

    pub fn modified(&self, file: &str) -> io::Result<SystemTime> {
        Ok(self.0.metadata(file)?.modified()?.into_std())
    }

    /// The last `lines` lines of `file`.
    pub fn tail(&self, file: &str, lines: usize) -> io::Result<String> {
        let found = self.0.metadata(file)?;
        // Opening a named pipe would wait for a writer.
        if !found.is_file() {
            return Err(io::Error::other("not a regular file"));
        }
        let start = found.len().saturating_sub(MAX_TAIL_BYTES);
        let mut bytes = Vec::new();
        (self.open_text(file, start)?.take(MAX_TAIL_BYTES)).read_to_end(&mut bytes)?;
        let text = String::from_utf8_lossy(&bytes);
        let all = Vec::from_iter(text.trim_start_matches('\u{feff}').lines());
        Ok(all[all.len().saturating_sub(lines)..].join("\n"))
    }

    fn open_text(&self, file: &str, offset: u64) -> io::Result<impl BufRead + use<>> {
        let path = Path::new(file);
        let mut file = BufReader::new(self.0.open(path)?);
        if !is_text(path, file.fill_buf()?) {
            return Err(io::Error::other("compressed, binary or UTF-16"));
        }
        file.seek(SeekFrom::Start(offset))?;
        Ok(file)
    }

    fn read(
        &self,
        from: Position,
        mut visit: impl FnMut(&Entry) -> ControlFlow<()>,
    ) -> io::Result<ControlFlow<()>> {
        let mut reader = Reader::new(self.open_text(&from.file, from.offset)?, from);
        while let Some(entry) = reader.read_entry()? {
            if visit(&entry).is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn list(&self, path: &str) -> Result<Listing, ToolError> {
        let mut listing = Listing::default();
        match self.0.metadata(path) {
            Ok(found) if found.is_file() => listing.files = [path.to_owned()].into(),
            Ok(found) if found.is_dir() => self.walk(path.trim_end_matches('/'), &mut listing),
            // One message for every cause, so that it says nothing of what lies outside.
            _ => {
                let message = "must be a file or folder inside the log folder; summarize_logs lists the files";
                return Err(ToolError::invalid_argument("$.path", message));
            }
        }
        Ok(listing)
    }

    /// Links are passed over: what they point to is either listed under its own name, or outside.
    fn walk(&self, folder: &str, listing: &mut Listing) {
        let walked = self.0.read_dir(folder).and_then(|mut children| {
            children.try_for_each(|child| {
                let child = child?;
                let name = child.file_name().to_string_lossy().into_owned();
                let path = if folder == "." {
                    name
                } else {
                    format!("{folder}/{name}")
                };
                let kind = child.file_type()?;
                if kind.is_dir() {
                    self.walk(&path, listing);
                } else if kind.is_file() {
                    listing.files.insert(path);
                }
                Ok(())
            })
        });
        if let Err(error) = walked {
            listing.skip(folder.to_owned(), error);
        }
    }
}

/// A crash can leave a few NULs in a log. In `wtmp`, `lastlog` and UTF-16 they are everywhere.
fn is_text(path: &Path, start: &[u8]) -> bool {
    let ending = path.extension().and_then(OsStr::to_str);
    let nuls = start.iter().filter(|&&byte| byte == 0).count();
    !ending.is_some_and(|ending| NOT_TEXT.contains(&ending)) && nuls <= start.len() / 4
}

#[derive(Default)]
struct Listing {
    files: BTreeSet<String>,
    skipped: Vec<SkippedFile>,
}

impl Listing {
    fn skip(&mut self, file: String, error: io::Error) {
        if self.skipped.len() < MAX_SKIPPED {
            self.skipped.push(SkippedFile {
                file,
                reason: error.to_string(),
            });
        }
    }
}
