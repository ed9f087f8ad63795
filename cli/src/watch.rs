//! Waits for specs to change.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, SystemTime};

use toolspec_codegen::load::{Project, is_hidden, is_spec};
use walkdir::WalkDir;

const POLL_INTERVAL: Duration = Duration::from_millis(250);

/// Each file's path, length, and times of change and of creation. A copy may keep all but the last.
type Stamps = Vec<(PathBuf, u64, [Option<SystemTime>; 2])>;

/// Finds changes to the specs and to the paths that they name. They are few, so polling them is
/// cheap, and it works on every file system.
pub struct Changes {
    specs: PathBuf,
    /// The files at each path that is watched, and when they were found so.
    seen: BTreeMap<PathBuf, Stamps>,
    seen_at: SystemTime,
}

impl Changes {
    /// Call this before the specs are read, so that no edit falls between the two.
    pub fn from_now(specs: &Path) -> Self {
        Self {
            specs: specs.to_owned(),
            seen_at: SystemTime::now(),
            seen: [(specs.to_owned(), stamps(specs))].into(),
        }
    }

    /// Watches the paths that `project` names, in place of those of the last one.
    pub fn follow(&mut self, project: &Project) {
        let mut before = std::mem::take(&mut self.seen);
        let named = project.named_paths.iter().map(|it| &it.path);
        for path in named.chain([&self.specs]) {
            // A file that was saved while the specs were being read is left out, so it is a change.
            let as_read = || {
                let mut files = stamps(path);
                let reading = Some(self.seen_at)..Some(SystemTime::now());
                files.retain(|(_, _, [modified, _])| !reading.contains(modified));
                files
            };
            let entry = self.seen.entry(path.clone());
            entry.or_insert_with(|| before.remove(path).unwrap_or_else(as_read));
        }
    }

    /// Blocks until the next change.
    pub fn wait(&mut self) {
        let mut last = self.seen.clone();
        loop {
            thread::sleep(POLL_INTERVAL);
            self.seen_at = SystemTime::now();
            let paths = self.seen.keys();
            let now: BTreeMap<_, _> = paths.map(|path| (path.clone(), stamps(path))).collect();
            // A file that is being saved may be missing or cut short, so a change must last two polls.
            if now == last && now != self.seen && !now[&self.specs].is_empty() {
                self.seen = now;
                return;
            }
            last = now;
        }
    }
}

fn stamps(specs: &Path) -> Stamps {
    let entries = WalkDir::new(specs)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.path()))
        .flatten()
        .filter(|entry| {
            entry.file_type().is_file() && (entry.depth() == 0 || is_spec(entry.path()))
        });
    let stamps = entries.filter_map(|entry| {
        let metadata = entry.metadata().ok()?;
        let times = [metadata.modified().ok(), metadata.created().ok()];
        Some((entry.into_path(), metadata.len(), times))
    });
    stamps.collect()
}
