//! The bundle's ZIP file. It holds no times, so the same files give the same bytes.

use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use anyhow::{Context, Result};
use zip::write::SimpleFileOptions;
use zip::{System, ZipWriter};

pub struct Archive(ZipWriter<Cursor<Vec<u8>>>);

impl Default for Archive {
    fn default() -> Self {
        Self(ZipWriter::new(Cursor::default()))
    }
}

impl Archive {
    pub fn add_bytes(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        self.add(name, bytes, 0o644)
    }

    pub fn add_program(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        self.add(name, bytes, 0o755)
    }

    pub fn add_file(&mut self, name: &str, path: &Path) -> Result<()> {
        let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        match is_executable(path) {
            true => self.add_program(name, &bytes),
            false => self.add_bytes(name, &bytes),
        }
    }

    pub fn finish(self) -> Result<Vec<u8>> {
        Ok(self.0.finish()?.into_inner())
    }

    fn add(&mut self, name: &str, bytes: &[u8], mode: u32) -> Result<()> {
        let options = SimpleFileOptions::DEFAULT.system(System::Unix);
        let started = self.0.start_file(name, options.unix_permissions(mode));
        started.with_context(|| format!("cannot add {name} to the bundle"))?;
        Ok(self.0.write_all(bytes)?)
    }
}

#[cfg(unix)]
fn is_executable(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;

    (path.metadata()).is_ok_and(|it| it.permissions().mode() & 0o111 != 0)
}

/// Windows has no such bit, and the bundle may be for a system that needs it.
#[cfg(not(unix))]
fn is_executable(_: &Path) -> bool {
    true
}
