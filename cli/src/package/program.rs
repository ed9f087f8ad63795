//! The program that a bundle starts.

use std::path::Path;
use std::{env, fs};

use anyhow::{Context, Result};

use crate::Usage;
use crate::report::warn;

pub struct Program {
    pub bytes: Vec<u8>,
    /// Its path in the bundle.
    pub entry_point: String,
    /// The system that it runs on, by Node's name for it. A script has none.
    pub platform: Option<&'static str>,
    /// By Node's name too. A universal program for macOS has none.
    processor: Option<&'static str>,
    is_compiled_server: bool,
}

impl Program {
    /// The compiled `server`, or else the running `toolspec`.
    pub fn new(server: Option<&Path>, name: &str) -> Result<Self> {
        let (bytes, name) = match server {
            Some(path) => {
                let unreadable = |error| Usage(format!("cannot read {}: {error}", path.display()));
                (fs::read(path).map_err(unreadable)?, name)
            }
            None => {
                let own = env::current_exe().and_then(fs::read);
                (own.context("cannot read this program")?, "toolspec")
            }
        };
        // The file says where it runs, since a server may have been compiled for another system.
        let (platform, processor) = system(&bytes);
        if platform.is_none() && !bytes.starts_with(b"#!") {
            warn(
                "the server is neither a compiled program nor a script with `#!`, so it may not start",
            );
        }
        let suffix = if platform == Some("win32") {
            ".exe"
        } else {
            ""
        };
        Ok(Self {
            bytes,
            entry_point: format!("server/{name}{suffix}"),
            platform,
            processor,
            is_compiled_server: server.is_some(),
        })
    }

    /// What tells its bundle from those for other systems, such as `-linux-x64`.
    pub fn file_suffix(&self) -> String {
        let words = self.platform.into_iter().chain(self.processor);
        words.flat_map(|it| ["-", it]).collect()
    }

    /// What makes it serve over stdio, with bound programs running in the bundle's folder.
    pub fn arguments(&self, has_scripts: bool) -> &'static [&'static str] {
        match (self.is_compiled_server, has_scripts) {
            (false, _) => &["serve", "${__dirname}/specs"],
            (true, true) => &["serve", "--dir", "${__dirname}"],
            (true, false) => &[],
        }
    }
}

/// The system and the processor that an ELF, Mach-O or PE header names.
fn system(file: &[u8]) -> (Option<&'static str>, Option<&'static str>) {
    let number = |at: usize| Some(u16::from_le_bytes(*file.get(at..)?.first_chunk()?));
    let (platform, machine, [x64, arm64]) = match file {
        [0x7f, b'E', b'L', b'F', ..] => ("linux", number(18), [0x3e, 0xb7]),
        [0xcf, 0xfa, 0xed, 0xfe, ..] => ("darwin", number(4), [0x07, 0x0c]),
        [0xca, 0xfe, 0xba, 0xbe, ..] => return (Some("darwin"), None),
        [b'M', b'Z', ..] => {
            let machine = number(0x3c).and_then(|header| number(usize::from(header) + 4));
            ("win32", machine, [0x8664, 0xaa64])
        }
        _ => return (None, None),
    };
    let processors = [(x64, "x64"), (arm64, "arm64")];
    let processor = processors.into_iter().find(|it| Some(it.0) == machine);
    (Some(platform), processor.map(|it| it.1))
}
